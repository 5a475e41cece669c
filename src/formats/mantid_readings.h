/* The readings of CPU and memory that mantid-profiler saves beside Mantid's timing file. They name no functions. */
#ifndef PD_MANTID_READINGS_H
#define PD_MANTID_READINGS_H

#include "base/warnings.h"

#define PD_READINGS_NAME "mantidprofile.txt"

struct pd_usage_reading {
    double time_ns; /* Unix time */
    double cpu_percent;
    double resident_bytes;
};

typedef PD_ARRAY(struct pd_usage_reading) pd_usage_readings;

enum pd_readings_kind { PD_NO_READINGS, PD_USAGE_READINGS, PD_DISK_READINGS };

/* Tells the kind of file from its heading. Only a regular file is opened. */
enum pd_readings_kind pd_probe_readings(const char *path);

PD_MUST_CHECK bool pd_read_usage(const char *path, pd_usage_readings *readings, pd_warnings *warnings,
                                 struct pd_error *error);

#endif
