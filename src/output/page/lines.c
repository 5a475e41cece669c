#include "output/data/document.h"
#include "output/page/selection.h"

enum { CONTEXT_LINES = 2 };

struct choosing {
    const struct pd_shown_selection *shown;
    bool *is_seen; /* by row */
    pd_ids rows;
    size_t left_out;
};

static void choose(struct choosing *choosing, pd_id row) {
    if (!choosing->is_seen[row] && pd_row_has_lines(choosing->shown->selection, row)) {
        if (choosing->rows.count < choosing->shown->budget.annotated_rows) {
            PD_PUSH(choosing->rows, row);
        } else {
            choosing->left_out++;
        }
    }
    choosing->is_seen[row] = true;
}

/* First the causes and findings. Then it alternates between the table's order and the largest total costs. */
static void choose_rows(struct choosing *choosing) {
    const struct pd_shown_selection *shown = choosing->shown;
    if (shown->findings) {
        PD_EACH (cause, shown->findings->comparison->causes.all) {
            choose(choosing, cause->row);
        }
        PD_EACH (row, shown->findings->listed) {
            choose(choosing, *row);
        }
    }
    struct pd_ranking by_total =
        pd_rank_by_figures(shown->selection.study, pd_row_figures(shown->selection), PD_SORT_TOTAL, SIZE_MAX);
    for (size_t i = 0; i < shown->ranked.count; i++) {
        choose(choosing, shown->ranked.items[i]);
        choose(choosing, by_total.rows.items[i]);
    }
    pd_ranking_release(&by_total);
}

void pd_describe_lines(struct pd_fields *fields, const struct pd_shown_selection *shown) {
    const struct pd_study *study = shown->selection.study;
    struct choosing choosing = {shown, PD_NEW(bool, study->rows.count)};
    const struct pd_metric *metric = &study->sides[0].sum->metrics.items[pd_selected_metric(shown->selection)->ids[0]];
    if (study->query.grouping == PD_BY_FUNCTION && !metric->counts_calls) {
        choose_rows(&choosing);
    }
    pd_annotation files = pd_annotate(&(struct pd_annotation_plan){
        shown->selection, choosing.rows, shown->omits_source ? 0 : CONTEXT_LINES, .keeps_rows_apart = true});
    pd_fields_number(fields, "listings_left_out", (double)choosing.left_out);
    pd_fields_open_list(fields, "listings");
    PD_EACH (file, files) {
        PD_EACH (line, file->lines) {
            line->has_text &= !shown->omits_source;
        }
        pd_fields_open(fields, NULL);
        pd_fields_number(fields, "id", shown->ids[file->rows.items[0]]);
        pd_document_annotated_file(fields, study, file);
        pd_fields_close(fields);
    }
    pd_fields_close_list(fields);
    pd_annotation_release(&files);
    PD_RELEASE(choosing.rows);
    free(choosing.is_seen);
}
