/* The source files in which a study's rows lie, on both sides. */
#ifndef PD_ROW_FILES_H
#define PD_ROW_FILES_H

#include "query/lines.h"

/* A file and the other side's version of it. Either may be NULL. */
struct pd_file_pair {
    const struct pd_source_file *files[2];
    const struct pd_source_diff *diff; /* NULL unless the source of both sides is known, and fits */
};

/* The row as this side has it, or nothing. */
struct pd_function_text pd_row_on_side(const struct pd_study *study, size_t side, pd_id row);

/* The file in which the row's function lies on this side, or NULL. */
struct pd_source_file *pd_own_file(const struct pd_study *study, size_t side, pd_id row);

/* The profile's path for a pd_line_cost's `file`. */
struct pd_text pd_path_of_line(const struct pd_study *study, size_t side, pd_id row, struct pd_text file);

/* Of a pd_line_cost's `file`. Files are paired through their functions, so also if they were renamed. */
struct pd_file_pair pd_files_of_line(const struct pd_study *study, size_t side, pd_id row, struct pd_text file);

/* Gives each source file its `twin`. */
void pd_pair_source_files(const struct pd_study *study);

/* Whether both sides were given the very same file, which may then be the source of only one. */
bool pd_is_shared_file(struct pd_file_pair pair);

#endif
