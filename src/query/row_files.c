#include "query/row_files.h"

struct pd_function_text pd_row_on_side(const struct pd_study *study, size_t side, pd_id row) {
    pd_function_id function = study->rows.items[row].functions[side];
    return function == PD_NONE ? (struct pd_function_text){0}
                               : pd_profile_function_text(study->sides[side].sum, function);
}

struct pd_text pd_path_of_line(const struct pd_study *study, size_t side, pd_id row, struct pd_text file) {
    return file.size ? file : pd_row_on_side(study, side, row).file;
}

struct pd_source_file *pd_own_file(const struct pd_study *study, size_t side, pd_id row) {
    return pd_source_of(study->sources, side, pd_row_on_side(study, side, row).file);
}

static bool have_one_name(const struct pd_source_file *a, const struct pd_source_file *b) {
    return pd_text_equal(pd_text_basename(pd_text_of(a->path)), pd_text_basename(pd_text_of(b->path)));
}

/* A file's twin is, from the weakest evidence to the strongest: a file to which one of its functions moved, a file with
 * the same path, or a file with the same name and some of the same functions. */
void pd_pair_source_files(const struct pd_study *study) {
    for (pd_id row = 0; row < study->rows.count; row++) {
        struct pd_source_file *files[] = {pd_own_file(study, PD_BASE, row), pd_own_file(study, PD_HEAD, row)};
        for (size_t side = 0; files[0] && files[1] && side < 2; side++) {
            if (!files[side]->twin || have_one_name(files[0], files[1])) {
                files[side]->twin = files[!side];
            }
        }
    }
    for (size_t side = 0; side < 2; side++) {
        PD_EACH (file, study->sources->sides[side].tree.files) {
            const struct pd_source_file *same = pd_file_of_same_path(study->sources, side, file);
            if (same && same->is_text && !(file->twin && have_one_name(file, file->twin))) {
                file->twin = same;
            }
        }
    }
}

struct pd_file_pair pd_files_of_line(const struct pd_study *study, size_t side, pd_id row, struct pd_text file) {
    struct pd_file_pair pair = {0};
    const struct pd_source_file *own = pd_source_of(study->sources, side, pd_path_of_line(study, side, row, file));
    pair.files[side] = own;
    if (study->side_count == 1 || !study->sources) {
        return pair;
    }
    bool follows_row = !file.size && !pd_row_is_one_sided(study, row);
    const struct pd_source_file *other = follows_row ? pd_own_file(study, !side, row) : own ? own->twin : NULL;
    pair.files[!side] = other;
    bool is_new_file = !other && !follows_row && study->sources->sides[!side].has_any;
    if (own && !own->is_misfit && (is_new_file || (other && !other->is_misfit))) {
        pair.diff = pd_diff_of(study->sources, pair.files);
    }
    return pair;
}

bool pd_is_shared_file(struct pd_file_pair pair) {
    return pair.files[0] && pair.files[1] && pair.files[0]->modified &&
           strcmp(pair.files[0]->address, pair.files[1]->address) == 0;
}
