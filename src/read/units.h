/* Units of time and size, as profilers spell them. */
#ifndef PD_UNITS_H
#define PD_UNITS_H

#include "model/metric.h"

struct pd_file_unit {
    enum pd_unit unit;
    double scale; /* multiply the file's values by this to get `unit` */
};

#define PD_PLAIN_COUNT ((struct pd_file_unit){PD_UNIT_COUNT, 1})

/* From `ms`, `msec`, `Milliseconds`, `10ns`, `kB` and the like. Anything else is a plain count. */
struct pd_file_unit pd_unit_spelled(struct pd_text spelling);

#endif
