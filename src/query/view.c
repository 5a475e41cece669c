#include "query/view.h"

#include "identity/detail.h"
#include "identity/packages.h"
#include "model/contexts.h"
#include "model/graph.h"

enum { FOCUSED = 1, IGNORED = 2, HIDDEN = 4 };

struct view {
    const struct pd_query *query;
    const pd_label_filters *side_labels;
    const uint32_t *line_keys;
    struct pd_packages *packages; /* if it groups by them */
    const struct pd_profile *sum;
    const struct pd_function_text *texts; /* by function: what it counts as; NULL if each counts as itself */
    uint8_t *marks;                       /* by function */
    bool *kept;                           /* by sample */
    struct pd_profile *result;
};

struct pd_text pd_thread_label(const struct pd_profile *profile, pd_context_id context) {
    struct pd_thread thread = pd_context_thread(profile, context);
    return thread.name.size ? thread.name : thread.id.size ? thread.id : pd_text_of("(unnamed)");
}

bool pd_subset_holds(struct pd_subset subset, const struct pd_profile *profile, pd_context_id context) {
    if (pd_text_is(subset.key, PD_LABEL_THREAD)) {
        return pd_text_equal(pd_thread_label(profile, context), subset.value);
    }
    bool holds = !subset.key.size;
    for (size_t i = 0; !holds && i < profile->contexts.items[context].label_count; i++) {
        struct pd_label_text label = pd_context_label_at(profile, context, i);
        holds = pd_text_equal(label.key, subset.key) && pd_text_equal(label.value, subset.value);
    }
    return holds;
}

static bool thread_matches(const struct pd_regex *regex, const struct pd_profile *profile, pd_context_id context) {
    struct pd_text id = pd_context_thread(profile, context).id;
    struct pd_text own_id = id;
    pd_text_split(id, "/", NULL, &own_id);
    return pd_regex_matches(regex, pd_thread_label(profile, context)) ||
           (id.size && (pd_regex_matches(regex, id) || pd_regex_matches(regex, own_id)));
}

static struct pd_function_text text_of(const struct view *view, pd_function_id function) {
    return view->texts ? view->texts[function] : pd_profile_function_text(view->sum, function);
}

/* By its own name, or by that of the function that it counts as. */
static bool name_matches(const struct view *view, const struct pd_regex *regex, pd_function_id function) {
    if (!regex) {
        return false;
    }
    struct pd_text own = pd_profile_function_text(view->sum, function).name;
    struct pd_text shared = text_of(view, function).name;
    return pd_regex_matches(regex, own) || (!pd_text_equal(own, shared) && pd_regex_matches(regex, shared));
}

static uint8_t *mark_functions(const struct view *view) {
    uint8_t *marks = PD_NEW(uint8_t, view->sum->functions.count);
    for (pd_function_id function = 0; function < view->sum->functions.count; function++) {
        marks[function] = (name_matches(view, view->query->focus, function) ? FOCUSED : 0) |
                          (name_matches(view, view->query->ignore, function) ? IGNORED : 0) |
                          (name_matches(view, view->query->hide, function) ? HIDDEN : 0);
    }
    return marks;
}

static bool *choose_samples(const struct view *view) {
    const struct pd_profile *sum = view->sum;
    bool *contexts = PD_NEW(bool, sum->contexts.count);
    for (pd_context_id context = 0; context < sum->contexts.count; context++) {
        contexts[context] = (!view->query->thread || thread_matches(view->query->thread, sum, context)) &&
                            pd_labels_match(view->query->labels, sum, context) &&
                            pd_labels_match(view->side_labels, sum, context) &&
                            pd_subset_holds(view->query->subset, sum, context);
    }
    uint8_t *passed = PD_NEW(uint8_t, sum->stacks.nodes.count); /* the marks of all frames of a stack */
    for (pd_stack_id stack = 1; stack < sum->stacks.nodes.count; stack++) {
        passed[stack] =
            passed[sum->stacks.nodes.items[stack].parent] | view->marks[pd_profile_leaf_function(sum, stack)];
    }
    bool *kept = PD_NEW(bool, sum->samples.count);
    for (size_t i = 0; i < sum->samples.count; i++) {
        struct pd_sample sample = sum->samples.items[i];
        kept[i] = contexts[sample.context] &&
                  (passed[sample.stack] & (FOCUSED | IGNORED)) == (view->query->focus ? FOCUSED : 0);
    }
    free(passed);
    free(contexts);
    return kept;
}

static struct pd_text or_unknown(struct pd_text text) {
    return text.size ? text : pd_text_of("[unknown]");
}

/* A function without a package is grouped by its module, or for a script by its file. */
static struct pd_function_text package_row(const struct view *view, struct pd_function_text function) {
    struct pd_text package = pd_package_of(view->packages, function);
    if (package.size) {
        return (struct pd_function_text){.name = package};
    }
    return function.module.size ? (struct pd_function_text){.name = function.module, .module = function.module}
                                : (struct pd_function_text){.name = or_unknown(function.file), .file = function.file};
}

/* The row that a frame counts for. */
static struct pd_function_text row_of(const struct view *view, pd_frame_id id) {
    struct pd_frame frame = view->sum->frames.items[id];
    struct pd_function_text function = text_of(view, frame.function);
    struct pd_text line_file = pd_profile_text(view->sum, frame.file);
    if (view->query->grouping == PD_BY_LINE) {
        function.variant = view->line_keys ? view->line_keys[id] : 0;
        function.line = frame.line;
        function.file = frame.file && frame.line ? line_file : function.file;
    } else if (view->query->grouping == PD_BY_FILE) {
        struct pd_text file = function.file.size || view->sum->shape == PD_SHAPE_GRAPH ? function.file : line_file;
        function = (struct pd_function_text){.name = or_unknown(file), .file = file};
    } else if (view->query->grouping == PD_BY_MODULE) {
        function = (struct pd_function_text){.name = or_unknown(function.module), .module = function.module};
    } else if (view->packages) {
        function = package_row(view, function);
    }
    return function;
}

