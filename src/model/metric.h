/* One thing that a profile measures, with its costs. */
#ifndef PD_METRIC_H
#define PD_METRIC_H

#include <math.h>
#include <stdbool.h>

#include "base/buffer.h"
#include "model/ids.h"

/* A figure that the format cannot tell. It prints as null. A sum of costs with an unknown part is unknown; a sum of
 * calls leaves unknown parts out (model/graph.h). */
#define PD_UNKNOWN ((double)NAN)

enum pd_unit { PD_UNIT_COUNT, PD_UNIT_NANOSECONDS, PD_UNIT_BYTES };

/* How the costs were obtained, which decides how a change is tested. */
enum pd_kind {
    PD_KIND_EXACT,   /* the same on every run: simulated events, call counts */
    PD_KIND_SAMPLED, /* a number of samples, each with some weight */
    PD_KIND_TRACED,  /* measured times and sizes */
};

/* How the costs of several runs combine. Within one profile, costs always add up. So do those in the internal sum of
 * runs from which means are computed. */
enum pd_combination {
    PD_COMBINE_SUM,
    /* What each stack held at the moment when the overall cost was highest. Runs are averaged and never summed, and the
     * process with the highest peak stands for its run. Units of work, --from and --to do not apply. */
    PD_COMBINE_PEAK,
};

/* In any format, a metric in bytes with this name is a peak. That way a converted profile keeps its meaning. */
#define PD_PEAK_METRIC "peak"

/* Costs of the callee, when called from one caller. */
struct pd_edge_cost {
    double self;
    double total; /* counts nested calls along this edge once */
    double entry; /* the part of the callee's total that came through this edge. 0 for a recursive call */
};

struct pd_metric {
    char *name;
    enum pd_unit unit;
    enum pd_kind kind;
    enum pd_combination combination;

    /* For a sampled metric whose samples do not each cost 1, a reader sets one of these two. */
    double sample_cost;  /* the mean cost of one sample */
    double sample_count; /* the number of samples, from which sample_cost follows */

    /* The fixed number of events or nanoseconds between samples, or 0. Runs that differ in it get a warning. */
    double period;
    /* The costs are numbers of samples, each of which stands for `period`. Such runs are scaled to one period. */
    bool counts_periods;

    bool counts_calls;  /* a function's self cost is the number of calls to it */
    pd_metric_id basis; /* for a calibrated metric, the metric that it was computed from. Otherwise PD_NONE */

    /* A column may be shorter than its table, and the missing costs are 0. Use the functions below to access it. */
    pd_doubles sample_costs;
    pd_doubles occurrence_costs;
    pd_doubles line_call_costs; /* by sample, in a graph with lines: the cost of the calls that its line makes */
    pd_doubles vertex_totals;
    PD_ARRAY(struct pd_edge_cost) edge_costs;
};

static inline double pd_column_at(const pd_doubles *column, size_t row) {
    return row < column->count ? column->items[row] : 0;
}

/* GCC drops a call that only prefetches, unless it is inlined. */
__attribute__((always_inline)) static inline void pd_column_prefetch(const pd_doubles *column, size_t row) {
    if (row < column->count) {
        __builtin_prefetch(&column->items[row]);
    }
}

static inline void pd_column_add(pd_doubles *column, size_t row, double cost) {
    while (column->count <= row) {
        PD_PUSH(*column, 0);
    }
    column->items[row] += cost;
}

static inline double pd_metric_sample_cost(const struct pd_metric *metric, size_t sample) {
    return pd_column_at(&metric->sample_costs, sample);
}

static inline double pd_metric_occurrence_cost(const struct pd_metric *metric, size_t occurrence) {
    return pd_column_at(&metric->occurrence_costs, occurrence);
}

static inline double pd_metric_vertex_total(const struct pd_metric *metric, size_t vertex) {
    return pd_column_at(&metric->vertex_totals, vertex);
}

static inline struct pd_edge_cost pd_metric_edge_cost(const struct pd_metric *metric, size_t edge) {
    return edge < metric->edge_costs.count ? metric->edge_costs.items[edge] : (struct pd_edge_cost){0};
}

/* The overall total: the sum of all self costs. */
double pd_metric_total(const struct pd_metric *metric);

/* Whether any figure is known and not 0. */
bool pd_metric_has_cost(const struct pd_metric *metric);

/* Sets the costs of `into` to those of `from` times `factor`. `into` is either without costs or the same as `from`. */
void pd_metric_scale(struct pd_metric *into, const struct pd_metric *from, double factor);

void pd_metric_release(struct pd_metric *metric);

/* True for bytes and for pprof's counts of objects. Such metrics do not depend on the machine's speed. */
bool pd_measures_memory(const char *metric, enum pd_unit unit);

/* The kind of costs that are a mix of these two. */
enum pd_kind pd_noisier_kind(enum pd_kind a, enum pd_kind b);

/* Appends text such as "cpu (nanoseconds)" to a comma-separated list. */
void pd_add_metric_name(pd_buffer *names, const struct pd_metric *metric);

const char *pd_unit_name(enum pd_unit unit);
const char *pd_kind_name(enum pd_kind kind);

#endif
