#include "cli/loading.h"

#include <sys/stat.h>

#include "base/parallel.h"
#include "cli/messages.h"
#include "cli/progress.h"

enum { MOST_JOBS = 256 };

const struct pd_option pd_input_options[] = {
    {"input-format", 0, "NAME", "Read the inputs as this format, whatever they look like"},
    {"select-run", 0, "N", "Of a file that holds several runs, read only the Nth, from 1"},
    {"time", 0, "TIME", "Each run's real length, such as 701ms; gives the metric 'time'"},
    {"binary", 0, "PATH", "A binary, or a directory of them, for naming addresses; may be repeated"},
    {0},
};

const struct pd_option pd_side_options[] = {
    {"base-time", 0, "TIME", "--time for the base alone"},
    {"head-time", 0, "TIME", "--time for the head alone"},
    {"base-binary", 0, "PATH", "--binary for the base alone"},
    {"head-binary", 0, "PATH", "--binary for the head alone"},
    {0},
};

/* Choices stand in the order of their enums. */
const struct pd_option pd_view_options[] = {
    {"metric", 'm', "NAME", "The metric to use; 'profdiff info' lists a profile's own"},
    {"kind", 0, "exact|sampled|traced", "How the metric was measured, which decides how changes are tested"},
    {"by", 0, "function|line|file|module|thread", "What a row stands for"},
    {"thread", 0, "REGEX", "Keep only threads whose name or id matches"},
    {"focus", 0, "REGEX", "Keep only stacks through a matching function"},
    {"ignore", 0, "REGEX", "Drop stacks through a matching function"},
    {"hide", 0, "REGEX", "Charge matching functions to their callers"},
    {"split", 0, "proportional|equal", "How stacks estimated from a call graph divide a shared callee"},
    {0},
};

const struct pd_option pd_reading_options[] = {
    {"jobs", 'j', "N", "Threads to use (default: one per processor)"},
    {"strict", 0, NULL, "Turn warnings into errors"},
    {0},
};

bool pd_option_jobs(const struct pd_arguments *arguments, unsigned *jobs, struct pd_error *error) {
    size_t count = pd_processor_count();
    bool valid = pd_option_count(arguments, "jobs", 1, &count, error);
    *jobs = count < MOST_JOBS ? (unsigned)count : MOST_JOBS;
    return valid;
}

static bool find_format(const struct pd_arguments *arguments, const struct pd_format **format, struct pd_error *error) {
    const char *name = pd_option_value(arguments, "input-format");
    *format = name ? pd_format_named(name) : NULL;
    if (name && !*format) {
        char *names = pd_format_names();
        pd_error_set(error, "there is no input format '%s'; profdiff reads %s", name, names);
        free(names);
    }
    return !name || *format;
}

static bool plan_view(const struct pd_arguments *arguments, struct pd_study_plan *plan, struct pd_error *error) {
    plan->metric = pd_option_value(arguments, "metric");
    plan->overrides_kind = pd_option_value(arguments, "kind") != NULL;
    plan->kind = (enum pd_kind)pd_option_choice(arguments, "kind");
    plan->view.grouping = (enum pd_grouping)pd_option_choice(arguments, "by");
    plan->view.split = (enum pd_split)pd_option_choice(arguments, "split");
    plan->view.fold_clones = plan->side_count == 2;
    return pd_option_regex(arguments, "thread", &plan->view.thread, error) &&
           pd_option_regex(arguments, "focus", &plan->view.focus, error) &&
           pd_option_regex(arguments, "ignore", &plan->view.ignore, error) &&
           pd_option_regex(arguments, "hide", &plan->view.hide, error);
}

bool pd_check_loading_options(const struct pd_arguments *arguments, struct pd_error *error) {
    struct pd_study_plan plan = {0};
    bool valid = plan_view(arguments, &plan, error) && pd_option_jobs(arguments, &plan.jobs, error);
    pd_view_release(&plan.view);
    return valid;
}

static bool plan_inputs(const struct pd_arguments *arguments, struct pd_study_plan *plan, struct pd_error *error) {
    size_t standard_inputs = 0;
    for (size_t i = 0; i < arguments->operands.count; i++) {
        PD_EACH (word, arguments->operands.items[i]) {
            standard_inputs += strcmp(*word, "-") == 0;
            if (!pd_inputs_add(&plan->sides[plan->side_count == 2 ? i : 0].inputs, *word, error)) {
                return false;
            }
        }
    }
    return standard_inputs < 2 || pd_fail(error, "standard input (-) can be read only once");
}