static pd_frame_id *rewrite_frames(const struct view *view) {
    pd_frame_id *frames = pd_ids_new(view->sum->frames.count);
    for (size_t i = 0; i < view->sum->frames.count; i++) {
        struct pd_frame old = view->sum->frames.items[i];
        if (view->marks[old.function] & HIDDEN) {
            continue;
        }
        struct pd_frame frame = {.function = pd_profile_function(view->result, row_of(view, (pd_frame_id)i))};
        if (view->query->grouping == PD_BY_FUNCTION) {
            frame.file = pd_profile_string(view->result, pd_profile_text(view->sum, old.file));
            frame.line = old.line;
            frame.inlined = old.inlined;
        }
        frames[i] = pd_profile_frame(view->result, frame);
    }
    return frames;
}

static void rewrite(const struct view *view, const pd_function_id *leaders, struct pd_merge_map *map) {
    pd_frame_id *frames = rewrite_frames(view);
    enum pd_grouping grouping = view->query->grouping;
    pd_profile_merge(view->result, view->sum,
                     &(struct pd_rewrite){.frames = frames,
                                          .keep_samples = view->kept,
                                          .fold_repeats = grouping != PD_BY_FUNCTION && grouping != PD_BY_LINE,
                                          .alias_leaders = leaders,
                                          .map = map});
    map->frames = frames;
}

static bool has_cost(const struct pd_profile *profile, pd_sample_id sample) {
    PD_EACH (metric, profile->metrics) {
        if (pd_metric_sample_cost(metric, sample) != 0) {
            return true;
        }
    }
    return false;
}

/* `scratch` holds the name. */
static struct pd_function_text context_row(const struct view *view, pd_context_id context, pd_buffer *scratch) {
    if (view->query->grouping == PD_BY_THREAD) {
        return (struct pd_function_text){.name = pd_thread_label(view->sum, context)};
    }
    scratch->count = 0;
    pd_add_label_values(scratch, view->sum, context, view->query->label_key);
    return (struct pd_function_text){.name = pd_buffer_text(scratch)};
}

/* Keeps only self costs. Threads and labels have no callees, and a call graph's edges are not known by line. */
static void flatten(const struct view *view, struct pd_merge_map *map) {
    const struct pd_profile *sum = view->sum;
    struct pd_profile *result = view->result;
    bool by_line = view->query->grouping == PD_BY_LINE;
    result->shape = PD_SHAPE_GRAPH;
    result->totals_unknown = by_line;
    pd_context_id *contexts = pd_profile_merge_contexts(result, sum);
    pd_buffer scratch = {0};
    *map = (struct pd_merge_map){.samples = pd_ids_new(sum->samples.count)};
    for (pd_sample_id i = 0; i < sum->samples.count; i++) {
        struct pd_sample sample = sum->samples.items[i];
        if (!view->kept[i] || !has_cost(sum, i)) {
            continue;
        }
        pd_vertex_id vertex = PD_NONE;
        if (!by_line || sample.stack != PD_ROOT) {
            struct pd_function_text row = by_line ? row_of(view, sum->stacks.nodes.items[sample.stack].frame)
                                                  : context_row(view, sample.context, &scratch);
            vertex = pd_graph_vertex(result, pd_profile_function(result, row), contexts[sample.context]);
        }
        map->samples[i] = vertex == PD_NONE ? pd_profile_sample(result, PD_ROOT, contexts[sample.context])
                                            : result->vertices.items[vertex].sample;
        for (pd_metric_id metric = 0; metric < sum->metrics.count; metric++) {
            double cost = pd_metric_sample_cost(&sum->metrics.items[metric], i);
            pd_profile_add_cost(result, map->samples[i], metric, cost);
            if (vertex != PD_NONE) {
                pd_graph_add_total(result, vertex, metric, cost);
            }
        }
    }
    PD_RELEASE(scratch);
    free(contexts);
}

static struct pd_descriptions descriptions_of(const struct pd_run_set *set) {
    return (struct pd_descriptions){set->sum, set->aliases.texts};
}

struct pd_profile *pd_view_of(const struct pd_run_set *set, const struct pd_query *query, size_t side,
                              const struct pd_run_set *other, const uint32_t *line_keys, struct pd_merge_map *map) {
    struct pd_function_text *reduced = other ? pd_match_detail(descriptions_of(set), descriptions_of(other)) : NULL;
    struct view view = {.query = query,
                        .side_labels = query->side_labels[side],
                        .line_keys = line_keys,
                        .sum = set->sum,
                        .texts = reduced ? reduced : set->aliases.texts};
    if (!view.texts && !view.side_labels && pd_query_is_plain(query)) {
        return NULL;
    }
    struct pd_packages packages = query->grouping == PD_BY_PACKAGE ? pd_packages_of(set->sum) : (struct pd_packages){0};
    view.packages = query->grouping == PD_BY_PACKAGE ? &packages : NULL;
    view.marks = mark_functions(&view);
    view.kept = choose_samples(&view);
    view.result = pd_profile_new_like(set->sum);
    if (pd_query_groups_contexts(query) || (query->grouping == PD_BY_LINE && set->sum->shape == PD_SHAPE_GRAPH)) {
        flatten(&view, map);
    } else {
        rewrite(&view, set->aliases.leaders, map);
    }
    pd_packages_release(&packages);
    free(view.kept);
    free(view.marks);
    free(reduced);
    return view.result;
}
