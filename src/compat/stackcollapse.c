#include "compat/stackcollapse.h"

#include "formats/perf_script/syntax.h"
#include "model/contexts.h"
#include "model/merge.h"
#include "read/perf_event_names.h"
#include "symbols/addr2line.h"

struct pd_read_options pd_collapse_reading(const struct pd_collapse_options *options, pd_warnings *warnings) {
    if (options->with_context && !options->with_inlined) {
        pd_warn(warnings, PD_WARNING_IGNORED_OPTION, NULL, 0, "--context has no effect without --inline");
    }
    bool needs_lines = options->with_addresses || options->with_inlined || options->with_source_lines;
    return (struct pd_read_options){.format = pd_format_named("perf-script"),
                                    .detail = {.lines = needs_lines, .text = true}};
}

/* The metric for an event, named as perf printed it or without its modifiers; PD_NONE if there is none. */
static pd_id find_event(const struct pd_profile *profile, const char *event) {
    /* If the profile has only one event, that is its first metric, even if the metric is named `samples`. */
    struct pd_text lone = pd_metadata_get(&profile->metadata, PD_KEY_EVENT);
    if (lone.size) {
        return pd_text_is(lone, event) || pd_text_is(pd_perf_event_parts(lone).name, event) ? 0 : PD_NONE;
    }
    pd_id found = pd_profile_find_metric(profile, pd_text_of(event));
    for (pd_id metric = 0; metric < profile->metrics.count && found == PD_NONE; metric++) {
        found = pd_text_is(pd_perf_event_parts(pd_text_of(profile->metrics.items[metric].name)).name, event) ? metric
                                                                                                             : found;
    }
    return found;
}

/* One frame of the input. */
struct site {
    const struct pd_collapse_options *options;
    struct pd_perf_frame frame;
    struct pd_text source_line;
    bool is_java;
};

/* Cuts off the parameter list, but keeps the receiver in Go's `http.(*Client).Do`, and C++'s `(anonymous
 * namespace)`. */
static struct pd_text without_parameters(struct pd_text name) {
    struct pd_text receiver;
    if (pd_text_split(name, ".(", NULL, &receiver) && pd_text_contains(receiver, ").")) {
        return name;
    }
    for (size_t i = 0; i < name.size; i++) {
        if (name.data[i] == '(' && !pd_text_starts(pd_text_after(name, i), "(anonymous namespace)")) {
            return pd_text_first(name, i);
        }
    }
    return name;
}

static bool is_jit_map(struct pd_text module, const char *prefix) {
    struct pd_text rest;
    return pd_text_split_last(module, prefix, NULL, &rest) && pd_text_split(rest, ".map", &rest, NULL) &&
           pd_text_is_digits(rest);
}

static const char *annotation(const struct site *site, struct pd_text name, bool is_inlined) {
    struct pd_text module = site->frame.module;
    if (is_inlined) {
        return pd_text_contains(name, "_[i]") ? "" : "_[i]";
    }
    if ((site->options->marks_kernel || site->options->marks_all) &&
        (pd_text_starts(module, "[") || pd_text_ends(module, "vmlinux")) && !pd_text_contains(module, "unknown")) {
        return "_[k]";
    }
    return (site->options->marks_jit || site->options->marks_all) && is_jit_map(module, "/tmp/perf-") &&
                   !pd_text_contains(name, "_[j]")
               ? "_[j]"
               : "";
}

static void add_source_line(pd_buffer *text, struct pd_text line) {
    struct pd_text before;
    struct pd_text after;
    size_t start = text->count;
    PD_PUSH(*text, ':');
    while (pd_text_split(line, "[", &before, &after) && pd_text_split(after, "]", NULL, &line)) {
        pd_buffer_add(text, before);
    }
    pd_buffer_add(text, line);
    text->count = text->count == start + 1 ? start : pd_text_trim_end(pd_buffer_text(text)).size;
}

