/* The tables of a Firefox Profiler file. A raw (Gecko) table is {"schema": {NAME: POSITION}, "data": [ROW, ...]}, whose
 * rows may omit their last cells; a processed one is {NAME: COLUMN}. */
#ifndef PD_FIREFOX_TABLES_H
#define PD_FIREFOX_TABLES_H

#include "base/array.h"
#include "input/json.h"

typedef PD_ARRAY(struct pd_json) pd_json_column;

/* Empty if there is no such column. The caller releases it. */
pd_json_column pd_firefox_column(struct pd_json table, const char *name);

/* Returns an unset value for a row past the column's end. */
static inline struct pd_json pd_firefox_cell(const pd_json_column *column, size_t row) {
    return row < column->count ? column->items[row] : (struct pd_json){0};
}

/* The index that `value` holds, or PD_NONE unless it is below `count`. */
pd_id pd_firefox_index(struct pd_json value, size_t count);

/* The cell of the row that `index` names. */
static inline struct pd_json pd_firefox_follow(const pd_json_column *column, struct pd_json index) {
    return pd_firefox_cell(column, pd_firefox_index(index, column->count));
}

#endif
