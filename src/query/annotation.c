#include "query/annotation.h"

#include "query/line_pairs.h"

/* A line is listed if it has this share of its function's cost. With two sides, the share is of the largest change of
 * any line in the function. Indexed by the number of sides. */
static const double LEAST_SHARES[] = {[1] = 0.01, [2] = 0.05};

struct annotating {
    const struct pd_annotation_plan *plan;
    const struct pd_study *study;
    pd_annotation files;
    struct pd_table index;
};

/* Cost without a line is shown on its function's first line. */
static uint32_t number_of(const struct pd_study *study, size_t side, const struct pd_line_cost *line) {
    return !line ? 0 : line->line ? line->line : pd_row_on_side(study, side, line->row).line;
}

bool pd_row_has_lines(struct pd_selection selection, pd_id row) {
    for (size_t side = 0; side < selection.study->side_count; side++) {
        struct pd_line_range lines = pd_lines_of_row(selection, side, row);
        PD_EACH (line, lines) {
            if (pd_has_cost(line->cost) && number_of(selection.study, side, line) &&
                pd_path_of_line(selection.study, side, row, line->file).size) {
                return true;
            }
        }
    }
    return false;
}

static struct pd_annotated_file *file_for(struct annotating *work, struct pd_file_pair pair, struct pd_text path,
                                          pd_id row) {
    const uintptr_t addresses[] = {(uintptr_t)pair.files[0], (uintptr_t)pair.files[1]};
    struct pd_key key =
        addresses[0] || addresses[1] ? pd_key_of_bytes(addresses, sizeof addresses) : pd_key_of_text(path);
    key.high += work->plan->keeps_rows_apart ? row : 0;
    pd_id id = pd_table_intern(&work->index, key, work->files.count);
    if (id == work->files.count) {
        PD_PUSH(work->files, (struct pd_annotated_file){pair});
    }
    struct pd_annotated_file *file = &work->files.items[id];
    if (!file->rows.count || PD_LAST(file->rows) != row) {
        PD_PUSH(file->rows, row);
    }
    return file;
}

static bool is_listed(const struct pd_annotated_file *file, size_t side, uint32_t number) {
    return number && pd_table_find(&file->index, pd_key_of_ids((uint32_t)side, number, 0)) != PD_NONE;
}

/* Each side's line is listed once. */
static void list_line(struct pd_annotated_file *file, struct pd_annotated_line line) {
    if (is_listed(file, PD_BASE, line.numbers[PD_BASE]) || is_listed(file, PD_HEAD, line.numbers[PD_HEAD])) {
        return;
    }
    for (uint32_t side = 0; side < 2; side++) {
        pd_table_set(&file->index, pd_key_of_ids(side, line.numbers[side], 0), 0);
    }
    PD_PUSH(file->lines, line);
}

/* Also lists the other side's version of the line, if there is a diff to find it with. */
static void list_line_of_side(struct pd_annotated_file *file, size_t side, uint32_t number, bool is_unpaired) {
    struct pd_annotated_line line = {.is_unpaired = is_unpaired && !file->pair.diff};
    line.numbers[side] = number;
    line.numbers[!side] = file->pair.diff ? pd_partner_line(file->pair.diff, side, number) : 0;
    if (number) {
        list_line(file, line);
    }
}

static void list_pair(struct annotating *work, pd_id row, struct pd_line_pair pair) {
    size_t side = pair.sides[PD_HEAD] ? PD_HEAD : PD_BASE;
    struct pd_text place = pair.sides[side]->file;
    struct pd_text path = place.size ? place : pd_row_text(work->study, row).file;
    const uint32_t numbers[] = {number_of(work->study, PD_BASE, pair.sides[PD_BASE]),
                                number_of(work->study, PD_HEAD, pair.sides[PD_HEAD])};
    if (!path.size || !numbers[side]) {
        return;
    }
    struct pd_annotated_file *file = file_for(work, pd_files_of_line(work->study, side, row, place), path, row);
    for (size_t each = 0; each < 2; each++) {
        if (pair.sides[each]) {
            file->paths[each] = pd_path_of_line(work->study, each, row, pair.sides[each]->file);
        }
    }
    if (!file->pair.diff && pair.is_sure) {
        list_line(file, (struct pd_annotated_line){{numbers[PD_BASE], numbers[PD_HEAD]}});
    } else {
        list_line_of_side(file, PD_BASE, numbers[PD_BASE], true);
        list_line_of_side(file, PD_HEAD, numbers[PD_HEAD], true);
    }
}

