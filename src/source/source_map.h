/* A source map (ECMA-426), decoded. The sections of an index map are joined. */
#ifndef PD_SOURCE_MAP_H
#define PD_SOURCE_MAP_H

#include "base/error.h"
#include "base/string_set.h"
#include "source/script.h"

/* A segment covers the generated code from its position to the next segment or the end of the line. */
struct pd_segment {
    struct pd_position generated;
    pd_id source; /* PD_NONE for code that has no original */
    struct pd_position original;
    pd_id name; /* in `strings`, or 0 */
};

struct pd_map_source {
    struct pd_text url;       /* with `sourceRoot` in front, and relative to the map; empty if unknown */
    struct pd_script content; /* empty without `sourcesContent` */
};

struct pd_source_map {
    PD_ARRAY(struct pd_segment) segments; /* by generated position */
    PD_ARRAY(struct pd_map_source) sources;
    struct pd_strings strings;
};

/* `map` starts zeroed, must be released even after a failure, and keeps no pointer into `text`. `text` needs the
 * padding that pd_json_parse requires. An error names the place in the map, but quotes none of it. */
PD_MUST_CHECK bool pd_source_map_parse(struct pd_source_map *map, struct pd_text text, struct pd_error *error);

/* The same for a map inside a `data:` URL. */
PD_MUST_CHECK bool pd_source_map_parse_url(struct pd_source_map *map, struct pd_text url, struct pd_error *error);

void pd_source_map_release(struct pd_source_map *map);

/* The index of the first segment at or after the position. */
size_t pd_segment_index(const struct pd_source_map *map, struct pd_position position);

/* The segment that starts exactly there, or the one that covers the position; NULL if there is none. */
const struct pd_segment *pd_segment_at(const struct pd_source_map *map, struct pd_position position);
const struct pd_segment *pd_segment_covering(const struct pd_source_map *map, struct pd_position position);

/* Returns the segment's original position as a pointer into its source's text, and sets `content` to that text. NULL if
 * the text is unknown or `segment` is NULL. */
const char *pd_segment_original(struct pd_source_map *map, const struct pd_segment *segment, struct pd_text *content);

/* A segment of the generated line, if all of that line comes from one original line; else NULL. */
const struct pd_segment *pd_segment_of_line(const struct pd_source_map *map, uint32_t line);

#endif
