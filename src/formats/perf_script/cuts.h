/* Detects a file that was cut off inside its last record. perf ends each line with a line feed and each stack with a
 * blank line. But editors drop both at the end of a file, so the record itself must look unfinished too. */
#ifndef PD_PERF_SCRIPT_CUTS_H
#define PD_PERF_SCRIPT_CUTS_H

#include "formats/perf_script/records.h"
#include "formats/perf_script/syntax.h"

/* Notes which fields a new frame line has. Returns false if it is the file's last line and looks cut off. */
bool pd_perf_frame_is_whole(struct parser *parser, struct pd_perf_frame frame);

/* At the end of the input: marks the open record if it was cut. */
void pd_perf_check_last_record(struct parser *parser);

#endif
