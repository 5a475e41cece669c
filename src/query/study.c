#include "query/study.h"

#include "base/parallel.h"
#include "identity/keys.h"
#include "query/cache.h"
#include "query/comparable.h"
#include "query/lengths.h"
#include "query/line_pairs.h"
#include "query/metrics.h"
#include "query/source_checks.h"

struct pd_function_text pd_row_text(const struct pd_study *study, pd_id row) {
    const pd_id *functions = study->rows.items[row].functions;
    int side = functions[PD_HEAD] == PD_NONE ? PD_BASE : PD_HEAD;
    return pd_profile_function_text(study->sides[side].sum, functions[side]);
}

struct pd_function_text pd_former_text(const struct pd_study *study, pd_id row) {
    return pd_profile_function_text(study->sides[PD_BASE].sum, study->rows.items[row].functions[PD_BASE]);
}

static void match_written_names(const struct pd_regex *regex, const struct pd_side *side, bool *matches) {
    const struct pd_profile *written = side->set->sum;
    for (pd_frame_id frame = 0; side->map.frames && frame < written->frames.count; frame++) {
        pd_frame_id seen = side->map.frames[frame];
        pd_id row = seen == PD_NONE ? PD_NONE : side->row_of[side->sum->frames.items[seen].function];
        if (row != PD_NONE && !matches[row]) {
            matches[row] =
                pd_regex_matches(regex, pd_profile_function_text(written, written->frames.items[frame].function).name);
        }
    }
}

bool *pd_matching_rows(const struct pd_regex *regex, const struct pd_study *study) {
    if (!regex) {
        return NULL;
    }
    bool *matches = PD_NEW(bool, study->rows.count);
    for (pd_id row = 0; row < study->rows.count; row++) {
        matches[row] = pd_regex_matches(regex, pd_row_text(study, row).name) ||
                       (study->rows.items[row].is_renamed && pd_regex_matches(regex, pd_former_text(study, row).name));
    }
    bool rows_are_named = study->query.grouping == PD_BY_FUNCTION || study->query.grouping == PD_BY_LINE;
    for (size_t side = 0; side < study->side_count && rows_are_named; side++) {
        match_written_names(regex, &study->sides[side], matches);
    }
    return matches;
}

int pd_row_compare(const struct pd_study *study, pd_id left, pd_id right) {
    int order = pd_function_compare(pd_row_text(study, left), pd_row_text(study, right));
    return order ? order : PD_ORDER(left, right);
}

bool pd_row_is_one_sided(const struct pd_study *study, pd_id row) {
    const pd_id *functions = study->rows.items[row].functions;
    return functions[PD_BASE] == PD_NONE || functions[PD_HEAD] == PD_NONE;
}

const char *pd_row_presence(const struct pd_study *study, pd_id row) {
    const pd_id *functions = study->rows.items[row].functions;
    if (functions[PD_BASE] == PD_NONE) {
        return "added";
    }
    return functions[PD_HEAD] == PD_NONE ? "removed" : "both";
}

enum pd_per pd_metric_per(const struct pd_study *study, size_t metric) {
    return study->metrics.items[metric].is_peak ? PD_PER_RUN : study->query.per;
}

const char *pd_study_per(const struct pd_study *study) {
    return study->query.per_run || study->sides[0].runs == 1 ? pd_per_name(pd_metric_per(study, study->chosen)) : NULL;
}

bool pd_study_is_estimated(const struct pd_study *study) {
    return study->sides[0].sum->is_estimated || study->sides[study->side_count - 1].sum->is_estimated;
}

