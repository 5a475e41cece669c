/* Self, total and calls per function. */
#include "output/text/phrases.h"

void pd_write_top_table(const struct pd_listing *listing, const struct pd_listed_rows *rows) {
    const struct pd_study *study = rows->study;
    struct pd_grid grid = {.listing = listing};
    pd_write_heading(&grid, study, pd_study_is_estimated(study));
    struct pd_figure_columns columns = pd_add_figure_columns(&grid, study, rows->figures);
    pd_grid_column(&grid, pd_row_noun(study), PD_COLUMN_NAMES);
    for (size_t i = 0; i < rows->shown.count; i++) {
        pd_add_figure_cells(&grid, &columns, &rows->figures[rows->shown.items[i]]);
        pd_say_row(&grid, study, rows->shown.items[i], true);
        pd_grid_end_cell(&grid, PD_TONE_PLAIN);
    }
    pd_grid_end_table(&grid);
    pd_write_left_out(&grid, study, rows->left_out, NULL);
    pd_grid_release(&grid);
}
