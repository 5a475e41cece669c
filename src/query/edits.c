#include "query/edits.h"

#include "identity/names.h"
#include "source/definitions.h"

/* The bare name: `sum` for `shop::Cart<int>::sum<2>(int)`. */
static struct pd_text word_of(struct pd_function_text function) {
    struct pd_text word = pd_name_unqualified(function.name);
    pd_text_split(word, "<", &word, NULL);
    return word;
}

static bool is_script_body(struct pd_function_text function) {
    return pd_text_is(function.name, "<module>") ||
           (pd_text_is(function.name, "(anonymous)") && function.line == 1 && function.variant <= 1);
}

static bool is_covered(const pd_row_spans *spans, const struct pd_source_file *file, uint32_t line) {
    PD_EACH (span, *spans) {
        if (span->pair.files[span->side] == file && line >= span->lines.first && line < span->lines.end) {
            return true;
        }
    }
    return false;
}

static void add_spans(struct pd_selection selection, size_t side, pd_id row, pd_row_spans *spans) {
    struct pd_function_text function = pd_row_on_side(selection.study, side, row);
    struct pd_file_pair own = pd_files_of_line(selection.study, side, row, pd_text_of(""));
    const struct pd_source_file *file = own.files[side];
    if (is_script_body(function)) {
        for (struct pd_line_span lines = pd_next_top_level_statement(file, 1); lines.first < lines.end;
             lines = pd_next_top_level_statement(file, lines.end)) {
            PD_PUSH(*spans, (struct pd_row_span){own, side, lines});
        }
        return;
    }
    if (pd_has_line(file, function.line)) {
        PD_PUSH(*spans, (struct pd_row_span){
                            own, side, pd_definition_around(file, function.line, function.line, word_of(function))});
    }
    struct pd_line_range lines = pd_lines_of_row(selection, side, row);
    PD_EACH (line, lines) {
        struct pd_file_pair pair = line->file.size ? pd_files_of_line(selection.study, side, row, line->file) : own;
        if (pd_has_line(pair.files[side], line->line) && !is_covered(spans, pair.files[side], line->line)) {
            struct pd_line_span around = pd_definition_around(pair.files[side], line->line, 0, word_of(function));
            bool is_named = pd_has_word(pd_line_text(pair.files[side], around.first), word_of(function));
            PD_PUSH(*spans, (struct pd_row_span){pair, side, around, !is_named && around.first != line->line});
        }
    }
}

pd_row_spans pd_spans_of_row(struct pd_selection selection, pd_id row) {
    pd_row_spans spans = {0};
    for (size_t side = selection.study->side_count; selection.study->sources && side-- > 0;) {
        if (selection.study->rows.items[row].functions[side] != PD_NONE) {
            add_spans(selection, side, row, &spans);
        }
    }
    return spans;
}

static bool span_is_edited(const struct pd_row_span *span) {
    return span->pair.diff && pd_span_is_edited(span->pair.diff, span->side, span->lines);
}

enum pd_edit pd_row_edit(struct pd_selection selection, pd_id row) {
    pd_row_spans spans = pd_spans_of_row(selection, row);
    bool is_known = spans.count;
    bool is_edited = false;
    PD_EACH (span, spans) {
        is_known &= span->pair.diff != NULL;
        is_edited |= span_is_edited(span);
    }
    /* Inlined code alone says nothing of the function's own text. */
    is_known = is_known && pd_files_of_line(selection.study, spans.items->side, row, pd_text_of("")).diff;
    PD_RELEASE(spans);
    return is_edited ? PD_EDITED : is_known ? PD_UNEDITED : PD_EDIT_UNKNOWN;
}

pd_source_lines pd_edited_lines(struct pd_selection selection, pd_id row) {
    pd_row_spans spans = pd_spans_of_row(selection, row);
    pd_source_lines lines = {0};
    PD_EACH (span, spans) {
        bool is_edited = span_is_edited(span);
        for (uint32_t number = span->lines.first; is_edited && number < span->lines.end; number++) {
            struct pd_source_line line = {span->pair, span->side, number};
            bool is_listed = span->side == PD_BASE && pd_partner_line(span->pair.diff, PD_BASE, number);
            if (pd_source_line_is_edited(line) && pd_source_line_text(line).size && !is_listed) {
                PD_PUSH(lines, line);
            }
        }
    }
    PD_RELEASE(spans);
    return lines;
}

const struct pd_source_line *pd_line_naming(const struct pd_study *study, const pd_source_lines *lines, pd_id callee) {
    PD_EACH (line, *lines) {
        if (callee != PD_NONE && pd_has_word(pd_source_line_text(*line), word_of(pd_row_text(study, callee)))) {
            return line;
        }
    }
    return NULL;
}
