/* A list that owns its strings: file names, or the words of a command. A zeroed one is empty. */
#ifndef PD_STRING_LIST_H
#define PD_STRING_LIST_H

#include "base/buffer.h"

typedef PD_ARRAY(char *) pd_string_list;

/* A list that borrows its strings. */
typedef PD_ARRAY(const char *) pd_words;

/* These add copies. */
void pd_string_list_add(pd_string_list *list, const char *string);
void pd_string_list_add_from(pd_string_list *list, const pd_string_list *other, size_t first);

#define PD_ADD_STRINGS(list, ...) pd_string_list_add_all(list, (const char *const[]){__VA_ARGS__, NULL})
void pd_string_list_add_all(pd_string_list *list, const char *const *strings);

/* The strings as a NULL-terminated array, which is valid until the list next changes. */
const char *const *pd_string_list_terminated(pd_string_list *list);

void pd_string_list_release(pd_string_list *list);

#endif
