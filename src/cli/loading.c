#include "cli/loading.h"

#include <sys/stat.h>
#include <unistd.h>

#include "base/parallel.h"
#include "cli/messages.h"
#include "cli/progress.h"
#include "input/files_read.h"
#include "runs/load.h"
#include "runs/settings.h"
#include "runs/waiting.h"

enum { MOST_JOBS = 256 };

const struct pd_option pd_input_options[] = {
    {"input-format", 0, "NAME", "Read the inputs as this format, whatever they look like", PD_FORMAT(input.format)},
    {"select-run", 0, "N", "Of a file that holds several runs, read only the Nth, from 1",
     PD_COUNT(input.selected_run, 1, UINT_MAX)},
    {"time", 0, "TIME", "Each run's real length, such as 701ms; gives the metric 'time'",
     PD_DURATION(input.both.length_ns)},
    {"binary", 0, "PATH", "A binary, or a directory of them, for naming addresses; may be repeated",
     PD_TEXTS(input.both.binaries)},
    {"source", 0, "DIR", "A directory in which to look for source maps; may be repeated", PD_TEXTS(input.both.sources)},
    {"no-source-maps", 0, NULL, "Leave JavaScript in its generated names", PD_FLAG(input.ignores_source_maps)},
    {0},
};

const struct pd_option pd_side_options[] = {
    {"base-time", 0, "TIME", "--time for the base alone", PD_DURATION(input.sides[PD_BASE].length_ns)},
    {"head-time", 0, "TIME", "--time for the head alone", PD_DURATION(input.sides[PD_HEAD].length_ns)},
    {"base-binary", 0, "PATH", "--binary for the base alone", PD_TEXTS(input.sides[PD_BASE].binaries)},
    {"head-binary", 0, "PATH", "--binary for the head alone", PD_TEXTS(input.sides[PD_HEAD].binaries)},
    {"base-source", 0, "DIR", "--source for the base alone", PD_TEXTS(input.sides[PD_BASE].sources)},
    {"head-source", 0, "DIR", "--source for the head alone", PD_TEXTS(input.sides[PD_HEAD].sources)},
    {0},
};

const struct pd_option pd_view_options[] = {
    {"metric", 'm', "NAME", "The metric to use; 'profdiff info' lists a profile's own", PD_TEXT(query.metric)},
    {"kind", 0, "exact|sampled|traced", "How the metric was measured, which decides how changes are tested",
     PD_CHOICE(query.kind), PD_GIVEN(query.has_kind)},
    {"by", 0, "function|line|file|module|thread", "What a row stands for", PD_CHOICE(query.grouping)},
    {"thread", 0, "REGEX", "Keep only threads whose name or id matches", PD_REGEX(query.thread)},
    {"focus", 0, "REGEX", "Keep only stacks through a matching function", PD_REGEX(query.focus)},
    {"ignore", 0, "REGEX", "Drop stacks through a matching function", PD_REGEX(query.ignore)},
    {"hide", 0, "REGEX", "Charge matching functions to their callers", PD_REGEX(query.hide)},
    {"rename", 0, "REGEX=REPLACEMENT", "Rewrite functions' names before they are matched; may be repeated",
     PD_REPLACEMENTS(query.renames)},
    {"split", 0, "proportional|equal", "How stacks estimated from a call graph divide a shared callee",
     PD_CHOICE(query.split)},
    {0},
};

const struct pd_option pd_reading_options[] = {
    {"jobs", 'j', "N", "Threads to use (default: one per processor)", PD_COUNT(jobs, 1, UINT_MAX)},
    {"strict", 0, NULL, "Turn warnings into errors", PD_FLAG(is_strict)},
    {0},
};

unsigned pd_job_count(const struct pd_settings *settings) {
    unsigned count = settings->jobs ? settings->jobs : pd_processor_count();
    return count < MOST_JOBS ? count : MOST_JOBS;
}

struct sides {
    size_t count;
    struct pd_set_source sources[2];
    pd_words binaries[2];
    pd_words directories[2];
    struct pd_run_set sets[2];
};

