#include "read/read.h"

#include <stdio.h>
#include <sys/stat.h>

#include "base/bounds.h"
#include "input/files_read.h"
#include "model/check.h"
#include "model/graph.h"
#include "read/demangling.h"
#include "read/foreign_files.h"
#include "read/json_documents.h"
#include "read/markers.h"
#include "read/parts.h"

static const struct pd_format *detect_directory(const char *path) {
    for (size_t i = 0; pd_format_at(i); i++) {
        if (pd_format_at(i)->probe_directory && pd_format_at(i)->probe_directory(path)) {
            return pd_format_at(i);
        }
    }
    return NULL;
}

bool pd_is_one_run(const char *directory) {
    return detect_directory(directory) != NULL;
}

/* Finds the format, or sets `is_json`. The JSON formats are told apart after parsing. */
static const struct pd_format *detect(struct pd_text start, bool *is_json) {
    bool tried_json = false;
    for (size_t i = 0; pd_format_at(i); i++) {
        const struct pd_format *format = pd_format_at(i);
        if (format->probe_json && !tried_json) {
            tried_json = true;
            *is_json = pd_looks_like_json(start);
        }
        if (*is_json) {
            return NULL;
        }
        if (format->probe && format->probe(start)) {
            return format;
        }
    }
    return NULL;
}

static enum pd_read_outcome refuse_unknown_format(struct pd_reading *reading, const struct pd_foreign_file *foreign) {
    pd_reading_set_error(reading, PD_AT_FILE, 0, "not a profile in a known format; %s%s", foreign ? "it is " : "",
                         foreign ? foreign->hint : PD_FORMATS_HINT);
    return PD_READ_UNKNOWN_FORMAT;
}

static size_t memory_used(const void *context) {
    const struct pd_reading *reading = context;
    size_t bytes = pd_profile_memory(reading->profile);
    PD_EACH (run, reading->runs) {
        bytes += pd_profile_memory(*run);
    }
    return bytes;
}

/* Such text would be read as one long line. */
static bool has_lone_carriage_returns(struct pd_text start) {
    start = pd_text_trim(start);
    return !pd_text_contains(start, "\n") && pd_text_contains(start, "\r") && !pd_holds_control_bytes(start);
}

static enum pd_read_outcome read_file(struct pd_reading *reading) {
    reading->source->guard.memory_used = memory_used;
    reading->source->guard.context = reading;
    struct pd_text start = pd_source_peek(reading->source);
    if (!pd_text_trim_start(start).size && reading->source->ended) {
        pd_reading_set_error(reading, PD_AT_FILE, 0, "%s; expected a profile",
                             reading->source->cut_short ? "the compressed data ends too early" : "the input is empty");
        return reading->source->cut_short ? PD_READ_FAILED : PD_READ_NO_COST;
    }
    bool is_json = false;
    const struct pd_foreign_file *foreign = pd_foreign_file_of(start);
    if (reading->format) {
        is_json = reading->format->read_json && (!reading->format->read || pd_looks_like_json(start));
    } else if (!foreign || !foreign->is_certain) {
        reading->format = detect(start, &is_json);
    }
    if (!is_json && has_lone_carriage_returns(start)) {
        pd_reading_set_error(reading, PD_AT_FILE, 0, "its lines end in CR alone; expected LF or CRLF");
        return PD_READ_FAILED;
    }
    if (is_json && !pd_read_json(reading)) {
        return PD_READ_FAILED;
    }
    if (!reading->format) {
        return refuse_unknown_format(reading, foreign);
    }
    if (is_json) {
        return PD_READ_DONE;
    }
    bool done = pd_read_in_parts(reading) || reading->format->read(reading);
    return done && (!reading->format->finish || reading->format->finish(reading)) ? PD_READ_DONE : PD_READ_FAILED;
}

static void warn_of_skipped_lines(struct pd_reading *reading, enum pd_warning_code code,
                                  struct pd_skipped_lines skipped, const char *kind) {
    if (skipped.count) {
        pd_reading_warn(reading, code, skipped.first, "skipped %llu %s line%s, the first at line %llu",
                        (unsigned long long)skipped.count, kind, skipped.count == 1 ? "" : "s",
                        (unsigned long long)skipped.first);
    }
}

static void abort_if_invalid(const struct pd_reading *reading, const struct pd_profile *run) {
    const char *fault = pd_profile_check(run);
    if (fault) {
        fprintf(stderr, "profdiff: bug in the %s reader: %s\n", reading->format->name, fault);
        abort();
    }
}

