#include "read/line_shares.h"

/* A limit for one row, since each sample scans all lines of its row. */
enum { MOST_LINES = 1000 };

void pd_line_shares_add(struct pd_line_shares *shares, int64_t line, double hits) {
    if (line > 0 && line < UINT32_MAX && hits > 0) {
        PD_PUSH(shares->all, (struct pd_line_share){(uint32_t)line, hits});
    }
}

void pd_line_shares_end_row(struct pd_line_shares *shares) {
    size_t first = shares->ends.count ? PD_LAST(shares->ends) : 0;
    shares->all.count = shares->all.count - first > MOST_LINES ? first : shares->all.count;
    PD_PUSH(shares->ends, (pd_id)shares->all.count);
}

/* The Sainte-Laguë method of apportionment, which keeps the proportions for any number of samples. */
static double claim_of(const struct pd_line_share *line) {
    return line->hits / (2 * line->dealt + 1);
}

pd_stack_id pd_line_shares_deal(struct pd_line_shares *shares, pd_id row, pd_stack_id stack,
                                struct pd_profile *profile) {
    if (row >= shares->ends.count || stack == PD_ROOT) {
        return stack;
    }
    struct pd_line_share *next = NULL;
    for (pd_id i = row ? shares->ends.items[row - 1] : 0; i < shares->ends.items[row]; i++) {
        next = !next || claim_of(&shares->all.items[i]) > claim_of(next) ? &shares->all.items[i] : next;
    }
    if (!next) {
        return stack;
    }
    next->dealt++;
    struct pd_frame frame = {.function = pd_profile_leaf_function(profile, stack), .line = next->line};
    return pd_stacks_push(&profile->stacks, profile->stacks.nodes.items[stack].parent,
                          pd_profile_frame(profile, frame));
}

void pd_line_shares_release(struct pd_line_shares *shares) {
    PD_RELEASE(shares->all);
    PD_RELEASE(shares->ends);
}