static bool find_inputs(const pd_operands *operands, struct sides *sides, struct pd_error *error) {
    size_t standard_inputs = 0;
    for (size_t i = 0; i < operands->count; i++) {
        PD_EACH (word, operands->items[i]) {
            standard_inputs += strcmp(*word, "-") == 0;
            if (!pd_inputs_add(&sides->sources[sides->count == 2 ? i : 0].inputs, *word, error)) {
                return false;
            }
        }
    }
    return standard_inputs < 2 || pd_fail(error, "standard input (-) can be read only once");
}

static bool add_binaries(pd_words *binaries, const pd_words *paths, struct pd_error *error) {
    PD_EACH (path, *paths) {
        if (access(*path, F_OK) != 0) {
            return pd_fail(error, "%s: there is no such binary or directory", *path);
        }
        PD_PUSH(*binaries, *path);
        pd_files_read_add(*path); /* an input even if no profile turns out to need it */
    }
    return true;
}

static bool add_directories(pd_words *directories, const pd_words *paths, struct pd_error *error) {
    PD_EACH (path, *paths) {
        struct stat status;
        if (stat(*path, &status) != 0 || !S_ISDIR(status.st_mode)) {
            return pd_fail(error, "%s: there is no such source directory", *path);
        }
        PD_PUSH(*directories, *path);
    }
    return true;
}

static bool plan_sides(const struct pd_settings *settings, const pd_operands *operands, struct pd_reading_rules rules,
                       struct sides *sides, struct pd_error *error) {
    bool holds_both_sides = rules.sides != PD_ONE_SIDE && settings->input.format == pd_format_named("diff-folded");
    size_t least = rules.sides == PD_TWO_SIDES && !holds_both_sides ? 2 : 1;
    size_t most = holds_both_sides ? 1 : 2;
    if (!pd_expect_operands(settings->command, operands, least, rules.sides == PD_ONE_SIDE ? SIZE_MAX : most, error)) {
        return false;
    }
    sides->count = rules.sides != PD_ONE_SIDE && (holds_both_sides || operands->count == 2) ? 2 : 1;
    enum pd_grouping grouping = settings->query.grouping;
    for (size_t side = 0; side < sides->count; side++) {
        const struct pd_side_settings *own = &settings->input.sides[side];
        const struct pd_side_settings *both = &settings->input.both;
        pd_words *binaries = &sides->binaries[side];
        pd_words *directories = &sides->directories[side];
        if (!add_binaries(binaries, &own->binaries, error) || !add_binaries(binaries, &both->binaries, error) ||
            !add_directories(directories, &own->sources, error) ||
            !add_directories(directories, &both->sources, error)) {
            return false;
        }
        sides->sources[side].directories =
            (struct pd_source_directories){directories->items, directories->count, own->sources.count};
        sides->sources[side].length_ns = own->length_ns > 0 ? own->length_ns : both->length_ns;
        sides->sources[side].options = (struct pd_read_options){
            .format = settings->input.format,
            .detail.lines = rules.wants_lines || grouping == PD_BY_LINE || grouping == PD_BY_FILE,
            .binaries = binaries->items,
            .binary_count = binaries->count};
    }
    return find_inputs(operands, sides, error);
}

static void warn_of_ignored_options(const struct pd_settings *settings, size_t operand_count, size_t side_count,
                                    pd_warnings *warnings) {
    const struct pd_side_settings *head = &settings->input.sides[PD_HEAD];
    if (side_count == 1 && head->length_ns > 0) {
        pd_warn(warnings, PD_WARNING_IGNORED_OPTION, NULL, 0, "--head-time has no effect without a HEAD; use --time");
    }
    if (side_count == 1 && head->binaries.count) {
        pd_warn(warnings, PD_WARNING_IGNORED_OPTION, NULL, 0,
                "--head-binary has no effect without a HEAD; use --binary");
    }
    if (side_count == 1 && head->sources.count) {
        pd_warn(warnings, PD_WARNING_IGNORED_OPTION, NULL, 0,
                "--head-source has no effect without a HEAD; use --source");
    }
    if (side_count > operand_count && settings->input.selected_run) {
        pd_warn(warnings, PD_WARNING_IGNORED_OPTION, NULL, 0,
                "--select-run has no effect here, as the two columns of diff-folded are the base and the head");
    }
}

