#include "formats/firefox/tables.h"

static struct pd_json item_at(struct pd_json array, pd_id position) {
    struct pd_json_cursor items = pd_json_items(array);
    struct pd_json item;
    while (pd_json_next_item(&items, &item)) {
        if (!position--) {
            return item;
        }
    }
    return (struct pd_json){0};
}

pd_json_column pd_firefox_column(struct pd_json table, const char *name) {
    pd_json_column column = {0};
    struct pd_json schema = pd_json_get(table, "schema");
    bool is_raw = pd_json_is_set(schema);
    pd_id position = pd_firefox_index(pd_json_get(schema, name), PD_NONE);
    if (is_raw && position == PD_NONE) {
        return column;
    }
    struct pd_json_cursor items = pd_json_items(pd_json_get(table, is_raw ? "data" : name));
    for (struct pd_json item; pd_json_next_item(&items, &item);) {
        PD_PUSH(column, is_raw ? item_at(item, position) : item);
    }
    return column;
}

pd_id pd_firefox_index(struct pd_json value, size_t count) {
    int64_t index;
    return pd_json_integer(value, &index) && (uint64_t)index < count ? (pd_id)index : PD_NONE;
}
