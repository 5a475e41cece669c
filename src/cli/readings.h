/* Which readings of CPU and memory go with a side of a timeline. */
#ifndef PD_CLI_READINGS_H
#define PD_CLI_READINGS_H

#include "cli/command.h"
#include "formats/mantid_readings.h"
#include "query/timeline.h"

/* Gives the operands without the files of readings among them. Each belongs to the side that it stands in or after,
 * and goes into `paths`. Release each operand and the list. */
pd_operands pd_take_readings(const pd_operands *operands, const char *paths[2]);

/* Reads `path`; or if that is NULL, the file that lies beside a timing file, if there is one. Keeps what falls within
 * the side, in order, with times from the run's start. */
PD_MUST_CHECK bool pd_load_readings(const struct pd_timeline *timeline, size_t side, const char *path,
                                    pd_usage_readings *readings, pd_warnings *warnings, struct pd_error *error);

#endif