static void add_name(pd_buffer *text, const struct site *site, struct pd_text name, bool is_inlined) {
    pd_buffer unknown = {0};
    bool has_module = site->frame.module.size && !pd_text_is(site->frame.module, "[unknown]");
    bool has_source_line = site->options->with_source_lines;
    if (pd_text_is(name, "[unknown]")) {
        struct pd_text module = has_module ? site->frame.module : pd_text_of("unknown");
        pd_text_split_last(module, "/", NULL, &module);
        pd_buffer_format(&unknown, site->options->with_addresses ? "[%.*s <%.*s>]" : "[%.*s]", (int)module.size,
                         module.data, PD_SHOW(site->frame.address));
        name = pd_buffer_text(&unknown);
        has_source_line &= has_module;
    }
    name = without_parameters(name);
    if (site->is_java && pd_text_contains(name, "/")) {
        pd_text_drop_prefix(&name, "L");
    }
    for (size_t i = 0; i < name.size; i++) {
        if (name.data[i] != '"' && name.data[i] != '\'') {
            PD_PUSH(*text, name.data[i] == ';' ? ':' : name.data[i]);
        }
    }
    pd_buffer_add(text, pd_text_of(annotation(site, name, is_inlined)));
    if (has_source_line && !is_inlined) {
        add_source_line(text, site->source_line);
    }
    PD_RELEASE(unknown);
}

/* perf-map-agent writes inlined Java methods as `outer->inner`. */
static void add_names(pd_buffer *text, const struct site *site) {
    /* Where old versions of perf print no symbol, stackcollapse-perf.pl takes the space for the name. */
    struct pd_text missing = pd_text_of(site->frame.module.size ? " " : "[unknown]");
    struct pd_text rest = site->frame.symbol.size ? site->frame.symbol : missing;
    while (pd_text_drop_suffix(&rest, "->")) {
    }
    bool is_inlined = false;
    for (struct pd_text name; pd_text_split(rest, "->", &name, &rest); is_inlined = true) {
        add_name(text, site, name, is_inlined);
        PD_PUSH(*text, ';');
    }
    add_name(text, site, rest, is_inlined);
}

static bool name_frames(struct pd_frame_texts *texts, struct pd_text_stacks *all, const struct pd_profile *profile,
                        struct site site, struct pd_error *error) {
    pd_buffer text = {0};
    bool done = true;
    for (size_t i = 0; i < profile->frames.count && done; i++) {
        struct pd_frame frame = profile->frames.items[i];
        struct pd_function_text function = pd_profile_function_text(profile, frame.function);
        struct pd_text line = pd_profile_text(profile, frame.text);
        site.frame = (struct pd_perf_frame){pd_text_take_word(&line), function.name, function.module};
        site.source_line = pd_profile_text(profile, frame.file);
        text.count = 0;
        if (site.options->with_inlined && !is_jit_map(function.module, "perf-")) {
            struct pd_code_place place = {function.module, site.frame.address, pd_text_take_word(&line)};
            done = pd_addr2line(place, site.options->with_context, &text, error);
        }
        bool is_process_name = !text.count && pd_text_starts(function.name, "(");
        if (!text.count) {
            add_names(&text, &site);
        }
        pd_frame_texts_add(texts, all, is_process_name ? NULL : &text);
    }
    PD_RELEASE(text);
    return done;
}

static void name_threads(struct pd_frame_texts *texts, struct pd_text_stacks *all, const struct pd_profile *profile,
                         const struct pd_collapse_options *options) {
    pd_buffer text = {0};
    for (pd_context_id context = 0; context < profile->contexts.count; context++) {
        struct pd_thread thread = pd_context_thread(profile, context);
        struct pd_text process_id = pd_text_of("?");
        struct pd_text thread_id = thread.id;
        pd_text_split(thread_id, "/", &process_id, &thread_id);
        if (pd_text_is(thread_id, "0")) {
            process_id = pd_text_of("?"); /* stackcollapse-perf.pl takes the idle thread's 0 for a missing field */
        }
        text.count = 0;
        pd_buffer_add(&text, thread.name);
        PD_EACH (byte, text) {
            *byte = *byte == ' ' ? '_' : *byte;
        }
        if (options->with_process_id || options->with_thread_id) {
            pd_buffer_format(&text, options->with_thread_id ? "-%.*s/%.*s" : "-%.*s", PD_SHOW(process_id),
                             PD_SHOW(thread_id));
        }
        pd_frame_texts_add(texts, all, &text);
    }
    PD_RELEASE(text);
}

