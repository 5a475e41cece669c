/* Takes apart names and paths that hold more than the function, by the rules in name_rules.c.
 *
 * Any thread may call these with a scratch of its own. A result points into the argument or into `scratch`, which is
 * overwritten, so keeping two results takes two scratches. */
#ifndef PD_NAMES_H
#define PD_NAMES_H

#include "base/buffer.h"
#include "model/profile.h"

/* The function without what is no part of its identity: JIT tiers, a compiler's clone suffixes, Rust's hashes, modules
 * named after a process. A place inside the name goes to `file`, `line` and `variant`. Functions with equal results are
 * one function. A clone loses its `variant` but keeps its `line`, which may not be its origin's. Idempotent. */
struct pd_function_text pd_function_canonical(struct pd_function_text function, pd_buffer *scratch);

struct pd_name_stem {
    struct pd_text text;      /* a key, not for display; the name itself if it has no generated parts */
    bool varies_between_runs; /* and not only between builds */
};

/* A canonical name without generated numbers, hashes, addresses and directories. Two names of one stem are often two
 * functions, so they are only candidates for a pair. */
struct pd_name_stem pd_name_stem(struct pd_text canonical_name, pd_buffer *scratch);

/* The same for a file or module: without content hashes, queries, random parts and versions. */
struct pd_text pd_path_stem(struct pd_text path, pd_buffer *scratch);

/* The name's last number, which for a lambda is the one that counts. */
uint32_t pd_name_last_number(struct pd_text name);

/* `f(int) const` as `f`, for comparing the output of profilers that differ in printing parameters. */
struct pd_text pd_name_without_parameters(struct pd_text name);

/* The last `words` words, 1 or more, without parameters: `Cart::sum` is two of `shop::Cart::sum(int)`. */
struct pd_text pd_name_ending(struct pd_text name, size_t words);

/* Without its namespaces, packages and classes. */
static inline struct pd_text pd_name_unqualified(struct pd_text name) {
    return pd_name_ending(name, 1);
}

/* Such as `(anonymous)` or `<lambda>`, which says nothing of which function it is. */
bool pd_name_is_anonymous(struct pd_text name);

/* Nor does a name that a JavaScript minifier gave out. */
bool pd_name_is_minified(struct pd_function_text function);

/* From 0 for names with nothing in common, to 1 for those that differ only in case and punctuation. */
double pd_name_likeness(struct pd_text a, struct pd_text b);

#endif
