/* The words for findings, which the terminal, the JSON and the page share. */
#ifndef PD_WORDING_H
#define PD_WORDING_H

#include "output/text/grid.h"

enum pd_tone pd_tone_of(enum pd_verdict verdict);

/* "the run", or with filters "what is kept". */
const char *pd_name_of_whole(const struct pd_comparison *comparison);

/* The row's verdict, or "unconfirmed" or "small" for a raw change beside verdicts; else empty. */
const char *pd_finding_label(const struct pd_comparison *comparison, pd_id row);

/* "more calls: 10 -> 20 calls, still at 5 us each". Adds nothing, and returns false, if neither factor changed. */
bool pd_say_call_change(struct pd_grid *grid, const struct pd_findings *findings, pd_id row);

void pd_say_gate_reason(struct pd_grid *grid, const struct pd_comparison *comparison, struct pd_gate_reason reason);

/* A paragraph with the gate's status and reasons. */
void pd_write_gate(struct pd_grid *grid, const struct pd_findings *findings);

#endif