static void mark_namesakes(struct pd_study *study) {
    struct pd_table names = {0};
    struct pd_table places = {0};
    pd_table_reserve(&names, study->rows.count);
    for (pd_id row = 0; row < study->rows.count; row++) {
        pd_id first = pd_table_intern(&names, pd_key_of_text(pd_row_text(study, row).name), row);
        if (first == row) {
            continue;
        }
        const pd_id pair[] = {first, row};
        for (size_t i = 0; i < PD_COUNT_OF(pair); i++) {
            struct pd_function_text function = pd_row_text(study, pair[i]);
            struct pd_key key = pd_key_of_text(pd_text_basename(function.file.size ? function.file : function.module));
            key.low += (uint64_t)first << 32 | function.line;
            pd_id lookalike = pd_table_intern(&places, key, pair[i]);
            study->rows.items[pair[i]].has_namesake = true;
            study->rows.items[pair[i]].needs_whole_path |= lookalike != pair[i];
            study->rows.items[lookalike].needs_whole_path |= lookalike != pair[i];
        }
    }
    pd_table_release(&names);
    pd_table_release(&places);
}

struct preparation {
    struct pd_study *study;
    struct pd_selection evidence; /* the costs that help to match functions */
    struct pd_line_keys line_keys;
    struct pd_version versions[2];
};

/* Functions are matched by the default metric, so that the rows are the same whichever metric is shown. */
static size_t metric_of_evidence(const struct pd_study *study) {
    pd_metric_id wanted = pd_profile_default_metric(study->sides[PD_BASE].set->sum);
    for (size_t metric = 0; metric < study->metrics.count; metric++) {
        if (study->metrics.items[metric].ids[PD_BASE] == wanted) {
            return metric;
        }
    }
    return study->chosen;
}

static void prepare_side(void *context, size_t index) {
    struct preparation *preparation = context;
    const struct pd_study *study = preparation->evidence.study;
    struct pd_side *side = &preparation->study->sides[index];
    side->view = pd_view_of(side->set, &study->query, index, study->sides[!index].set,
                            preparation->line_keys.of_frame[index], &side->map);
    side->sum = side->view ? side->view : side->set->sum;
    side->outermost = side->sum->shape == PD_SHAPE_STACKS ? pd_outermost_stacks(side->sum) : NULL;
    preparation->versions[index].build =
        study->side_count == 2 ? pd_build_of(preparation->evidence, index)
                               : (struct pd_build){{side->sum}, .is_present = pd_present_functions(side->sum)};
}

static void pair_rows(struct preparation *preparation) {
    struct pd_study *study = preparation->study;
    size_t count = pd_assign_keys(preparation->versions, study->side_count, study->query.grouping);
    for (size_t row = 0; row < count; row++) {
        PD_PUSH(study->rows, (struct pd_row){.functions = {PD_NONE, PD_NONE}});
    }
    for (size_t side = 0; side < study->side_count; side++) {
        struct pd_version *version = &preparation->versions[side];
        study->sides[side].row_of = version->keys;
        for (pd_function_id function = 0; function < study->sides[side].sum->functions.count; function++) {
            if (version->keys[function] < count) {
                struct pd_row *row = &study->rows.items[version->keys[function]];
                row->functions[side] = function;
                row->is_renamed = version->is_renamed && version->is_renamed[function];
            }
        }
        pd_version_release(version);
    }
    mark_namesakes(study);
}

static void mark_unpaired_lines(struct pd_study *study, const struct pd_line_keys *keys) {
    const struct pd_figures *figures = pd_row_figures(pd_study_chosen(study));
    size_t count = 0;
    for (pd_id row = 0; row < study->rows.count; row++) {
        study->rows.items[row].is_unpaired = !keys->is_sure.items[pd_row_text(study, row).variant];
        /* A user who gave source is not expected to have the platform's source too. */
        const struct pd_named_file *named =
            study->sources ? pd_named_file(study->sources, PD_HEAD, pd_row_text(study, row).file) : NULL;
        bool is_foreign =
            study->sources && study->sources->sides[PD_HEAD].tree.files.count && (!named || pd_is_foreign_file(named));
        count += study->rows.items[row].is_unpaired && !is_foreign && pd_has_cost(pd_figures_delta(&figures[row]));
    }
    if (count) {
        pd_warn(&study->warnings, PD_WARNING_UNPAIRED_LINES, NULL, 0,
                "no verdict on %zu line%s, since lines may have moved in their functions; to pair them, give the "
                "source with --git A..B, or with --base-source and --head-source",
                count, count == 1 ? "" : "s");
    }
}

