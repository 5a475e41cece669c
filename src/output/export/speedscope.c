#include "output/export/speedscope.h"

#include "base/fields.h"
#include "model/contexts.h"

static void write_if_known(struct pd_fields *fields, const char *name, uint32_t number) {
    if (number) {
        pd_fields_number(fields, name, number);
    }
}

/* speedscope ignores the field `function`. It holds what profdiff needs to identify the function when reading it
 * back. */
static void write_frame(struct pd_fields *fields, struct pd_function_text function, uint32_t line) {
    pd_fields_open_row(fields);
    pd_fields_text(fields, "name", function.name);
    if (function.file.size) {
        pd_fields_text(fields, "file", function.file);
    }
    write_if_known(fields, "line", line ? line : function.line);
    pd_fields_open(fields, "function");
    if (function.module.size) {
        pd_fields_text(fields, "module", function.module);
    }
    write_if_known(fields, "line", function.line);
    write_if_known(fields, "variant", function.variant);
    pd_fields_close(fields);
    pd_fields_close_row(fields);
}

/* By the profile's frame: its index in the file. The caller frees the array. */
static pd_id *write_frames(struct pd_fields *fields, const struct pd_profile *profile) {
    pd_id *indices = pd_ids_new(profile->frames.count);
    struct pd_table written = {0};
    pd_fields_open(fields, "shared");
    pd_fields_open_list(fields, "frames");
    for (size_t i = 0; i < profile->frames.count; i++) {
        struct pd_frame frame = profile->frames.items[i];
        uint32_t line = frame.file ? 0 : frame.line;
        size_t count = written.count;
        indices[i] = pd_table_intern(&written, pd_key_of_ids(frame.function, line, 0), count);
        if (indices[i] == count) {
            write_frame(fields, pd_profile_function_text(profile, frame.function), line);
        }
    }
    pd_fields_close_list(fields);
    pd_fields_close(fields);
    pd_table_release(&written);
    return indices;
}

/* As py-spy names a thread. */
static void write_thread_name(struct pd_fields *fields, struct pd_thread thread) {
    pd_buffer title = {0};
    if (thread.id.size) {
        pd_buffer_format(&title, "Thread %.*s \"", PD_SHOW(thread.id));
    }
    pd_buffer_add(&title, thread.name);
    pd_buffer_add(&title, pd_text_of(thread.id.size ? "\"" : ""));
    pd_fields_text(fields, "name", pd_buffer_text(&title));
    PD_RELEASE(title);
}

static void write_thread(struct pd_fields *fields, const struct pd_profile *profile, const pd_ids *samples,
                         const pd_id *indices) {
    const struct pd_metric *metric = &profile->metrics.items[pd_profile_default_metric(profile)];
    pd_fields_open_row(fields);
    pd_fields_string(fields, "type", "sampled");
    write_thread_name(fields, pd_context_thread(profile, profile->samples.items[samples->items[0]].context));
    pd_fields_string(fields, "unit", metric->unit == PD_UNIT_COUNT ? "none" : pd_unit_name(metric->unit));
    pd_fields_open_list(fields, "samples");
    pd_ids frames = {0};
    PD_EACH (sample, *samples) {
        pd_stacks_unwind(&profile->stacks, profile->samples.items[*sample].stack, &frames);
        pd_fields_open_list(fields, NULL);
        while (frames.count) {
            pd_fields_number(fields, NULL, indices[frames.items[--frames.count]]);
        }
        pd_fields_close_list(fields);
    }
    PD_RELEASE(frames);
    pd_fields_close_list(fields);
    double total = 0;
    pd_fields_open_list(fields, "weights");
    PD_EACH (sample, *samples) {
        pd_fields_number(fields, NULL, metric->sample_costs.items[*sample]);
        total += metric->sample_costs.items[*sample];
    }
    pd_fields_close_list(fields);
    pd_fields_number(fields, "startValue", 0);
    pd_fields_number(fields, "endValue", total);
    pd_fields_close_row(fields);
}

void pd_write_speedscope(FILE *out, const struct pd_profile *profile) {
    const struct pd_metric *metric = &profile->metrics.items[pd_profile_default_metric(profile)];
    pd_ids *samples = PD_NEW(pd_ids, profile->contexts.count);
    for (pd_id sample = 0; sample < metric->sample_costs.count; sample++) {
        if (metric->sample_costs.items[sample] != 0) {
            PD_PUSH(samples[profile->samples.items[sample].context], sample);
        }
    }
    struct pd_fields fields = {.out = out, .mode = PD_FIELDS_JSON};
    char *title = pd_format("%s%s", metric->name, profile->is_estimated ? " (estimated stacks)" : "");
    pd_fields_open(&fields, NULL);
    pd_fields_string(&fields, "$schema", "https://www.speedscope.app/file-format-schema.json");
    pd_fields_string(&fields, "exporter", "profdiff@" PD_VERSION);
    pd_fields_string(&fields, "name", title);
    pd_id *indices = write_frames(&fields, profile);
    pd_fields_open_list(&fields, "profiles");
    for (size_t thread = 0; thread < profile->contexts.count; thread++) {
        if (samples[thread].count) {
            write_thread(&fields, profile, &samples[thread], indices);
        }
        PD_RELEASE(samples[thread]);
    }
    pd_fields_close_list(&fields);
    pd_fields_close(&fields);
    pd_fields_finish(&fields);
    free(indices);
    free(title);
    free(samples);
}