static bool finish_run(struct pd_reading *reading, struct pd_profile *run) {
    if (PD_SANITIZED) {
        abort_if_invalid(reading, run);
    }
    run->format = reading->format->name;
    if (run->stacks.nodes.count > PD_MAX_STACK_DEPTH && pd_stacks_depth(&run->stacks) > PD_MAX_STACK_DEPTH) {
        return pd_reading_fail_file(reading, "a stack is deeper than the limit of %d frames", PD_MAX_STACK_DEPTH);
    }
    PD_EACH (metric, run->metrics) {
        if (metric->kind == PD_KIND_SAMPLED && metric->sample_cost == 0) {
            metric->sample_cost = metric->sample_count > 0 ? fabs(pd_metric_total(metric)) / metric->sample_count : 1;
        }
    }
    /* Calls alone do not count as cost: a run whose times are all 0 measured nothing. */
    if (pd_profile_has_cost(run)) {
        pd_graph_add_calls_metric(run);
    }
    return true;
}

static enum pd_read_outcome finish_runs(struct pd_reading *reading) {
    if (!reading->runs.count || reading->profile->metrics.count) {
        PD_PUSH(reading->runs, reading->profile);
        reading->profile = NULL;
    }
    bool any_cost = false;
    PD_EACH (run, reading->runs) {
        if (!reading->options->detail.text) {
            *run = pd_demangle_profile(pd_without_markers(*run), reading->format->has_parameters);
        }
        if (!finish_run(reading, *run)) {
            return PD_READ_FAILED;
        }
        any_cost |= pd_profile_has_cost(*run);
    }
    warn_of_skipped_lines(reading, PD_WARNING_STRAY_LINES, reading->stray, "stray");
    warn_of_skipped_lines(reading, PD_WARNING_DAMAGED, reading->damaged, "unreadable");
    if (!any_cost) {
        pd_reading_set_error(reading, PD_AT_FILE, 0, "holds no cost; expected %s data with at least one sample or call",
                             reading->format->name);
    }
    return any_cost ? PD_READ_DONE : reading->damaged.count ? PD_READ_FAILED : PD_READ_NO_COST;
}

/* A failure to read or decompress the input explains any error of the reader, so it is reported instead. */
static enum pd_read_outcome check_source(struct pd_reading *reading, enum pd_read_outcome outcome) {
    struct pd_source *source = reading->source;
    if (outcome == PD_READ_DONE) {
        pd_source_finish(source);
    }
    if (source->failed) {
        pd_reading_set_error(reading, PD_AT_FILE, 0, "%s", source->error.message);
        return PD_READ_FAILED;
    }
    pd_reading_warn_of_zeros(reading);
    if (source->cut_short) {
        pd_reading_warn(reading, PD_WARNING_CUT_SHORT, 0, "the file ends early; only what came before was read");
        return outcome == PD_READ_DONE ? outcome : PD_READ_FAILED;
    }
    return outcome;
}

enum pd_read_outcome pd_read_source(const char *path, struct pd_source *source, const struct pd_read_options *options,
                                    pd_profiles *runs, pd_warnings *warnings, struct pd_error *error) {
    struct pd_reading reading = {.path = path,
                                 .name = pd_source_name(path),
                                 .options = options,
                                 .format = source ? options->format : detect_directory(path),
                                 .source = source,
                                 .profile = pd_profile_new(options->detail),
                                 .error = error};
    enum pd_read_outcome outcome;
    if (source) {
        outcome = check_source(&reading, read_file(&reading));
    } else if (reading.format) {
        outcome = reading.format->read_directory(&reading) ? PD_READ_DONE : PD_READ_FAILED;
    } else {
        outcome = refuse_unknown_format(&reading, NULL);
    }
    if (outcome == PD_READ_DONE) {
        outcome = finish_runs(&reading);
    }
    if (outcome == PD_READ_DONE) {
        PD_EACH (run, reading.runs) {
            PD_PUSH(*runs, *run);
        }
        reading.runs.count = 0;
        pd_warnings_take(warnings, &reading.warnings);
    }
    pd_reading_release(&reading);
    return outcome;
}

enum pd_read_outcome pd_read(const char *path, const struct pd_read_options *options, pd_profiles *runs,
                             pd_warnings *warnings, struct pd_error *error) {
    struct stat status;
    bool is_directory = strcmp(path, "-") != 0 && stat(path, &status) == 0 && S_ISDIR(status.st_mode);
    enum pd_read_outcome outcome =
        pd_read_source(path, is_directory ? NULL : pd_source_open(path), options, runs, warnings, error);
    if (outcome == PD_READ_UNKNOWN_FORMAT) {
        pd_files_read_remove(path); /* it may be an earlier result that was saved among the runs */
    }
    return outcome;
}
