#include "bisect/search.h"

#include "base/git.h"
#include "base/string_set.h"
#include "bisect/commits.h"

/* A part of the range with less than this share of the whole change is not searched. */
static const double LEAST_SHARE = 0.1;

/* A change that is inferred by subtracting measurements was never tested directly, so it must exceed its margin by this
 * factor. */
static const double INFERRED_MARGINS = 1.5;

/* A temporary rise that is this many times the lasting change masks it: the lasting change could be left over from that
 * rise, or come from any commit during it. */
static const double MASKING_FACTOR = 4;

/* After this many skipped commits in one part, the search only looks for the two ends of the skipped run. */
enum { MOST_SKIPS = 20 };

/* The commits of `base..head`. Along any chain of parts, the changes add up. */
struct part {
    const char *base;
    const char *head;
    struct pd_test change;
    bool is_rechecked;
};

struct search {
    const struct pd_search_plan *plan;
    struct pd_strings commits; /* the ids that the parts point to */
    PD_ARRAY(struct part) parts;
    pd_string_list set_aside; /* commits within a change that did not last */
    pd_string_list masking;   /* those of them whose cost is high enough to mask the lasting change */
    pd_bisection_steps *steps;
    double least; /* the smallest change that is searched for */
    double lost;  /* change that was expected in a part, and that its own comparison did not confirm */
    struct pd_error *error;
};

static const char *keep_commit(struct search *search, const char *commit) {
    return pd_strings_text(&search->commits, pd_strings_intern(&search->commits, pd_text_of(commit))).data;
}

static struct pd_test less(struct pd_test whole, struct pd_test part) {
    return (struct pd_test){.estimate = whole.estimate - part.estimate, .margin = hypot(whole.margin, part.margin)};
}

static bool may_be_zero(struct pd_test change) {
    return fabs(change.estimate) <= change.margin;
}

static bool is_substantial(const struct search *search, struct pd_test change) {
    return change.estimate > change.margin && pd_reaches(change.estimate, search->least);
}

/* Whether the change is clearly above or clearly below half of `expected`, or its margin is small enough anyway. */
static bool is_decisive(const struct search *search, struct pd_test change, double expected) {
    return change.margin <= fmax(fabs(change.estimate - expected / 2), fmax(expected / 4, search->least));
}

/* Whether the change could be zero, but could also be more than half of `expected`. */
static bool is_ambiguous(struct pd_test change, double expected) {
    return may_be_zero(change) && pd_could_hide(change) > expected / 2;
}

static bool is_ruled_out(const struct search *search, struct pd_test change, double expected) {
    return pd_could_hide(change) < search->least || (may_be_zero(change) && !is_ambiguous(change, expected));
}

static bool is_answered(const struct search *search, enum pd_purpose purpose, struct pd_answer answer,
                        double expected) {
    if (purpose != PD_TO_CONFIRM) {
        return is_decisive(search, answer.change, expected);
    }
    return (answer.is_confirmed && answer.has_cause) || is_ruled_out(search, answer.change, expected);
}

/* Adds runs until the answer is clear, or no more runs are allowed. Both cases return PD_PAIR_READY. */
static enum pd_pair_status measure(const struct search *search, struct pd_question question, double expected,
                                   struct pd_answer *answer) {
    const struct pd_search_plan *plan = search->plan;
    enum pd_pair_status status = plan->ask(plan->context, &question, false, answer, search->error);
    while (status == PD_PAIR_READY && !is_answered(search, question.purpose, *answer, expected)) {
        status = plan->ask(plan->context, &question, true, answer, search->error);
    }
    return status == PD_PAIR_EXHAUSTED ? PD_PAIR_READY : status;
}

static bool is_masked(const struct search *search, const pd_string_list *commits) {
    for (size_t i = 1; i < commits->count; i++) {
        if (pd_is_listed(&search->masking, commits->items[i])) {
            return true;
        }
    }
    return false;
}

