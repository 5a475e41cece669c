/* An id is an index into one of a profile's tables, and means nothing in another profile. PD_NONE means no entry. The
 * type names say which table is meant. To the compiler they are all the same type. */
#ifndef PD_IDS_H
#define PD_IDS_H

#include "base/array.h"

typedef pd_id pd_string_id; /* 0 is the empty string */
typedef pd_id pd_function_id;
typedef pd_id pd_frame_id;
typedef pd_id pd_stack_id;   /* 0 is PD_ROOT */
typedef pd_id pd_context_id; /* 0 is PD_EMPTY_CONTEXT */
typedef pd_id pd_sample_id;
typedef pd_id pd_vertex_id;
typedef pd_id pd_edge_id;
typedef pd_id pd_metric_id;

#endif