static pd_line_pairs pairs_of_row(struct pd_selection selection, pd_id row) {
    if (selection.study->side_count == 2) {
        return pd_pair_lines(selection, row);
    }
    pd_line_pairs pairs = {0};
    struct pd_line_range lines = pd_lines_of_row(selection, 0, row);
    PD_EACH (line, lines) {
        PD_PUSH(pairs, (struct pd_line_pair){{line}, true});
    }
    return pairs;
}

static double size_of(const struct pd_line_cost *line) {
    return line ? fmax(0, fabs(pd_fullest_cost(line->cost))) : 0;
}

static double change_of(const struct pd_line_pair *pair) {
    return fabs(pd_difference(size_of(pair->sides[PD_BASE]), size_of(pair->sides[PD_HEAD])));
}

static void list_costs(struct annotating *work, pd_id row) {
    const struct pd_cost *costs = pd_row_figures(work->plan->selection)[row].sides;
    double share = work->plan->lists_all_costs ? 0 : LEAST_SHARES[work->study->side_count];
    double cost = fmax(fabs(pd_fullest_cost(costs[0])), fabs(pd_fullest_cost(costs[work->study->side_count - 1])));
    pd_line_pairs pairs = pairs_of_row(work->plan->selection, row);
    double change = 0;
    PD_EACH (pair, pairs) {
        change = fmax(change, change_of(pair));
    }
    PD_EACH (pair, pairs) {
        if (fmax(size_of(pair->sides[PD_BASE]), size_of(pair->sides[PD_HEAD])) > share * cost ||
            change_of(pair) > share * change) {
            list_pair(work, row, *pair);
        }
    }
    PD_RELEASE(pairs);
}

static void list_edits(struct annotating *work, pd_id row) {
    pd_source_lines edited = pd_edited_lines(work->plan->selection, row);
    PD_EACH (line, edited) {
        list_line_of_side(file_for(work, line->pair, pd_text_of(""), row), line->side, line->number, false);
    }
    PD_RELEASE(edited);
}

static void list_context(const struct annotating *work, struct pd_annotated_file *file) {
    size_t count = file->lines.count;
    uint32_t context = work->plan->context;
    for (size_t i = 0; i < count; i++) {
        for (size_t side = 0; side < 2; side++) {
            uint32_t centre = file->lines.items[i].numbers[side];
            bool is_shown = file->pair.diff || side == (file->pair.files[PD_HEAD] ? PD_HEAD : PD_BASE);
            for (uint32_t number = centre > context ? centre - context : 1;
                 centre && is_shown && number <= (uint64_t)centre + context &&
                 pd_has_line(file->pair.files[side], number);
                 number++) {
                list_line_of_side(file, side, number, work->study->side_count == 2);
            }
        }
    }
}

/* The first line of each definition tells a reader where they are. */
static void list_heads(struct annotating *work, pd_id row) {
    pd_row_spans spans = pd_spans_of_row(work->plan->selection, row);
    PD_EACH (span, spans) {
        struct pd_annotated_file *file = NULL;
        PD_EACH (each, work->files) {
            bool may_list = !work->plan->keeps_rows_apart || each->rows.items[0] == row;
            file = may_list && memcmp(each->pair.files, span->pair.files, sizeof span->pair.files) == 0 ? each : file;
        }
        bool has_listed_line = false;
        for (uint32_t number = span->lines.first; file && number < span->lines.end; number++) {
            has_listed_line |= is_listed(file, span->side, number);
        }
        if (has_listed_line && (span->pair.diff || span->side == spans.items->side)) {
            list_line_of_side(file, span->side, span->lines.first, work->study->side_count == 2);
        }
    }
    PD_RELEASE(spans);
}

static struct pd_key file_key(const struct pd_source_file *source, struct pd_text path) {
    return source ? pd_key_of_number((uintptr_t)source, 0) : pd_key_of_text(path);
}

static struct pd_key place_key(struct pd_key file, uint32_t number) {
    return (struct pd_key){file.low, file.high + number};
}