/* `cleared` is NULL, or commits of the part that are known not to hold this change. */
static bool add_step(struct search *search, struct part part, bool is_confirmed, const pd_string_list *cleared) {
    PD_EACH (step, *search->steps) {
        if (strcmp(step->after, part.head) == 0) {
            return true; /* two merged branches share it */
        }
    }
    pd_string_list all = {0};
    pd_string_list suspects = {0};
    bool done = pd_list_range(part.base, part.head, &all, search->error);
    PD_EACH (commit, all) {
        if (!cleared || !pd_is_listed(cleared, *commit)) {
            pd_string_list_add(&suspects, *commit);
        }
    }
    enum pd_bisection_outcome if_confirmed = suspects.count == 1            ? PD_BISECT_COMMIT
                                             : is_masked(search, &suspects) ? PD_BISECT_MASKED
                                                                            : PD_BISECT_SKIPPED;
    struct pd_bisection_step step = {is_confirmed ? if_confirmed : PD_BISECT_UNSURE,
                                     pd_text_copy(pd_text_of(part.base)), pd_text_copy(pd_text_of(part.head)),
                                     .change = part.change};
    done = done && pd_describe_commits(&suspects, &step.suspects, search->error);
    PD_PUSH(*search->steps, step);
    pd_string_list_release(&all);
    pd_string_list_release(&suspects);
    return done;
}

/* Measures a merged branch from where it forked to its tip, or between the nearest commits that work. */
static enum pd_pair_status probe_branch(struct search *search, struct part whole, const char *tip,
                                        struct part *branch) {
    char *fork = pd_merge_base(whole.base, tip);
    pd_string_list chain = {0};
    enum pd_pair_status status = PD_PAIR_SKIPPED;
    if (fork) {
        status = pd_list_ancestry_path(fork, tip, &chain, search->error) ? status : PD_PAIR_FAILED;
        PD_PUSH(chain, fork);
    }
    for (size_t newest = 0, end = chain.count;
         status == PD_PAIR_SKIPPED && newest + 1 < end && chain.count - (end - newest) < MOST_SKIPS;) {
        *branch = (struct part){keep_commit(search, chain.items[end - 1]), keep_commit(search, chain.items[newest])};
        if (pd_is_skipped(search->plan->skipped, branch->head)) {
            newest++;
        } else if (pd_is_skipped(search->plan->skipped, branch->base) || !pd_is_ancestor(branch->base, branch->head)) {
            end--;
        } else {
            struct pd_answer answer = {0};
            status = measure(search, (struct pd_question){branch->base, branch->head, PD_TO_PROBE},
                             whole.change.estimate, &answer);
            branch->change = answer.change;
        }
    }
    pd_string_list_release(&chain);
    return status;
}

/* For a part whose change is confirmed. Each merged branch is measured and queued to be searched. The change that the
 * branches do not explain becomes a step. */
static bool divide_among_branches(struct search *search, struct part part) {
    pd_string_list tips = {0};
    pd_string_list cleared = {0};
    struct part rest = part;
    bool is_clear = true;
    bool is_inferred = false;
    bool done = pd_list_merged_tips(part.base, part.head, &tips, search->error);
    for (size_t i = 0; done && i < tips.count; i++) {
        struct part branch = {0};
        enum pd_pair_status status = probe_branch(search, part, tips.items[i], &branch);
        done = status != PD_PAIR_FAILED;
        if (status == PD_PAIR_READY && is_ambiguous(branch.change, part.change.estimate)) {
            is_clear = false;
        } else if (status == PD_PAIR_READY) {
            PD_PUSH(search->parts, branch);
            done = pd_list_range(branch.base, branch.head, &cleared, search->error);
            is_inferred |= !may_be_zero(branch.change);
            rest.change = may_be_zero(branch.change) ? rest.change : less(rest.change, branch.change);
        }
    }
    if (done && pd_reaches(rest.change.estimate, search->least) &&
        (!is_inferred || rest.change.estimate > INFERRED_MARGINS * rest.change.margin)) {
        done = add_step(search, rest, is_clear, &cleared);
    }
    pd_string_list_release(&tips);
    pd_string_list_release(&cleared);
    return done;
}

/* Confirms a part that cannot be halved further. Its change may only have been inferred, so its two ends are now
 * compared directly. */
static bool settle(struct search *search, struct part part, size_t suspects) {
    struct pd_answer answer = {0};
    double expected = part.change.estimate;
    if (measure(search, (struct pd_question){part.base, part.head, PD_TO_CONFIRM, suspects}, expected, &answer) !=
        PD_PAIR_READY) {
        return false;
    }
    part.change = answer.change;
    search->lost += answer.is_confirmed ? fmax(0, expected - pd_could_hide(part.change)) : expected;
    if (answer.is_confirmed && pd_reaches(part.change.estimate, search->least)) {
        return divide_among_branches(search, part);
    }
    return answer.is_confirmed || is_ruled_out(search, part.change, expected) || add_step(search, part, false, NULL);
}

