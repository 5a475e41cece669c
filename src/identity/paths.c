#include "identity/paths.h"

#include "identity/names.h"

/* A file's own name keeps its digits: `day1.py` is not `day2.py`. */
struct pd_key pd_path_ending_key(struct pd_text path, enum pd_place_kind kind, int step, pd_buffer *scratch) {
    int components = (PD_PATH_STEPS - step + 1) / 2;
    bool drops_versions = step % 2;
    pd_buffer stem = {0};
    path = drops_versions ? pd_path_stem(path, &stem) : path;
    scratch->count = 0;
    int seen = 0;
    for (size_t i = path.size; i-- > 0 && seen < components;) {
        char c = path.data[i];
        if (c == '/' || c == '\\') {
            c = '/';
            seen++;
        }
        bool is_version = drops_versions && (seen || kind == PD_PLACE_MODULE) && (pd_is_digit(c) || c == '.');
        if (!is_version && seen < components) {
            PD_PUSH(*scratch, c);
        }
    }
    PD_RELEASE(stem);
    return pd_key_of_text(pd_buffer_text(scratch));
}

struct pd_key pd_path_stem_key(struct pd_text path, pd_buffer *scratch) {
    struct pd_key key = pd_key_of_text(pd_text_basename(pd_path_stem(path, scratch)));
    key.low += pd_key_of_text(pd_path_directory(path)).low;
    return key;
}
