/* A table of stacks as a file stores it: each row names a frame and its parent row, and the rows may be in any order.
 * Only the rows that samples refer to are added to the profile. */
#ifndef PD_STACK_TABLE_H
#define PD_STACK_TABLE_H

#include "model/profile.h"

struct pd_stack_row {
    pd_id parent; /* a row, or PD_NONE */
    pd_id frame;  /* PD_NONE for a row that stands for no function, such as `(root)` */
    pd_id stack;  /* PD_NONE until it is known */
};

/* A zeroed table is empty. */
struct pd_stack_table {
    PD_ARRAY(struct pd_stack_row) rows;
    pd_ids path;
};

static inline void pd_stack_table_add(struct pd_stack_table *table, pd_id parent, pd_id frame) {
    PD_PUSH(table->rows, (struct pd_stack_row){parent, frame, PD_NONE});
}

/* The row's stack in the profile, or PD_NONE if its parents form a cycle. All parent rows must have been added. */
pd_id pd_stack_table_resolve(struct pd_stack_table *table, pd_id row, struct pd_profile *profile);

void pd_stack_table_release(struct pd_stack_table *table);

#endif
