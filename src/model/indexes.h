/* The indexes by which a profile finds an entry that was added before. Only src/model includes this. */
#ifndef PD_INDEXES_H
#define PD_INDEXES_H

#include "model/profile.h"

struct pd_indexes {
    pd_ids first_functions; /* by name: the first function's id plus 1. Only later functions of a name are hashed */
    pd_ids plain_frames;    /* by function: its frame without detail, or PD_NONE */
    pd_ids first_samples;   /* by stack: the first sample's id plus 1. Only later samples of a stack are hashed */
    struct pd_table functions;
    struct pd_table frames;
    struct pd_table contexts;
    struct pd_table threads; /* caches pd_profile_thread, which some readers call for each record */
    struct pd_table samples;
    struct pd_table vertices;
    struct pd_table edges;
};

/* These are inline, so that the cache misses of a loop over many functions can overlap. */
static inline pd_function_id pd_indexes_function(struct pd_profile *profile, struct pd_function function) {
    pd_ids *firsts = &profile->indexes->first_functions;
    if (function.name >= firsts->count) {
        PD_EXTEND(*firsts, 2 * (size_t)function.name + 1);
    }
    pd_function_id id = (pd_function_id)profile->functions.count;
    if (firsts->items[function.name]) {
        const struct pd_function *first = &profile->functions.items[firsts->items[function.name] - 1];
        if (first->file == function.file && first->module == function.module && first->line == function.line &&
            first->variant == function.variant) {
            return firsts->items[function.name] - 1;
        }
        struct pd_function copy = function;
        id = pd_table_intern(&profile->indexes->functions, pd_key_of_bytes(&copy, sizeof copy), id);
    } else {
        firsts->items[function.name] = id + 1;
    }
    if (id == profile->functions.count) {
        PD_PUSH(profile->functions, function);
        PD_PUSH(profile->indexes->plain_frames, PD_NONE);
    }
    return id;
}

static inline void pd_indexes_prefetch_function(const struct pd_profile *profile, pd_string_id name) {
    const pd_ids *firsts = &profile->indexes->first_functions;
    if (name < firsts->count && firsts->items[name]) {
        __builtin_prefetch(&profile->functions.items[firsts->items[name] - 1]);
    }
}

static inline pd_frame_id pd_indexes_plain_frame(struct pd_profile *profile, pd_function_id function) {
    pd_frame_id *frame = &profile->indexes->plain_frames.items[function];
    if (*frame == PD_NONE) {
        *frame = (pd_frame_id)profile->frames.count;
        PD_PUSH(profile->frames, (struct pd_frame){.function = function});
    }
    return *frame;
}

/* The function's vertex in that context, or PD_NONE. */
static inline pd_vertex_id pd_indexes_find_vertex(const struct pd_indexes *indexes, pd_function_id function,
                                                  pd_context_id context) {
    return pd_table_find(&indexes->vertices, pd_key_of_ids(function, context, 0));
}

#endif
