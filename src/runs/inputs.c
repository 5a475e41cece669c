#include "runs/inputs.h"

#include <dirent.h>
#include <elf.h>
#include <errno.h>
#include <math.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/buffer.h"
#include "formats/mantid_readings.h"
#include "model/merge.h"
#include "runs/from_store.h"
#include "runs/thread_files.h"
#include "source/map_search.h"

/* Users put binaries beside profiles to supply symbols. */
static bool is_binary(const char *path) {
    char magic[SELFMAG];
    FILE *file = fopen(path, "rb");
    bool matches = file && fread(magic, 1, SELFMAG, file) == SELFMAG && memcmp(magic, ELFMAG, SELFMAG) == 0;
    if (file) {
        fclose(file);
    }
    return matches;
}

static bool may_be_profile(const char *path) {
    struct stat status;
    if (stat(path, &status) != 0) {
        return true; /* reading it will tell what is wrong */
    }
    return S_ISDIR(status.st_mode) ||
           (S_ISREG(status.st_mode) && !is_binary(path) && !pd_is_script_or_map(path) &&
            !(pd_text_ends(pd_text_of(path), ".txt") && pd_probe_readings(path) != PD_NO_READINGS));
}

static int is_visible(const struct dirent *entry) {
    return entry->d_name[0] != '.';
}

static bool add_directory(pd_inputs *inputs, const char *directory, struct pd_error *error) {
    struct dirent **entries;
    int count = scandir(directory, &entries, is_visible, versionsort);
    if (count < 0) {
        return pd_fail(error, "%s: cannot list the directory: %s", directory, strerror(errno));
    }
    bool has_files = false;
    for (int i = 0; i < count; i++) {
        char *path = pd_path_in(directory, entries[i]->d_name);
        if (may_be_profile(path)) {
            has_files = true;
            pd_add_file(inputs, (struct pd_input){.path = path, .is_optional = true});
        } else {
            free(path);
        }
        free(entries[i]);
    }
    free(entries);
    return has_files || pd_fail(error, "%s: the directory holds no profiles", directory);
}

static bool add_recording(pd_inputs *inputs, const char *directory, struct pd_error *error) {
    struct pd_manifest manifest;
    bool valid = pd_manifest_read(&manifest, directory, error) &&
                 (manifest.runs.count || pd_fail(error, "%s: the recording holds no finished run", directory));
    for (size_t i = 0; valid && i < manifest.runs.count; i++) {
        const struct pd_recorded_run *run = &manifest.runs.items[i];
        struct pd_input input = {.path = pd_path_in(directory, run->profiles.items[0]),
                                 .length_ns = pd_recorded_length_ns(&manifest, run),
                                 .commit = run->commit ? pd_text_copy(pd_text_of(run->commit)) : NULL,
                                 .is_clean = run->is_clean,
                                 .is_recorded = true,
                                 .started = pd_text_copy(pd_text_of(run->started)),
                                 .plain = run->plain,
                                 .profiled = run->profiled,
                                 .profiler = pd_text_copy(pd_text_of(manifest.traits[PD_TRAIT_PROFILER])),
                                 .settings = pd_recorded_settings(&manifest),
                                 .host = pd_text_copy(pd_text_of(manifest.traits[PD_TRAIT_HOST])),
                                 .command = pd_text_copy(pd_text_of(manifest.traits[PD_TRAIT_COMMAND])),
                                 .other_command = pd_text_copy(pd_text_of(manifest.other_command))};
        if (manifest.calibration != PD_CLOCK_WALL) {
            input.waiting_ns =
                isnan(run->blocked_ns) ? fmax(0, run->plain.wall_ns - run->plain.cpu_ns) : run->blocked_ns;
            input.unloaded_wall_ns = fmin(run->plain.wall_ns, run->plain.cpu_ns + input.waiting_ns);
        }
        for (size_t part = 1; part < run->profiles.count; part++) {
            PD_PUSH(input.more_paths, pd_path_in(directory, run->profiles.items[part]));
        }
        pd_string_list_add_from(&input.mapped_scripts, &run->mapped_scripts, 0);
        PD_PUSH(*inputs, input);
    }
    pd_manifest_release(&manifest);
    return valid;
}

