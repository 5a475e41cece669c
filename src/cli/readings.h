/* Finds and loads the CPU and memory readings (from mantid-profiler) for each side of a timeline. */
#ifndef PD_CLI_READINGS_H
#define PD_CLI_READINGS_H

#include "cli/command.h"
#include "formats/mantid_readings.h"
#include "query/timeline.h"

/* Returns the operands without the files of readings, whose paths go into `paths` by side. A file of readings belongs
 * to the side whose braces it is in, or else to the side before it. Release each operand and the list. */
pd_operands pd_take_readings(const pd_operands *operands, const char *paths[2]);

/* Reads `path`. If that is NULL, it reads the file of readings next to Mantid's timing file, if there is one. It keeps
 * the readings within the side's time range, sorted, with times from the run's start. */
PD_MUST_CHECK bool pd_load_readings(const struct pd_timeline *timeline, size_t side, const char *path,
                                    pd_usage_readings *readings, pd_warnings *warnings, struct pd_error *error);

#endif
