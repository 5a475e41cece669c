#include "bisect/followed.h"

#include "query/edges.h"

/* A cost is a good stand-in for a cause if its change is within this factor of the cause's change. */
static const double GOOD_FIT = 1.5;

/* Directories differ between worktrees, so functions of the same name are told apart by their file's base name. */
static struct pd_key key_of(const struct pd_study *study, pd_id row, int side, bool with_file) {
    struct pd_function_text text = side == PD_BASE ? pd_former_text(study, row) : pd_row_text(study, row);
    return pd_key_of_texts(text.name, with_file ? pd_text_basename(text.file) : pd_text_of(""));
}

static void learn_names(struct pd_followed *followed, const struct pd_study *study, pd_id row, pd_id id) {
    for (int side = 0; side < 2; side++) {
        if (study->rows.items[row].functions[side] != PD_NONE) {
            pd_table_intern(&followed->ids, key_of(study, row, side, true), id);
            if (!study->rows.items[row].has_namesake) {
                pd_table_intern(&followed->ids, key_of(study, row, side, false), id);
            }
        }
    }
}

static pd_id look_up(const struct pd_followed *followed, const struct pd_study *study, pd_id row) {
    const struct pd_row *entry = &study->rows.items[row];
    pd_id id = PD_NONE;
    for (int with_file = 1; with_file >= entry->has_namesake; with_file--) {
        for (int side = 0; side < 2 && id == PD_NONE; side++) {
            id = entry->functions[side] == PD_NONE ? PD_NONE
                                                   : pd_table_find(&followed->ids, key_of(study, row, side, with_file));
        }
    }
    return id;
}

/* By row: its function's id, or PD_NONE. The caller frees the array. */
static pd_id *identify_rows(struct pd_followed *followed, const struct pd_study *study) {
    pd_id *ids = pd_ids_new(study->rows.count);
    for (pd_id row = 0; row < study->rows.count; row++) {
        ids[row] = look_up(followed, study, row);
    }
    for (pd_id row = 0; row < study->rows.count; row++) {
        if (ids[row] != PD_NONE) {
            learn_names(followed, study, row, ids[row]);
        }
    }
    return ids;
}

/* By node: its frame's id, if that function is kept in both comparisons; else PD_NONE. The caller frees the array. */
static pd_id *identify_nodes(const struct pd_followed *followed, const struct pd_sites *sites, const pd_id *row_ids) {
    pd_id *ids = pd_ids_new(sites->tree.nodes.count);
    for (pd_stack_id node = 1; node < sites->tree.nodes.count; node++) {
        pd_id frame = pd_node_frame(sites, node);
        pd_id id = frame < sites->row_count && sites->roles[frame].is_kept ? row_ids[frame] : PD_NONE;
        ids[node] = id != PD_NONE && followed->functions.items[id].is_kept ? id : PD_NONE;
    }
    return ids;
}

static bool holds_id(const pd_id *ids, size_t count, pd_id id) {
    for (size_t i = 0; id != PD_NONE && i < count; i++) {
        if (ids[i] == id) {
            return true;
        }
    }
    return false;
}

/* By node: 0 if the node is part of the followed cost, else PD_NONE. If either commit lacks the function, for example
 * because it is inlined there, the nearest caller that both commits have is followed. The caller frees the array. */
static pd_id *select_nodes(const struct pd_followed *followed, const struct pd_sites *sites, const pd_id *row_ids) {
    size_t count = sites->tree.nodes.count;
    pd_id *ids = identify_nodes(followed, sites, row_ids);
    pd_id anchor = PD_NONE;
    PD_EACH (id, followed->path) {
        anchor = holds_id(ids, count, *id) ? *id : anchor;
    }
    pd_id callee = holds_id(ids, count, followed->callee) ? followed->callee : PD_NONE;
    pd_id *owners = pd_ids_new(count);
    pd_id *selected = pd_ids_new(count);
    for (pd_stack_id node = 1; node < count; node++) {
        pd_stack_id parent = pd_node_parent(sites, node);
        pd_id id = ids[node];
        owners[node] = id == PD_NONE ? owners[parent] : id;
        if (followed->cost == PD_FOLLOW_CHARGED) {
            selected[node] = owners[node] == anchor ? 0 : PD_NONE;
        } else if (id != PD_NONE && (callee == PD_NONE ? id == anchor : id == callee && owners[parent] == anchor)) {
            selected[node] = 0;
        } else {
            selected[node] = id != PD_NONE && followed->functions.items[id].is_other_cause ? PD_NONE : selected[parent];
        }
    }
    free(ids);
    free(owners);
    return selected;
}

