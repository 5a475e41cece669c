/* What is known of a run from outside its profile, as the bytes that a store keeps with it: a recording's times, work
 * and settings. Users keep these bytes, so a new fact goes at the end. */
#ifndef PD_INPUT_FACTS_H
#define PD_INPUT_FACTS_H

#include "runs/inputs.h"

/* Appends nothing if nothing is known. */
void pd_write_input_facts(pd_buffer *into, const struct pd_input *input);

/* Appends the facts in which runs must agree for their mean to have a meaning. */
void pd_write_input_class(pd_buffer *into, const struct pd_input *input);

/* Adds one of `count` runs to an input that stands for their mean. The first run gives the texts. */
void pd_add_input_facts(struct pd_input *input, struct pd_text facts, size_t count);

#endif
