/* Removes generated parts from names and paths, by the rules in name_rules.c.
 *
 * Any thread may call these functions, with its own `scratch` buffer. A result points into the argument or into
 * `scratch`. Each call overwrites `scratch`, so keeping two results takes two buffers. */
#ifndef PD_NAMES_H
#define PD_NAMES_H

#include "base/buffer.h"
#include "model/profile.h"

/* The function without the parts that do not identify it: JIT tiers, a compiler's clone suffixes, Rust's hashes, and
 * modules named after a process. A source location inside the name moves to `file`, `line` and `variant`. Functions
 * with equal results are the same function. A clone loses its `variant` but keeps its `line`, which may differ from the
 * original function's. Idempotent. */
struct pd_function_text pd_function_canonical(struct pd_function_text function, pd_buffer *scratch);

struct pd_name_stem {
    struct pd_text text;      /* a key, not for display; the name itself if it has no generated parts */
    bool varies_between_runs; /* the generated parts differ even between runs of one build */
};

/* The stem of a canonical name: the name without generated numbers, hashes, addresses and directories. Different
 * functions often have the same stem, so an equal stem only makes them candidates for a pair. */
struct pd_name_stem pd_name_stem(struct pd_text canonical_name, pd_buffer *scratch);

/* The stem of a file or module: its path without content hashes, URL queries, random parts and versions. */
struct pd_text pd_path_stem(struct pd_text path, pd_buffer *scratch);

/* The last number in the name. For a lambda, that is the number which tells it from the others. */
uint32_t pd_name_last_number(struct pd_text name);

/* Turns `f(int) const` into `f`. Some profilers print parameters and others do not. */
struct pd_text pd_name_without_parameters(struct pd_text name);

/* The last `words` words (1 or more), without parameters. The last two of `shop::Cart::sum(int)` are `Cart::sum`. */
struct pd_text pd_name_ending(struct pd_text name, size_t words);

/* The name without its namespaces, packages and classes. */
static inline struct pd_text pd_name_unqualified(struct pd_text name) {
    return pd_name_ending(name, 1);
}

/* Whether it is a name such as `(anonymous)` or `<lambda>`, which does not identify the function. */
bool pd_name_is_anonymous(struct pd_text name);

/* Whether the name looks as if a JavaScript minifier made it. Such a name does not identify the function either. */
bool pd_name_is_minified(struct pd_function_text function);

/* From 0 for names with nothing in common, to 1 for those that differ only in case and punctuation. */
double pd_name_likeness(struct pd_text a, struct pd_text b);

#endif
