/* The numbered strings, addresses and stacks that a heaptrack file defines as it goes. */
#ifndef PD_HEAPTRACK_TABLES_H
#define PD_HEAPTRACK_TABLES_H

#include "read/reading.h"
#include "symbols/symbolise.h"

/* The file numbers each from 1, and 0 stands for none. */
struct pd_heaptrack_tables {
    struct pd_reading *reading;
    bool has_sized_strings;
    pd_ids strings;
    struct pd_frame_lists addresses;
    pd_ids stacks;
    bool has_program_addresses;
    bool has_program_names;
};

void pd_heaptrack_tables_init(struct pd_heaptrack_tables *tables, struct pd_reading *reading, bool has_sized_strings);
void pd_heaptrack_tables_release(struct pd_heaptrack_tables *tables);

/* Takes a hexadecimal number off the fields. */
bool pd_heaptrack_take_number(struct pd_text *fields, uint64_t *number);

/* Each takes what follows the letter of an `s`, `i` or `t` line. */
bool pd_heaptrack_add_string(struct pd_heaptrack_tables *tables, struct pd_text fields);
bool pd_heaptrack_add_address(struct pd_heaptrack_tables *tables, struct pd_text fields);
bool pd_heaptrack_add_stack(struct pd_heaptrack_tables *tables, struct pd_text fields);

/* Takes a reference to an entry off the fields, and checks it against the table's `count` so far. `what` names the
 * table in the error. */
bool pd_heaptrack_take_entry(struct pd_reading *reading, struct pd_text *fields, size_t count, const char *what,
                             pd_id *entry);

void pd_heaptrack_warn_if_stripped(const struct pd_heaptrack_tables *tables);

#endif
