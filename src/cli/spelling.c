#include "cli/spelling.h"

enum { LONGEST_WORD = 32 };

static size_t smaller(size_t a, size_t b) {
    return a < b ? a : b;
}

/* Insertions, deletions, replacements and swaps of neighbours. */
static size_t edit_distance(struct pd_text a, struct pd_text b) {
    size_t distances[LONGEST_WORD + 1][LONGEST_WORD + 1] = {{0}};
    for (size_t i = 0; i <= a.size; i++) {
        for (size_t j = 0; j <= b.size; j++) {
            size_t best = i + j;
            if (i && j) {
                best = smaller(distances[i - 1][j - 1] + (a.data[i - 1] != b.data[j - 1]),
                               smaller(distances[i - 1][j], distances[i][j - 1]) + 1);
            }
            if (i > 1 && j > 1 && a.data[i - 1] == b.data[j - 2] && a.data[i - 2] == b.data[j - 1]) {
                best = smaller(best, distances[i - 2][j - 2] + 1);
            }
            distances[i][j] = best;
        }
    }
    return distances[a.size][b.size];
}

void pd_suggestion_consider(struct pd_suggestion *suggestion, const char *candidate) {
    struct pd_text typed = pd_text_first(suggestion->typed, LONGEST_WORD);
    struct pd_text word = pd_text_first(pd_text_of(candidate), LONGEST_WORD);
    size_t allowed = typed.size > 5 ? 2 : 1;
    bool is_abbreviation = typed.size > 1 && pd_text_equal(pd_text_first(word, typed.size), typed);
    size_t distance = is_abbreviation ? smaller(edit_distance(typed, word), allowed) : edit_distance(typed, word);
    if (distance <= allowed && (!suggestion->best || distance < suggestion->distance)) {
        suggestion->best = candidate;
        suggestion->distance = distance;
    }
}
