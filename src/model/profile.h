/* A profile: one run, or the sum of several, and the builder that readers feed.
 *
 * Self cost always lies in samples, each a stack in a context. A profile of shape PD_SHAPE_STACKS has whole stacks, and
 * all else follows from them. One of shape PD_SHAPE_GRAPH has stacks of a single frame, and keeps totals, calls and
 * edges beside them (model/graph.h). A flat list is a graph without edges.
 *
 * Everything is interned: adding an equal thing again gives the same id. Ids are in order of first appearance.
 *
 * `main` calls `parse` from two lines, on a thread named `worker`:
 *
 *     samples  stack  context     stacks  parent  frame     frames  function  line     functions  name
 *     0        2      1           0       (the root)        0       0         10       0          "main"
 *     1        4      1           1       0       0         1       1         0        1          "parse"
 *                                 2       1       1         2       0         12
 *     contexts  labels            3       0       2
 *     0         (none)            4       3       1
 *     1         thread=worker
 *
 * Costs are columns beside these tables, and belong to the metrics (model/metric.h). The builder's other parts are
 * model/contexts.h, model/samples.h and model/graph.h. */
#ifndef PD_PROFILE_H
#define PD_PROFILE_H

#include "base/string_set.h"
#include "model/ids.h"
#include "model/metadata.h"
#include "model/metric.h"
#include "model/stacks.h"

enum pd_shape { PD_SHAPE_STACKS, PD_SHAPE_GRAPH };

/* What a profile keeps besides functions and summed costs. Each detail costs time and memory, so a command must ask for
 * it. The builder drops the rest, and readers may skip the work of finding it. */
struct pd_detail {
    bool lines;  /* file, line and inlining */
    bool text;   /* names stay as written, for the drop-in tools: not split, demangled or tidied */
    bool times;  /* when each sample was taken, and how long it lasted */
    bool labels; /* labels other than the thread's */
};

/* The empty string stands for unknown. All five fields make up the identity. */
struct pd_function {
    pd_string_id name;
    pd_string_id file;
    pd_string_id module;
    uint32_t line;    /* where it starts, or 0 */
    uint32_t variant; /* tells otherwise equal functions apart, such as by column or gprof's index. Or 0 */
};

struct pd_function_text {
    struct pd_text name;
    struct pd_text file;
    struct pd_text module;
    uint32_t line;
    uint32_t variant;
};

int pd_function_compare(struct pd_function_text a, struct pd_function_text b);

/* A hash of all five fields. It is the same in any profile. */
struct pd_key pd_function_key(struct pd_function_text function);

struct pd_frame {
    pd_function_id function;
    pd_string_id file; /* the file of `line` if that is not the function's own, else 0 */
    uint32_t line;     /* the line that was running, or 0 */
    uint32_t inlined;  /* 1 if the function was inlined into the frame that called it */
    pd_string_id text; /* the frame as written, or 0 */
};

struct pd_label_ids {
    pd_string_id key;
    pd_string_id value;
    uint32_t is_number; /* 1 if the value is the decimal text of a 64-bit integer */
    pd_string_id unit;  /* of a number, or 0 */
};

/* A range of the profile's `labels`, sorted by key and then by value. */
struct pd_context {
    uint32_t first_label;
    uint32_t label_count;
};

/* The context without labels. Formats without threads put all their costs there. */
#define PD_EMPTY_CONTEXT 0

struct pd_sample {
    pd_stack_id stack;
    pd_context_id context;
};

/* An occurrence is one time that a sample was taken. Its costs are spread evenly over its length, which is 0 for an
 * instant. */
struct pd_occurrence {
    int64_t time_ns;
    uint64_t length_ns;
    pd_sample_id sample;
    /* For traced calls: the outer part of the stack, whose calls were already running in the thread's previous
     * occurrence. PD_NONE for sampled stacks. */
    pd_stack_id ongoing;
};

/* A time interval on the file's own clock. It is empty if the start is after the end. */
struct pd_interval {
    int64_t start_ns;
    int64_t end_ns;
};

#define PD_NO_INTERVAL ((struct pd_interval){INT64_MAX, INT64_MIN})

static inline void pd_interval_include(struct pd_interval *interval, struct pd_interval other) {
    interval->start_ns = other.start_ns < interval->start_ns ? other.start_ns : interval->start_ns;
    interval->end_ns = other.end_ns > interval->end_ns ? other.end_ns : interval->end_ns;
}

/* `later` minus `earlier`. It subtracts as unsigned integers, because int64_t could overflow and a double would lose
 * the last digits of a Unix time. */
static inline double pd_ns_between(int64_t earlier, int64_t later) {
    return later < earlier ? -(double)((uint64_t)earlier - (uint64_t)later)
                           : (double)((uint64_t)later - (uint64_t)earlier);
}

/* A function in a context, in a graph. */
struct pd_vertex {
    pd_function_id function;
    pd_context_id context;
    pd_sample_id sample; /* holds the self cost that has no line */
    double calls;
};

