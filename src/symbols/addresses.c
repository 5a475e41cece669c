#include "symbols/addresses.h"

const char *pd_addresses_string(struct pd_addresses *addresses, struct pd_text text) {
    return pd_strings_text(&addresses->strings, pd_strings_intern(&addresses->strings, text)).data;
}

pd_id pd_addresses_module(struct pd_addresses *addresses, struct pd_text path, struct pd_text build_id,
                          struct pd_module module) {
    module.path = pd_addresses_string(addresses, path);
    module.build_id = pd_addresses_string(addresses, pd_text_is_hex_digits(build_id) ? build_id : pd_text_of(""));
    module.anchor = pd_addresses_string(addresses, pd_text_of(module.anchor));
    const uint64_t identity[] = {module.kind,       (uintptr_t)module.path,    (uintptr_t)module.build_id, module.inode,
                                 module.generation, (uint64_t)module.modified, module.anchor_address,      module.pid};
    pd_id id =
        pd_table_intern(&addresses->module_index, pd_key_of_bytes(identity, sizeof identity), addresses->modules.count);
    if (id == addresses->modules.count) {
        PD_PUSH(addresses->modules, module);
    }
    return id;
}

pd_address_list *pd_addresses_by_module(const struct pd_addresses *addresses) {
    pd_address_list *lists = PD_NEW(pd_address_list, addresses->modules.count);
    PD_EACH (address, addresses->list) {
        PD_PUSH(lists[address->module], *address);
    }
    return lists;
}

void pd_addresses_release(struct pd_addresses *addresses) {
    PD_RELEASE(addresses->modules);
    PD_RELEASE(addresses->list);
    pd_strings_release(&addresses->strings);
    pd_table_release(&addresses->module_index);
    pd_table_release(&addresses->index);
}
