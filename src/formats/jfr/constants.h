/* The stacks, threads and labels that a chunk's events refer to. Each enters the profile once, when first asked for. */
#ifndef PD_JFR_CONSTANTS_H
#define PD_JFR_CONSTANTS_H

#include "formats/jfr/chunk.h"

struct pd_jfr_stack {
    pd_stack_id id;
    bool is_truncated;  /* its outer frames were not recorded */
    bool is_incomplete; /* the chunk lacks it, or one of its methods */
};

struct pd_jfr_known_method {
    pd_frame_id plain_frame; /* PD_NONE if it is left out */
    bool has_lines;
};

/* Ready for use once the first two fields are set and the rest zeroed. */
struct pd_jfr_constants {
    const struct pd_jfr_chunk *chunk;
    struct pd_profile *profile;
    PD_ARRAY(struct pd_jfr_stack) stacks;
    PD_ARRAY(struct pd_jfr_known_method) methods;
    struct pd_table labelled_contexts;
    pd_ids frames;
    pd_buffer texts[4];
};

/* The root for an event without one. */
struct pd_jfr_stack pd_jfr_stack_of(struct pd_jfr_constants *constants, const struct pd_jfr_record *event);

pd_context_id pd_jfr_context_of(struct pd_jfr_constants *constants, const struct pd_jfr_record *event);

/* The class of the event's object, as in `java.lang.String[]`, or the empty string. */
pd_string_id pd_jfr_class_of(struct pd_jfr_constants *constants, const struct pd_jfr_record *event);

void pd_jfr_constants_release(struct pd_jfr_constants *constants);

#endif
