#include "model/profile.h"

#include "model/indexes.h"

struct pd_profile *pd_profile_new(struct pd_detail detail) {
    struct pd_profile *profile = PD_NEW(struct pd_profile, 1);
    profile->indexes = PD_NEW(struct pd_indexes, 1);
    profile->detail = detail;
    profile->covered = PD_NO_INTERVAL;
    profile->default_metric = PD_NONE;
    pd_stacks_init(&profile->stacks);
    PD_PUSH(profile->contexts, (struct pd_context){0});
    return profile;
}

static void free_indexes(struct pd_indexes *indexes) {
    PD_RELEASE(indexes->plain_frames);
    PD_RELEASE(indexes->first_samples);
    PD_RELEASE(indexes->first_functions);
    pd_table_release(&indexes->functions);
    pd_table_release(&indexes->frames);
    pd_table_release(&indexes->contexts);
    pd_table_release(&indexes->threads);
    pd_table_release(&indexes->samples);
    pd_table_release(&indexes->vertices);
    pd_table_release(&indexes->edges);
    free(indexes);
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
    PD_RELEASE(profile->labels);
    PD_RELEASE(profile->contexts);
    pd_stacks_release(&profile->stacks);
    PD_RELEASE(profile->samples);
    PD_RELEASE(profile->occurrences);
    PD_RELEASE(profile->vertices);
    PD_RELEASE(profile->edges);
    free_indexes(profile->indexes);
    free(profile);
}

pd_metric_id pd_profile_find_metric(const struct pd_profile *profile, struct pd_text name) {
    for (pd_metric_id metric = 0; metric < profile->metrics.count; metric++) {
        if (pd_text_is(name, profile->metrics.items[metric].name)) {
            return metric;
        }
    }
    return PD_NONE;
}

pd_metric_id pd_profile_metric(struct pd_profile *profile, struct pd_text name, enum pd_unit unit, enum pd_kind kind) {
    char *terminated = pd_text_copy(name);
    pd_metric_id metric = pd_profile_find_metric(profile, pd_text_of(terminated));
    if (metric != PD_NONE) {
        free(terminated);
        return metric;
    }
    bool is_peak = unit == PD_UNIT_BYTES && pd_text_is(name, PD_PEAK_METRIC);
    PD_PUSH(profile->metrics, (struct pd_metric){.name = terminated,
                                                 .unit = unit,
                                                 .kind = kind,
                                                 .combination = is_peak ? PD_COMBINE_PEAK : PD_COMBINE_SUM,
                                                 .basis = PD_NONE});
    return (pd_metric_id)profile->metrics.count - 1;
}

pd_function_id pd_profile_function_of_ids(struct pd_profile *profile, struct pd_function function) {
    return pd_indexes_function(profile, function);
}

pd_function_id pd_profile_function(struct pd_profile *profile, struct pd_function_text function) {
    pd_string_id name = pd_profile_string(profile, function.name);
    pd_string_id file = pd_profile_string(profile, function.file);
    pd_string_id module = pd_profile_string(profile, function.module);
    return pd_profile_function_of_ids(profile,
                                      (struct pd_function){name, file, module, function.line, function.variant});
}

struct pd_function_text pd_profile_function_text(const struct pd_profile *profile, pd_function_id function) {
    struct pd_function ids = profile->functions.items[function];
    return (struct pd_function_text){pd_profile_text(profile, ids.name), pd_profile_text(profile, ids.file),
                                     pd_profile_text(profile, ids.module), ids.line, ids.variant};
}

pd_frame_id pd_profile_frame(struct pd_profile *profile, struct pd_frame frame) {
    if (!profile->detail.lines) {
        frame.file = frame.line = frame.inlined = 0;
    }
    if (!profile->detail.text) {
        frame.text = 0;
    }
    if (frame.file && frame.file == profile->functions.items[frame.function].file) {
        frame.file = 0;
    }
    if (!(frame.file || frame.line || frame.inlined || frame.text)) {
        return pd_indexes_plain_frame(profile, frame.function);
    }
    pd_frame_id id =
        pd_table_intern(&profile->indexes->frames, pd_key_of_bytes(&frame, sizeof frame), profile->frames.count);
    if (id == profile->frames.count) {
        PD_PUSH(profile->frames, frame);
    }
    return id;
}

pd_frame_id pd_profile_named_frame(struct pd_profile *profile, struct pd_text name) {
    return pd_indexes_plain_frame(profile,
                                  pd_indexes_function(profile, (struct pd_function){pd_profile_string(profile, name)}));
}