static bool plan_side(const struct pd_arguments *arguments, struct pd_side_plan *plan, size_t side, pd_words *binaries,
                      struct pd_error *error) {
    pd_option_values(arguments, side == PD_BASE ? "base-binary" : "head-binary", binaries);
    pd_option_values(arguments, "binary", binaries);
    plan->options.binaries = binaries->items;
    plan->options.binary_count = binaries->count;
    PD_EACH (path, *binaries) {
        struct stat status;
        if (stat(*path, &status) != 0) {
            return pd_fail(error, "%s: there is no such binary or directory", *path);
        }
    }
    return pd_option_duration(arguments, "time", &plan->length_ns, error) &&
           pd_option_duration(arguments, side == PD_BASE ? "base-time" : "head-time", &plan->length_ns, error);
}

static bool plan_study(const struct pd_arguments *arguments, struct pd_needs needs, struct pd_study_plan *plan,
                       pd_words binaries[2], struct pd_error *error) {
    const struct pd_format *format;
    if (!find_format(arguments, &format, error)) {
        return false;
    }
    bool holds_both_sides = needs.operands != PD_ONE_SIDE && format == pd_format_named("diff-folded");
    size_t least = needs.operands == PD_TWO_SIDES && !holds_both_sides ? 2 : 1;
    size_t most = holds_both_sides ? 1 : 2;
    if (!pd_arguments_expect(arguments, least, needs.operands == PD_ONE_SIDE ? SIZE_MAX : most, error)) {
        return false;
    }
    plan->side_count = needs.operands != PD_ONE_SIDE && (holds_both_sides || arguments->operands.count == 2) ? 2 : 1;
    plan->kept_runs = plan->side_count == 2 || needs.kept_runs == PD_KEEP_ALL_RUNS ? needs.kept_runs : PD_KEEP_NO_RUNS;
    plan->per_run = needs.per_run || pd_option_value(arguments, "mean");
    plan->commands_may_differ = needs.commands_may_differ;
    if (!plan_view(arguments, plan, error) || !pd_option_jobs(arguments, &plan->jobs, error) ||
        !pd_option_count(arguments, "select-run", 1, &plan->selected_run, error)) {
        return false;
    }
    for (size_t side = 0; side < plan->side_count; side++) {
        plan->sides[side].options.format = format;
        plan->sides[side].options.detail.lines =
            needs.wants_lines || plan->view.grouping == PD_BY_LINE || plan->view.grouping == PD_BY_FILE;
        if (!plan_side(arguments, &plan->sides[side], side, &binaries[side], error)) {
            return false;
        }
    }
    return plan_inputs(arguments, plan, error);
}

static bool check_output_is_no_input(const char *output, const struct pd_study_plan *plan, struct pd_error *error) {
    struct stat written;
    if (!output || stat(output, &written) != 0 || !S_ISREG(written.st_mode)) {
        return true;
    }
    for (size_t side = 0; side < plan->side_count; side++) {
        PD_EACH (input, plan->sides[side].inputs) {
            struct stat read;
            /* What merely lies in a directory may be the result of the last time. */
            if (!input->is_optional && stat(input->path, &read) == 0 && read.st_dev == written.st_dev &&
                read.st_ino == written.st_ino) {
                return pd_fail(error, "%s: the output would replace this input", input->path);
            }
        }
    }
    return true;
}

/* 0 if any input's size is unknown. */
static uint64_t planned_bytes(const struct pd_study_plan *plan) {
    uint64_t bytes = 0;
    for (size_t side = 0; side < plan->side_count; side++) {
        PD_EACH (input, plan->sides[side].inputs) {
            struct stat status;
            if (stat(input->path, &status) != 0 || !S_ISREG(status.st_mode)) {
                return 0;
            }
            bytes += (uint64_t)status.st_size;
        }
    }
    return bytes;
}

bool pd_load_operands(const struct pd_arguments *arguments, struct pd_needs needs, struct pd_study *study,
                      struct pd_error *error) {
    *study = (struct pd_study){0};
    struct pd_study_plan plan = {0};
    pd_words binaries[2] = {{0}, {0}};
    bool done = plan_study(arguments, needs, &plan, binaries, error) &&
                check_output_is_no_input(pd_option_value(arguments, "output"), &plan, error);
    if (done) {
        struct pd_progress *progress = pd_progress_start(planned_bytes(&plan));
        done = pd_study_load(study, &plan, error);
        pd_progress_stop(progress);
    }
    if (needs.earlier_warnings) {
        pd_warnings_take(&study->warnings, needs.earlier_warnings);
    }
    struct pd_error unused;
    done = pd_tell_warnings(arguments, &study->warnings, done ? error : &unused) && done;
    for (int side = 0; side < 2; side++) {
        pd_inputs_release(&plan.sides[side].inputs);
        PD_RELEASE(binaries[side]);
    }
    pd_view_release(&plan.view);
    return done;
}
