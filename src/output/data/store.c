/* A store's runs. */
#include "output/store.h"

#include <inttypes.h>

#include "output/data/document.h"
#include "store/times.h"

static void write_tags(struct pd_fields *fields, struct pd_text rest) {
    pd_buffer joined = {0};
    bool is_json = pd_fields_are_json(fields);
    if (is_json) {
        pd_fields_open_list(fields, "tags");
    }
    for (struct pd_text tag; pd_take_tag(&rest, &tag);) {
        if (is_json) {
            pd_fields_text(fields, NULL, tag);
        } else {
            pd_buffer_format(&joined, "%s%.*s", joined.count ? "," : "", (int)tag.size, tag.data);
        }
    }
    if (is_json) {
        pd_fields_close_list(fields);
    } else {
        pd_fields_text(fields, "tags", pd_buffer_text(&joined));
    }
    PD_RELEASE(joined);
}

static void write_entry(struct pd_fields *fields, const struct pd_entry *entry) {
    char run[sizeof(uint64_t) * 2 + 1];
    snprintf(run, sizeof run, "%016" PRIx64, entry->run);
    pd_fields_open_row(fields);
    pd_fields_string(fields, "run", run);
    pd_fields_string(fields, "time", pd_spell_time((int64_t)entry->time).text);
    pd_fields_optional_text(fields, "commit", entry->commit);
    pd_fields_bool(fields, "edited", entry->has_edits);
    pd_fields_number(fields, "batch", (double)entry->batch);
    pd_fields_text(fields, "host", entry->host);
    pd_fields_text(fields, "name", entry->name);
    pd_fields_text(fields, "format", entry->format);
    write_tags(fields, entry->tags);
    pd_fields_close_row(fields);
}

void pd_write_store_data(const struct pd_listing *listing, const struct pd_catalog *catalog) {
    struct pd_fields fields = {listing->out, listing->style == PD_STYLE_CSV ? PD_FIELDS_CSV_HEADER : PD_FIELDS_JSON};
    if (pd_fields_are_json(&fields)) {
        pd_fields_open(&fields, NULL);
        pd_fields_number(&fields, "schema", PD_JSON_SCHEMA);
    } else {
        write_entry(&fields, &(struct pd_entry){0});
    }
    pd_document_start_rows(&fields, "runs");
    size_t written = 0;
    for (size_t i = catalog->versions.count; i-- > 0;) {
        struct pd_catalog_version version = catalog->versions.items[i];
        for (size_t run = 0; run < version.count && written < listing->limit; run++, written++) {
            write_entry(&fields, &catalog->entries.items[version.first + run]);
        }
    }
    pd_document_finish(&fields);
}
