/* Two files of folded stacks side by side, as FlameGraph's difffolded.pl joins them. */
#ifndef PD_COLUMNS_H
#define PD_COLUMNS_H

#include "compat/text_stacks.h"

/* `profile` was read with `detail.text`. With `strips_addresses`, every `0x1f` becomes `0x...`. */
void pd_add_column(struct pd_text_stacks *all, int column, const struct pd_profile *profile, bool strips_addresses);

/* Scales the first column to the second's total, and drops the fractions. */
void pd_normalise_columns(struct pd_text_stacks *all, const double totals[2]);

#endif