/* Caches the output stack of an input stack, for the last root (thread) that used it. Nearly all stacks occur under
 * only one root. */
struct placement {
    pd_id root;
    pd_id stack;
};

static pd_id place_stack(struct pd_text_stacks *all, const struct pd_stacks *stacks, pd_id stack, pd_id root,
                         const struct pd_frame_texts *texts, struct placement *placed, pd_ids *unplaced) {
    for (unplaced->count = 0; stack != PD_ROOT && placed[stack].root != root;
         stack = stacks->nodes.items[stack].parent) {
        PD_PUSH(*unplaced, stack);
    }
    pd_id place = stack == PD_ROOT ? root : placed[stack].stack;
    while (unplaced->count) {
        stack = unplaced->items[--unplaced->count];
        place = pd_text_stacks_push(all, place, texts, stacks->nodes.items[stack].frame);
        placed[stack] = (struct placement){root, place};
    }
    return place;
}

static bool fold_samples(struct pd_text_stacks *all, const struct pd_profile *profile, pd_id metric,
                         const struct pd_collapse_options *options, struct pd_error *error) {
    struct pd_frame_texts roots = {0};
    struct pd_frame_texts frames[2] = {0}; /* [1] is for Java's threads, whose frames are named differently */
    struct placement *placed = PD_NEW(struct placement, profile->stacks.nodes.count);
    pd_ids unplaced = {0};
    name_threads(&roots, all, profile, options);
    bool done = true;
    for (size_t i = 0; i < profile->samples.count && done; i++) {
        struct pd_sample sample = profile->samples.items[i];
        double count = pd_metric_sample_cost(&profile->metrics.items[metric], i);
        bool is_java = pd_text_starts(pd_context_label(profile, sample.context, PD_LABEL_THREAD), "java");
        if (count != 0 && !frames[is_java].ends.count) {
            done = name_frames(&frames[is_java], all, profile, (struct site){.options = options, .is_java = is_java},
                               error);
        }
        if (count != 0 && done) {
            pd_id root = pd_text_stacks_push(all, PD_ROOT, &roots, sample.context);
            pd_id stack = place_stack(all, &profile->stacks, sample.stack, root, &frames[is_java], placed, &unplaced);
            pd_text_stacks_count(all, stack, 0, count);
        }
    }
    PD_RELEASE(unplaced);
    free(placed);
    pd_frame_texts_release(&roots);
    pd_frame_texts_release(&frames[0]);
    pd_frame_texts_release(&frames[1]);
    return done;
}

bool pd_collapse(struct pd_text_stacks *all, const pd_profiles *profiles, const struct pd_collapse_options *options,
                 const char **default_event, struct pd_error *error) {
    struct pd_profile *sum = profiles->items[0];
    for (size_t i = 1; i < profiles->count; i++) {
        pd_profile_merge(sum, profiles->items[i], NULL);
    }
    *default_event = !options->event && sum->metrics.count > 2 ? sum->metrics.items[0].name : NULL;
    pd_id metric = options->event && options->event[0] ? find_event(sum, options->event) : 0;
    if (metric == PD_NONE) {
        char *names = pd_profile_metric_names(sum);
        pd_error_set(error, "there is no event '%s'; the input has %s", options->event, names);
        free(names);
        return false;
    }
    return fold_samples(all, sum, metric, options, error);
}