bool pd_inputs_add(pd_inputs *inputs, const char *operand, const struct pd_store_settings *store,
                   struct pd_error *error) {
    if (pd_is_selector(operand)) {
        return pd_add_stored_inputs(inputs, operand, store, error);
    }
    if (pd_is_web_address(operand)) {
        PD_PUSH(*inputs, (struct pd_input){PD_FROM_ADDRESS, pd_format("%s", operand), .limits = store->limits});
        return pd_check_address(operand, error);
    }
    struct pd_text path = pd_text_of(operand);
    bool is_archive = access(operand, F_OK) != 0 && pd_text_drop_prefix(&path, "archive:");
    struct stat status;
    if (!is_archive && strcmp(operand, "-") != 0 && stat(operand, &status) == 0 && S_ISDIR(status.st_mode) &&
        !pd_is_one_run(operand)) {
        return (pd_is_recording(operand) ? add_recording : add_directory)(inputs, operand, error);
    }
    pd_add_file(inputs, (struct pd_input){.path = pd_text_copy(path)});
    return true;
}

void pd_inputs_release(pd_inputs *inputs) {
    PD_EACH (input, *inputs) {
        free(input->path);
        pd_string_list_release(&input->more_paths);
        free(input->process);
        pd_string_list_release(&input->threads);
        pd_string_list_release(&input->mapped_scripts);
        PD_RELEASE(input->content);
        pd_stored_input_free(input->stored);
        free(input->commit);
        free(input->started);
        free(input->host);
        free(input->profiler);
        free(input->settings);
        free(input->command);
        free(input->other_command);
    }
    PD_RELEASE(*inputs);
}

void pd_inputs_keep_one(pd_inputs *inputs, size_t index) {
    struct pd_input kept = inputs->items[index];
    inputs->items[index] = (struct pd_input){0};
    pd_inputs_release(inputs);
    PD_PUSH(*inputs, kept);
}

static bool are_all_of(const pd_inputs *inputs, const char *command) {
    PD_EACH (input, *inputs) {
        if (!input->is_recorded || strcmp(input->command, command) != 0) {
            return false;
        }
    }
    return true;
}

static bool is_paired_with(const pd_inputs *side, const pd_inputs *other) {
    const struct pd_input *first = side->items;
    return side->count && first->is_recorded && first->other_command[0] && are_all_of(side, first->command) &&
           are_all_of(other, first->other_command);
}

const char *pd_common_commit(const pd_inputs *inputs) {
    PD_EACH (input, *inputs) {
        if (!input->commit || strcmp(input->commit, inputs->items->commit) != 0) {
            return NULL;
        }
    }
    return inputs->count ? inputs->items->commit : NULL;
}

bool pd_inputs_are_paired(const pd_inputs *base, const pd_inputs *head) {
    return is_paired_with(base, head) || is_paired_with(head, base);
}

/* `*sum` is NULL before the first part with cost. A thread may have none. */
static bool add_part(struct pd_profile **sum, const char *path, bool is_thread, const struct pd_read_options *options,
                     pd_warnings *warnings, struct pd_error *error) {
    pd_profiles parts = {0};
    enum pd_read_outcome outcome = pd_read(path, options, &parts, warnings, error);
    bool done = outcome == PD_READ_DONE || (is_thread && outcome == PD_READ_NO_COST);
    PD_EACH (part, parts) {
        bool has_cost = pd_profile_has_cost(*part);
        if (has_cost && !*sum) {
            *sum = *part;
            continue;
        }
        if (has_cost && (*part)->shape != (*sum)->shape) {
            done = pd_fail(error, "%s: its format, %s, cannot be added to the %s data of the same run", path,
                           (*part)->format, (*sum)->format);
        } else if (has_cost) {
            pd_profile_add_process(*sum, *part);
        }
        pd_profile_free(*part);
    }
    PD_RELEASE(parts);
    return done;
}

