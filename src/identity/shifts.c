/* A shift is the distance that a function moved. A member "lands" under a shift if the other side has a member at the
 * shifted position.
 *
 * Between two anchors with the same shift, that shift applies. Elsewhere, a few likely shifts are collected, and
 * Viterbi's algorithm chooses one for each member. It aims for many landings on members of similar cost, with few
 * changes of shift. If the profiles list every function that ran, a shift may also be counted in members (a shift of
 * rank) instead of lines. Edits between the members do not change their rank. */
#include "identity/shifts.h"

#include "identity/names.h"
#include "identity/unique_keys.h"

static const int64_t LINE = (int64_t)1 << 31;
static const double CHANGE_PENALTY = 1.5;      /* a landing counts 1 to 3.5 */
static const float WEIGHT_OF_COLD_STRETCH = 2; /* at most, for all the members between two hot ones */
static const double RANK_WORTH = 0.95;         /* a shift of rank always lands, so it loses a tie with one of lines */

enum {
    MOST_SHIFTS = 16,
    MOST_RANK_SHIFTS = 8,
    LEAST_RANKED = 2,
    HOTTEST = 6,
    NEAR_LINES = 12,
    MOST_VOTERS = 512,
};

struct member {
    pd_function_id function;
    int64_t position;
    float share;
    size_t order;             /* in its family, which breaks ties */
    float weight;             /* of its landing */
    int64_t anchor_shifts[2]; /* above and below */
    bool has_anchor[2];
};

struct shift {
    int64_t distance;
    double votes;
    bool is_of_rank;
};

struct search {
    const struct pd_matching *matching;
    PD_ARRAY(struct member) members[2];
    struct pd_table by_position; /* of side 1 */
    PD_ARRAY(struct shift) shifts;
    struct pd_table tried;
};

int64_t pd_position_of(struct pd_function_text function) {
    if (!function.line) {
        return pd_name_last_number(function.name) % LINE;
    }
    return function.line % LINE * LINE + function.variant % LINE;
}

static int by_place(const void *left, const void *right, void *unused) {
    (void)unused;
    const struct pd_anchor *a = left;
    const struct pd_anchor *b = right;
    int order = PD_ORDER(a->file, b->file);
    order = order ? order : PD_ORDER(a->positions[0], b->positions[0]);
    return order ? order : PD_ORDER(a->positions[1], b->positions[1]);
}

pd_anchors pd_find_anchors(const struct pd_matching *matching) {
    pd_anchors anchors = {0};
    for (pd_function_id first = 0; first < pd_matched_profile(matching, 0)->functions.count; first++) {
        pd_function_id second = matching->partners[0][first];
        pd_id file = matching->files.of_function[0][first];
        if (file && second != PD_NONE && file == matching->files.of_function[1][second]) {
            struct pd_function_text texts[] = {pd_matched_text(matching, 0, first),
                                               pd_matched_text(matching, 1, second)};
            if (texts[0].line && texts[1].line) {
                PD_PUSH(anchors, (struct pd_anchor){file, {pd_position_of(texts[0]), pd_position_of(texts[1])}});
            }
        }
    }
    pd_sort(anchors.items, anchors.count, sizeof *anchors.items, by_place, NULL);
    return anchors;
}

static bool is_at_or_above(const void *anchor, const void *other) {
    return by_place(anchor, other, NULL) <= 0;
}

static struct member describe(const struct pd_matching *matching, const pd_anchors *anchors, int side,
                              pd_function_id id) {
    struct member member = {id, pd_position_of(pd_matched_text(matching, side, id)), matching->shares[side][id]};
    const struct pd_anchor own = {matching->files.of_function[side][id], {member.position}};
    size_t above = PD_COUNT_BEFORE(*anchors, is_at_or_above, &own);
    for (size_t below = 0; below < 2 && side == 0 && member.position >= LINE; below++) {
        size_t at = above + below - 1;
        if (at < anchors->count && anchors->items[at].file == own.file) {
            const int64_t *positions = anchors->items[at].positions;
            bool shares_line = positions[0] / LINE == member.position / LINE;
            member.anchor_shifts[below] =
                shares_line ? positions[1] - positions[0] : (positions[1] / LINE - positions[0] / LINE) * LINE;
            member.has_anchor[below] = true;
        }
    }
    return member;
}

static bool is_anchored(const struct member *member, int64_t distance) {
    return (member->has_anchor[0] && member->anchor_shifts[0] == distance) ||
           (member->has_anchor[1] && member->anchor_shifts[1] == distance);
}

