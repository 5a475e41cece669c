/* Lines of source with their costs; for two sides, a diff with costs. */
#ifndef PD_ANNOTATION_H
#define PD_ANNOTATION_H

#include "query/edits.h"

struct pd_annotated_line {
    uint32_t numbers[2]; /* by side; 0 if that side lacks the line */
    uint32_t position;   /* its sort key in the listing */
    bool is_unpaired;    /* the side that seems to lack it may have it elsewhere */
    bool has_text;
    struct pd_text text;
    enum pd_edit edit;
    struct pd_figures figures; /* of all functions that run this line */
};

struct pd_annotated_file {
    struct pd_file_pair pair;
    struct pd_text paths[2]; /* as the profiles have them */
    pd_ids rows;             /* the functions for which this file is listed */
    PD_ARRAY(struct pd_annotated_line) lines;
    struct pd_table index; /* of `lines` while they are gathered, by side and number */
};

struct pd_annotation_plan {
    struct pd_selection selection;
    pd_ids rows;
    unsigned context;      /* how many lines of context to list above and below */
    bool lists_all_costs;  /* list every line with cost, however small */
    bool keeps_rows_apart; /* each row gets its own listing of a file */
};

/* Files are in the order of their first rows. */
typedef PD_ARRAY(struct pd_annotated_file) pd_annotation;

pd_annotation pd_annotate(const struct pd_annotation_plan *plan);
void pd_annotation_release(pd_annotation *annotation);

/* The file's path in the source, or else in the profile. Empty if that side lacks it. */
struct pd_text pd_annotated_path(const struct pd_annotated_file *file, size_t side);

/* The file's path in the head, or else in the base. */
static inline struct pd_text pd_annotated_name(const struct pd_annotated_file *file) {
    return pd_annotated_path(file, pd_annotated_path(file, PD_HEAD).size ? PD_HEAD : PD_BASE);
}

/* Whether the profile has a file and a line for any of the row's cost. */
bool pd_row_has_lines(struct pd_selection selection, pd_id row);

#endif
