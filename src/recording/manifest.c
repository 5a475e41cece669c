#include "recording/manifest.h"

#include <math.h>
#include <unistd.h>

#include "base/fields.h"
#include "input/json.h"
#include "input/source.h"

const char *const pd_trait_keys[] = {"command", "revision", "profiler", "settings", "host", "program_hash"};
const char *const pd_clock_names[] = {"cpu", "wall", "none"};

bool pd_is_recording(const char *directory) {
    char *path = pd_path_in(directory, PD_MANIFEST_NAME);
    bool exists = access(path, F_OK) == 0;
    free(path);
    return exists;
}

static char *copy_optional(struct pd_json value) {
    return pd_json_text(value).size ? pd_text_copy(pd_json_text(value)) : NULL;
}

static bool read_times(struct pd_json run, const char *key, struct pd_times *times, struct pd_error *error) {
    struct pd_json object = pd_json_get(run, key);
    bool valid = pd_json_number(pd_json_get(object, "wall_ns"), &times->wall_ns) && times->wall_ns > 0 &&
                 pd_json_number(pd_json_get(object, "cpu_ns"), &times->cpu_ns) && times->cpu_ns > 0;
    struct pd_json work = pd_json_get(object, "work");
    if (pd_json_is_set(work) && !(pd_json_number(work, &times->work) && times->work >= PD_LEAST_WORK)) {
        return pd_fail(error, "%s.work: expected a count above 0", key);
    }
    return valid || pd_fail(error, "%s: expected wall_ns and cpu_ns, both above 0", key);
}

static bool read_run(struct pd_json object, struct pd_recorded_run *run, struct pd_error *error) {
    struct pd_json item;
    for (struct pd_json_cursor items = pd_json_items(pd_json_get(object, "profiles"));
         pd_json_next_item(&items, &item);) {
        struct pd_text name = pd_json_text(item);
        if (!name.size || pd_text_starts(name, ".") || pd_text_contains(name, "/") || strlen(name.data) < name.size) {
            return pd_fail(error, "profiles: expected the name of a file in this directory, found '%.*s'",
                           PD_SHOW(name));
        }
        pd_string_list_add(&run->profiles, name.data);
    }
    if (!run->profiles.count) {
        return pd_fail(error, "profiles: expected a list of file names");
    }
    for (struct pd_json_cursor items = pd_json_items(pd_json_get(object, "mapped_scripts"));
         pd_json_next_item(&items, &item);) {
        pd_string_list_add(&run->mapped_scripts, pd_json_text(item).data);
    }
    int64_t status = 0;
    pd_json_integer(pd_json_get(object, "exit_status"), &status);
    run->exit_status = (int)status;
    run->started = copy_optional(pd_json_get(object, "started"));
    run->commit = copy_optional(pd_json_get(object, "commit"));
    if (run->commit && !pd_text_is_hex_digits(pd_text_of(run->commit))) {
        return pd_fail(error, "commit: expected a commit's id");
    }
    run->is_clean = pd_json_is_true(pd_json_get(object, "clean"));
    struct pd_json blocked = pd_json_get(object, "blocked_ns");
    run->blocked_ns = NAN;
    if (pd_json_is_set(blocked) && !(pd_json_number(blocked, &run->blocked_ns) && run->blocked_ns >= 0)) {
        return pd_fail(error, "blocked_ns: expected a number from 0 up");
    }
    return read_times(object, "plain", &run->plain, error) && read_times(object, "profiled", &run->profiled, error) &&
           ((run->plain.work > 0) == (run->profiled.work > 0) ||
            pd_fail(error, "plain.work: expected it together with profiled.work"));
}

static bool read_calibration(struct pd_text name, enum pd_clock *clock, struct pd_error *error) {
    for (*clock = PD_CLOCK_CPU; !pd_text_is(name, pd_clock_names[*clock]); ++*clock) {
        if (*clock == PD_CLOCK_NONE) {
            return pd_fail(error, "calibration: expected cpu, wall or none, found '%.*s'", PD_SHOW(name));
        }
    }
    return true;
}

static bool read_document(struct pd_json document, struct pd_manifest *manifest, struct pd_error *error) {
    int64_t version;
    if (!pd_json_integer(pd_json_get(document, "version"), &version) || version < 1) {
        return pd_fail(error, "version: expected a whole number from 1 up");
    }
    if (version > PD_MANIFEST_VERSION) {
        return pd_fail(error, "the recording has format version %lld, but this profdiff reads up to %d; upgrade it",
                       (long long)version, PD_MANIFEST_VERSION);
    }
    for (int trait = 0; trait < PD_TRAIT_COUNT; trait++) {
        manifest->traits[trait] = copy_optional(pd_json_get(document, pd_trait_keys[trait]));
    }
    manifest->other_command = copy_optional(pd_json_get(document, "other_command"));
    manifest->work_pattern = copy_optional(pd_json_get(document, "work_pattern"));
    manifest->has_added_lines = pd_json_is_true(pd_json_get(document, "added_lines"));
    struct pd_json runs = pd_json_get(document, "runs");
    if (pd_json_type(runs) != PD_JSON_ARRAY) {
        return pd_fail(error, "runs: expected a list");
    }
    struct pd_json run;
    for (struct pd_json_cursor items = pd_json_items(runs); pd_json_next_item(&items, &run);) {
        PD_PUSH(manifest->runs, (struct pd_recorded_run){0});
        if (!read_run(run, &PD_LAST(manifest->runs), error)) {
            return pd_fail(error, "runs[%zu].%s", manifest->runs.count - 1, error->message);
        }
    }
    return read_calibration(pd_json_text(pd_json_get(document, "calibration")), &manifest->calibration, error);
}

