/* A store's versions. */
#include "output/store.h"

#include "output/text/phrases.h"
#include "store/times.h"

enum { SHOWN_DIGITS = 12 };

/* The runs of a version that have the same tags and format. */
struct group {
    const struct pd_entry *first;
    size_t runs;
    size_t hosts;
};

typedef PD_ARRAY(struct group) groups;

static void add_groups(groups *all, const struct pd_entry *entries, size_t count) {
    struct pd_table ids = {0};
    struct pd_table hosts = {0};
    for (pd_id i = 0; i < count; i++) {
        pd_id id = pd_table_intern(&ids, pd_key_of_texts(entries[i].tags, entries[i].format), all->count);
        PD_EXTEND(*all, (size_t)id + 1);
        all->items[id].first = all->items[id].runs++ ? all->items[id].first : &entries[i];
        all->items[id].hosts += pd_table_intern(&hosts, pd_key_of_number(pd_wire_hash(entries[i].host), id), i) == i;
    }
    pd_table_release(&hosts);
    pd_table_release(&ids);
}

static void write_group(struct pd_grid *grid, struct group group) {
    const struct pd_entry *entry = group.first;
    pd_grid_cell(grid, pd_spell_time((int64_t)entry->time).text);
    if (entry->commit.size) {
        pd_grid_name(grid, pd_text_first(entry->commit, SHOWN_DIGITS));
    }
    pd_grid_cell(grid, entry->has_edits ? " with edits" : "");
    pd_grid_cell(grid, pd_amount((double)group.runs, PD_UNIT_COUNT).text);
    pd_grid_name(grid, entry->format);
    pd_grid_end_cell(grid, PD_TONE_PLAIN);
    if (group.hosts > 1) {
        pd_grid_say(grid, "%zu hosts", group.hosts);
    } else {
        pd_grid_name(grid, entry->host);
    }
    pd_grid_end_cell(grid, PD_TONE_PLAIN);
    struct pd_text rest = entry->tags;
    const char *separator = "";
    for (struct pd_text tag; pd_take_tag(&rest, &tag); separator = ",") {
        pd_grid_say(grid, "%s", separator);
        pd_grid_name(grid, tag);
    }
    pd_grid_end_cell(grid, PD_TONE_PLAIN);
}

void pd_write_store_table(const struct pd_listing *listing, const struct pd_catalog *catalog) {
    struct pd_grid grid = {.listing = listing};
    pd_grid_say(&grid, "%s run%s of %zu version%s", pd_amount((double)catalog->entries.count, PD_UNIT_COUNT).text,
                pd_plural(catalog->entries.count), catalog->versions.count, pd_plural(catalog->versions.count));
    pd_grid_end_paragraph(&grid, PD_TONE_STRONG);
    groups all = {0};
    for (size_t i = catalog->versions.count; i-- > 0;) {
        add_groups(&all, &catalog->entries.items[catalog->versions.items[i].first], catalog->versions.items[i].count);
    }
    pd_grid_column(&grid, "time", PD_COLUMN_WORDS);
    pd_grid_column(&grid, "commit", PD_COLUMN_WORDS);
    pd_grid_column(&grid, "runs", PD_COLUMN_FIGURES);
    pd_grid_column(&grid, "format", PD_COLUMN_WORDS);
    pd_grid_column(&grid, "host", PD_COLUMN_WORDS);
    pd_grid_column(&grid, "tags", PD_COLUMN_NAMES);
    size_t shown = all.count < listing->limit ? all.count : listing->limit;
    for (size_t i = 0; i < shown; i++) {
        write_group(&grid, all.items[i]);
    }
    pd_grid_end_table(&grid);
    pd_write_left_out(&grid, NULL, all.count - shown, "row");
    PD_RELEASE(all);
    pd_grid_release(&grid);
}