struct pd_edge {
    pd_vertex_id caller;
    pd_vertex_id callee;
    double calls;
};

struct pd_profile {
    const char *format; /* static */
    enum pd_shape shape;
    struct pd_detail detail;
    bool is_estimated;          /* the stacks were estimated from a call graph */
    bool self_unknown;          /* the format gives totals only */
    bool totals_unknown;        /* a graph that gives self costs only */
    double length_ns;           /* the real time that the costs stand for, or 0; see runs/calibrate.h */
    double duration_ns;         /* how long the profiler ran, if the file says so and has no times; else 0 */
    struct pd_interval covered; /* spans the samples, and any start and end that the file gives */
    double cut_ns;              /* how much was cut from the run's start */
    double uncut_ns;            /* its duration before any cut; 0 if there was none */
    pd_metadata metadata;

    PD_ARRAY(struct pd_metric) metrics;
    pd_metric_id default_metric; /* the format's own choice, or PD_NONE */

    struct pd_strings strings;
    PD_ARRAY(struct pd_function) functions;
    PD_ARRAY(struct pd_frame) frames;
    PD_ARRAY(struct pd_label_ids) labels;
    PD_ARRAY(struct pd_context) contexts;
    struct pd_stacks stacks;
    PD_ARRAY(struct pd_sample) samples;
    PD_ARRAY(struct pd_occurrence) occurrences; /* as added, which need not be in order of time */
    PD_ARRAY(struct pd_vertex) vertices;
    PD_ARRAY(struct pd_edge) edges;

    struct pd_indexes *indexes; /* private to the builder */
};

/* The shape is PD_SHAPE_STACKS until the first vertex is added. pd_profile_free accepts NULL. */
__attribute__((returns_nonnull)) struct pd_profile *pd_profile_new(struct pd_detail detail);
void pd_profile_free(struct pd_profile *profile);

static inline pd_string_id pd_profile_string(struct pd_profile *profile, struct pd_text text) {
    return pd_strings_intern(&profile->strings, text);
}

static inline struct pd_text pd_profile_text(const struct pd_profile *profile, pd_string_id string) {
    return pd_strings_text(&profile->strings, string);
}

/* Finds the metric of that name, or adds it. Readers that take names from a file use pd_reading_metric. */
pd_metric_id pd_profile_metric(struct pd_profile *profile, struct pd_text name, enum pd_unit unit, enum pd_kind kind);
pd_metric_id pd_profile_find_metric(const struct pd_profile *profile, struct pd_text name);

/* Keeps only the metrics in `kept`, and renumbers them in that order. `chosen` is one of them, and becomes the
 * default. */
void pd_profile_keep_metrics(struct pd_profile *profile, const pd_ids *kept, pd_metric_id chosen);

/* The format's own choice, or else the first metric in nanoseconds, or else the first metric. */
pd_metric_id pd_profile_default_metric(const struct pd_profile *profile);

/* The metric with the name and unit of `model`, or PD_NONE. */
pd_metric_id pd_profile_like_metric(const struct pd_profile *profile, const struct pd_metric *model);

/* For messages: "cpu (nanoseconds), samples (count)". The caller frees the string. */
char *pd_profile_metric_names(const struct pd_profile *profile);

pd_function_id pd_profile_function(struct pd_profile *profile, struct pd_function_text function);
pd_function_id pd_profile_function_of_ids(struct pd_profile *profile, struct pd_function function);
struct pd_function_text pd_profile_function_text(const struct pd_profile *profile, pd_function_id function);

pd_frame_id pd_profile_frame(struct pd_profile *profile, struct pd_frame frame);

static inline pd_frame_id pd_profile_plain_frame(struct pd_profile *profile, pd_function_id function) {
    return pd_profile_frame(profile, (struct pd_frame){.function = function});
}

/* Finds or adds the frame, without any detail, of a function that has only a name. */
pd_frame_id pd_profile_named_frame(struct pd_profile *profile, struct pd_text name);

/* The function of a stack's innermost frame. `stack` must not be PD_ROOT. */
static inline pd_function_id pd_profile_leaf_function(const struct pd_profile *profile, pd_stack_id stack) {
    return profile->frames.items[profile->stacks.nodes.items[stack].frame].function;
}

/* "stacks", "call-graph" or "flat". */
const char *pd_profile_shape_name(const struct pd_profile *profile);

/* How long the profiler ran, or 0 if the file does not tell. */
double pd_profile_duration_ns(const struct pd_profile *profile);

bool pd_profile_has_cost(const struct pd_profile *profile);

/* The depths of all samples' stacks, added up. */
uint64_t pd_profile_frames_in_samples(const struct pd_profile *profile);

/* Frees the largest indexes to save memory. No frame, stack or sample may be added afterwards. */
void pd_profile_drop_indexes(struct pd_profile *profile);

/* Roughly the bytes in its tables, without the text of its strings. */
size_t pd_profile_memory(const struct pd_profile *profile);

#endif
