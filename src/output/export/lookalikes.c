#include "output/export/lookalikes.h"

bool *pd_find_lookalikes(const struct pd_profile *profile, enum pd_likeness likeness) {
    bool *has_lookalike = PD_NEW(bool, profile->functions.count);
    struct pd_table firsts = {0};
    for (pd_id id = 0; id < profile->functions.count; id++) {
        struct pd_function function = profile->functions.items[id];
        pd_id module = likeness == PD_SAME_NAME_AND_FILE ? 0 : function.module;
        pd_id first = pd_table_intern(&firsts, pd_key_of_ids(function.name, function.file, module), id);
        if (first != id) {
            has_lookalike[first] = has_lookalike[id] = true;
        }
    }
    pd_table_release(&firsts);
    return has_lookalike;
}
