/* The thread, state and class that a chunk's events refer to. Each enters the profile when it is first asked for. */
#ifndef PD_JFR_LABELS_H
#define PD_JFR_LABELS_H

#include "formats/jfr/chunk.h"

/* Ready for use once the first two fields are set and the rest zeroed. */
struct pd_jfr_labels {
    const struct pd_jfr_chunk *chunk;
    struct pd_profile *profile;
    struct pd_table contexts; /* by thread, state and class */
    pd_buffer texts[2];
};

pd_context_id pd_jfr_context_of(struct pd_jfr_labels *labels, const struct pd_jfr_record *event);

/* The class of the event's object, as in `java.lang.String[]`, or the empty string. */
pd_string_id pd_jfr_class_of(struct pd_jfr_labels *labels, const struct pd_jfr_record *event);

void pd_jfr_labels_release(struct pd_jfr_labels *labels);

#endif
