#include "record/collect.h"

#include <errno.h>
#include <sys/stat.h>

#include "input/source.h"
#include "output/export/pprof.h"
#include "read/read.h"
#include "record/files.h"
#include "record/unrooted.h"
#include "source/mapping.h"

/* The state while one run is saved. */
struct saving {
    struct pd_profile_summary *summary;
    const struct pd_profiler *profiler;
    const struct pd_profiling *profiling;
    const struct pd_recording *recording;
    struct pd_recorded_run *run;
    struct pd_mapping *mapping; /* NULL if source maps are ignored */
    struct pd_error *error;
};

/* These formats hold raw addresses, which mean nothing once the program is rebuilt. They are saved as pprof, with
 * names. */
static bool needs_binaries(const char *format) {
    return strcmp(format, "gperftools") == 0 || strcmp(format, "perf-data") == 0;
}

static bool is_compressed(const char *path) {
    struct pd_source *source = pd_source_open(path);
    bool is_unpacked = source->is_unpacked;
    pd_source_free(source);
    return is_unpacked;
}

static bool save_profile(const struct saving *saving, const char *path, const struct pd_profile *profile) {
    /* Source maps are applied now, since the bundle and its map may be rebuilt or gone when the run is read. */
    struct pd_profile *mapped =
        saving->mapping ? pd_map_profile(saving->mapping, profile, (struct pd_run_origin){0}) : NULL;
    bool is_converted = mapped || needs_binaries(profile->format);
    bool needs_gzip = !is_converted && !is_compressed(path);
    char *extension = pd_format("%s%s", is_converted ? "pb" : profile->format, is_converted || needs_gzip ? ".gz" : "");
    FILE *out = pd_recording_open_profile(saving->recording, saving->run, extension, saving->error);
    free(extension);
    if (!out) {
        pd_profile_free(mapped);
        return false;
    }
    bool written = is_converted ? pd_write_pprof(out, mapped ? mapped : profile, saving->error)
                                : pd_copy_file(path, out, needs_gzip) ||
                                      pd_fail(saving->error, "cannot read %s: %s", path, strerror(errno));
    pd_profile_free(mapped);
    return pd_recording_close_profile(saving->recording, saving->run, out, saving->error) && written;
}

static bool is_whole(const struct saving *saving, const pd_warnings *warnings) {
    PD_EACH (warning, *warnings) {
        if (warning->code == PD_WARNING_CUT_SHORT || warning->code == PD_WARNING_DAMAGED) {
            return pd_fail(saving->error, "the profiler left an incomplete profile: %s", warning->message);
        }
    }
    return true;
}

static bool has_module(const struct pd_profile *profile, const char *name) {
    PD_EACH (frame, profile->frames) {
        if (pd_text_is(pd_text_basename(pd_profile_function_text(profile, frame->function).module), name)) {
            return true;
        }
    }
    return false;
}

static void add_to_summary(const struct saving *saving, const struct pd_profile *profile, const pd_warnings *warnings) {
    struct pd_profile_summary *summary = saving->summary;
    const struct pd_metric *metric = &profile->metrics.items[pd_profile_default_metric(profile)];
    summary->kind = metric->kind;
    summary->unit = metric->unit;
    if (saving->profiler->can_unwind_dwarf) {
        summary->cost += pd_metric_total(metric);
        summary->unrooted_cost += pd_unrooted_cost(profile, metric);
        summary->callerless_cost += pd_callerless_cost(profile, metric);
    }
    if (metric->combination == PD_COMBINE_PEAK) {
        summary->peak_bytes = fmax(summary->peak_bytes, pd_metric_total(metric));
    }
    summary->has_jvm |= has_module(profile, "libjvm.so");
    PD_EACH (warning, *warnings) {
        if (needs_binaries(profile->format) && !pd_has_warning(&summary->warnings, warning->code)) {
            pd_warn(&summary->warnings, warning->code, NULL, 0, "%s", warning->message);
        }
    }
}

static const struct pd_profile *first_with_cost(const pd_profiles *profiles) {
    size_t index = 0;
    while (!pd_profile_has_cost(profiles->items[index])) {
        index++;
    }
    return profiles->items[index];
}

static bool collect_file(const struct saving *saving, const char *path) {
    struct stat status;
    if (stat(path, &status) != 0 || status.st_size == 0) {
        return true;
    }
    struct pd_read_options options = {
        .detail.lines = true, .binaries = &saving->profiling->scratch, .binary_count = 1, .jobs = 1};
    pd_profiles profiles = {0};
    pd_warnings warnings = {0};
    enum pd_read_outcome outcome = pd_read(path, &options, &profiles, &warnings, saving->error);
    bool done = outcome == PD_READ_NO_COST;
    if (outcome == PD_READ_DONE) {
        add_to_summary(saving, first_with_cost(&profiles), &warnings);
        done = is_whole(saving, &warnings) && save_profile(saving, path, first_with_cost(&profiles));
    } else if (!done) {
        pd_error_set(saving->error, "the profiler's output is unreadable: %s", saving->error->message);
    }
    PD_EACH (profile, profiles) {
        pd_profile_free(*profile);
    }
    PD_RELEASE(profiles);
    pd_warnings_release(&warnings);
    return done;
}

bool pd_collect_profiles(struct pd_profile_summary *summary, const struct pd_profiler *profiler,
                         const struct pd_profiling *profiling, const struct pd_recording *recording,
                         struct pd_recorded_run *run, struct pd_error *error) {
    /* Each run reads the maps anew, since the command itself may build them. */
    struct pd_mapping *mapping = profiling->settings.ignores_source_maps ? NULL : pd_mapping_new();
    struct saving saving = {summary, profiler, profiling, recording, run, mapping, error};
    pd_string_list names = pd_list_directory(profiling->folder);
    bool done = true;
    for (size_t i = 0; done && i < names.count; i++) {
        char *path = pd_path_in(profiling->folder, names.items[i]);
        done = collect_file(&saving, path);
        free(path);
    }
    if (mapping) {
        pd_mapping_list_scripts(mapping, &run->mapped_scripts);
        if (!summary->warnings.count) {
            pd_mapping_warn(mapping, &summary->warnings);
        }
        pd_mapping_free(mapping);
    }
    pd_string_list_release(&names);
    return done;
}
