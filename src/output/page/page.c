#include "output/page/page.h"

#include "base/escape.h"
#include "output/assets.h"
#include "output/data/document.h"
#include "output/page/parts.h"
#include "output/svg/palette.h"
#include "output/text/phrases.h"

/* The graph that the page opens with is all but never pruned. The others share a budget. */
enum { FIRST_GRAPH_BOXES = 1000000, OTHER_GRAPHS_BOXES = 400000, FEWEST_BOXES = 20000, MOST_THREADS = 16 };

struct page {
    FILE *out;
    const struct pd_study *study;
    pd_thread_costs threads; /* those that can be chosen */
    size_t threads_left_out;
};

static void write_colors(FILE *out, bool is_dark) {
    fputs(is_dark ? ":root[data-theme=dark] {" : ":root {", out);
    for (unsigned color = 0; color < PD_COLOR_COUNT; color++) {
        fprintf(out, " --c%u: %s;", color, is_dark ? PD_COLORS[color].dark : PD_COLORS[color].light);
    }
    fputs(" }\n", out);
}

static void write_opening(FILE *out, const char *title) {
    pd_buffer escaped = {0};
    pd_escape_for_markup(&escaped, pd_text_of(title));
    fprintf(out,
            "<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n"
            "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
            "<meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; script-src 'unsafe-inline'; "
            "style-src 'unsafe-inline'; img-src data:\">\n<link rel=\"icon\" href=\"data:,\">\n"
            "<title>%s</title>\n<style>\n",
            pd_buffer_string(&escaped));
    PD_RELEASE(escaped);
    pd_write_asset(out, PD_REPORT_STYLE);
    write_colors(out, false);
    write_colors(out, true);
    fputs("</style>\n</head>\n<body>\n<noscript>This report needs JavaScript. 'profdiff flame' draws a picture that "
          "does not.</noscript>\n",
          out);
}

/* Control characters are spelled out, as in a terminal. */
static void write_visibly(struct pd_fields *fields, const char *name, struct pd_text text) {
    pd_buffer spelled = {0};
    pd_escape_for_terminal(&spelled, text);
    pd_fields_text(fields, name, pd_buffer_text(&spelled));
    PD_RELEASE(spelled);
}

static void write_functions(struct pd_fields *fields, const struct pd_study *study) {
    pd_fields_open_list(fields, "functions");
    for (pd_id row = 0; row < study->rows.count; row++) {
        struct pd_function_text function = pd_row_text(study, row);
        pd_fields_open(fields, NULL);
        write_visibly(fields, "name", function.name);
        write_visibly(fields, "file", function.file);
        write_visibly(fields, "module", function.module);
        pd_fields_number(fields, "line", function.line);
        pd_fields_string(fields, "presence", study->side_count == 2 ? pd_row_presence(study, row) : "both");
        pd_fields_close(fields);
    }
    pd_fields_close_list(fields);
}

static void write_index(const struct page *page) {
    const struct pd_study *study = page->study;
    struct pd_part part;
    struct pd_fields *fields = pd_part_start(&part);
    pd_fields_string(fields, "version", PD_VERSION);
    pd_fields_string(fields, "noun", pd_row_noun(study));
    pd_fields_bool(fields, "per_run", study->per_run);
    pd_fields_bool(fields, "splits_evenly", study->split == PD_SPLIT_EQUAL);
    pd_fields_bool(fields, "figures_are_estimated", pd_study_is_estimated(study));
    pd_fields_number(fields, "chosen", (double)study->chosen);
    pd_fields_open_list(fields, "metrics");
    for (size_t metric = 0; metric < study->metrics.count; metric++) {
        pd_fields_open(fields, NULL);
        write_visibly(fields, "name", pd_text_of(study->metrics.items[metric].name));
        pd_fields_string(fields, "unit", pd_unit_name(study->metrics.items[metric].unit));
        pd_fields_open_list(fields, "totals");
        for (size_t side = 0; side < study->side_count; side++) {
            pd_fields_number(fields, NULL, pd_overall_figure((struct pd_selection){study, metric}, side));
        }
        pd_fields_close_list(fields);
        pd_fields_close(fields);
    }
    pd_fields_close_list(fields);
    pd_fields_open_list(fields, "sides");
    for (size_t side = 0; side < study->side_count; side++) {
        pd_fields_open(fields, NULL);
        pd_fields_string(fields, "format", study->sides[side].sum->format);
        pd_fields_number(fields, "runs", (double)study->sides[side].runs);
        pd_fields_close(fields);
    }
    pd_fields_close_list(fields);
    pd_fields_open_list(fields, "threads");
    PD_EACH (thread, page->threads) {
        write_visibly(fields, NULL, thread->label);
    }
    pd_fields_close_list(fields);
    pd_fields_number(fields, "threads_left_out", (double)page->threads_left_out);
    pd_document_warnings(fields, &study->warnings);
    write_functions(fields, study);
    pd_part_write(&part, page->out, "index");
}

/* `thread` counts from 1; 0 stands for all. */
static void write_selection(const struct page *page, size_t metric, size_t thread,
                            const struct pd_comparison *comparison) {
    struct pd_selection selection = {page->study, metric};
    selection.thread = thread ? page->threads.items[thread - 1].label : selection.thread;
    struct pd_part part;
    pd_describe_costs(pd_part_start(&part), selection);
    pd_part_write(&part, page->out, "costs-%zu-%zu", metric, thread);
    size_t share = OTHER_GRAPHS_BOXES / page->study->metrics.count / (page->threads.count + 1);
    for (int is_reversed = 0; is_reversed < 2; is_reversed++) {
        bool is_first = metric == page->study->chosen && !thread && !is_reversed;
        size_t budget = is_first ? FIRST_GRAPH_BOXES : share > FEWEST_BOXES ? share : FEWEST_BOXES;
        struct pd_flames flames = pd_flames_build(selection, comparison, is_reversed, 0);
        pd_describe_flames(pd_part_start(&part), &flames, budget);
        pd_flames_release(&flames);
        pd_part_write(&part, page->out, "%s-%zu-%zu", is_reversed ? "bottom-up" : "top-down", metric, thread);
    }
}

static void write_metric(const struct page *page, size_t metric) {
    bool has_head = page->study->side_count == 2;
    struct pd_comparison comparison = has_head ? pd_compare(page->study, metric) : (struct pd_comparison){0};
    struct pd_part part;
    pd_describe_metric(pd_part_start(&part), (struct pd_selection){page->study, metric}, has_head ? &comparison : NULL);
    pd_part_write(&part, page->out, "metric-%zu", metric);
    for (size_t thread = 0; thread <= page->threads.count; thread++) {
        write_selection(page, metric, thread, has_head ? &comparison : NULL);
    }
    if (has_head) {
        pd_comparison_release(&comparison);
    }
}

void pd_write_report(FILE *out, const struct pd_study *study, const char *title) {
    struct page page = {out, study, pd_study_threads(pd_study_chosen(study), false)};
    page.threads_left_out = page.threads.count > MOST_THREADS ? page.threads.count - MOST_THREADS : 0;
    page.threads.count = page.threads.count == 1 ? 0 : page.threads.count - page.threads_left_out;
    write_opening(out, title);
    write_index(&page);
    for (size_t metric = 0; metric < study->metrics.count; metric++) {
        write_metric(&page, metric);
    }
    fputs("<script>\n", out);
    pd_write_asset(out, PD_REPORT_SCRIPT);
    fputs("</script>\n</body>\n</html>\n", out);
    PD_RELEASE(page.threads);
}
