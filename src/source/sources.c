#include "source/sources.h"

#include "base/url.h"
#include "identity/origins.h"
#include "source/classes.h"

static void note_line(struct pd_side_sources *side, struct pd_text path, uint32_t line, bool is_own) {
    if (!path.size || !line) {
        return;
    }
    pd_id id = pd_table_intern(&side->named_index, pd_key_of_text(path), side->named.count);
    if (id == side->named.count) {
        PD_PUSH(side->named, (struct pd_named_file){pd_url_path(path)});
    }
    struct pd_named_file *named = &side->named.items[id];
    named->has_own_code |= is_own;
    named->last_line = line > named->last_line ? line : named->last_line;
}

static void list_named_files(struct pd_side_sources *side, const struct pd_profile *profile) {
    struct pd_platform *platform = pd_platform_of(profile);
    bool *is_own = PD_NEW(bool, profile->functions.count);
    for (pd_function_id id = 0; id < profile->functions.count; id++) {
        struct pd_function function = profile->functions.items[id];
        is_own[id] = pd_origin_of(platform, id) == PD_OWN;
        note_line(side, pd_profile_text(profile, function.file), function.line, is_own[id]);
    }
    PD_EACH (frame, profile->frames) {
        pd_string_id file = frame->file ? frame->file : profile->functions.items[frame->function].file;
        note_line(side, pd_profile_text(profile, file), frame->line, is_own[frame->function]);
    }
    free(is_own);
    pd_platform_free(platform);
}

struct pd_source_file *pd_file_of_same_path(const struct pd_sources *sources, size_t side,
                                            const struct pd_source_file *file) {
    const struct pd_source_tree *other = &sources->sides[!side].tree;
    struct pd_source_file *found = NULL;
    PD_EACH_NAMESAKE_FILE (id, other, pd_text_of(file->path)) {
        found = strcmp(other->files.items[id].path, file->path) == 0 ? &other->files.items[id] : found;
    }
    return found;
}

/* A file that only one profile names may still be in the other side's source. */
static void choose_files(struct pd_sources *sources, size_t index) {
    struct pd_side_sources *side = &sources->sides[index];
    pd_match_endings(&side->tree, &side->named);
    pd_ids wanted = {0};
    pd_list_class_candidates(&side->tree, &side->named, &wanted);
    PD_EACH (named, side->named) {
        if (named->file != PD_NONE) {
            PD_PUSH(wanted, named->file);
        }
    }
    PD_EACH (id, wanted) {
        struct pd_source_file *file = &side->tree.files.items[*id];
        struct pd_source_file *twin = pd_file_of_same_path(sources, index, file);
        file->is_wanted = (twin ? twin : file)->is_wanted = true;
    }
    PD_RELEASE(wanted);
}

static void check_files(struct pd_side_sources *side) {
    PD_EACH (named, side->named) {
        struct pd_source_file *file = named->file == PD_NONE ? NULL : &side->tree.files.items[named->file];
        if (file && file->is_text) {
            file->is_misfit |= named->last_line > pd_line_count(file);
            side->has_any = true;
        } else {
            named->file = PD_NONE;
        }
    }
}

bool pd_sources_find(struct pd_sources *sources, const struct pd_profile *const *profiles,
                     const struct pd_source_place *places, size_t side_count, struct pd_error *error) {
    struct pd_table names = {0};
    bool done = true;
    sources->side_count = side_count;
    for (size_t side = 0; side < side_count; side++) {
        list_named_files(&sources->sides[side], profiles[side]);
        pd_name_class_files(&sources->sides[side].named, &names);
        PD_EACH (named, sources->sides[side].named) {
            pd_table_set(&names, pd_key_of_text(pd_text_basename(pd_text_of(named->path))), 0);
        }
    }
    for (size_t side = 0; done && side < side_count; side++) {
        sources->sides[side].tree.place = places[side];
        done = pd_source_tree_list(&sources->sides[side].tree, &names, error);
    }
    for (size_t side = 0; done && side < side_count; side++) {
        choose_files(sources, side);
    }
    for (size_t side = 0; done && side < side_count; side++) {
        done = pd_source_tree_read(&sources->sides[side].tree, error);
        pd_match_classes(&sources->sides[side].tree, &sources->sides[side].named);
        check_files(&sources->sides[side]);
    }
    pd_table_release(&names);
    return done;
}

void pd_sources_release(struct pd_sources *sources) {
    for (size_t side = 0; side < 2; side++) {
        PD_EACH (named, sources->sides[side].named) {
            free(named->path);
        }
        PD_RELEASE(sources->sides[side].named);
        pd_table_release(&sources->sides[side].named_index);
        pd_source_tree_release(&sources->sides[side].tree);
    }
    PD_EACH (diff, sources->diffs) {
        pd_source_diff_free(*diff);
    }
    PD_RELEASE(sources->diffs);
    pd_table_release(&sources->diff_index);
    free(sources->diff_fault);
}

const struct pd_named_file *pd_named_file(const struct pd_sources *sources, size_t side, struct pd_text path) {
    pd_id id = pd_table_find(&sources->sides[side].named_index, pd_key_of_text(path));
    return id == PD_NONE ? NULL : &sources->sides[side].named.items[id];
}

struct pd_source_file *pd_source_of(const struct pd_sources *sources, size_t side, struct pd_text path) {
    const struct pd_named_file *named = sources ? pd_named_file(sources, side, path) : NULL;
    return named && named->file != PD_NONE ? &sources->sides[side].tree.files.items[named->file] : NULL;
}

const struct pd_source_diff *pd_diff_of(struct pd_sources *sources, const struct pd_source_file *const files[2]) {
    const uintptr_t addresses[] = {(uintptr_t)files[0], (uintptr_t)files[1]};
    pd_id id =
        pd_table_intern(&sources->diff_index, pd_key_of_bytes(addresses, sizeof addresses), sources->diffs.count);
    if (id == sources->diffs.count) {
        struct pd_error error;
        PD_PUSH(sources->diffs, pd_source_diff_new(files, &error));
        if (!PD_LAST(sources->diffs) && !sources->diff_fault) {
            sources->diff_fault = pd_text_copy(pd_text_of(error.message));
        }
    }
    return sources->diffs.items[id];
}
