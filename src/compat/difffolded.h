/* Two files of folded stacks side by side, as FlameGraph's difffolded.pl joins them. */
#ifndef PD_DIFFFOLDED_H
#define PD_DIFFFOLDED_H

#include <stdio.h>

#include "read/reading.h"

struct pd_difffolded_options {
    bool normalises;       /* scales the first column to the second's total, and drops the fractions */
    bool strips_addresses; /* every `0x1f` becomes `0x...` */
    bool is_unified;
};

/* The options with which the two files must be read. */
struct pd_read_options pd_difffolded_reading(void);

void pd_write_difffolded(FILE *out, struct pd_profile *const profiles[2], struct pd_difffolded_options options);

#endif
