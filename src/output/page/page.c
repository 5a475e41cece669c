#include "output/page/page.h"

#include "base/escape.h"
#include "output/data/document.h"
#include "output/page/blocks.h"
#include "output/page/frame.h"
#include "output/svg/palette.h"
#include "output/text/phrases.h"

/* The graph that the page opens with is all but never pruned. The others share a budget. */
enum { FIRST_GRAPH_BOXES = 1000000, OTHER_GRAPHS_BOXES = 400000, FEWEST_BOXES = 20000, MOST_THREADS = 16 };

static void write_colors(FILE *out, bool is_dark) {
    fputs(is_dark ? ":root[data-theme=dark] {" : ":root {", out);
    for (unsigned color = 0; color < PD_COLOR_COUNT; color++) {
        fprintf(out, " --c%u: %s;", color, is_dark ? PD_COLORS[color].dark : PD_COLORS[color].light);
    }
    fputs(" }\n", out);
}

static void write_opening(FILE *out, const char *title) {
    pd_write_page_head(out, title, PD_REPORT_STYLE);
    write_colors(out, false);
    write_colors(out, true);
    pd_write_page_opening(out, "'profdiff flame' draws a picture that does not.");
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

static void write_index(const struct pd_page *page) {
    const struct pd_study *study = page->study;
    struct pd_block block;
    struct pd_fields *fields = pd_block_start(&block);
    pd_fields_string(fields, "version", PD_VERSION);
    pd_fields_string(fields, "noun", pd_row_noun(study));
    pd_fields_bool(fields, "per_run", study->query.per_run);
    pd_fields_string(fields, "per_phrase", pd_per_phrase(study));
    pd_fields_bool(fields, "splits_evenly", study->query.split == PD_SPLIT_EQUAL);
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
    pd_block_write(&block, page->out, "index");
}

struct pd_page pd_page_start(FILE *out, const struct pd_study *study, pd_thread_costs threads, const char *title) {
    struct pd_page page = {out, study, threads, threads.count > MOST_THREADS ? threads.count - MOST_THREADS : 0};
    page.threads.count = threads.count == 1 ? 0 : threads.count - page.threads_left_out;
    write_opening(out, title);
    write_index(&page);
    return page;
}

void pd_page_add_metric(const struct pd_page *page, size_t metric, const struct pd_findings *findings,
                        const struct pd_ranking *ranking) {
    struct pd_block block;
    pd_describe_metric(pd_block_start(&block), pd_page_selection(page, metric, 0), findings, ranking);
    pd_block_write(&block, page->out, "metric-%zu", metric);
}

struct pd_selection pd_page_selection(const struct pd_page *page, size_t metric, size_t thread) {
    return (struct pd_selection){page->study, metric, thread ? page->threads.items[thread - 1].label : pd_text_of("")};
}

void pd_page_add_costs(const struct pd_page *page, size_t metric, size_t thread) {
    struct pd_block block;
    pd_describe_costs(pd_block_start(&block), pd_page_selection(page, metric, thread));
    pd_block_write(&block, page->out, "costs-%zu-%zu", metric, thread);
}

void pd_page_add_graph(const struct pd_page *page, size_t metric, size_t thread, const struct pd_flames *flames) {
    size_t share = OTHER_GRAPHS_BOXES / page->study->metrics.count / (page->threads.count + 1);
    bool is_first = metric == page->study->chosen && !thread && !flames->is_reversed;
    struct pd_block block;
    pd_describe_flames(pd_block_start(&block), flames,
                       is_first               ? FIRST_GRAPH_BOXES
                       : share > FEWEST_BOXES ? share
                                              : FEWEST_BOXES);
    pd_block_write(&block, page->out, "%s-%zu-%zu", flames->is_reversed ? "bottom-up" : "top-down", metric, thread);
}

void pd_page_finish(struct pd_page *page) {
    pd_write_page_ending(page->out, PD_REPORT_SCRIPT);
    PD_RELEASE(page->threads);
}
