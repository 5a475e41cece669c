#include "cli/graphing.h"

#include "cli/tables.h"
#include "output/export/dot.h"

/* What a picture shows without --limit. */
enum { MOST_ROWS = 30 };
#define LEAST_SHARE 0.005

static bool write_outline(const struct pd_settings *settings, struct pd_outline_plan plan, struct pd_error *error) {
    bool *wanted = pd_matching_rows(settings->rows.function, plan.study);
    struct pd_destination destination;
    bool done = (!wanted || memchr(wanted, true, plan.study->rows.count) || pd_refuse_function(settings, error)) &&
                pd_destination_open(&destination, settings->output.path, error);
    if (done) {
        plan.wanted = wanted;
        plan.least_share = wanted || settings->rows.has_limit ? 0 : LEAST_SHARE;
        struct pd_outline outline = pd_outline_find(plan);
        pd_write_dot(destination.out, &plan, &outline);
        pd_outline_release(&outline);
        done = pd_destination_close(&destination, error);
    }
    free(wanted);
    return done;
}

static bool graph_one_side(const struct pd_settings *settings, const struct pd_study *study, size_t limit,
                           struct pd_error *error) {
    struct pd_figures *figures = pd_row_figures(pd_study_chosen(study));
    struct pd_links links = pd_links_find(pd_study_chosen(study));
    bool done = write_outline(settings, (struct pd_outline_plan){study, figures, &links, .limit = limit}, error);
    pd_links_release(&links);
    free(figures);
    return done;
}

static bool graph_two_sides(const struct pd_settings *settings, const struct pd_study *study, size_t limit,
                            struct pd_error *error) {
    struct pd_comparison comparison = pd_compare(study, study->chosen);
    struct pd_links links = pd_links_find(pd_study_chosen(study));
    struct pd_outline_plan plan = {study, comparison.figures, &links, &comparison, .limit = limit};
    bool done = write_outline(settings, plan, error);
    pd_links_release(&links);
    pd_comparison_release(&comparison);
    return done;
}

enum pd_status pd_graph_operands(const struct pd_settings *settings, const pd_operands *operands, enum pd_sides sides,
                                 struct pd_error *error) {
    size_t limit = pd_row_limit(settings, MOST_ROWS);
    struct pd_study study = {0};
    bool done = pd_load_operands(settings, operands, (struct pd_needs){sides, PD_KEEP_CHOSEN_RUNS}, &study, error) &&
                (sides == PD_TWO_SIDES ? graph_two_sides : graph_one_side)(settings, &study, limit, error);
    pd_study_release(&study);
    return done ? PD_DONE : PD_FAILED;
}