/* By line of the side: its listed place, or else one beyond them all. The caller frees the array. */
static pd_id *find_places(const struct annotating *work, size_t side, const struct pd_table *places) {
    const struct pd_side_lines *lines = pd_side_lines(work->plan->selection, side);
    pd_id *sets = PD_NEW(pd_id, lines->all.count);
    struct pd_key file = {0};
    for (size_t i = 0; i < lines->all.count; i++) {
        const struct pd_line_cost *line = &lines->all.items[i];
        if (!i || line->row != line[-1].row || !pd_text_equal(line->file, line[-1].file)) {
            struct pd_text path = pd_path_of_line(work->study, side, line->row, line->file);
            file = file_key(pd_source_of(work->study->sources, side, path), path);
        }
        pd_id place = pd_table_find(places, place_key(file, number_of(work->study, side, line)));
        sets[i] = place == PD_NONE ? (pd_id)places->count : place;
    }
    return sets;
}

static struct pd_key listed_key(const struct pd_annotated_file *file, size_t side, uint32_t number) {
    return place_key(file_key(file->pair.files[side], file->paths[side]), number);
}

static void add_costs(struct annotating *work, size_t side) {
    struct pd_table places = {0};
    PD_EACH (file, work->files) {
        PD_EACH (line, file->lines) {
            pd_table_intern(&places, listed_key(file, side, line->numbers[side]), places.count);
        }
    }
    pd_id *sets = find_places(work, side, &places);
    struct pd_cost *costs = pd_costs_of_line_sets(work->plan->selection, side, sets, places.count + 1);
    PD_EACH (file, work->files) {
        PD_EACH (line, file->lines) {
            uint32_t number = line->numbers[side];
            line->figures.sides[side] = number ? costs[pd_table_find(&places, listed_key(file, side, number))]
                                        : line->is_unpaired ? PD_UNKNOWN_COST
                                                            : (struct pd_cost){0};
        }
    }
    free(costs);
    free(sets);
    pd_table_release(&places);
}

static int in_order_of_diff(const void *left, const void *right, void *unused) {
    (void)unused;
    const struct pd_annotated_line *a = left;
    const struct pd_annotated_line *b = right;
    int order = PD_ORDER(a->position, b->position);
    order = order ? order : PD_ORDER(b->numbers[PD_HEAD], a->numbers[PD_HEAD]);
    return order ? order : PD_ORDER(a->numbers[PD_BASE], b->numbers[PD_BASE]);
}

static void add_text(struct pd_annotated_file *file) {
    const struct pd_source_diff *diff = file->pair.diff;
    PD_EACH (line, file->lines) {
        size_t side = line->numbers[PD_HEAD] ? PD_HEAD : PD_BASE;
        size_t text_side = file->pair.files[side] ? side : !side;
        const struct pd_source_file *source = file->pair.files[text_side];
        /* If both sides were given one file and it fits only one of them, it is taken to be the head's. */
        line->has_text = pd_has_line(source, line->numbers[text_side]) &&
                         !(text_side == PD_BASE && source->is_misfit && pd_is_shared_file(file->pair));
        line->text = pd_line_text(line->has_text ? source : NULL, line->numbers[text_side]);
        line->position = diff ? pd_head_position(diff, side, line->numbers[side]) : line->numbers[side];
        line->edit = !diff                                                ? PD_EDIT_UNKNOWN
                     : pd_line_is_edited(diff, side, line->numbers[side]) ? PD_EDITED
                                                                          : PD_UNEDITED;
    }
    pd_sort(file->lines.items, file->lines.count, sizeof *file->lines.items, in_order_of_diff, NULL);
}

pd_annotation pd_annotate(const struct pd_annotation_plan *plan) {
    struct annotating work = {plan, plan->selection.study};
    PD_EACH (row, plan->rows) {
        list_costs(&work, *row);
        list_edits(&work, *row);
    }
    PD_EACH (file, work.files) {
        list_context(&work, file);
    }
    PD_EACH (row, plan->rows) {
        list_heads(&work, *row);
    }
    for (size_t side = 0; work.files.count && side < work.study->side_count; side++) {
        add_costs(&work, side);
    }
    PD_EACH (file, work.files) {
        add_text(file);
        pd_table_release(&file->index);
    }
    pd_table_release(&work.index);
    return work.files;
}

void pd_annotation_release(pd_annotation *annotation) {
    PD_EACH (file, *annotation) {
        PD_RELEASE(file->rows);
        PD_RELEASE(file->lines);
    }
    PD_RELEASE(*annotation);
}

struct pd_text pd_annotated_path(const struct pd_annotated_file *file, size_t side) {
    return file->pair.files[side] ? pd_text_of(file->pair.files[side]->path) : file->paths[side];
}
