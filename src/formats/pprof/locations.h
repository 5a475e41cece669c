/* Turns a pprof file's locations into frames. It uses the file's own functions where a location has them, and looks the
 * address up in the binaries otherwise. */
#ifndef PD_PPROF_LOCATIONS_H
#define PD_PPROF_LOCATIONS_H

#include "formats/pprof/document.h"
#include "symbols/symbolise.h"

/* Maps an id to its position in one of the file's lists. Most producers number from 1, which needs no hashing. */
struct pd_pprof_index {
    size_t in_order; /* the first `in_order` entries have the ids 1, 2, 3 and so on */
    struct pd_table others;
};

static inline pd_id pd_pprof_index_find(const struct pd_pprof_index *index, uint64_t id) {
    return id - 1 < index->in_order ? (pd_id)(id - 1) : pd_table_find(&index->others, pd_key_of_number(id, 0));
}

struct pd_pprof_locations {
    struct pd_pprof_index index;
    struct pd_frame_lists frames; /* by position */
    pd_frame_id
        *sole_frames; /* by position: its only frame, or PD_NONE. Most have just one, and this saves a cache miss */
};

/* `locations` must start zeroed. The caller releases it, even after a failure. */
PD_MUST_CHECK bool pd_pprof_read_locations(const struct pd_pprof *pprof, struct pd_pprof_locations *locations);
void pd_pprof_locations_release(struct pd_pprof_locations *locations);

#endif
