#include "model/metric.h"

#include "base/number.h"

double pd_metric_total(const struct pd_metric *metric) {
    double total = 0;
    PD_EACH (cost, metric->sample_costs) {
        total += *cost;
    }
    return pd_tidy(total);
}

static bool any_cost(const pd_doubles *column) {
    PD_EACH (cost, *column) {
        if (fabs(*cost) > 0) {
            return true;
        }
    }
    return false;
}

bool pd_metric_has_cost(const struct pd_metric *metric) {
    return any_cost(&metric->sample_costs) || any_cost(&metric->vertex_totals);
}

static void scale_column(pd_doubles *into, const pd_doubles *from, double factor) {
    PD_EXTEND(*into, from->count);
    for (size_t i = 0; i < from->count; i++) {
        into->items[i] = from->items[i] * factor;
    }
}

void pd_metric_scale(struct pd_metric *into, const struct pd_metric *from, double factor) {
    scale_column(&into->sample_costs, &from->sample_costs, factor);
    scale_column(&into->occurrence_costs, &from->occurrence_costs, factor);
    scale_column(&into->line_call_costs, &from->line_call_costs, factor);
    scale_column(&into->vertex_totals, &from->vertex_totals, factor);
    PD_EXTEND(into->edge_costs, from->edge_costs.count);
    for (size_t i = 0; i < from->edge_costs.count; i++) {
        struct pd_edge_cost cost = from->edge_costs.items[i];
        into->edge_costs.items[i] = (struct pd_edge_cost){cost.self * factor, cost.total * factor, cost.entry * factor};
    }
    into->sample_cost = from->sample_cost * factor;
}

void pd_metric_release(struct pd_metric *metric) {
    free(metric->name);
    PD_RELEASE(metric->sample_costs);
    PD_RELEASE(metric->occurrence_costs);
    PD_RELEASE(metric->line_call_costs);
    PD_RELEASE(metric->vertex_totals);
    PD_RELEASE(metric->edge_costs);
}

bool pd_measures_memory(const char *metric, enum pd_unit unit) {
    return unit == PD_UNIT_BYTES || (unit == PD_UNIT_COUNT && pd_text_ends(pd_text_of(metric), "objects"));
}

enum pd_kind pd_noisier_kind(enum pd_kind a, enum pd_kind b) {
    if (a == b) {
        return a;
    }
    return a == PD_KIND_SAMPLED || b == PD_KIND_SAMPLED ? PD_KIND_SAMPLED : PD_KIND_TRACED;
}

void pd_add_metric_name(pd_buffer *names, const struct pd_metric *metric) {
    pd_buffer_format(names, "%s%s (%s)", names->count ? ", " : "", metric->name, pd_unit_name(metric->unit));
}

const char *pd_unit_name(enum pd_unit unit) {
    static const char *const names[] = {"count", "nanoseconds", "bytes"};
    return names[unit];
}

const char *pd_kind_name(enum pd_kind kind) {
    static const char *const names[] = {"exact", "sampled", "traced"};
    return names[kind];
}