bool pd_manifest_read(struct pd_manifest *manifest, const char *directory, struct pd_error *error) {
    *manifest = (struct pd_manifest){0};
    char *path = pd_path_in(directory, PD_MANIFEST_NAME);
    struct pd_source *source = pd_source_open(path);
    struct pd_json_parser *parser = pd_json_parser_new();
    struct pd_text text = pd_source_take_rest(source);
    struct pd_json document;
    bool valid =
        !source->failed && pd_json_parse(parser, text, &document, error) && read_document(document, manifest, error);
    if (!valid) {
        pd_error_set(error, "%s: %s", path, source->failed ? source->error.message : error->message);
    }
    pd_json_parser_free(parser);
    pd_source_free(source);
    free(path);
    return valid;
}

static void write_times(struct pd_fields *fields, const char *name, struct pd_times times) {
    pd_fields_open(fields, name);
    pd_fields_number(fields, "wall_ns", times.wall_ns);
    pd_fields_number(fields, "cpu_ns", times.cpu_ns);
    if (times.work > 0) {
        pd_fields_number(fields, "work", times.work);
    }
    pd_fields_close(fields);
}

static void write_strings(struct pd_fields *fields, const char *name, const pd_string_list *strings) {
    pd_fields_open_list(fields, name);
    PD_EACH (string, *strings) {
        pd_fields_string(fields, NULL, *string);
    }
    pd_fields_close_list(fields);
}

void pd_manifest_write(FILE *out, const struct pd_manifest *manifest) {
    struct pd_fields fields = {.out = out, .mode = PD_FIELDS_JSON};
    pd_fields_open(&fields, NULL);
    pd_fields_number(&fields, "version", PD_MANIFEST_VERSION);
    for (int trait = 0; trait < PD_TRAIT_COUNT; trait++) {
        pd_fields_string(&fields, pd_trait_keys[trait], manifest->traits[trait]);
    }
    if (manifest->other_command) {
        pd_fields_string(&fields, "other_command", manifest->other_command);
    }
    if (manifest->work_pattern) {
        pd_fields_string(&fields, "work_pattern", manifest->work_pattern);
    }
    if (manifest->has_added_lines) {
        pd_fields_bool(&fields, "added_lines", true);
    }
    pd_fields_string(&fields, "calibration", pd_clock_names[manifest->calibration]);
    pd_fields_open_list(&fields, "runs");
    PD_EACH (run, manifest->runs) {
        pd_fields_open_row(&fields);
        write_strings(&fields, "profiles", &run->profiles);
        if (run->mapped_scripts.count) {
            write_strings(&fields, "mapped_scripts", &run->mapped_scripts);
        }
        pd_fields_string(&fields, "started", run->started);
        if (run->commit) {
            pd_fields_string(&fields, "commit", run->commit);
            pd_fields_bool(&fields, "clean", run->is_clean);
        }
        pd_fields_number(&fields, "exit_status", run->exit_status);
        write_times(&fields, "plain", run->plain);
        write_times(&fields, "profiled", run->profiled);
        pd_fields_number(&fields, "blocked_ns", run->blocked_ns);
        pd_fields_close_row(&fields);
    }
    pd_fields_close_list(&fields);
    pd_fields_close(&fields);
    pd_fields_finish(&fields);
}

void pd_recorded_run_release(struct pd_recorded_run *run) {
    pd_string_list_release(&run->profiles);
    pd_string_list_release(&run->mapped_scripts);
    free(run->started);
    free(run->commit);
}

void pd_manifest_release(struct pd_manifest *manifest) {
    for (int trait = 0; trait < PD_TRAIT_COUNT; trait++) {
        free(manifest->traits[trait]);
    }
    PD_EACH (run, manifest->runs) {
        pd_recorded_run_release(run);
    }
    free(manifest->other_command);
    free(manifest->work_pattern);
    free(manifest->runs.items);
    *manifest = (struct pd_manifest){0};
}

char *pd_recorded_settings(const struct pd_manifest *manifest) {
    const char *settings = manifest->traits[PD_TRAIT_SETTINGS];
    bool has_perfs_inlining = !manifest->has_added_lines && pd_text_ends(pd_text_of(settings), " Hz, fp");
    return pd_format("%s%s", settings ? settings : "", has_perfs_inlining ? ", inlining left to perf" : "");
}

double pd_recorded_length_ns(const struct pd_manifest *manifest, const struct pd_recorded_run *run) {
    if (manifest->calibration == PD_CLOCK_NONE) {
        return 0;
    }
    return manifest->calibration == PD_CLOCK_CPU ? run->plain.cpu_ns : run->plain.wall_ns;
}