static bool apply_query(struct pd_study *study, const struct pd_study_plan *plan, struct pd_error *error) {
    study->query = plan->query;
    study->query.per_run |= plan->head != NULL || plan->query.per != PD_PER_RUN;
    study->side_count = plan->head ? 2 : 1;
    study->sides[PD_BASE] = (struct pd_side){plan->base, plan->base->runs.count};
    study->sides[PD_HEAD] = (struct pd_side){plan->head, plan->head ? plan->head->runs.count : 0};
    study->jobs = plan->jobs;
    study->sides_share_runs = plan->sides_share_runs;
    study->whole = study->whole ? study->whole : study;
    study->cache = PD_NEW(struct pd_cache, 1);
    if (!pd_choose_metrics(study, error)) {
        return false;
    }
    study->query.per_run |= study->metrics.items[study->chosen].is_peak;
    struct preparation preparation = {study, {.study = study, .metric = metric_of_evidence(study)}};
    bool pairs_lines = plan->head && plan->query.grouping == PD_BY_LINE;
    if (pairs_lines) {
        preparation.line_keys = pd_find_line_keys(pd_study_chosen(study->whole));
    }
    pd_cached(preparation.evidence);
    pd_parallel_for(study->side_count, study->jobs, prepare_side, NULL, &preparation);
    preparation.versions[PD_HEAD].build.is_same_code = plan->sides_share_runs;
    pair_rows(&preparation);
    if (pairs_lines) {
        mark_unpaired_lines(study, &preparation.line_keys);
    }
    pd_line_keys_release(&preparation.line_keys);
    return true;
}

static bool check_filtered_sides(struct pd_study *study, struct pd_error *error) {
    bool has_base = pd_profile_has_cost(study->sides[0].sum);
    bool has_head = pd_profile_has_cost(study->sides[study->side_count - 1].sum);
    if (has_base != has_head) {
        pd_warn(&study->warnings, PD_WARNING_NOT_COMPARABLE, NULL, 0, "the filters leave nothing of the %s",
                has_base ? "head" : "base");
    }
    return has_base || has_head || pd_fail(error, "the filters (--thread, --label, --focus, --ignore) leave no cost");
}

static bool check_label_keys(const struct pd_study_plan *plan, struct pd_error *error) {
    const struct pd_profile *const sums[] = {plan->base->sum, (plan->head ? plan->head : plan->base)->sum};
    const pd_label_filters *const lists[] = {plan->query.labels, plan->query.side_labels[PD_BASE],
                                             plan->query.side_labels[PD_HEAD]};
    for (size_t list = 0; list < PD_COUNT_OF(lists); list++) {
        for (size_t i = 0; lists[list] && i < lists[list]->count; i++) {
            if (!pd_expect_label(sums, lists[list]->items[i].key, error)) {
                return false;
            }
        }
    }
    return plan->query.grouping != PD_BY_LABEL || pd_expect_label(sums, pd_text_of(plan->query.label_key), error);
}

static bool check_side_labels(const struct pd_study *whole, struct pd_error *error) {
    for (size_t side = 0; side < whole->side_count; side++) {
        if (whole->query.side_labels[side] && !pd_profile_has_cost(whole->sides[side].sum)) {
            return pd_fail(error, "--%s-label matches no sample; 'profdiff info' lists the labels",
                           side == PD_BASE ? "base" : "head");
        }
    }
    return true;
}

