#include "cli/reporting.h"

#include "cli/comparing.h"
#include "cli/destination.h"
#include "output/page/page.h"

static void add_graphs(const struct pd_page *page, size_t metric, const struct pd_comparison *comparison) {
    for (size_t thread = 0; thread <= page->threads.count; thread++) {
        struct pd_selection selection = pd_page_selection(page, metric, thread);
        pd_page_add_costs(page, metric, thread);
        for (int is_reversed = 0; is_reversed < 2; is_reversed++) {
            struct pd_flames flames = pd_flames_build(selection, comparison, is_reversed, 0);
            pd_page_add_graph(page, metric, thread, &flames);
            pd_flames_release(&flames);
        }
        if (thread) {
            pd_selection_forget(selection);
        }
    }
}

static void add_metric(const struct pd_page *page, size_t metric, struct pd_comparison_options options) {
    struct pd_selection selection = pd_page_selection(page, metric, 0);
    struct pd_comparison *comparison = page->study->side_count == 2 ? pd_compare(selection, options) : NULL;
    if (comparison) {
        struct pd_findings findings = pd_find(comparison, (struct pd_findings_plan){PD_FOR_PEOPLE, .ranks_all = true});
        pd_page_add_metric(page, metric, &findings, &findings.ranking);
        pd_findings_release(&findings);
    } else {
        struct pd_ranking ranking = pd_rank_by_figures(page->study, pd_row_figures(selection), PD_SORT_SELF, SIZE_MAX);
        pd_page_add_metric(page, metric, NULL, &ranking);
        pd_ranking_release(&ranking);
    }
    add_graphs(page, metric, comparison);
    pd_comparison_free(comparison);
    pd_selection_forget(selection);
}

bool pd_save_report(const struct pd_settings *settings, const struct pd_study *study, const char *path,
                    struct pd_error *error) {
    struct pd_destination destination;
    if (!pd_destination_open(&destination, path, error)) {
        return false;
    }
    struct pd_page page =
        pd_page_start(destination.out, study, pd_study_threads(pd_study_chosen(study), false), settings->output.title);
    for (size_t metric = 0; metric < study->metrics.count; metric++) {
        struct pd_comparison_options options = pd_comparison_options_of(settings);
        /* An amount is in the chosen metric's unit. */
        options.has_threshold &= options.is_share || metric == study->chosen;
        add_metric(&page, metric, options);
    }
    pd_page_finish(&page);
    return pd_destination_close(&destination, error);
}
