/* Encodes the facts that a store keeps beside a run's profile: a recording's times, work and settings. Users' stores
 * hold these bytes, so a new fact must go at the end. */
#ifndef PD_INPUT_FACTS_H
#define PD_INPUT_FACTS_H

#include "runs/inputs.h"

/* Appends nothing if nothing is known. */
void pd_write_input_facts(pd_buffer *into, const struct pd_input *input);

/* Appends the facts on which runs must agree before they can be averaged. */
void pd_write_input_class(pd_buffer *into, const struct pd_input *input);

/* Adds the facts of one of `count` runs to an input that stands for their mean. Strings come from the first run. */
void pd_add_input_facts(struct pd_input *input, struct pd_text facts, size_t count);

#endif