int pd_function_compare(struct pd_function_text a, struct pd_function_text b) {
    int order = pd_text_compare(a.name, b.name);
    order = order ? order : pd_text_compare(a.file, b.file);
    order = order ? order : PD_ORDER(a.line, b.line);
    order = order ? order : pd_text_compare(a.module, b.module);
    return order ? order : PD_ORDER(a.variant, b.variant);
}

struct pd_key pd_function_key(struct pd_function_text function) {
    const uint64_t parts[] = {pd_key_of_text(function.name).low, pd_key_of_text(function.file).low,
                              pd_key_of_text(function.module).low, (uint64_t)function.line << 32 | function.variant};
    return pd_key_of_bytes(parts, sizeof parts);
}

void pd_profile_keep_metrics(struct pd_profile *profile, const pd_ids *kept, pd_metric_id chosen) {
    pd_id *new_ids = pd_ids_new(profile->metrics.count);
    struct pd_metric *old = profile->metrics.items;
    size_t old_count = profile->metrics.count;
    memset(&profile->metrics, 0, sizeof profile->metrics);
    PD_EACH (id, *kept) {
        new_ids[*id] = (pd_id)profile->metrics.count;
        PD_PUSH(profile->metrics, old[*id]);
    }
    PD_EACH (metric, profile->metrics) {
        metric->basis = metric->basis == PD_NONE ? PD_NONE : new_ids[metric->basis];
    }
    profile->default_metric = new_ids[chosen];
    for (size_t id = 0; id < old_count; id++) {
        if (new_ids[id] == PD_NONE) {
            pd_metric_release(&old[id]);
        }
    }
    free(old);
    free(new_ids);
}

pd_metric_id pd_profile_default_metric(const struct pd_profile *profile) {
    if (profile->default_metric != PD_NONE) {
        return profile->default_metric;
    }
    for (pd_metric_id metric = 0; metric < profile->metrics.count; metric++) {
        if (profile->metrics.items[metric].unit == PD_UNIT_NANOSECONDS) {
            return metric;
        }
    }
    return 0;
}

pd_metric_id pd_profile_like_metric(const struct pd_profile *profile, const struct pd_metric *model) {
    pd_metric_id metric = pd_profile_find_metric(profile, pd_text_of(model->name));
    return metric != PD_NONE && profile->metrics.items[metric].unit == model->unit ? metric : PD_NONE;
}

char *pd_profile_metric_names(const struct pd_profile *profile) {
    pd_buffer names = {0};
    PD_EACH (metric, profile->metrics) {
        pd_add_metric_name(&names, metric);
    }
    pd_buffer_string(&names);
    return names.items;
}

const char *pd_profile_shape_name(const struct pd_profile *profile) {
    if (profile->shape == PD_SHAPE_STACKS) {
        return "stacks";
    }
    return profile->edges.count ? "call-graph" : "flat";
}

double pd_profile_duration_ns(const struct pd_profile *profile) {
    return fmax(profile->duration_ns, pd_ns_between(profile->covered.start_ns, profile->covered.end_ns));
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

void pd_profile_drop_indexes(struct pd_profile *profile) {
    pd_table_release(&profile->indexes->frames);
    pd_table_release(&profile->indexes->samples);
    PD_RELEASE(profile->indexes->first_samples);
    pd_stacks_freeze(&profile->stacks);
    PD_SHRINK(profile->samples);
}

size_t pd_profile_memory(const struct pd_profile *profile) {
    const struct pd_indexes *indexes = profile->indexes;
    size_t slots = profile->strings.index.capacity + profile->stacks.later_children.capacity +
                   indexes->functions.capacity + indexes->frames.capacity + indexes->contexts.capacity +
                   indexes->threads.capacity + indexes->samples.capacity + indexes->vertices.capacity +
                   indexes->edges.capacity;
    size_t bytes = sizeof *profile + sizeof *indexes + slots * sizeof(struct pd_table_slot) +
                   BYTES_OF(profile->strings.texts) + BYTES_OF(profile->functions) + BYTES_OF(profile->frames) +
                   BYTES_OF(profile->stacks.nodes) + BYTES_OF(profile->labels) + BYTES_OF(profile->contexts) +
                   BYTES_OF(profile->samples) + BYTES_OF(profile->occurrences) + BYTES_OF(profile->vertices) +
                   BYTES_OF(profile->edges);
    PD_EACH (metric, profile->metrics) {
        bytes += sizeof *metric + BYTES_OF(metric->sample_costs) + BYTES_OF(metric->occurrence_costs) +
                 BYTES_OF(metric->vertex_totals) + BYTES_OF(metric->edge_costs);
    }
    return bytes;
}
