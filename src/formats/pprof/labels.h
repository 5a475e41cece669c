/* Turns a sample's labels into a context. Some of the labels name the thread. */
#ifndef PD_PPROF_LABELS_H
#define PD_PPROF_LABELS_H

#include "formats/pprof/document.h"

/* `sample` is a well-formed message. */
PD_MUST_CHECK bool pd_pprof_read_labels(const struct pd_pprof *pprof, struct pd_text sample, pd_context_id *context);

#endif
