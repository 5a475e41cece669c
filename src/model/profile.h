/* A profile: one run, or the sum of several, and the builder that readers feed.
 *
 * Self cost always lies in samples, each a stack on a thread. A profile of shape PD_SHAPE_STACKS has whole stacks, and
 * all else follows from them. One of shape PD_SHAPE_GRAPH has stacks of a single frame, and keeps totals, calls and
 * edges beside them (model/graph.h). A flat list is a graph without edges.
 *
 * Everything is interned: adding an equal thing again gives the same id. Ids are in order of first appearance. */
#ifndef PD_PROFILE_H
#define PD_PROFILE_H

#include "base/string_set.h"
#include "model/metadata.h"
#include "model/metric.h"
#include "model/stacks.h"

enum pd_shape { PD_SHAPE_STACKS, PD_SHAPE_GRAPH };

/* What frames keep besides their function. Both cost time and memory, so commands ask for them; the builder drops
 * what was not asked for, and readers may skip the work of finding it. */
struct pd_detail {
    bool lines; /* file, line and inlining */
    bool text;  /* names stay as they were written, for the drop-ins: not taken apart, demangled or tidied */
};

/* The ids are strings; 0, the empty string, stands for unknown. All five fields make up the identity. */
struct pd_function {
    pd_id name;
    pd_id file;
    pd_id module;
    uint32_t line;    /* where it starts, or 0 */
    uint32_t variant; /* tells apart functions that are alike in the rest (a column, gprof's index), or 0 */
};

struct pd_function_text {
    struct pd_text name;
    struct pd_text file;
    struct pd_text module;
    uint32_t line;
    uint32_t variant;
};

int pd_function_compare(struct pd_function_text a, struct pd_function_text b);

struct pd_frame {
    pd_id function;
    pd_id file;       /* a string: the file of `line` if that is not the function's own, else 0 */
    uint32_t line;    /* the line that was running, or 0 */
    uint32_t inlined; /* 1 if the function was inlined into the frame that called it */
    pd_id text;       /* a string: the frame as written, or 0 */
};

/* Thread 0 has neither name nor id, and holds the costs of formats that know no threads. */
#define PD_NO_THREAD 0

struct pd_thread {
    pd_id name; /* a string; runs are matched by it */
    pd_id id;   /* a string such as "4101" or "4100/4101"; it differs from run to run */
};

struct pd_sample {
    pd_id stack;
    pd_id thread;
};

/* A function on a thread, in a graph. */
struct pd_vertex {
    pd_id function;
    pd_id thread;
    pd_id sample; /* holds the self cost that has no line */
    double calls;
};

struct pd_edge {
    pd_id caller; /* vertices */
    pd_id callee;
    double calls;
};

struct pd_profile {
    const char *format; /* static */
    enum pd_shape shape;
    struct pd_detail detail;
    bool is_estimated;   /* the stacks were made up from a graph */
    bool self_unknown;   /* the format gives totals only */
    bool totals_unknown; /* a graph that gives self costs only */
    double length_ns;    /* the run's real length, or 0 */
    pd_metadata metadata;

    PD_ARRAY(struct pd_metric) metrics;
    pd_id default_metric; /* the format's own choice, or PD_NONE */

    struct pd_strings strings;
    PD_ARRAY(struct pd_function) functions;
    PD_ARRAY(struct pd_frame) frames;
    PD_ARRAY(struct pd_thread) threads;
    struct pd_stacks stacks;
    PD_ARRAY(struct pd_sample) samples;
    PD_ARRAY(struct pd_vertex) vertices;
    PD_ARRAY(struct pd_edge) edges;

    pd_ids plain_frames;  /* by function: its frame without detail, or PD_NONE */
    pd_ids first_samples; /* by stack, plus 1. Most stacks are on one thread, so only further samples are hashed */
    struct pd_table function_index;
    struct pd_table frame_index;
    struct pd_table thread_index;
    struct pd_table sample_index;
    struct pd_table vertex_index;
    struct pd_table edge_index;
};

/* Of shape PD_SHAPE_STACKS, until the first vertex is added. Freeing NULL is harmless. */
__attribute__((returns_nonnull)) struct pd_profile *pd_profile_new(struct pd_detail detail);
void pd_profile_free(struct pd_profile *profile);

static inline pd_id pd_profile_string(struct pd_profile *profile, struct pd_text text) {
    return pd_strings_intern(&profile->strings, text);
}

static inline struct pd_text pd_profile_text(const struct pd_profile *profile, pd_id string) {
    return pd_strings_text(&profile->strings, string);
}

/* Finds the metric of that name, or adds it. Readers that take names from a file use pd_reading_metric. */
pd_id pd_profile_metric(struct pd_profile *profile, struct pd_text name, enum pd_unit unit, enum pd_kind kind);
pd_id pd_profile_find_metric(const struct pd_profile *profile, struct pd_text name);

pd_id pd_profile_function(struct pd_profile *profile, struct pd_function_text function);
pd_id pd_profile_function_of_ids(struct pd_profile *profile, struct pd_function function);
struct pd_function_text pd_profile_function_text(const struct pd_profile *profile, pd_id function);

pd_id pd_profile_frame(struct pd_profile *profile, struct pd_frame frame);

static inline pd_id pd_profile_plain_frame(struct pd_profile *profile, pd_id function) {
    return pd_profile_frame(profile, (struct pd_frame){.function = function});
}

/* Either text may be empty. */
pd_id pd_profile_thread(struct pd_profile *profile, struct pd_text name, struct pd_text id);

/* `stack` comes from pd_stacks_push on `profile->stacks`. Cost on PD_ROOT counts in the overall total only. */
pd_id pd_profile_sample(struct pd_profile *profile, pd_id stack, pd_id thread);

static inline void pd_profile_prefetch_sample(const struct pd_profile *profile, pd_id stack, pd_id thread) {
    if (stack < profile->first_samples.count) {
        __builtin_prefetch(&profile->first_samples.items[stack]);
    }
    pd_table_prefetch(&profile->sample_index, pd_key_of_ids(stack, thread, 0));
}

static inline void pd_profile_add_cost(struct pd_profile *profile, pd_id sample, pd_id metric, double cost) {
    pd_doubles *costs = &profile->metrics.items[metric].sample_costs;
    while (costs->count <= sample) {
        PD_PUSH(*costs, 0);
    }
    costs->items[sample] += cost;
}

/* The function of a stack's innermost frame. `stack` must not be PD_ROOT. */
static inline pd_id pd_profile_leaf_function(const struct pd_profile *profile, pd_id stack) {
    return profile->frames.items[profile->stacks.nodes.items[stack].frame].function;
}

bool pd_profile_has_cost(const struct pd_profile *profile);

/* The depths of all samples' stacks, added up. */
uint64_t pd_profile_frames_in_samples(const struct pd_profile *profile);

/* Roughly the bytes in its tables, without the text of its strings. */
size_t pd_profile_memory(const struct pd_profile *profile);

#endif
