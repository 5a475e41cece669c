/* How the builder finds a row that it has added before. Only src/model includes this. */
#ifndef PD_INDEXES_H
#define PD_INDEXES_H

#include "model/profile.h"

struct pd_indexes {
    pd_ids first_functions; /* by name, plus 1. Most names have one function, so only further ones are hashed */
    pd_ids plain_frames;    /* by function: its frame without detail, or PD_NONE */
    pd_ids first_samples;   /* by stack, plus 1. Most stacks have one context, so only further samples are hashed */
    struct pd_table functions;
    struct pd_table frames;
    struct pd_table contexts;
    struct pd_table threads; /* name and id to context, since some readers ask once for each record */
    struct pd_table samples;
    struct pd_table vertices;
    struct pd_table edges;
};

/* For a function that is in the graph, in that context; else PD_NONE. */
static inline pd_vertex_id pd_indexes_find_vertex(const struct pd_indexes *indexes, pd_function_id function,
                                                  pd_context_id context) {
    return pd_table_find(&indexes->vertices, pd_key_of_ids(function, context, 0));
}

#endif