static struct pd_test test_stacks(const struct pd_followed *followed, const struct pd_comparison *comparison,
                                  const pd_id *row_ids, const struct pd_regex *own) {
    struct pd_charged charged = pd_charge(pd_tested_in(comparison->study, comparison->metric), own, 0);
    pd_id *selected = select_nodes(followed, &charged.sites, row_ids);
    double *costs = PD_NEW(double, charged.run_count);
    pd_sum_by_group(&charged, selected, costs);
    struct pd_noise noise = comparison->tests.noise[PD_SELF];
    noise.is_for_causes = true;
    struct pd_summary summary;
    struct pd_test test = pd_test_winsorised(&noise, costs, &summary);
    test.estimate *= comparison->machine.unit_per_count;
    test.margin *= comparison->machine.unit_per_count;
    if (comparison->overall_parameters.is_exact &&
        pd_metric_per(comparison->study, comparison->study->chosen) == PD_PER_RUN) {
        test.estimate = round(test.estimate); /* a call graph's costs are divided among callers in fractions */
    }
    free(costs);
    free(selected);
    pd_charged_release(&charged);
    return test;
}

/* Rows with the verdict "moved" are skipped: a function that was only inlined or split out did not change. */
static struct pd_test test_rows(const struct pd_followed *followed, const struct pd_comparison *comparison,
                                const pd_id *row_ids) {
    enum pd_scope scope = followed->cost == PD_FOLLOW_SELF ? PD_SELF : PD_TOTAL;
    pd_ids rows = {0};
    for (pd_id row = 0; row < comparison->study->rows.count; row++) {
        if (row_ids[row] == PD_LAST(followed->path) && comparison->findings[row].results[scope].verdict != PD_MOVED) {
            PD_PUSH(rows, row);
        }
    }
    struct pd_test test = pd_test_sum(&comparison->tests, scope, rows.items, rows.count);
    PD_RELEASE(rows);
    return test;
}

struct pd_test pd_test_followed(struct pd_followed *followed, const struct pd_comparison *comparison,
                                const struct pd_regex *own) {
    if (followed->cost == PD_FOLLOW_RUN) {
        return comparison->kept.test;
    }
    pd_id *ids = identify_rows(followed, comparison->study);
    bool is_of_stacks = followed->cost == PD_FOLLOW_CHARGED || followed->cost == PD_FOLLOW_SUBTREE;
    struct pd_test test =
        is_of_stacks ? test_stacks(followed, comparison, ids, own) : test_rows(followed, comparison, ids);
    free(ids);
    return test;
}

static void know_functions(struct pd_followed *followed, const struct pd_comparison *comparison,
                           const struct pd_regex *own) {
    const struct pd_noise *noise = &comparison->tests.noise[PD_SELF];
    struct pd_sites sites = pd_sites_new(pd_tested_in(comparison->study, comparison->metric), own,
                                         noise->parameters->least_share * noise->base_total);
    for (pd_id row = 0; row < sites.row_count; row++) {
        PD_PUSH(followed->functions, (struct pd_known_function){sites.roles[row].is_kept});
        learn_names(followed, comparison->study, row, row);
    }
    PD_EACH (cause, comparison->causes.all) {
        followed->functions.items[cause->row].is_other_cause = cause->row != PD_LAST(followed->path);
    }
    pd_sites_release(&sites);
}