bool pd_follows_anchors(const struct pd_matching *matching, const pd_anchors *anchors, pd_function_id first,
                        pd_function_id second) {
    struct member member = describe(matching, anchors, 0, first);
    return matching->files.of_function[0][first] == matching->files.of_function[1][second] &&
           is_anchored(&member, pd_position_of(pd_matched_text(matching, 1, second)) - member.position);
}

/* Shifts of rank need both sides' members in order of position. */
static pd_function_id landing(const struct search *search, const struct member *member, struct shift shift) {
    if (shift.is_of_rank) {
        size_t rank = (size_t)(member - search->members[0].items + shift.distance);
        return rank < search->members[1].count ? search->members[1].items[rank].function : PD_NONE;
    }
    return pd_unique_find(&search->by_position, pd_key_of_number((uint64_t)(member->position + shift.distance), 0));
}

/* Uses call counts too, if they are known. They have no noise, and do not change when a function only gets slower. */
static double likeness_of(const struct pd_matching *matching, pd_function_id first, pd_function_id second) {
    double a = matching->builds[0].costs[first].calls / (double)matching->builds[0].runs;
    double b = matching->builds[1].costs[second].calls / (double)matching->builds[1].runs;
    double of_cost = pd_cost_likeness(matching, first, second);
    return a > 0 && b > 0 ? (of_cost + fmin(a, b) / fmax(a, b)) / 2 : of_cost;
}

static bool is_hot(const struct member *member) {
    return member->share >= PD_HOT_SHARE;
}

static double worth_of_landing(const struct search *search, const struct member *member, struct shift shift) {
    pd_function_id second = landing(search, member, shift);
    if (second == PD_NONE) {
        return 0;
    }
    double likeness = likeness_of(search->matching, member->function, second);
    double for_likeness = (is_hot(member) ? 2 : 1) * likeness;
    return shift.is_of_rank ? RANK_WORTH * (likeness + for_likeness)
                            : 1 + for_likeness + 0.5 * is_anchored(member, shift.distance);
}

/* Any two functions are some distance apart, so a shift that is not likely anyway needs at least two landings. */
static void try_shift(struct search *search, int64_t distance, bool is_likely) {
    size_t tried = search->tried.count;
    if (pd_table_intern(&search->tried, pd_key_of_number((uint64_t)distance, 0), tried) != tried) {
        return;
    }
    struct shift shift = {distance};
    size_t landings = 0;
    for (size_t i = 0; i < search->members[0].count && i < MOST_VOTERS; i++) {
        double worth = worth_of_landing(search, &search->members[0].items[i], shift);
        shift.votes += worth;
        landings += worth > 0;
    }
    if (landings >= (is_likely ? 1 : 2)) {
        PD_PUSH(search->shifts, shift);
    }
}

static int hottest_first(const void *left, const void *right, void *unused) {
    (void)unused;
    const struct member *a = left;
    const struct member *b = right;
    /* Equally hot members are shuffled, so that the first few hundred are a sample of the whole file. */
    int order = PD_ORDER(b->share, a->share);
    return order ? order
                 : PD_ORDER((uint64_t)a->position * 0x9e3779b97f4a7c15U, (uint64_t)b->position * 0x9e3779b97f4a7c15U);
}

static int by_position(const void *left, const void *right, void *unused) {
    (void)unused;
    const struct member *a = left;
    const struct member *b = right;
    return a->position != b->position ? PD_ORDER(a->position, b->position) : PD_ORDER(a->order, b->order);
}

static int most_votes_first(const void *left, const void *right, void *unused) {
    (void)unused;
    const struct shift *a = left;
    const struct shift *b = right;
    int order = PD_ORDER(b->votes, a->votes);
    order = order ? order : PD_ORDER(llabs(a->distance), llabs(b->distance));
    return order ? order : PD_ORDER(b->distance, a->distance);
}

static void find_shifts(struct search *search) {
    for (int side = 0; side < 2; side++) {
        pd_sort(search->members[side].items, search->members[side].count, sizeof(struct member), hottest_first, NULL);
    }
    const struct member *firsts = search->members[0].items;
    try_shift(search, 0, true);
    for (size_t i = 0; i < search->members[0].count && search->tried.count < MOST_VOTERS; i++) {
        try_shift(search, firsts[i].anchor_shifts[0], true);
        try_shift(search, firsts[i].anchor_shifts[1], true);
    }
    for (size_t i = 0; i < search->members[0].count && i < HOTTEST; i++) {
        for (size_t j = 0; j < search->members[1].count && j < HOTTEST; j++) {
            try_shift(search, search->members[1].items[j].position - firsts[i].position, false);
        }
    }
    for (int64_t steps = -NEAR_LINES; steps <= NEAR_LINES && search->members[0].count > HOTTEST; steps++) {
        try_shift(search, steps * (firsts->position >= LINE ? LINE : 1), false);
    }
    pd_sort(search->shifts.items, search->shifts.count, sizeof(struct shift), most_votes_first, NULL);
    search->shifts.count = search->shifts.count < MOST_SHIFTS ? search->shifts.count : MOST_SHIFTS;
}

