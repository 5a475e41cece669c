#include "read/stack_table.h"

pd_id pd_stack_table_resolve(struct pd_stack_table *table, pd_id row, struct pd_profile *profile) {
    struct pd_stack_row *rows = table->rows.items;
    table->path.count = 0;
    for (; row != PD_NONE && rows[row].stack == PD_NONE; row = rows[row].parent) {
        if (table->path.count == table->rows.count) {
            return PD_NONE;
        }
        PD_PUSH(table->path, row);
    }
    pd_id stack = row == PD_NONE ? PD_ROOT : rows[row].stack;
    while (table->path.count) {
        struct pd_stack_row *next = &rows[table->path.items[--table->path.count]];
        stack = next->stack = next->frame == PD_NONE ? stack : pd_stacks_push(&profile->stacks, stack, next->frame);
    }
    return stack;
}

void pd_stack_table_release(struct pd_stack_table *table) {
    PD_RELEASE(table->rows);
    PD_RELEASE(table->path);
}
