/* A pprof file, sorted into its lists. Messages refer to later ones, so nothing is decoded until all are found. */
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

/* Takes the rest of the source. Release the document either way. */
PD_MUST_CHECK bool pd_pprof_open(struct pd_pprof *pprof, struct pd_reading *reading);
void pd_pprof_release(struct pd_pprof *pprof);

/* Takes the next sample off `rest`, which starts as `bytes`. Samples have no list, as they are many and read in order.
 */
bool pd_pprof_take_sample(struct pd_text *rest, struct pd_text *message);

/* Blames the place where `message`, a part of the file, starts. */
#define pd_pprof_fail(pprof, message, ...)                                                                             \
    pd_reading_fail_at_offset((pprof)->reading, (pprof)->offset + (uint64_t)((message).data - (pprof)->bytes.data),    \
                              __VA_ARGS__)

/* `what` names the message in an error. */
PD_MUST_CHECK bool pd_pprof_numbers(const struct pd_pprof *pprof, struct pd_text message, const char *what,
                                    struct pd_wire_numbers *numbers);

/* The string to which `message` refers. */
PD_MUST_CHECK bool pd_pprof_string(const struct pd_pprof *pprof, struct pd_text message, uint64_t index,
                                   struct pd_text *string);

#endif