/* A cause cannot be followed directly, because its set of stacks is found anew in each comparison. So this picks a kind
 * of cost that means the same at every commit: the narrowest one that changed about as much as the cause. The narrowest
 * has the least noise, and the fewest unrelated changes. */
static void fit_cost(struct pd_followed *followed, const struct pd_comparison *comparison, const struct pd_cause *cause,
                     const struct pd_regex *own) {
    bool has_own_stacks = cause->kind != PD_CAUSE_UNKNOWN_CALLER && cause->kind != PD_CAUSE_COLLECTOR;
    enum pd_followed_cost best = PD_FOLLOW_TOTAL;
    double best_misfit = INFINITY;
    for (followed->cost = has_own_stacks ? PD_FOLLOW_CHARGED : PD_FOLLOW_SELF;
         followed->cost < PD_FOLLOW_RUN && best_misfit > GOOD_FIT; followed->cost++) {
        double ratio = pd_test_followed(followed, comparison, own).estimate / cause->test.estimate;
        if (ratio > 0 && fmax(ratio, 1 / ratio) < best_misfit) {
            best_misfit = fmax(ratio, 1 / ratio);
            best = followed->cost;
        }
    }
    followed->cost = isinf(best_misfit) ? PD_FOLLOW_RUN : best;
}

struct choice {
    pd_id row;
    enum pd_followed_cost cost;
    const struct pd_cause *cause; /* or NULL */
    double amount;
};

static void consider(struct choice *best, struct choice choice) {
    *best = choice.amount > best->amount ? choice : *best;
}

static const struct pd_cause *regressed_cause(const struct pd_comparison *comparison, pd_id row) {
    PD_EACH (cause, comparison->causes.all) {
        if (cause->row == row && cause->test.verdict == PD_REGRESSED) {
            return cause;
        }
    }
    return NULL;
}

/* New code can share one cause with other changes in its caller. If those are a quarter of the cause or more, the cause
 * does not measure this function. */
static bool stands_for_its_cause(const struct pd_cause *cause) {
    return cause && cause->beside < cause->test.estimate / 4;
}

/* The costliest caller, in the head, of the last function in `path`, other than those already in it; or PD_NONE. */
static pd_id heaviest_caller(const struct pd_comparison *comparison, const pd_ids *path) {
    const struct pd_row_edges *edges = pd_row_edges(pd_tested_in(comparison->study, comparison->metric));
    pd_id heaviest = PD_NONE;
    double most = 0;
    PD_EACH_EDGE(id, edges->callers, PD_LAST(*path)) {
        const struct pd_row_edge *edge = &edges->all.items[*id];
        if (edge->figures.sides[PD_HEAD].total > most && !holds_id(path->items, path->count, edge->caller)) {
            most = edge->figures.sides[PD_HEAD].total;
            heaviest = edge->caller;
        }
    }
    return heaviest;
}

static void follow(struct pd_followed *followed, const struct pd_comparison *comparison, struct choice choice,
                   const struct pd_regex *own) {
    followed->cost = choice.cost;
    followed->callee = choice.cause ? choice.cause->callee : PD_NONE;
    if (choice.cause) {
        for (size_t i = 0; i + 1 < choice.cause->path.count; i++) {
            PD_PUSH(followed->path, choice.cause->path.items[i]);
        }
        PD_PUSH(followed->path, choice.row);
        know_functions(followed, comparison, own);
        fit_cost(followed, comparison, choice.cause, own);
    } else if (choice.row != PD_NONE) {
        for (pd_id row = choice.row; row != PD_NONE; row = heaviest_caller(comparison, &followed->path)) {
            PD_PUSH(followed->path, row);
        }
        pd_ids_reverse(followed->path.items, followed->path.count);
        know_functions(followed, comparison, own);
    }
    if (followed->cost != PD_FOLLOW_RUN) {
        followed->name = pd_text_copy(pd_row_text(comparison->study, choice.row).name);
    }
    followed->change = pd_test_followed(followed, comparison, own);
}

