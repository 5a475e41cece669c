#include "base/string_list.h"

void pd_string_list_add(pd_string_list *list, const char *string) {
    PD_PUSH(*list, pd_text_copy(pd_text_of(string)));
}

void pd_string_list_add_from(pd_string_list *list, const pd_string_list *other, size_t first) {
    for (size_t i = first; i < other->count; i++) {
        pd_string_list_add(list, other->items[i]);
    }
}

void pd_string_list_add_all(pd_string_list *list, const char *const *strings) {
    for (; *strings; strings++) {
        pd_string_list_add(list, *strings);
    }
}

const char *const *pd_string_list_terminated(pd_string_list *list) {
    PD_PUSH(*list, NULL);
    list->count--;
    return (const char *const *)list->items;
}

void pd_string_list_release(pd_string_list *list) {
    PD_EACH (string, *list) {
        free(*string);
    }
    PD_RELEASE(*list);
}
