/* The kinds of VTune report. Each reads the rows under a heading that has just been taken. */
#ifndef PD_VTUNE_REPORTS_H
#define PD_VTUNE_REPORTS_H

#include "formats/vtune/columns.h"

PD_MUST_CHECK bool pd_vtune_read_top_down(struct pd_reading *reading, struct pd_vtune_table *table,
                                          struct pd_vtune_columns *columns);

bool pd_vtune_is_gprof_cc(const struct pd_vtune_table *table);
PD_MUST_CHECK bool pd_vtune_read_gprof_cc(struct pd_reading *reading, struct pd_vtune_table *table);

#endif