/* The rows of `plain` must be functions. */
static bool find_sources(struct pd_study *study, struct pd_study *plain, const struct pd_source_plan *plan,
                         struct pd_error *error) {
    if (!plan->side_count) {
        return true;
    }
    const struct pd_profile *const sums[] = {plain->sides[PD_BASE].sum, plain->sides[PD_HEAD].sum};
    study->sources = plain->sources = PD_NEW(struct pd_sources, 1);
    if (!pd_sources_find(study->sources, sums, plan->places, plan->side_count, error)) {
        return false;
    }
    pd_check_sources(plain, plan->need, &study->warnings);
    return true;
}

static bool apply_plain_query(struct pd_study *whole, const struct pd_study_plan *plan, struct pd_error *error) {
    struct pd_study_plan plain = *plan;
    plain.query = (struct pd_query){.metric = plan->query.metric,
                                    .kind = plan->query.kind,
                                    .side_labels = {plan->query.side_labels[PD_BASE], plan->query.side_labels[PD_HEAD]},
                                    .per = plan->query.per};
    return apply_query(whole, &plain, error);
}

bool pd_study_init(struct pd_study *study, const struct pd_study_plan *plan, struct pd_error *error) {
    if (!check_label_keys(plan, error)) {
        return false;
    }
    if (plan->head && !pd_query_is_plain(&plan->query)) {
        study->whole = PD_NEW(struct pd_study, 1);
        if (!apply_plain_query(study->whole, plan, error) || !find_sources(study, study->whole, &plan->source, error) ||
            !apply_query(study, plan, error)) {
            return false;
        }
    } else if (!apply_query(study, plan, error) || !find_sources(study, study, &plan->source, error)) {
        return false;
    }
    pd_check_comparable(study, plan);
    if (!check_side_labels(study->whole, error)) {
        return false;
    }
    if (pd_metric_per(study, study->chosen) != study->query.per && !plan->is_one_of_many) {
        pd_warn(&study->warnings, PD_WARNING_IGNORED_OPTION, NULL, 0,
                "a peak is not divided by work or seconds; choose another --metric to divide");
    }
    if (plan->head && !plan->has_chosen_divisor) {
        pd_check_lengths(study->whole, &study->warnings);
    }
    return plan->is_one_of_many || check_filtered_sides(study, error);
}

void pd_study_subset(struct pd_study *narrowed, const struct pd_study *study, struct pd_subset subset) {
    struct pd_study_plan plan = {study->sides[PD_BASE].set, study->sides[PD_HEAD].set, study->query,
                                 .jobs = study->jobs, .sides_share_runs = study->sides_share_runs};
    plan.query.subset = subset;
    narrowed->whole = plan.head ? study->whole : NULL;
    narrowed->sources = study->sources;
    narrowed->is_narrowed = true;
    apply_query(narrowed, &plan, &(struct pd_error){0}); /* only the choice of metrics fails, and that has passed */
}

bool pd_study_timed_run(struct pd_study *run, const struct pd_study *study, size_t side) {
    struct pd_study_plan plan = {study->sides[side].set->timed_run, .query = study->query, .jobs = study->jobs};
    plan.query.side_labels[PD_BASE] = study->query.side_labels[side];
    plan.query.side_labels[PD_HEAD] = NULL;
    plan.query.per = PD_PER_RUN;
    return plan.base && pd_study_init(run, &plan, &(struct pd_error){0});
}

static void release_own(struct pd_study *study) {
    for (int side = 0; side < 2; side++) {
        pd_profile_free(study->sides[side].view);
        pd_merge_map_release(&study->sides[side].map);
        free(study->sides[side].row_of);
        free(study->sides[side].outermost);
    }
    pd_cache_free(study->cache);
    PD_RELEASE(study->metrics);
    PD_RELEASE(study->rows);
    pd_warnings_release(&study->warnings);
}

void pd_study_release(struct pd_study *study) {
    if (study->whole && study->whole != study && !study->is_narrowed) {
        release_own(study->whole);
        free(study->whole);
    }
    if (study->sources && !study->is_narrowed) {
        pd_sources_release(study->sources);
        free(study->sources);
    }
    release_own(study);
    *study = (struct pd_study){0};
}