/* 0 if any input's size is unknown. */
static uint64_t planned_bytes(const struct sides *sides) {
    uint64_t bytes = 0;
    for (size_t side = 0; side < sides->count; side++) {
        PD_EACH (input, sides->sources[side].inputs) {
            struct stat status;
            if (stat(input->path, &status) != 0 || !S_ISREG(status.st_mode)) {
                return 0;
            }
            bytes += (uint64_t)status.st_size;
        }
    }
    return bytes;
}

static struct pd_query query_of(const struct pd_settings *settings) {
    return (struct pd_query){.metric = settings->query.metric,
                             .kind = settings->query.has_kind ? &settings->query.kind : NULL,
                             .thread = settings->query.thread,
                             .focus = settings->query.focus,
                             .ignore = settings->query.ignore,
                             .hide = settings->query.hide,
                             .grouping = settings->query.grouping,
                             .split = settings->query.split,
                             .per_run = settings->query.per_run};
}

static bool load_study(const struct pd_settings *settings, struct sides *sides, bool splits_columns,
                       struct pd_study *study, struct pd_error *error) {
    struct pd_query query = query_of(settings);
    struct pd_load_plan load = {.sources = sides->sources,
                                .set_count = sides->count,
                                .splits_columns = splits_columns,
                                .selected_run = settings->input.selected_run,
                                .kind = query.kind,
                                .ignores_source_maps = settings->input.ignores_source_maps,
                                .renames = settings->query.renames,
                                .jobs = pd_job_count(settings),
                                .keeps_thread_ids = query.thread != NULL,
                                .estimates_stacks = pd_query_needs_stacks(&query) ? &query.split : NULL};
    bool commands_may_differ = pd_inputs_are_paired(&sides->sources[PD_BASE].inputs, &sides->sources[PD_HEAD].inputs);
    struct pd_study_plan plan = {&sides->sets[PD_BASE], sides->count == 2 ? &sides->sets[PD_HEAD] : NULL, query,
                                 commands_may_differ, load.jobs};
    struct pd_progress *progress = pd_progress_start(planned_bytes(sides));
    bool done = pd_load_run_sets(sides->sets, &load, &study->warnings, error) && pd_study_init(study, &plan, error);
    pd_progress_stop(progress);
    if (done) {
        pd_check_settings(&sides->sources[PD_BASE].inputs, &sides->sources[PD_HEAD].inputs, &study->warnings);
        pd_check_waiting(&sides->sources[PD_BASE].inputs, &sides->sources[PD_HEAD].inputs, &study->warnings);
    }
    return done;
}

enum pd_status pd_with_study(const struct pd_settings *settings, const pd_operands *operands,
                             struct pd_reading_rules rules, pd_study_action *action, struct pd_error *error) {
    struct sides sides = {0};
    struct pd_study study = {0};
    bool done = plan_sides(settings, operands, rules, &sides, error);
    if (done) {
        done = load_study(settings, &sides, sides.count > operands->count, &study, error);
        warn_of_ignored_options(settings, operands->count, sides.count, &study.warnings);
    }
    if (rules.earlier_warnings) {
        pd_warnings_take(&study.warnings, rules.earlier_warnings);
    }
    struct pd_error unused;
    done = (rules.is_silent || pd_tell_warnings(settings, &study.warnings, done ? error : &unused)) && done;
    enum pd_status status = done ? action(settings, &study, error) : PD_FAILED;
    pd_study_release(&study);
    for (int side = 0; side < 2; side++) {
        pd_run_set_release(&sides.sets[side]);
        pd_inputs_release(&sides.sources[side].inputs);
        PD_RELEASE(sides.binaries[side]);
        PD_RELEASE(sides.directories[side]);
    }
    return status;
}
