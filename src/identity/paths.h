/* Keys for recognising one file or module under different paths. In this folder, a "place" is a file or a module. */
#ifndef PD_PATHS_H
#define PD_PATHS_H

#include "base/buffer.h"
#include "model/profile.h"

enum pd_place_kind { PD_PLACE_FILE, PD_PLACE_MODULE };

static inline pd_string_id pd_function_place(struct pd_function function, enum pd_place_kind kind) {
    return kind == PD_PLACE_FILE ? function.file : function.module;
}

/* Paths are compared in steps, from long endings to short ones. Each ending is tried with its version numbers, and then
 * without. */
enum { PD_PATH_STEPS = 16 };

struct pd_key pd_path_ending_key(struct pd_text path, enum pd_place_kind kind, int step, pd_buffer *scratch);

/* The key that is tried before those steps: the directory, and the name without any content hash or random part. */
struct pd_key pd_path_stem_key(struct pd_text path, pd_buffer *scratch);

#endif
