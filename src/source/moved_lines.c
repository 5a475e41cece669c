#include "source/moved_lines.h"

#define SEVERAL (PD_NONE - 1)

/* Moving only a statement or two, for example out of a loop, counts as an edit and not as a moved block. */
enum { LEAST_MOVED_LINES = 3, LEAST_TELLING_SIZE = 4, MOST_RIVALS = 50 };

static struct pd_text bare_text(const struct pd_source_diff *diff, size_t side, uint32_t line) {
    return pd_text_trim_start(pd_line_text(diff->files[side], line));
}

static bool is_free(const struct pd_source_diff *diff, size_t side, uint32_t line) {
    return pd_has_line(diff->files[side], line) && !diff->counterparts[side][line];
}

static void link_lines(struct pd_source_diff *diff, uint32_t base, uint32_t head) {
    diff->counterparts[0][base] = head;
    diff->counterparts[1][head] = base;
}

/* By text: the one line of this side that has it and is unpaired, or SEVERAL. */
static struct pd_table index_free_lines(const struct pd_source_diff *diff, size_t side) {
    struct pd_table index = {0};
    for (uint32_t line = 1; pd_has_line(diff->files[side], line); line++) {
        struct pd_text text = bare_text(diff, side, line);
        if (is_free(diff, side, line) && text.size >= LEAST_TELLING_SIZE &&
            pd_table_intern(&index, pd_key_of_text(text), line) != line) {
            pd_table_set(&index, pd_key_of_text(text), SEVERAL);
        }
    }
    return index;
}

static bool are_free_twins(const struct pd_source_diff *diff, uint32_t base, uint32_t head) {
    return is_free(diff, 0, base) && is_free(diff, 1, head) &&
           pd_text_equal(bare_text(diff, 0, base), bare_text(diff, 1, head));
}

static void pair_block_around(struct pd_source_diff *diff, uint32_t base, uint32_t head) {
    bool is_outermost = bare_text(diff, 1, head).size == pd_line_text(diff->files[1], head).size;
    for (; are_free_twins(diff, base - 1, head - 1); head--) {
        base--;
    }
    uint32_t count = 0;
    while (are_free_twins(diff, base + count, head + count)) {
        count++;
    }
    for (uint32_t i = 0; i < count; i++) {
        (count >= LEAST_MOVED_LINES || is_outermost ? pd_pair_source_lines : link_lines)(diff, base + i, head + i);
    }
}

/* A diff may pair any brace with any other. This unpairs such short lines unless the lines before them are paired too,
 * so that they can join a moved block. Returns the former partners, by the base's line. */
static uint32_t *free_stray_lines(struct pd_source_diff *diff) {
    uint32_t *former = PD_NEW(uint32_t, (size_t)pd_line_count(diff->files[0]) + 1);
    for (uint32_t base = 2; pd_has_line(diff->files[0], base); base++) {
        uint32_t head = diff->partners[0][base];
        if (head && bare_text(diff, 0, base).size < LEAST_TELLING_SIZE && diff->partners[0][base - 1] != head - 1) {
            former[base] = head;
            diff->partners[0][base] = diff->counterparts[0][base] = 0;
            diff->partners[1][head] = diff->counterparts[1][head] = 0;
        }
    }
    return former;
}

static void pair_blocks(struct pd_source_diff *diff) {
    uint32_t *former = free_stray_lines(diff);
    struct pd_table indexes[] = {index_free_lines(diff, 0), index_free_lines(diff, 1)};
    for (uint32_t head = 1; pd_has_line(diff->files[1], head); head++) {
        struct pd_key text = pd_key_of_text(bare_text(diff, 1, head));
        uint32_t base = pd_table_find(&indexes[0], text);
        if (pd_table_find(&indexes[1], text) == head && are_free_twins(diff, base, head)) {
            pair_block_around(diff, base, head);
        }
    }
    for (uint32_t base = 1; pd_has_line(diff->files[0], base); base++) {
        if (are_free_twins(diff, base, former[base])) {
            pd_pair_source_lines(diff, base, former[base]);
        }
    }
    free(former);
    pd_table_release(&indexes[0]);
    pd_table_release(&indexes[1]);
}

/* The share of two texts that lies in their common start and end. */
static double likeness(struct pd_text a, struct pd_text b) {
    size_t shorter = a.size < b.size ? a.size : b.size;
    size_t start = 0;
    size_t end = 0;
    while (start < shorter && a.data[start] == b.data[start]) {
        start++;
    }
    while (start + end < shorter && a.data[a.size - 1 - end] == b.data[b.size - 1 - end]) {
        end++;
    }
    return shorter ? 2 * (double)(start + end) / (double)(a.size + b.size) : 0;
}

static void pair_rewritten(struct pd_source_diff *diff, struct pd_hunk hunk) {
    struct pd_line_span removed = hunk.sides[0];
    struct pd_line_span added = hunk.sides[1];
    bool is_one_for_one = removed.end - removed.first == 1 && added.end - added.first == 1;
    for (uint32_t base = removed.first; base < removed.end; base++) {
        uint32_t best = 0;
        double least = is_one_for_one ? -1 : 0.5;
        for (uint32_t head = added.first; head < added.end && head - added.first < MOST_RIVALS; head++) {
            double score = likeness(bare_text(diff, 0, base), bare_text(diff, 1, head));
            if (score > least && is_free(diff, 0, base) && is_free(diff, 1, head)) {
                best = head;
                least = score;
            }
        }
        if (best) {
            link_lines(diff, base, best);
            added.first = best + 1;
        }
    }
}

void pd_pair_moved_lines(struct pd_source_diff *diff, const pd_hunks *hunks) {
    if (hunks->count) {
        pair_blocks(diff);
    }
    PD_EACH (hunk, *hunks) {
        pair_rewritten(diff, *hunk);
    }
}
