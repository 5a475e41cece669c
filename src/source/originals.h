/* Finds the original name and position of a function in a bundle.
 *
 * An engine gives the position of the parameter list, and a map names the token before it, if any:
 *
 *     function s(r){...}    c=(r,t)=>...    l=r=>...    b=function(r){...}
 *              ^^           ^ ^             ^ ^         ^         ^             name, position
 *
 * So the name in the segment at that position may be a parameter's, not the function's. */
#ifndef PD_ORIGINALS_H
#define PD_ORIGINALS_H

#include "base/buffer.h"
#include "source/function_heads.h"
#include "source/source_map.h"

/* As the profile gives it. */
struct pd_generated_function {
    struct pd_text name; /* empty if it has none */
    struct pd_position position;
};

/* A source map, with the generated script if that was found. */
struct pd_bundle {
    struct pd_source_map *map;
    struct pd_script *script; /* or NULL */
};

/* The code outside all functions. */
static inline bool pd_is_top_level(struct pd_generated_function function) {
    return !function.name.size && !function.position.line && !function.position.column;
}

/* The segment that gives the function's file and line. NULL for the bundler's own code. */
const struct pd_segment *pd_original_place(struct pd_bundle bundle, struct pd_generated_function function);

/* The function head that the position maps to, in the map's `sourcesContent`. */
struct pd_function_head pd_original_head(struct pd_source_map *map, struct pd_generated_function function);

/* The segment at the function's name, or NULL. */
const struct pd_segment *pd_segment_of_name(struct pd_bundle bundle, struct pd_generated_function function);

/* The original name if it is certain, or else the generated one. It may point into `scratch`. */
struct pd_text pd_original_name(struct pd_bundle bundle, struct pd_generated_function function, pd_buffer *scratch);

#endif
