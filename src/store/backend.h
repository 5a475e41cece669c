/* What a kind of database provides. store/store.h has the contracts; errors here do not name the store. */
#ifndef PD_STORE_BACKEND_H
#define PD_STORE_BACKEND_H

#include "store/store.h"

struct pd_backend {
    bool (*add)(struct pd_store *store, struct pd_new_entry *entries, size_t count, struct pd_error *error);
    bool (*list)(struct pd_store *store, const char *condition, pd_entry_visitor *visit, void *context,
                 struct pd_error *error);
    bool (*read)(struct pd_store *store, const struct pd_part_address *parts, size_t count, pd_row_visitor *visit,
                 void *context, struct pd_error *error);
    bool (*remove)(struct pd_store *store, const uint64_t *ids, size_t count, struct pd_error *error);
    bool (*query)(struct pd_store *store, const char *sql, pd_stack_visitor *visit, void *context,
                  struct pd_error *error);
    void (*quote)(pd_buffer *sql, struct pd_text text);
    const char *search_function; /* the SQL that gives a text's position in another, or 0 */
    void (*close)(struct pd_store *store);
};

/* The first member of a back end's own struct. */
struct pd_store {
    const struct pd_backend *backend;
    char *name;
};

struct pd_store *pd_sqlite_open(const char *path, enum pd_store_use use, struct pd_error *error);
struct pd_store *pd_clickhouse_open(const char *place, const struct pd_store_settings *settings, enum pd_store_use use,
                                    struct pd_error *error);

/* Both keep entries in a table with these columns: the numbers, and then the texts. */
#define PD_ENTRY_COLUMNS                                                                                               \
    "id, run, class, time, has_edits, plain_part, detailed_part, times_part, commit_id, host, tags, name, format, "    \
    "recording"
enum { PD_ENTRY_NUMBERS = 8, PD_ENTRY_TEXTS = 6 };

static inline uint64_t *pd_entry_number(struct pd_entry *entry, size_t index) {
    uint64_t *numbers[PD_ENTRY_NUMBERS] = {&entry->id,        &entry->run,      &entry->class,    &entry->time,
                                           &entry->has_edits, &entry->parts[0], &entry->parts[1], &entry->parts[2]};
    return numbers[index];
}

static inline struct pd_text *pd_entry_text(struct pd_entry *entry, size_t index) {
    struct pd_text *texts[PD_ENTRY_TEXTS] = {&entry->commit, &entry->host,   &entry->tags,
                                             &entry->name,   &entry->format, &entry->recording};
    return texts[index];
}

#endif
