/* The source files in which a study's rows lie, on both sides. */
#ifndef PD_ROW_FILES_H
#define PD_ROW_FILES_H

#include "query/lines.h"

/* A file and the other side's version of it. Either may be NULL. */
struct pd_file_pair {
    const struct pd_source_file *files[2];
    const struct pd_source_diff *diff; /* NULL unless both sides' source is known, and fits the profiles */
};

/* The row's name and location on this side. Empty if the side lacks it. */
struct pd_function_text pd_row_on_side(const struct pd_study *study, size_t side, pd_id row);

/* The file in which the row's function lies on this side, or NULL. */
struct pd_source_file *pd_own_file(const struct pd_study *study, size_t side, pd_id row);

/* The profile's path for a pd_line_cost's `file`. */
struct pd_text pd_path_of_line(const struct pd_study *study, size_t side, pd_id row, struct pd_text file);

/* Both sides' source files for a pd_line_cost's `file`. Files are paired by the functions in them, so a renamed file is
 * found too. */
struct pd_file_pair pd_files_of_line(const struct pd_study *study, size_t side, pd_id row, struct pd_text file);

/* Sets each source file's `twin`, which is the other side's version of it. */
void pd_pair_source_files(const struct pd_study *study);

/* Whether both sides were given the very same file. It may then be the true source of only one of them. */
bool pd_is_shared_file(struct pd_file_pair pair);

#endif
