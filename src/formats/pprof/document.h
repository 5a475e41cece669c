/* A pprof file, split into its lists of messages. A message can refer to later ones, so nothing is decoded until all
 * are found. */
#ifndef PD_PPROF_DOCUMENT_H
#define PD_PPROF_DOCUMENT_H

#include "formats/pprof/fields.h"
#include "read/reading.h"

typedef PD_ARRAY(struct pd_text) pd_pprof_list;

struct pd_pprof {
    struct pd_reading *reading;
    struct pd_text bytes;
    uint64_t offset; /* of `bytes` in the input */
    pd_pprof_list sample_types;
    pd_pprof_list mappings;
    pd_pprof_list locations;
    pd_pprof_list functions;
    pd_pprof_list strings;
    struct pd_text period_type;
    struct pd_wire_numbers numbers;
};

/* Reads the rest of the input. The caller releases the document, even after a failure. */
PD_MUST_CHECK bool pd_pprof_open(struct pd_pprof *pprof, struct pd_reading *reading);
void pd_pprof_release(struct pd_pprof *pprof);

/* Takes the next sample off `rest`, which starts out as the document's `bytes`. Samples get no list, because there are
 * many and they are read in order. */
bool pd_pprof_take_sample(struct pd_text *rest, struct pd_text *message);

/* Reports an error at the file offset of `message`, which must lie within `bytes`. */
#define pd_pprof_fail(pprof, message, ...)                                                                             \
    pd_reading_fail_at_offset((pprof)->reading, (pprof)->offset + (uint64_t)((message).data - (pprof)->bytes.data),    \
                              __VA_ARGS__)

/* Reads the numeric fields of `message`. `what` names the message in an error. */
PD_MUST_CHECK bool pd_pprof_numbers(const struct pd_pprof *pprof, struct pd_text message, const char *what,
                                    struct pd_wire_numbers *numbers);

/* Looks up `index` in the string table. An error is reported at `message`. */
PD_MUST_CHECK bool pd_pprof_string(const struct pd_pprof *pprof, struct pd_text message, uint64_t index,
                                   struct pd_text *string);

#endif
