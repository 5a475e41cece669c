#include "query/view.h"

#include "identity/names.h"
#include "model/contexts.h"
#include "model/graph.h"
#include "model/merge.h"

enum { FOCUSED = 1, IGNORED = 2, HIDDEN = 4 };

static struct pd_profile *replace(struct pd_profile *old, struct pd_profile *fresh) {
    pd_profile_free(old);
    return fresh;
}

struct pd_text pd_thread_label(const struct pd_profile *profile, pd_id thread) {
    struct pd_thread texts = pd_context_thread(profile, thread);
    return texts.name.size ? texts.name : texts.id.size ? texts.id : pd_text_of("(unnamed)");
}

static bool thread_matches(const struct pd_regex *regex, const struct pd_profile *profile, pd_id thread) {
    struct pd_text id = pd_context_thread(profile, thread).id;
    struct pd_text own_id = id;
    pd_text_split(id, "/", NULL, &own_id);
    return pd_regex_matches(regex, pd_thread_label(profile, thread)) ||
           (id.size && (pd_regex_matches(regex, id) || pd_regex_matches(regex, own_id)));
}

/* A compiler's copy also matches by the name of the row that it will count for. */
static bool name_matches(const struct pd_view *view, const struct pd_regex *regex, struct pd_text name) {
    return regex && (pd_regex_matches(regex, name) ||
                     (view->fold_clones && pd_regex_matches(regex, pd_name_without_clone_suffix(name))));
}

static uint8_t *mark_functions(const struct pd_view *view, const struct pd_profile *profile) {
    uint8_t *marks = PD_NEW(uint8_t, profile->functions.count);
    for (size_t i = 0; i < profile->functions.count; i++) {
        struct pd_text name = pd_profile_text(profile, profile->functions.items[i].name);
        marks[i] = (name_matches(view, view->focus, name) ? FOCUSED : 0) |
                   (name_matches(view, view->ignore, name) ? IGNORED : 0) |
                   (name_matches(view, view->hide, name) ? HIDDEN : 0);
    }
    return marks;
}

static bool *choose_samples(const struct pd_view *view, const struct pd_profile *profile, const uint8_t *marks) {
    bool *threads = PD_NEW(bool, profile->contexts.count);
    for (pd_id thread = 0; thread < profile->contexts.count; thread++) {
        threads[thread] = !view->thread || thread_matches(view->thread, profile, thread);
    }
    uint8_t *passed = PD_NEW(uint8_t, profile->stacks.nodes.count); /* the marks of all frames of a stack */
    for (pd_id stack = 1; stack < profile->stacks.nodes.count; stack++) {
        passed[stack] =
            passed[profile->stacks.nodes.items[stack].parent] | marks[pd_profile_leaf_function(profile, stack)];
    }
    bool *kept = PD_NEW(bool, profile->samples.count);
    for (size_t i = 0; i < profile->samples.count; i++) {
        struct pd_sample sample = profile->samples.items[i];
        kept[i] =
            threads[sample.context] && (passed[sample.stack] & (FOCUSED | IGNORED)) == (view->focus ? FOCUSED : 0);
    }
    free(passed);
    free(threads);
    return kept;
}

static struct pd_text or_unknown(struct pd_text text) {
    return text.size ? text : pd_text_of("[unknown]");
}

/* The row that a frame counts for. A line's `variant` is its distance from the function's start, plus 1, if known. */
static struct pd_function_text row_of(const struct pd_view *view, const struct pd_profile *profile,
                                      struct pd_frame frame) {
    struct pd_function_text function = pd_profile_function_text(profile, frame.function);
    if (view->fold_clones) {
        struct pd_text stem = pd_name_without_clone_suffix(function.name);
        function.variant = stem.size == function.name.size ? function.variant : 0;
        function.name = stem;
    }
    struct pd_text line_file = pd_profile_text(profile, frame.file);
    if (view->grouping == PD_BY_LINE) {
        bool has_distance = !frame.file && function.line && frame.line >= function.line;
        function.variant = has_distance ? frame.line - function.line + 1 : 0;
        function.line = frame.line;
        function.file = frame.file ? line_file : function.file;
    } else if (view->grouping == PD_BY_FILE) {
        struct pd_text file = function.file.size || profile->shape == PD_SHAPE_GRAPH ? function.file : line_file;
        function = (struct pd_function_text){.name = or_unknown(file), .file = file};
    } else if (view->grouping == PD_BY_MODULE) {
        function = (struct pd_function_text){.name = or_unknown(function.module), .module = function.module};
    }
    return function;
}

static bool is_clone(const struct pd_profile *profile, pd_id function) {
    struct pd_text name = pd_profile_text(profile, profile->functions.items[function].name);
    return pd_name_without_clone_suffix(name).size != name.size;
}

