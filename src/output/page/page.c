#include "output/page/page.h"

#include "output/data/document.h"
#include "output/page/frame.h"
#include "output/page/functions.h"
#include "output/page/selection.h"
#include "output/page/timeline.h"
#include "output/svg/palette.h"
#include "output/text/phrases.h"

/* The selection that the page opens with gets this whole budget. The others share a second one, but each gets at least
 * 1/MOST_SHARES of it. */
static const struct pd_page_budget WHOLE_BUDGET = {.boxes = 1000000, .run_values = 500000, .annotated_rows = 1500};
enum { MOST_SHARES = 50, MOST_OCCURRENCES = 250000 };

struct page {
    FILE *out;
    const struct pd_study *study;
    const struct pd_page_options *options;
    struct pd_subsets subsets;
    struct pd_page_functions functions;
    size_t occurrences[2]; /* of each side's timed run */
};

static void write_colors(FILE *out, bool is_dark) {
    fputs(is_dark ? ":root[data-theme=dark] {" : ":root {", out);
    for (unsigned color = 0; color < PD_COLOR_COUNT; color++) {
        fprintf(out, " --c%u: %s;", color, is_dark ? PD_COLORS[color].dark : PD_COLORS[color].light);
    }
    fputs(" }\n", out);
}

static struct pd_page_budget budget_for(const struct page *page, size_t subset, size_t metric) {
    size_t others = page->study->metrics.count * (page->subsets.offered.count + 1) - 1;
    size_t shares = !subset && metric == page->study->chosen ? 1 : others < MOST_SHARES ? others : MOST_SHARES;
    return (struct pd_page_budget){WHOLE_BUDGET.boxes / shares, WHOLE_BUDGET.run_values / shares,
                                   WHOLE_BUDGET.annotated_rows / shares};
}

static void write_selection(const struct page *page, const struct pd_shown_selection *shown, size_t subset) {
    struct pd_block block;
    struct pd_fields *fields = pd_block_start(&block);
    pd_describe_figures(fields, shown);
    if (shown->findings) {
        pd_describe_comparison(fields, shown);
    }
    /* In this order, the tree is freed before the lines are listed. */
    pd_describe_tree(fields, shown);
    pd_describe_lines(fields, shown);
    pd_block_write(&block, page->out, "selection-%zu-%zu", shown->selection.metric, subset);
}

static void add_selection(const struct page *page, struct pd_selection selection, size_t subset, const pd_id *ids) {
    struct pd_shown_selection shown = {selection, .ids = ids, .budget = budget_for(page, subset, selection.metric),
                                       .omits_source = page->options->omits_source};
    if (selection.study->side_count == 2) {
        struct pd_comparison_options options = page->options->comparing;
        options.has_threshold &= options.is_share || selection.metric == page->study->chosen;
        struct pd_comparison *comparison = pd_compare(selection, options);
        struct pd_findings findings = pd_find(comparison, (struct pd_findings_plan){PD_FOR_PEOPLE, .ranks_all = true});
        shown.findings = &findings;
        shown.ranked = findings.ranking.rows;
        write_selection(page, &shown, subset);
        pd_findings_release(&findings);
        pd_comparison_free(comparison);
    } else {
        struct pd_ranking ranking =
            pd_rank_by_figures(selection.study, pd_row_figures(selection), PD_SORT_SELF, SIZE_MAX);
        shown.ranked = ranking.rows;
        write_selection(page, &shown, subset);
        pd_ranking_release(&ranking);
    }
    pd_selection_forget(selection);
}

/* `subset` counts from 1; 0 is all samples. */
static void add_metrics(struct page *page, const struct pd_study *study, size_t subset) {
    pd_id *ids = pd_page_function_ids(&page->functions, study, PD_BASE, page->options->comparing.own);
    for (size_t metric = 0; metric < study->metrics.count; metric++) {
        add_selection(page, (struct pd_selection){study, metric}, subset, ids);
    }
    free(ids);
}

static void add_timeline(struct page *page, size_t side) {
    struct pd_study run = {0};
    page->occurrences[side] = pd_study_timed_run(&run, page->study, side) ? run.sides[0].sum->occurrences.count : 0;
    if (page->occurrences[side] && page->occurrences[side] <= MOST_OCCURRENCES) {
        pd_id *ids = pd_page_function_ids(&page->functions, &run, side, page->options->comparing.own);
        struct pd_block block;
        pd_describe_timed_run(pd_block_start(&block), &run, ids, &page->subsets);
        pd_block_write(&block, page->out, "timeline-%zu", side);
        free(ids);
    }
    pd_study_release(&run);
}

