/* The column titles and rows of opreport's text (libpp/format_output.cpp):
 *
 *     [vma] (samples [cum. samples] % [cum. %] [diff %])... [linenr info] [image name] [app name] symbol name
 *
 * The group in parentheses appears once per class: an event, a thread or a CPU. Without -l, the titles are
 * `samples| %|` and the rows name images. */
#ifndef PD_OPREPORT_ROWS_H
#define PD_OPREPORT_ROWS_H

#include "model/profile.h"

struct pd_opreport_columns {
    size_t class_count;
    bool has_address;
    bool has_running_sums;
    bool has_difference;
    bool has_place;
    bool has_image;
    bool has_application;
    bool lists_images;
};

struct pd_opreport_count {
    double samples;
    double percent;
};

struct pd_opreport_row {
    struct pd_function_text function;
    bool is_gone;            /* in a differential listing, it is only in the first profile */
    struct pd_text bad_cell; /* the one that made parsing fail */
};

/* False, with `columns` untouched, if the line is something else. */
bool pd_opreport_parse_titles(struct pd_text line, struct pd_opreport_columns *columns);

/* `counts` has one item per class. */
bool pd_opreport_parse_row(struct pd_text line, const struct pd_opreport_columns *columns, struct pd_opreport_row *row,
                           struct pd_opreport_count *counts);

#endif