/* A clone often has a start line of its own, or none, which must not keep it apart from its origin. */
static pd_id find_row(const struct pd_view *view, const struct pd_profile *from, struct pd_profile *into,
                      struct pd_frame frame, struct pd_table *origins) {
    struct pd_function_text row = row_of(view, from, frame);
    if (view->grouping != PD_BY_FUNCTION || !view->fold_clones) {
        return pd_profile_function(into, row);
    }
    pd_id name = pd_profile_string(into, row.name);
    pd_id file = pd_profile_string(into, row.file);
    struct pd_key key = pd_key_of_ids(name, file, pd_profile_string(into, row.module));
    pd_id origin = is_clone(from, frame.function) ? pd_table_find(origins, key) : PD_NONE;
    if (origin == PD_NONE) {
        origin = pd_profile_function(into, row);
        pd_table_intern(origins, key, origin);
    }
    return origin;
}

static pd_id *rewrite_frames(const struct pd_view *view, const struct pd_profile *from, struct pd_profile *into,
                             const uint8_t *marks) {
    pd_id *frames = pd_ids_new(from->frames.count);
    struct pd_table origins = {0};
    for (int clones = 0; clones < 2; clones++) {
        for (size_t i = 0; i < from->frames.count; i++) {
            struct pd_frame old = from->frames.items[i];
            if (marks[old.function] & HIDDEN || (view->fold_clones && is_clone(from, old.function)) != clones) {
                continue;
            }
            struct pd_frame frame = {.function = find_row(view, from, into, old, &origins)};
            if (view->grouping == PD_BY_FUNCTION) {
                frame.file = pd_profile_string(into, pd_profile_text(from, old.file));
                frame.text = pd_profile_string(into, pd_profile_text(from, old.text));
                frame.line = old.line;
                frame.inlined = old.inlined;
            }
            frames[i] = pd_profile_frame(into, frame);
        }
    }
    pd_table_release(&origins);
    return frames;
}

static struct pd_profile *rewrite(const struct pd_view *view, const struct pd_profile *profile) {
    struct pd_profile *result = pd_profile_new_like(profile);
    uint8_t *marks = mark_functions(view, profile);
    bool *kept = choose_samples(view, profile, marks);
    pd_id *frames = rewrite_frames(view, profile, result, marks);
    bool fold_repeats = view->grouping == PD_BY_FILE || view->grouping == PD_BY_MODULE;
    pd_profile_merge(result, profile,
                     &(struct pd_rewrite){.frames = frames, .keep_samples = kept, .fold_repeats = fold_repeats});
    free(frames);
    free(kept);
    free(marks);
    return result;
}

/* Threads call nothing, and a graph's edges are not known by line; either way only self costs remain. */
static struct pd_profile *flatten(const struct pd_view *view, const struct pd_profile *profile) {
    struct pd_profile *result = pd_profile_new_like(profile);
    result->shape = PD_SHAPE_GRAPH;
    result->totals_unknown = view->grouping == PD_BY_LINE;
    pd_id *threads = pd_profile_merge_contexts(result, profile);
    for (size_t i = 0; i < profile->samples.count; i++) {
        struct pd_sample sample = profile->samples.items[i];
        for (pd_id metric = 0; metric < profile->metrics.count; metric++) {
            double cost = pd_metric_sample_cost(&profile->metrics.items[metric], i);
            if (cost == 0) {
                continue;
            }
            struct pd_function_text row = {.name = pd_thread_label(profile, sample.context)};
            if (view->grouping == PD_BY_LINE && sample.stack == PD_ROOT) {
                pd_profile_add_cost(result, pd_profile_sample(result, PD_ROOT, threads[sample.context]), metric, cost);
                continue;
            }
            if (view->grouping == PD_BY_LINE) {
                row = row_of(view, profile, profile->frames.items[profile->stacks.nodes.items[sample.stack].frame]);
            }
            pd_id vertex = pd_graph_vertex(result, pd_profile_function(result, row), threads[sample.context]);
            pd_graph_add_self(result, vertex, metric, cost);
            pd_graph_add_total(result, vertex, metric, cost);
        }
    }
    free(threads);
    return result;
}

static bool has_clones(const struct pd_profile *profile) {
    for (pd_id function = 0; function < profile->functions.count; function++) {
        if (is_clone(profile, function)) {
            return true;
        }
    }
    return false;
}

struct pd_profile *pd_view_apply(const struct pd_view *view, struct pd_profile *profile) {
    bool filters_stacks = view->focus || view->ignore || view->hide;
    if (filters_stacks && profile->shape == PD_SHAPE_GRAPH) {
        profile = replace(profile, pd_estimate_stacks(profile, PD_NONE, view->split));
    }
    bool flattens =
        view->grouping == PD_BY_THREAD || (view->grouping == PD_BY_LINE && profile->shape == PD_SHAPE_GRAPH);
    struct pd_view first_step = *view;
    first_step.grouping = flattens ? PD_BY_FUNCTION : view->grouping;
    if (filters_stacks || view->thread || first_step.grouping != PD_BY_FUNCTION ||
        (view->fold_clones && has_clones(profile))) {
        profile = replace(profile, rewrite(&first_step, profile));
    }
    return flattens ? replace(profile, flatten(view, profile)) : profile;
}

void pd_view_release(struct pd_view *view) {
    pd_regex_free(view->thread);
    pd_regex_free(view->focus);
    pd_regex_free(view->ignore);
    pd_regex_free(view->hide);
}