static bool is_passed_over(const struct search *search, const char *commit) {
    return pd_is_skipped(search->plan->skipped, commit) || pd_is_listed(&search->set_aside, commit);
}

/* Skipped and set-aside commits tend to be consecutive. So the next commit to try is the middle of the longest sequence
 * of untried ones. The sequences at the two ends go first, since they narrow the range. `path` starts with the part's
 * head. */
static const char *commit_beside_passed_over(const struct search *search, const pd_string_list *path) {
    const char *best[2] = {NULL, NULL}; /* inside, and at an end */
    size_t longest[2] = {0, 0};
    size_t skips = 0;
    bool has_set_aside = false;
    for (size_t first = 1, end = 1; first < path->count; first = ++end, skips++) {
        while (end < path->count && !is_passed_over(search, path->items[end])) {
            end++;
        }
        has_set_aside |= end < path->count && pd_is_listed(&search->set_aside, path->items[end]);
        bool is_at_end = first == 1 || end == path->count;
        if (end - first > longest[is_at_end]) {
            longest[is_at_end] = end - first;
            best[is_at_end] = path->items[(first + end) / 2];
        }
    }
    return best[1] || has_set_aside || skips >= MOST_SKIPS ? best[1] : best[0];
}

/* NULL if there is nothing left to try. */
static const char *choose_middle(struct search *search, const pd_string_list *midpoints, const pd_string_list *path) {
    const char *middle = NULL;
    PD_EACH (commit, *midpoints) {
        if (strcmp(*commit, path->items[0]) == 0) {
            continue;
        }
        if (is_passed_over(search, *commit)) {
            middle = commit_beside_passed_over(search, path);
            break;
        }
        middle = middle ? middle : *commit;
    }
    return middle ? keep_commit(search, middle) : NULL;
}

/* Whether the middle commit's cost is far outside the costs at the part's two ends. Such a commit is within a temporary
 * change, and does not show which half has the lasting one. */
static bool is_off_level(struct pd_test first, struct pd_test whole) {
    return fabs(first.estimate - whole.estimate / 2) > whole.estimate + first.margin + whole.margin;
}

/* If the first half's change may be zero, it is taken as zero. Subtracting it would pile up noise in the second half
 * with each halving. */
static bool split(struct search *search, struct part part, const char *middle, struct pd_test first) {
    if (is_ambiguous(first, part.change.estimate)) {
        return add_step(search, part, false, NULL);
    }
    PD_PUSH(search->parts, (struct part){part.base, middle, first});
    PD_PUSH(search->parts,
            (struct part){middle, part.head, may_be_zero(first) ? part.change : less(part.change, first)});
    return true;
}

static bool look_into(struct search *search, struct part part) {
    pd_string_list range = {0};
    pd_string_list path = {0};
    pd_string_list midpoints = {0};
    bool done = pd_list_range(part.base, part.head, &range, search->error) &&
                pd_list_ancestry_path(part.base, part.head, &path, search->error) &&
                pd_list_midpoints(part.base, part.head, &midpoints, search->error);
    for (bool takes_any = false; done;) {
        const char *middle = choose_middle(search, &midpoints, &path);
        if (!middle && search->set_aside.count && !is_masked(search, &path)) {
            /* Only set-aside commits remain, so the lasting change is a remainder of the temporary one. Search among
             * them after all. */
            pd_string_list_release(&search->set_aside);
            takes_any = true;
            continue;
        }
        if (!middle) {
            done = settle(search, part, range.count);
            break;
        }
        struct pd_answer answer = {0};
        enum pd_pair_status status = measure(search, (struct pd_question){part.base, middle, PD_TO_HALVE, range.count},
                                             part.change.estimate, &answer);
        done = status != PD_PAIR_FAILED;
        if (status == PD_PAIR_READY && !takes_any && is_off_level(answer.change, part.change)) {
            pd_string_list_add(&search->set_aside, middle);
            if (answer.change.estimate > MASKING_FACTOR * pd_could_hide(part.change)) {
                pd_string_list_add(&search->masking, middle);
            }
        } else if (status == PD_PAIR_READY) {
            done = split(search, part, middle, answer.change);
            break;
        }
    }
    pd_string_list_release(&range);
    pd_string_list_release(&path);
    pd_string_list_release(&midpoints);
    return done;
}

static bool recheck(struct search *search, struct part part, double missing) {
    struct pd_answer answer = {0};
    if (measure(search, (struct pd_question){part.base, part.head, PD_TO_RECHECK}, missing, &answer) != PD_PAIR_READY) {
        return false;
    }
    PD_PUSH(search->parts, (struct part){part.base, part.head, answer.change, .is_rechecked = true});
    return true;
}

