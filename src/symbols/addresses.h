/* The addresses that a profile mentions. They are collected first and resolved together afterwards. That way each
 * binary is read once, and all of its addresses can be used to check that it is the right one. A zeroed set is
 * empty. */
#ifndef PD_ADDRESSES_H
#define PD_ADDRESSES_H

#include "base/string_set.h"
#include "symbols/module.h"

struct pd_addresses {
    PD_ARRAY(struct pd_module) modules;
    pd_address_list list;
    struct pd_strings strings;
    struct pd_table module_index;
    struct pd_table index;
};

/* Finds or adds a module. `path` and `build_id` replace those fields of `module`. A build id that is not hexadecimal is
 * ignored. */
pd_id pd_addresses_module(struct pd_addresses *addresses, struct pd_text path, struct pd_text build_id,
                          struct pd_module module);

/* A copy that lasts as long as the set. */
const char *pd_addresses_string(struct pd_addresses *addresses, struct pd_text text);

static inline struct pd_key pd_key_of_address(struct pd_address address) {
    return pd_key_of_number(address.offset, address.module << 1 | address.is_return);
}

static inline pd_id pd_addresses_add(struct pd_addresses *addresses, struct pd_address address) {
    pd_id id = pd_table_intern(&addresses->index, pd_key_of_address(address), addresses->list.count);
    if (id == addresses->list.count) {
        PD_PUSH(addresses->list, address);
    }
    return id;
}

/* Each module's addresses, in order of their ids. The caller releases each list and frees the array. */
pd_address_list *pd_addresses_by_module(const struct pd_addresses *addresses);

void pd_addresses_release(struct pd_addresses *addresses);

#endif
