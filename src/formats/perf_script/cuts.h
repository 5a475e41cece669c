/* Whether the text was cut inside its last record. perf ends each line, and each stack with a blank line, but editors
 * drop those at the end of a file; so the record itself must look unfinished. */
#ifndef PD_PERF_SCRIPT_CUTS_H
#define PD_PERF_SCRIPT_CUTS_H

#include "formats/perf_script/records.h"
#include "formats/perf_script/syntax.h"

/* Takes in the form of a new frame line. False if it is the last line, and what is left of a longer one. */
bool pd_perf_frame_is_whole(struct parser *parser, struct pd_perf_frame frame);

/* At the end of the input: marks the open record if it was cut. */
void pd_perf_check_last_record(struct parser *parser);

#endif
