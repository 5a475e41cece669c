/* Points in time, in seconds since 1970. */
#ifndef PD_STORE_TIMES_H
#define PD_STORE_TIMES_H

#include <stdint.h>

#include "base/error.h"
#include "base/text.h"

/* Takes 2026-03-01, 2026-03-01T12:30, 2026-03-01 12:30:05+01:00, seconds since 1970, `now`, or an age such as 7d.
 * Without an offset it is UTC. */
PD_MUST_CHECK bool pd_parse_time(struct pd_text text, int64_t *time, struct pd_error *error);

struct pd_spelled_time {
    char text[32];
};

/* As 2026-03-01T12:30:05Z. */
struct pd_spelled_time pd_spell_time(int64_t time);

#endif