/* The change that no step explains. It is 0 if that is small, or if it is at most half of the whole and may be
 * noise. */
static double unexplained(const struct search *search, bool counts_unsure) {
    struct pd_test rest = search->plan->change;
    PD_EACH (step, *search->steps) {
        if (counts_unsure || step->outcome != PD_BISECT_UNSURE) {
            rest = less(rest, step->change);
        }
    }
    bool is_noise = may_be_zero(rest) && rest.estimate <= search->plan->change.estimate / 2;
    return fabs(rest.estimate) >= search->least && !is_noise ? rest.estimate : 0;
}

/* The part with the largest change. If no part has a substantial one, the part in which noise most likely hid the
 * missing change; or NULL. */
static struct part *next_part(const struct search *search) {
    double missing = unexplained(search, false);
    struct part *largest = NULL;
    struct part *doubted = NULL;
    PD_EACH (part, search->parts) {
        double most = pd_could_hide(part->change);
        bool is_in_doubt = !part->is_rechecked && (part->change.margin > 0 || search->lost > 0);
        if (is_substantial(search, part->change)) {
            largest = largest && largest->change.estimate >= part->change.estimate ? largest : part;
        } else if (missing > 0 && is_in_doubt && most + search->lost >= fmax(search->least, missing / 4)) {
            doubted = doubted && pd_could_hide(doubted->change) >= most ? doubted : part;
        }
    }
    return largest ? largest : doubted;
}

static void drop_steps(pd_bisection_steps *steps, bool only_unsure) {
    size_t kept = 0;
    PD_EACH (step, *steps) {
        if (!only_unsure || step->outcome == PD_BISECT_UNSURE) {
            free(step->before);
            free(step->after);
            pd_commits_release(&step->suspects);
        } else {
            steps->items[kept++] = *step;
        }
    }
    steps->count = kept;
}

/* Whether noise may have hidden a large step. If so, it would be wrong to report that the cost crept up. */
static bool may_hide_step(const struct search *search) {
    bool may_hide = search->lost > search->plan->change.estimate / 2;
    PD_EACH (part, search->parts) {
        may_hide |= pd_could_hide(part->change) > search->plan->change.estimate / 2;
    }
    return may_hide;
}

static int largest_first(const void *left, const void *right, void *unused) {
    (void)unused;
    const struct pd_bisection_step *a = left;
    const struct pd_bisection_step *b = right;
    int order = PD_ORDER(b->change.estimate, a->change.estimate);
    return order ? order : strcmp(a->after, b->after);
}

/* If the steps explain less than half of the regression, the outcome is "spread", or "unsure" if noise may hide a
 * step. */
static bool conclude(struct search *search, struct part whole, struct pd_bisection *bisection) {
    bool done = true;
    if (unexplained(search, false) <= 0) {
        drop_steps(search->steps, true);
    }
    bool is_spread = unexplained(search, true) > whole.change.estimate / 2;
    if (is_spread && may_hide_step(search)) {
        is_spread = false;
        drop_steps(search->steps, false);
        done = add_step(search, whole, false, NULL);
    }
    pd_sort(search->steps->items, search->steps->count, sizeof *search->steps->items, largest_first, NULL);
    bisection->outcome = is_spread || !search->steps->count ? PD_BISECT_SPREAD : search->steps->items->outcome;
    bisection->rest = unexplained(search, true);
    return done;
}

bool pd_find_steps(const struct pd_search_plan *plan, struct pd_bisection *bisection, struct pd_error *error) {
    struct search search = {plan, .steps = &bisection->steps, .least = LEAST_SHARE * plan->change.estimate,
                            .error = error};
    const struct part whole = {plan->good, plan->bad, plan->change};
    bool done = look_into(&search, whole);
    for (struct part *next; done && (next = next_part(&search));) {
        struct part part = *next;
        *next = search.parts.items[--search.parts.count];
        done = is_substantial(&search, part.change) ? look_into(&search, part)
                                                    : recheck(&search, part, unexplained(&search, false));
    }
    done = done && conclude(&search, whole, bisection);
    PD_RELEASE(search.parts);
    pd_string_list_release(&search.set_aside);
    pd_string_list_release(&search.masking);
    pd_strings_release(&search.commits);
    return done;
}

void pd_bisection_steps_release(pd_bisection_steps *steps) {
    drop_steps(steps, false);
    PD_RELEASE(*steps);
}
