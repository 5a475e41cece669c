#include "cli/graphing.h"

#include "cli/comparing.h"
#include "cli/tables.h"
#include "output/export/dot.h"

/* Without --limit, a graph shows at most this many functions, and those below LEAST_SHARE of the run only if they have
 * a verdict. */
enum { MOST_ROWS = 30 };
#define LEAST_SHARE 0.005

enum pd_status pd_show_graph(const struct pd_settings *settings, const struct pd_study *study, struct pd_error *error) {
    bool *wanted;
    struct pd_destination destination;
    bool done = pd_wanted_rows(settings, study, &wanted, error) &&
                pd_destination_open(&destination, settings->output.path, error);
    if (done) {
        struct pd_selection selection = pd_study_chosen(study);
        struct pd_comparison *comparison =
            study->side_count == 2 ? pd_compare(selection, pd_comparison_options_of(settings)) : NULL;
        struct pd_outline_plan plan = {study,
                                       pd_row_figures(selection),
                                       pd_row_edges(selection),
                                       comparison,
                                       wanted,
                                       .limit = pd_row_limit(settings, MOST_ROWS),
                                       .least_share = wanted || settings->rows.has_limit ? 0 : LEAST_SHARE};
        struct pd_outline outline = pd_outline_find(plan);
        pd_write_dot(destination.out, &plan, &outline);
        pd_outline_release(&outline);
        pd_comparison_free(comparison);
        done = pd_destination_close(&destination, error);
    }
    free(wanted);
    return done ? PD_DONE : PD_FAILED;
}