static void write_choices(struct pd_fields *fields, const struct page *page) {
    pd_fields_number(fields, "chosen", (double)page->study->chosen);
    pd_fields_open_list(fields, "metrics");
    PD_EACH (metric, page->study->metrics) {
        pd_fields_open(fields, NULL);
        pd_block_text(fields, "name", pd_text_of(metric->name));
        pd_fields_string(fields, "unit", pd_unit_name(metric->unit));
        pd_fields_bool(fields, "is_mean", page->study->query.per_run || metric->is_peak);
        pd_fields_string(fields, "per_phrase",
                         pd_metric_per_phrase(page->study, (size_t)(metric - page->study->metrics.items)));
        pd_fields_close(fields);
    }
    pd_fields_close_list(fields);
    pd_fields_open_list(fields, "subsets");
    PD_EACH (subset, page->subsets.offered) {
        pd_fields_open(fields, NULL);
        pd_block_text(fields, "key", subset->key);
        pd_block_text(fields, "value", subset->value);
        pd_fields_close(fields);
    }
    pd_fields_close_list(fields);
    pd_fields_number(fields, "subsets_left_out", (double)page->subsets.left_out);
}

static void add_label_options(pd_buffer *words, const char *option, const pd_label_filters *labels) {
    for (size_t i = 0; labels && i < labels->count; i++) {
        const struct pd_label_filter *filter = &labels->items[i];
        pd_buffer_format(words, " --%s '%.*s=%.*s'", option, (int)filter->key.size, filter->key.data,
                         (int)filter->pattern.size, filter->pattern.data);
    }
}

/* A time of 0 cuts nothing. Sides with the same time share one option. */
static void add_time_options(pd_buffer *words, const char *option, double base_ns, double head_ns) {
    if (base_ns > 0) {
        pd_buffer_format(words, " --%s%s %.12gs", base_ns == head_ns ? "" : "base-", option, base_ns / 1e9);
    }
    if (head_ns > 0 && head_ns != base_ns) {
        pd_buffer_format(words, " --head-%s %.12gs", option, head_ns / 1e9);
    }
}

static void write_filters(struct pd_fields *fields, const struct page *page) {
    const struct pd_query *query = &page->study->query;
    const struct {
        const char *option;
        const struct pd_regex *regex;
    } filters[] = {{"thread", query->thread}, {"focus", query->focus}, {"ignore", query->ignore}};
    pd_buffer words = {0};
    for (size_t i = 0; i < PD_COUNT_OF(filters); i++) {
        if (filters[i].regex) {
            pd_buffer_format(&words, " --%s %s", filters[i].option, pd_regex_quoted(filters[i].regex));
        }
    }
    add_label_options(&words, "label", query->labels);
    add_label_options(&words, "base-label", query->side_labels[PD_BASE]);
    add_label_options(&words, "head-label", query->side_labels[PD_HEAD]);
    struct pd_stretch base = page->options->stretches[PD_BASE];
    struct pd_stretch head = page->options->stretches[page->study->side_count - 1];
    add_time_options(&words, "from", base.from_ns, head.from_ns);
    add_time_options(&words, "to", base.to_ns, head.to_ns);
    pd_block_text(fields, "filters", pd_text_trim(pd_buffer_text(&words)));
    PD_RELEASE(words);
}

static void write_index(const struct page *page) {
    const struct pd_study *study = page->study;
    struct pd_block block;
    struct pd_fields *fields = pd_block_start(&block);
    pd_fields_string(fields, "version", PD_VERSION);
    pd_fields_string(fields, "noun", pd_row_noun(study));
    pd_fields_bool(fields, "splits_evenly", study->query.split == PD_SPLIT_EQUAL);
    pd_fields_bool(fields, "figures_are_estimated", pd_study_is_estimated(study));
    pd_fields_bool(fields, "omits_source", page->options->omits_source);
    write_choices(fields, page);
    write_filters(fields, page);
    pd_fields_open_list(fields, "sides");
    for (size_t side = 0; side < study->side_count; side++) {
        size_t occurrences = page->occurrences[side];
        pd_fields_open(fields, NULL);
        pd_fields_string(fields, "format", study->sides[side].sum->format);
        pd_fields_number(fields, "runs", (double)study->sides[side].runs);
        pd_fields_string(fields, "timeline",
                         !occurrences                     ? "none"
                         : occurrences > MOST_OCCURRENCES ? "too-long"
                                                          : "kept");
        pd_fields_close(fields);
    }
    pd_fields_close_list(fields);
    pd_document_warnings(fields, &study->warnings);
    pd_block_write(&block, page->out, "index");
}

void pd_write_page(FILE *out, const struct pd_study *study, const struct pd_page_options *options) {
    struct page page = {out, study, options, pd_study_subsets(study)};
    pd_write_page_head(out, options->title, PD_REPORT_STYLE);
    write_colors(out, false);
    write_colors(out, true);
    pd_write_page_opening(out, "'profdiff flame' draws a picture that does not.");
    pd_page_functions_start(&page.functions);
    add_metrics(&page, study, 0);
    for (size_t i = 0; i < page.subsets.offered.count; i++) {
        struct pd_study narrowed = {0};
        pd_study_subset(&narrowed, study, page.subsets.offered.items[i]);
        add_metrics(&page, &narrowed, i + 1);
        pd_study_release(&narrowed);
    }
    for (size_t side = 0; side < study->side_count; side++) {
        add_timeline(&page, side);
    }
    pd_page_functions_write(&page.functions, out);
    write_index(&page);
    pd_write_page_ending(out, PD_REPORT_SCRIPT);
    PD_RELEASE(page.subsets.offered);
}
