/* The table of a VTune report, as CSV or as text whose columns a line of dashes marks out. */
#ifndef PD_VTUNE_TABLE_H
#define PD_VTUNE_TABLE_H

#include "read/csv_rows.h"

struct pd_vtune_extent {
    size_t begin;
    size_t end;
};

/* A zeroed table is ready for pd_vtune_table_open. */
struct pd_vtune_table {
    struct pd_csv csv;                        /* the titles, then each row in turn */
    PD_ARRAY(struct pd_vtune_extent) extents; /* none for CSV */
    PD_ARRAY(char *) titles;
    size_t heading_lines;
    size_t indent; /* of the row's first cell */
};

/* Whether `text` starts with the heading of a table that has a column of functions. */
bool pd_vtune_table_open(struct pd_vtune_table *table, struct pd_text text);

/* The column of function names in a flat report and in a tree, or PD_NONE. Valid until the first row is split. */
pd_id pd_vtune_table_function_column(const struct pd_vtune_table *table);
pd_id pd_vtune_table_stack_column(const struct pd_vtune_table *table);

/* Splits the line just taken into `csv.cells`. */
enum pd_row_outcome pd_vtune_table_split(struct pd_vtune_table *table, struct pd_reading *reading, struct pd_text line);

void pd_vtune_table_release(struct pd_vtune_table *table);

#endif
