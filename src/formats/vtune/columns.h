/* What the columns of a VTune report mean. They depend on the version, the analysis and -column. */
#ifndef PD_VTUNE_COLUMNS_H
#define PD_VTUNE_COLUMNS_H

#include "formats/vtune/table.h"

/* A column of figures that can be added up. Ratios and averages are not among them. */
struct pd_vtune_column {
    pd_id position;
    struct pd_text name; /* its title without `:Self` or `:Total` */
    enum pd_unit unit;
    bool is_total;
    pd_id metric;
};

struct pd_vtune_columns {
    pd_id name;
    pd_id module;
    pd_id file;
    PD_ARRAY(struct pd_vtune_column) selves;
    /* The Total column that goes with the first of `selves`, or the first one if `selves` is empty. Its position may be
     * PD_NONE. */
    struct pd_vtune_column total;
};

/* False unless the title is that of such a column. */
bool pd_vtune_column_of(struct pd_text title, struct pd_vtune_column *column);

/* Sets `column->metric`. */
PD_MUST_CHECK bool pd_vtune_add_metric(struct pd_reading *reading, struct pd_vtune_column *column);

/* Adds a metric for each of `selves`. The caller releases that array, even on failure. */
PD_MUST_CHECK bool pd_vtune_columns_find(struct pd_vtune_columns *columns, const struct pd_vtune_table *table,
                                         struct pd_reading *reading, pd_id name_column);

/* These take the table's current row. */
pd_id pd_vtune_row_function(const struct pd_vtune_columns *columns, const struct pd_vtune_table *table,
                            struct pd_profile *profile);
PD_MUST_CHECK bool pd_vtune_row_cost(const struct pd_vtune_column *column, struct pd_vtune_table *table,
                                     struct pd_reading *reading, double *cost);
PD_MUST_CHECK bool pd_vtune_row_add_selves(const struct pd_vtune_columns *columns, struct pd_vtune_table *table,
                                           struct pd_reading *reading, pd_id sample);

#endif
