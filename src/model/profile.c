#include "model/profile.h"

struct pd_profile *pd_profile_new(struct pd_detail detail) {
    struct pd_profile *profile = PD_NEW(struct pd_profile, 1);
    profile->detail = detail;
    profile->default_metric = PD_NONE;
    pd_stacks_init(&profile->stacks);
    pd_profile_thread(profile, pd_text_of(""), pd_text_of(""));
    return profile;
}

void pd_profile_free(struct pd_profile *profile) {
    if (!profile) {
        return;
    }
    PD_EACH (metric, profile->metrics) {
        pd_metric_release(metric);
    }
    PD_RELEASE(profile->metrics);
    pd_metadata_release(&profile->metadata);
    pd_strings_release(&profile->strings);
    PD_RELEASE(profile->functions);
    PD_RELEASE(profile->frames);
    PD_RELEASE(profile->threads);
    pd_stacks_release(&profile->stacks);
    PD_RELEASE(profile->samples);
    PD_RELEASE(profile->vertices);
    PD_RELEASE(profile->edges);
    PD_RELEASE(profile->plain_frames);
    PD_RELEASE(profile->first_samples);
    pd_table_release(&profile->function_index);
    pd_table_release(&profile->frame_index);
    pd_table_release(&profile->thread_index);
    pd_table_release(&profile->sample_index);
    pd_table_release(&profile->vertex_index);
    pd_table_release(&profile->edge_index);
    free(profile);
}

pd_id pd_profile_find_metric(const struct pd_profile *profile, struct pd_text name) {
    for (pd_id metric = 0; metric < profile->metrics.count; metric++) {
        if (pd_text_is(name, profile->metrics.items[metric].name)) {
            return metric;
        }
    }
    return PD_NONE;
}

pd_id pd_profile_metric(struct pd_profile *profile, struct pd_text name, enum pd_unit unit, enum pd_kind kind) {
    char *terminated = pd_text_copy(name);
    pd_id metric = pd_profile_find_metric(profile, pd_text_of(terminated));
    if (metric != PD_NONE) {
        free(terminated);
        return metric;
    }
    PD_PUSH(profile->metrics, (struct pd_metric){.name = terminated, .unit = unit, .kind = kind, .basis = PD_NONE});
    return (pd_id)profile->metrics.count - 1;
}

pd_id pd_profile_function_of_ids(struct pd_profile *profile, struct pd_function function) {
    pd_id id = pd_table_intern(&profile->function_index, pd_key_of_bytes(&function, sizeof function),
                               profile->functions.count);
    if (id == profile->functions.count) {
        PD_PUSH(profile->functions, function);
        PD_PUSH(profile->plain_frames, PD_NONE);
    }
    return id;
}

pd_id pd_profile_function(struct pd_profile *profile, struct pd_function_text function) {
    pd_id name = pd_profile_string(profile, function.name);
    pd_id file = pd_profile_string(profile, function.file);
    pd_id module = pd_profile_string(profile, function.module);
    return pd_profile_function_of_ids(profile,
                                      (struct pd_function){name, file, module, function.line, function.variant});
}

struct pd_function_text pd_profile_function_text(const struct pd_profile *profile, pd_id function) {
    struct pd_function ids = profile->functions.items[function];
    return (struct pd_function_text){pd_profile_text(profile, ids.name), pd_profile_text(profile, ids.file),
                                     pd_profile_text(profile, ids.module), ids.line, ids.variant};
}

pd_id pd_profile_frame(struct pd_profile *profile, struct pd_frame frame) {
    if (!profile->detail.lines) {
        frame.file = frame.line = frame.inlined = 0;
    }
    if (!profile->detail.text) {
        frame.text = 0;
    }
    if (frame.file && frame.file == profile->functions.items[frame.function].file) {
        frame.file = 0;
    }
    pd_id id = (pd_id)profile->frames.count;
    if (frame.file || frame.line || frame.inlined || frame.text) {
        id = pd_table_intern(&profile->frame_index, pd_key_of_bytes(&frame, sizeof frame), id);
    } else if (profile->plain_frames.items[frame.function] == PD_NONE) {
        profile->plain_frames.items[frame.function] = id;
    } else {
        id = profile->plain_frames.items[frame.function];
    }
    if (id == profile->frames.count) {
        PD_PUSH(profile->frames, frame);
    }
    return id;
}

int pd_function_compare(struct pd_function_text a, struct pd_function_text b) {
    int order = pd_text_compare(a.name, b.name);
    order = order ? order : pd_text_compare(a.file, b.file);
    order = order ? order : PD_ORDER(a.line, b.line);
    order = order ? order : pd_text_compare(a.module, b.module);
    return order ? order : PD_ORDER(a.variant, b.variant);
}

pd_id pd_profile_thread(struct pd_profile *profile, struct pd_text name, struct pd_text id) {
    struct pd_thread thread = {.name = pd_profile_string(profile, name)};
    thread.id = pd_profile_string(profile, id);
    pd_id found =
        pd_table_intern(&profile->thread_index, pd_key_of_ids(thread.name, thread.id, 0), profile->threads.count);
    if (found == profile->threads.count) {
        PD_PUSH(profile->threads, thread);
    }
    return found;
}

pd_id pd_profile_sample(struct pd_profile *profile, pd_id stack, pd_id thread) {
    if (stack >= profile->first_samples.count) {
        PD_EXTEND(profile->first_samples, profile->stacks.nodes.capacity);
    }
    pd_id *first = &profile->first_samples.items[stack];
    pd_id sample = *first - 1;
    if (!*first) {
        sample = (pd_id)profile->samples.count;
        *first = sample + 1;
    } else if (profile->samples.items[sample].thread != thread) {
        sample = pd_table_intern(&profile->sample_index, pd_key_of_ids(stack, thread, 0), profile->samples.count);
    }
    if (sample == profile->samples.count) {
        PD_PUSH(profile->samples, (struct pd_sample){stack, thread});
    }
    return sample;
}

bool pd_profile_has_cost(const struct pd_profile *profile) {
    PD_EACH (metric, profile->metrics) {
        if (pd_metric_has_cost(metric)) {
            return true;
        }
    }
    return false;
}

uint64_t pd_profile_frames_in_samples(const struct pd_profile *profile) {
    uint32_t *depths = pd_stacks_depths(&profile->stacks);
    uint64_t frames = 0;
    PD_EACH (sample, profile->samples) {
        frames += depths[sample->stack];
    }
    free(depths);
    return frames;
}

#define BYTES_OF(array) ((array).count * sizeof *(array).items)

size_t pd_profile_memory(const struct pd_profile *profile) {
    size_t slots = profile->strings.index.capacity + profile->function_index.capacity + profile->frame_index.capacity +
                   profile->thread_index.capacity + profile->stacks.later_children.capacity +
                   profile->sample_index.capacity + profile->vertex_index.capacity + profile->edge_index.capacity;
    size_t bytes = sizeof *profile + slots * sizeof(struct pd_table_slot) + BYTES_OF(profile->strings.texts) +
                   BYTES_OF(profile->functions) + BYTES_OF(profile->frames) + BYTES_OF(profile->stacks.nodes) +
                   BYTES_OF(profile->samples) + BYTES_OF(profile->vertices) + BYTES_OF(profile->edges);
    PD_EACH (metric, profile->metrics) {
        bytes += sizeof *metric + BYTES_OF(metric->sample_costs) + BYTES_OF(metric->vertex_totals) +
                 BYTES_OF(metric->edge_costs);
    }
    return bytes;
}
