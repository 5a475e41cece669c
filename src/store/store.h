/* A database of runs. It deals with entries and their rows, and knows nothing about profiles. Any thread may use an
 * open store. Errors start with the store's name. */
#ifndef PD_STORE_H
#define PD_STORE_H

#include "store/rows.h"
#include "store/selector.h"
#include "store/settings.h"

/* A run is stored as up to four parts, each a list of rows, so that a command fetches only what it needs. The costs
 * without lines cannot be derived from those with lines, because reading lines may also reveal inlined functions. */
enum pd_stored_part {
    PD_PART_COSTS,
    PD_PART_TIMES,      /* the occurrences of those costs; absent if there are none */
    PD_PART_LINE_COSTS, /* the same two as read with lines; absent if that changes nothing */
    PD_PART_LINE_TIMES,
    PD_PART_COUNT,
};

/* One run under one set of tags. Numbers are below 2^63, so that both databases hold them. Texts are borrowed. */
struct pd_entry {
    uint64_t id;                   /* identifies the run together with its tags */
    uint64_t run;                  /* identifies the run, whatever its tags */
    uint64_t class;                /* the same for runs that can be added up */
    uint64_t time;                 /* in seconds since 1970 */
    uint64_t batch;                /* the same for runs that were added together; a time in microseconds */
    uint64_t has_edits;            /* 1 if the code differed from the commit */
    uint64_t parts[PD_PART_COUNT]; /* the store's id for each part, or 0 if it is absent */
    struct pd_text commit;
    struct pd_text host;
    struct pd_text tags; /* each KEY=VALUE between line feeds, in order: "\na=1\nb=2\n" */
    struct pd_text name; /* of the file that it came from */
    struct pd_text format;
    struct pd_text facts; /* what is known from outside the profile (runs/input_facts.h), or empty */
};

/* Takes the next KEY=VALUE off an entry's tags. */
static inline bool pd_take_tag(struct pd_text *rest, struct pd_text *tag) {
    pd_text_drop_prefix(rest, "\n");
    return pd_text_split(*rest, "\n", tag, rest);
}

enum { PD_ENTRY_NUMBERS = 10, PD_ENTRY_TEXTS = 6 };

/* Access an entry's members by index, in the order of the databases' columns. */
uint64_t *pd_entry_number(struct pd_entry *entry, size_t index);
struct pd_text *pd_entry_text(struct pd_entry *entry, size_t index);

struct pd_new_entry {
    struct pd_entry entry;
    struct pd_text rows[PD_PART_COUNT];
    bool was_added; /* false if the store had it already */
};

/* Where one part of one run lies. */
struct pd_part_address {
    uint64_t locality; /* a sort key that keeps one host's parts of one kind together, in order of time */
    uint64_t part;
};

static inline struct pd_part_address pd_part_address(const struct pd_entry *entry, enum pd_stored_part part) {
    uint64_t host = pd_wire_hash(entry->host) >> 35;
    return (struct pd_part_address){(uint64_t)part << 61 | host << 32 | entry->time, entry->parts[part]};
}

/* The texts that a visitor receives are valid only during the call. */
typedef void pd_entry_visitor(void *context, const struct pd_entry *entry);
typedef bool pd_row_visitor(void *context, struct pd_stored_row row, struct pd_error *error);
typedef bool pd_stack_visitor(void *context, struct pd_text run, struct pd_text stack, double value,
                              struct pd_error *error);

enum pd_store_use {
    PD_STORE_TO_READ,  /* or to remove from; it must exist */
    PD_STORE_TO_ADD,   /* it is created if it does not exist */
    PD_STORE_TO_QUERY, /* a database with the user's own tables */
};

struct pd_store;

/* Opens the store named by --store, else by $PROFDIFF_STORE, else .profdiff.db. NULL on failure. */
struct pd_store *pd_store_open(const struct pd_store_settings *settings, enum pd_store_use use, struct pd_error *error);
void pd_store_close(struct pd_store *store);

/* The same, but opened once and kept until the process ends. Call it from one thread. */
struct pd_store *pd_store_shared(const struct pd_store_settings *settings, enum pd_store_use use,
                                 struct pd_error *error);

const char *pd_store_name(const struct pd_store *store);

/* No reader ever sees an entry without all of its rows. The entries must have distinct ids. */
PD_MUST_CHECK bool pd_store_add(struct pd_store *store, struct pd_new_entry *entries, size_t count,
                                struct pd_error *error);

/* Visits the matching entries in any order, possibly twice. It does not resolve the selector's commit through git, and
 * ignores `last`. */
PD_MUST_CHECK bool pd_store_list(struct pd_store *store, const struct pd_selector *selector, pd_entry_visitor *visit,
                                 void *context, struct pd_error *error);

/* Visits the rows of all these parts, each after the rows that it refers to. Rows with equal keys may be added up. */
PD_MUST_CHECK bool pd_store_read(struct pd_store *store, const struct pd_part_address *parts, size_t count,
                                 pd_row_visitor *visit, void *context, struct pd_error *error);

/* Read-ahead for the costs of single runs. Announce the runs with pd_store_expect in the order of reading, so that a
 * server can send many at once. It returns the ticket for pd_store_read_expected. Do not call pd_store_expect while any
 * thread is reading. */
size_t pd_store_expect(struct pd_store *store, struct pd_part_address plain, struct pd_part_address with_lines);
PD_MUST_CHECK bool pd_store_read_expected(struct pd_store *store, size_t ticket, bool with_lines, pd_row_visitor *visit,
                                          void *context, struct pd_error *error);

PD_MUST_CHECK bool pd_store_remove(struct pd_store *store, const uint64_t *ids, size_t count, struct pd_error *error);

/* Runs the user's SQL, which must have the columns run, stack and value. Each run's stacks are visited together. A
 * stack is its frames, separated by semicolons. */
PD_MUST_CHECK bool pd_store_query(struct pd_store *store, const char *sql, pd_stack_visitor *visit, void *context,
                                  struct pd_error *error);

/* Appends an SQL expression for the text. The bytes are written in hexadecimal, which rules out SQL injection even if
 * the user's query puts the expression inside quotes or a comment. */
void pd_store_quote(const struct pd_store *store, pd_buffer *sql, struct pd_text text);

#endif