/* A new function may have taken over work from its caller. It then counts only for the rise of the two together. */
static struct choice choice_of_row(const struct pd_comparison *comparison, pd_id row, enum pd_scope scope,
                                   const struct pd_regex *own) {
    struct pd_test test = comparison->findings[row].results[scope];
    struct choice alone = {row, scope == PD_SELF ? PD_FOLLOW_SELF : PD_FOLLOW_TOTAL, NULL,
                           test.verdict == PD_REGRESSED ? test.estimate : 0};
    if (alone.amount == 0 || !pd_row_is_one_sided(comparison->study, row)) {
        return alone;
    }
    struct choice with_caller = {row, scope == PD_SELF ? PD_FOLLOW_CHARGED : PD_FOLLOW_SUBTREE};
    struct pd_followed trial = {0};
    follow(&trial, comparison, with_caller, own);
    with_caller.amount = trial.change.verdict == PD_REGRESSED ? trial.change.estimate : 0;
    bool took_over = GOOD_FIT * trial.change.estimate < alone.amount;
    pd_followed_release(&trial);
    return took_over ? with_caller : alone;
}

static struct choice choose_watched(const struct pd_comparison *comparison, struct pd_gate_rules rules,
                                    const struct pd_regex *own) {
    struct choice best[3] = {{PD_NONE}, {PD_NONE}, {PD_NONE}}; /* a cause, a self cost, a total */
    for (pd_id row = 0; row < comparison->study->rows.count; row++) {
        if (!rules.watched[row] || (rules.allowed && rules.allowed[row])) {
            continue;
        }
        const struct pd_cause *cause = regressed_cause(comparison, row);
        if (stands_for_its_cause(cause) && pd_reaches(cause->test.estimate, rules.threshold)) {
            consider(&best[0], (struct choice){row, PD_FOLLOW_CHARGED, cause, cause->test.estimate});
        }
        for (enum pd_scope scope = PD_SELF; scope <= PD_TOTAL; scope++) {
            struct choice choice = choice_of_row(comparison, row, scope, own);
            if (pd_reaches(choice.amount, rules.threshold)) {
                consider(&best[1 + scope], choice);
            }
        }
    }
    return best[0].amount > 0 ? best[0] : best[1].amount >= best[2].amount / 2 ? best[1] : best[2];
}

static struct choice choose_gated(const struct pd_comparison *comparison, const struct pd_gate *gate,
                                  enum pd_gate_subject subject, const struct pd_regex *own) {
    struct choice function = {PD_NONE};
    struct choice run = {PD_NONE, PD_FOLLOW_RUN};
    PD_EACH (reason, gate->reasons) {
        if (reason->kind == PD_GATE_FUNCTION_REGRESSED) {
            struct choice of_cause = {reason->row, PD_FOLLOW_CHARGED, regressed_cause(comparison, reason->row),
                                      reason->amount};
            consider(&function,
                     subject == PD_GATE_CAUSES ? of_cause : choice_of_row(comparison, reason->row, PD_SELF, own));
        } else if (reason->kind == PD_GATE_RUN_REGRESSED) {
            run.amount = reason->amount;
        }
    }
    return function.amount > 0 ? function : run;
}

bool pd_choose_followed(struct pd_followed *followed, const struct pd_comparison *comparison,
                        const struct pd_gate *gate, struct pd_gate_rules rules, const struct pd_regex *own) {
    pd_followed_release(followed);
    struct choice choice =
        rules.watched ? choose_watched(comparison, rules, own) : choose_gated(comparison, gate, rules.subject, own);
    if (choice.amount > 0) {
        follow(followed, comparison, choice, own);
    }
    return followed->change.estimate > 0;
}

void pd_followed_release(struct pd_followed *followed) {
    free(followed->name);
    PD_RELEASE(followed->path);
    PD_RELEASE(followed->functions);
    pd_table_release(&followed->ids);
    *followed = (struct pd_followed){0};
}
