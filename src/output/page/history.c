/* The page of a history: web/history/, and the JSON document with a few more fields. */
#include "output/history.h"
#include "output/page/blocks.h"
#include "output/page/frame.h"
#include "output/text/phrases.h"

void pd_write_history_page(FILE *out, const struct pd_listed_history *listed, const char *title) {
    const struct pd_history *history = listed->outline.history;
    pd_write_page_head(out, title, PD_HISTORY_STYLE);
    pd_write_page_opening(out, "Without -o, 'profdiff history' prints a table.");
    struct pd_block block;
    struct pd_fields *fields = pd_block_start(&block);
    pd_document_history(fields, listed);
    pd_fields_string(fields, "version", PD_VERSION);
    pd_fields_string(fields, "per_phrase", pd_per_phrase(pd_history_study(history)));
    pd_fields_number(fields, "left_out", (double)listed->outline.left_out);
    pd_fields_open_list(fields, "short_names");
    for (size_t version = 0; version < history->versions.count; version++) {
        pd_fields_text(fields, NULL, pd_short_version_name(listed, version));
    }
    pd_fields_close_list(fields);
    pd_block_write(&block, out, "history");
    pd_write_page_ending(out, PD_HISTORY_SCRIPT);
}
