#include "query/line_pairs.h"

struct pairing {
    struct pd_selection selection;
    pd_id row;
    pd_line_pairs pairs;
};

/* Takes line 0 off the front, if it is there. */
static const struct pd_line_cost *take_unplaced(struct pd_line_range *lines) {
    if (!lines->count || lines->items->line) {
        return NULL;
    }
    lines->count--;
    return lines->items++;
}

static struct pd_line_range take_own_file(struct pd_line_range *rest) {
    return rest->count && !rest->items->file.size ? pd_take_lines_of_file(rest) : (struct pd_line_range){0};
}

static struct pd_shift guess_shift(const struct pairing *pairing, const struct pd_line_range lines[2], bool is_own) {
    const struct pd_study *study = pairing->selection.study;
    const uint32_t starts[] = {is_own ? pd_row_on_side(study, PD_BASE, pairing->row).line : 0,
                               is_own ? pd_row_on_side(study, PD_HEAD, pairing->row).line : 0};
    return pd_guess_shift(pairing->selection, lines, starts);
}

/* `lines` is by side: those of one file, of which one may be empty. */
static void pair_in_file(struct pairing *pairing, const struct pd_line_range lines[2], bool may_be_sure) {
    size_t side = lines[PD_HEAD].count ? PD_HEAD : PD_BASE;
    if (!lines[side].count) {
        return;
    }
    struct pd_text file = lines[side].items->file;
    const struct pd_source_diff *diff = pd_files_of_line(pairing->selection.study, side, pairing->row, file).diff;
    struct pd_shift shift = diff ? (struct pd_shift){.is_sure = true} : guess_shift(pairing, lines, !file.size);
    bool *is_taken = PD_NEW(bool, lines[PD_BASE].count);
    PD_EACH (head, lines[PD_HEAD]) {
        const struct pd_line_cost *base = pd_find_line(
            lines[PD_BASE], diff ? pd_counterpart_line(diff, PD_HEAD, head->line) : head->line - shift.distance);
        PD_PUSH(pairing->pairs, (struct pd_line_pair){{base, head}, shift.is_sure && may_be_sure});
        if (base) {
            is_taken[base - lines[PD_BASE].items] = true;
        }
    }
    PD_EACH (base, lines[PD_BASE]) {
        if (!is_taken[base - lines[PD_BASE].items]) {
            PD_PUSH(pairing->pairs, (struct pd_line_pair){{base, NULL}, shift.is_sure && may_be_sure});
        }
    }
    free(is_taken);
}

static bool is_same_file(const struct pairing *pairing, struct pd_text base, struct pd_text head) {
    const struct pd_study *study = pairing->selection.study;
    const struct pd_source_file *twin = pd_files_of_line(study, PD_HEAD, pairing->row, head).files[PD_BASE];
    return twin ? twin == pd_source_of(study->sources, PD_BASE, base)
                : pd_text_equal(pd_text_basename(base), pd_text_basename(head));
}

/* Code that was inlined from other files. */
static void pair_other_files(struct pairing *pairing, struct pd_line_range rests[2], bool may_be_sure) {
    PD_ARRAY(struct pd_line_range) bases = {0};
    while (rests[PD_BASE].count) {
        PD_PUSH(bases, pd_take_lines_of_file(&rests[PD_BASE]));
    }
    while (rests[PD_HEAD].count) {
        struct pd_line_range lines[] = {{0}, pd_take_lines_of_file(&rests[PD_HEAD])};
        PD_EACH (base, bases) {
            if (base->count && is_same_file(pairing, base->items->file, lines[PD_HEAD].items->file)) {
                lines[PD_BASE] = *base;
                base->count = 0;
                break;
            }
        }
        pair_in_file(pairing, lines, may_be_sure);
    }
    PD_EACH (base, bases) {
        pair_in_file(pairing, (struct pd_line_range[]){*base, {0}}, may_be_sure);
    }
    PD_RELEASE(bases);
}

pd_line_pairs pd_pair_lines(struct pd_selection selection, pd_id row) {
    struct pairing pairing = {selection, row};
    struct pd_line_range rests[] = {pd_lines_of_row(selection, PD_BASE, row), pd_lines_of_row(selection, PD_HEAD, row)};
    struct pd_line_pair unplaced = {{take_unplaced(&rests[PD_BASE]), take_unplaced(&rests[PD_HEAD])}, true};
    for (size_t side = 0; side < 2; side++) {
        /* This happens after a build without debug information. */
        bool lacks_lines = unplaced.sides[side] && unplaced.sides[side]->cost.self != 0 && !rests[side].count;
        unplaced.is_sure &= !(lacks_lines && rests[!side].count);
    }
    if (unplaced.sides[PD_BASE] || unplaced.sides[PD_HEAD]) {
        PD_PUSH(pairing.pairs, unplaced);
    }
    pair_in_file(&pairing, (struct pd_line_range[]){take_own_file(&rests[PD_BASE]), take_own_file(&rests[PD_HEAD])},
                 unplaced.is_sure);
    pair_other_files(&pairing, rests, unplaced.is_sure);
    return pairing.pairs;
}

struct pd_shift pd_shift_of_row(struct pd_selection selection, pd_id row) {
    struct pd_line_range lines[2];
    for (size_t side = 0; side < 2; side++) {
        struct pd_line_range rest = pd_lines_of_row(selection, side, row);
        take_unplaced(&rest);
        lines[side] = take_own_file(&rest);
    }
    return guess_shift(&(struct pairing){selection, row}, lines, true);
}

struct pd_line_keys pd_find_line_keys(struct pd_selection selection) {
    const struct pd_side_lines *lines[] = {pd_side_lines(selection, PD_BASE), pd_side_lines(selection, PD_HEAD)};
    uint32_t *of_line[] = {PD_NEW(uint32_t, lines[PD_BASE]->all.count), PD_NEW(uint32_t, lines[PD_HEAD]->all.count)};
    struct pd_line_keys keys = {0};
    PD_PUSH(keys.is_sure, false);
    for (pd_id row = 0; row < selection.study->rows.count; row++) {
        pd_line_pairs pairs = pd_pair_lines(selection, row);
        PD_EACH (pair, pairs) {
            for (size_t side = 0; side < 2; side++) {
                if (pair->sides[side]) {
                    of_line[side][pair->sides[side] - lines[side]->all.items] = (uint32_t)keys.is_sure.count;
                }
            }
            PD_PUSH(keys.is_sure, pair->is_sure);
        }
        PD_RELEASE(pairs);
    }
    for (size_t side = 0; side < 2; side++) {
        const struct pd_side *own = &selection.study->sides[side];
        keys.of_frame[side] = PD_NEW(uint32_t, own->set->sum->frames.count);
        for (pd_frame_id frame = 0; frame < own->set->sum->frames.count; frame++) {
            pd_id line = lines[side]->of_frame[own->map.frames ? own->map.frames[frame] : frame];
            keys.of_frame[side][frame] = line == PD_NONE ? 0 : of_line[side][line];
        }
        free(of_line[side]);
    }
    return keys;
}

void pd_line_keys_release(struct pd_line_keys *keys) {
    free(keys->of_frame[PD_BASE]);
    free(keys->of_frame[PD_HEAD]);
    PD_RELEASE(keys->is_sure);
}
