/* What opreport's text and XML have in common: events, and arcs that are listed from both ends. */
#ifndef PD_OPREPORT_LISTING_H
#define PD_OPREPORT_LISTING_H

#include "read/reading.h"

/* Where an arc is listed: among the callers of its callee, or among the callees of its caller. */
enum pd_opreport_side { PD_OPREPORT_CALLERS, PD_OPREPORT_CALLEES };

struct pd_opreport_arc {
    pd_id edge;
    pd_id metric;
    double samples[2]; /* by side; a threshold can remove either */
};

/* A zeroed one is empty. */
struct pd_opreport_listing {
    PD_ARRAY(struct pd_opreport_arc) arcs;
    struct pd_table arc_index;
    PD_ARRAY(bool) is_listed; /* by function: it has a row of its own, and is not just the end of an arc */
};

/* A new metric that holds samples, each of which stands for `period` events (0 if unknown). On failure, sets the error
 * and returns PD_NONE. */
pd_id pd_opreport_add_event(struct pd_reading *reading, struct pd_text name, double period);

void pd_opreport_mark_listed(struct pd_opreport_listing *listing, pd_id function);

/* An arc between the vertex that is being listed and one on the given side of it. */
void pd_opreport_add_arc(struct pd_opreport_listing *listing, struct pd_profile *profile, pd_id listed,
                         enum pd_opreport_side side, pd_id other, pd_id metric, double samples);

/* If the profile has one event, adds the metric `samples` with the same values. */
void pd_opreport_add_samples_metric(struct pd_profile *profile);

/* Gives the profile its edges' costs and its totals, and calls pd_opreport_add_samples_metric. */
void pd_opreport_finish(const struct pd_opreport_listing *listing, struct pd_profile *profile);

void pd_opreport_listing_release(struct pd_opreport_listing *listing);

#endif
