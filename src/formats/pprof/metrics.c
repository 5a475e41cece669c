#include "formats/pprof/metrics.h"

#include "read/units.h"

struct value_type {
    struct pd_text name;
    struct pd_text unit_name;
    enum pd_unit unit;
    double scale;
};

static bool read_value_type(const struct pd_pprof *pprof, struct pd_text message, struct value_type *type) {
    struct pd_wire_numbers fields;
    *type = (struct value_type){0};
    if (!pd_pprof_numbers(pprof, message, "value type", &fields) ||
        !pd_pprof_string(pprof, message, fields.of[PD_PPROF_VALUE_TYPE_TYPE], &type->name) ||
        !pd_pprof_string(pprof, message, fields.of[PD_PPROF_VALUE_TYPE_UNIT], &type->unit_name)) {
        return false;
    }
    struct pd_file_unit spelled = pd_unit_spelled(type->unit_name);
    type->unit = spelled.unit;
    type->scale = spelled.scale;
    return true;
}

/* Two sample types with the same name must not be added up, so the later one gets its unit appended to its name. */
static bool add_metric(const struct pd_pprof *pprof, struct pd_text message, struct value_type type) {
    struct pd_profile *profile = pprof->reading->profile;
    size_t expected = profile->metrics.count;
    pd_buffer name = {0};
    pd_buffer_add(&name,
                  type.name.size ? type.name : pd_text_of(type.unit == PD_UNIT_NANOSECONDS ? "time" : "samples"));
    if (pd_profile_find_metric(profile, pd_buffer_text(&name)) != PD_NONE) {
        pd_buffer_format(&name, "_%.*s", PD_SHOW(type.unit_name));
    }
    pd_id metric = pd_reading_metric(pprof->reading, pd_buffer_text(&name), type.unit, PD_KIND_TRACED);
    PD_RELEASE(name);
    return metric != PD_NONE &&
           (metric == expected ||
            pd_pprof_fail(pprof, message, "expected a new sample type, found '%.*s' again", PD_SHOW(type.name)));
}

bool pd_pprof_add_metrics(const struct pd_pprof *pprof, pd_doubles *scales) {
    if (!pprof->sample_types.count) {
        return pd_reading_fail_file(pprof->reading, "expected a pprof profile with at least one sample type");
    }
    PD_EACH (message, pprof->sample_types) {
        struct value_type type;
        if (!read_value_type(pprof, *message, &type) || !add_metric(pprof, *message, type)) {
            return false;
        }
        PD_PUSH(*scales, type.scale);
    }
    struct pd_text chosen;
    if (!pd_pprof_string(pprof, pprof->bytes, pprof->numbers.of[PD_PPROF_DEFAULT_SAMPLE_TYPE], &chosen)) {
        return false;
    }
    struct pd_profile *profile = pprof->reading->profile;
    pd_id named = pd_profile_find_metric(profile, chosen);
    profile->default_metric = named != PD_NONE ? named : (pd_id)profile->metrics.count - 1;
    return true;
}

/* Heap profilers sample about one allocation in every `period` bytes, and scale the values up. This undoes the scaling
 * to estimate the number of samples. The costs stay as they are. */
static void describe_heap_pair(struct pd_metric *objects, struct pd_metric *space, double period) {
    double count = 0;
    for (size_t i = 0; i < objects->sample_costs.count; i++) {
        double number = fabs(objects->sample_costs.items[i]);
        count += number > 0 ? number * -expm1(-fabs(pd_metric_sample_cost(space, i)) / number / period) : 0;
    }
    objects->kind = space->kind = PD_KIND_SAMPLED;
    objects->sample_count = space->sample_count = count;
    objects->period = space->period = period;
}

bool pd_pprof_describe_sampling(const struct pd_pprof *pprof) {
    struct pd_profile *profile = pprof->reading->profile;
    struct value_type type;
    if (!read_value_type(pprof, pprof->period_type, &type)) {
        return false;
    }
    double period = fmax((double)(int64_t)pprof->numbers.of[PD_PPROF_PERIOD] * type.scale, 0);
    struct pd_metric *samples = NULL;
    PD_EACH (metric, profile->metrics) {
        if (metric->unit == PD_UNIT_COUNT &&
            (strcmp(metric->name, "samples") == 0 || strcmp(metric->name, "sample") == 0)) {
            samples = metric;
            samples->kind = PD_KIND_SAMPLED;
            samples->period = period > 1 ? period : 0;
            samples->counts_periods = period > 1;
        }
    }
    PD_EACH (metric, profile->metrics) {
        bool is_periodic = period > 1 && metric->unit == type.unit && metric != samples;
        bool follows_count = metric != profile->metrics.items && metric[-1].unit == PD_UNIT_COUNT;
        if (is_periodic && metric->unit == PD_UNIT_BYTES && follows_count) {
            describe_heap_pair(metric - 1, metric, period);
        } else if (samples && metric != samples &&
                   (metric->unit == PD_UNIT_NANOSECONDS || is_periodic || pd_text_is(type.name, metric->name))) {
            metric->kind = PD_KIND_SAMPLED;
            metric->sample_count = fabs(pd_metric_total(samples));
            metric->period = is_periodic ? period : 0;
        } else if (is_periodic && pd_text_is(type.name, metric->name)) {
            metric->kind = PD_KIND_SAMPLED;
            metric->sample_cost = metric->period = period;
        }
    }
    return true;
}