static bool fetch(const struct pd_input *input, pd_buffer *bytes, struct pd_error *error) {
    if (input->content.count) {
        return pd_wire_decompress(bytes, pd_buffer_text(&input->content)) || pd_fail(error, "memory is damaged");
    }
    if (input->origin == PD_FROM_ADDRESS) {
        return pd_download(input->path, input->limits, bytes, error);
    }
    enum { PIECE = 1 << 16 };
    FILE *file = pd_input_file(input) ? fopen(input->path, "rb") : stdin;
    while (file && !feof(file) && !ferror(file)) {
        PD_RESERVE(*bytes, bytes->count + PIECE);
        bytes->count += fread(bytes->items + bytes->count, 1, PIECE, file);
    }
    bool done = (file && !ferror(file)) || pd_fail(error, "%s: %s", pd_input_name(input), strerror(errno));
    if (file && file != stdin) {
        fclose(file);
    }
    return done;
}

bool pd_input_hold(struct pd_input *input, struct pd_error *error) {
    struct stat status;
    bool is_pipe = pd_input_file(input) ? stat(input->path, &status) == 0 && S_ISFIFO(status.st_mode)
                                        : input->origin == PD_FROM_FILE;
    if (!is_pipe && input->origin != PD_FROM_ADDRESS) {
        return true;
    }
    pd_buffer bytes = {0};
    bool done = fetch(input, &bytes, error);
    pd_wire_compress(&input->content, pd_buffer_text(&bytes));
    PD_RELEASE(bytes);
    return done;
}

static enum pd_read_outcome read_from_memory(const struct pd_input *input, struct pd_read_options options,
                                             pd_profiles *runs, pd_warnings *warnings, struct pd_error *error) {
    options.format = input->origin == PD_FROM_QUERY ? pd_format_named("folded") : options.format;
    pd_buffer bytes = {0};
    enum pd_read_outcome outcome = PD_READ_FAILED;
    if (fetch(input, &bytes, error)) {
        struct pd_source *source = pd_source_of_stream(pd_stream_of_memory(pd_buffer_text(&bytes)));
        outcome = pd_read_source(input->path, source, &options, runs, warnings, error);
    }
    PD_RELEASE(bytes);
    return outcome;
}

enum pd_read_outcome pd_input_read(const struct pd_input *input, const struct pd_read_options *options,
                                   pd_profiles *runs, pd_warnings *warnings, struct pd_error *error) {
    if (input->origin == PD_FROM_STORE) {
        return pd_read_stored_input(input, options->detail, runs, warnings, error) ? PD_READ_DONE : PD_READ_FAILED;
    }
    if (input->origin == PD_FROM_ADDRESS || input->content.count) {
        return read_from_memory(input, *options, runs, warnings, error);
    }
    if (!input->is_recorded && !input->more_paths.count) {
        return pd_read(input->path, options, runs, warnings, error);
    }
    struct pd_profile *sum = NULL;
    bool done = add_part(&sum, input->path, !input->is_recorded, options, warnings, error);
    PD_EACH (path, input->more_paths) {
        done = done && add_part(&sum, *path, !input->is_recorded, options, warnings, error);
    }
    if (!done || !sum) {
        pd_profile_free(sum);
        return done ? PD_READ_NO_COST : PD_READ_FAILED;
    }
    if (input->is_recorded) {
        pd_metadata_set(&sum->metadata, PD_KEY_HOST, pd_text_of(input->host));
        pd_metadata_set(&sum->metadata, PD_KEY_COMMAND, pd_text_of(input->command));
    }
    PD_PUSH(*runs, sum);
    return PD_READ_DONE;
}