/* The rank shifts by one after each member that was added or removed. */
static void add_shifts_of_rank(struct search *search) {
    int64_t growth = (int64_t)search->members[1].count - (int64_t)search->members[0].count;
    int64_t first = growth < 0 ? growth : 0;
    int64_t last = growth > 0 ? growth : 0;
    for (int64_t distance = first; distance <= last; distance++) {
        if (distance - first < MOST_RANK_SHIFTS / 2 || last - distance < MOST_RANK_SHIFTS / 2) {
            PD_PUSH(search->shifts, (struct shift){distance, .is_of_rank = true});
        }
    }
}

static size_t best_of(const double *worths, size_t count) {
    size_t best = 0;
    for (size_t i = 1; i < count; i++) {
        best = worths[i] > worths[best] ? i : best;
    }
    return best;
}

/* In a file with many functions, cold ones land by chance under any shift, so they must not outweigh the hot ones. */
static void weigh_members(struct search *search, bool hot_ones_decide) {
    struct member *members = search->members[0].items;
    for (size_t start = 0, end = 0; start < search->members[0].count; start = end) {
        for (end++; end < search->members[0].count && !is_hot(&members[start]) && !is_hot(&members[end]); end++) {
        }
        for (size_t i = start; i < end; i++) {
            members[i].weight = hot_ones_decide ? fminf(1, WEIGHT_OF_COLD_STRETCH / (float)(end - start)) : 1;
        }
    }
}

static void choose_shifts(struct search *search, bool for_hot, pd_function_id *expected) {
    size_t count = search->members[0].count;
    size_t shifts = search->shifts.count;
    struct member *members = search->members[0].items;
    weigh_members(search, for_hot);
    double worths[MOST_SHIFTS + MOST_RANK_SHIFTS] = {0};
    uint8_t(*came_from)[PD_COUNT_OF(worths)] = pd_allocate(count, sizeof *came_from);
    for (size_t i = 0; i < count; i++) {
        size_t best = best_of(worths, shifts);
        double after_change = worths[best] - CHANGE_PENALTY;
        for (size_t shift = 0; shift < shifts; shift++) {
            came_from[i][shift] = (uint8_t)(after_change > worths[shift] ? best : shift);
            worths[shift] = fmax(worths[shift], after_change) +
                            members[i].weight * worth_of_landing(search, &members[i], search->shifts.items[shift]);
        }
    }
    for (size_t i = count, shift = best_of(worths, shifts); i-- > 0; shift = came_from[i][shift]) {
        const struct member *member = &members[i];
        bool is_fixed =
            member->has_anchor[0] && member->has_anchor[1] && member->anchor_shifts[0] == member->anchor_shifts[1];
        if (is_hot(member) == for_hot) {
            expected[member->function] = landing(
                search, member, is_fixed ? (struct shift){member->anchor_shifts[0]} : search->shifts.items[shift]);
        }
    }
    free(came_from);
}

void pd_follow_shifts(const struct pd_matching *matching, const pd_anchors *anchors, const struct pd_family *family,
                      pd_function_id *expected) {
    struct search search = {matching};
    for (int side = 0; side < 2; side++) {
        PD_EACH (id, family->members[side]) {
            struct member member = describe(matching, anchors, side, *id);
            if (!member.position) {
                continue;
            }
            member.order = search.members[side].count;
            PD_PUSH(search.members[side], member);
            if (side == 1) {
                pd_unique_add(&search.by_position, pd_key_of_number((uint64_t)member.position, 0), *id);
            }
        }
    }
    if (search.members[0].count) {
        find_shifts(&search);
    }
    if (search.members[0].count >= LEAST_RANKED && matching->builds[0].samples == 0 &&
        matching->builds[1].samples == 0) {
        add_shifts_of_rank(&search);
    }
    if (search.shifts.count) {
        for (int side = 0; side < 2; side++) {
            pd_sort(search.members[side].items, search.members[side].count, sizeof(struct member), by_position, NULL);
        }
        choose_shifts(&search, true, expected);
        choose_shifts(&search, false, expected);
    }
    PD_RELEASE(search.members[0]);
    PD_RELEASE(search.members[1]);
    PD_RELEASE(search.shifts);
    pd_table_release(&search.by_position);
    pd_table_release(&search.tried);
}
