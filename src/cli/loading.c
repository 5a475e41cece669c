#include "cli/loading.h"

#include <sys/stat.h>
#include <unistd.h>

#include "base/parallel.h"
#include "cli/divisor.h"
#include "cli/messages.h"
#include "cli/progress.h"
#include "input/files_read.h"
#include "runs/load.h"
#include "runs/settings.h"
#include "runs/waiting.h"

enum { MOST_JOBS = 256 };

unsigned pd_job_count(const struct pd_settings *settings) {
    unsigned count = settings->jobs ? settings->jobs : pd_processor_count();
    return count < MOST_JOBS ? count : MOST_JOBS;
}

struct sides {
    size_t count;
    enum pd_sharing sharing;
    struct pd_set_source sources[2];
    pd_words binaries[2];
    pd_words directories[2];
    struct pd_source_choice source;
    struct pd_run_set sets[2];
};

bool pd_find_inputs(const struct pd_settings *settings, const pd_operands *operands, struct pd_set_source *sources,
                    size_t count, struct pd_error *error) {
    size_t standard_inputs = 0;
    for (size_t i = 0; i < operands->count; i++) {
        PD_EACH (word, operands->items[i]) {
            standard_inputs += strcmp(*word, "-") == 0;
            if (!pd_inputs_add(&sources[count > 1 ? i : 0].inputs, *word, &settings->store, error)) {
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
        pd_files_read_add(*path); /* so that no output replaces it, even if no profile needs it */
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

bool pd_check_search_paths(const struct pd_side_settings *side, struct pd_error *error) {
    pd_words paths = {0};
    bool valid = add_binaries(&paths, &side->binaries, error) && add_directories(&paths, &side->sources, error);
    PD_RELEASE(paths);
    return valid;
}

static const pd_label_filters *labels_of(const struct pd_side_settings *side) {
    return side->labels.count ? &side->labels : NULL;
}

struct pd_query pd_query_of(const struct pd_settings *settings) {
    return (struct pd_query){
        .metric = settings->query.metric,
        .kind = settings->query.has_kind ? &settings->query.kind : NULL,
        .thread = settings->query.thread,
        .focus = settings->query.focus,
        .ignore = settings->query.ignore,
        .hide = settings->query.hide,
        .labels = labels_of(&settings->input.both),
        .side_labels = {labels_of(&settings->input.sides[PD_BASE]), labels_of(&settings->input.sides[PD_HEAD])},
        .grouping = settings->query.grouping.by,
        .label_key = settings->query.grouping.label_key,
        .split = settings->query.split,
        .per_run = settings->query.per_run || settings->query.has_per};
}

static bool names_a_part(const struct pd_side_settings *side) {
    return side->labels.count || pd_stretch_cuts(side->stretch);
}

static bool count_sides(const struct pd_settings *settings, const pd_operands *operands, struct pd_reading_rules rules,
                        struct sides *sides, struct pd_error *error) {
    bool has_columns = rules.sides != PD_ONE_SIDE && settings->input.format == pd_format_named("diff-folded");
    bool has_parts = names_a_part(&settings->input.sides[PD_BASE]) || names_a_part(&settings->input.sides[PD_HEAD]);
    size_t least = rules.sides == PD_TWO_SIDES && !has_columns && !has_parts ? 2 : 1;
    size_t most = rules.sides == PD_ONE_SIDE ? SIZE_MAX : has_columns ? 1 : 2;
    sides->sharing = has_columns ? PD_SPLIT_COLUMNS : has_parts && operands->count == 1 ? PD_SHARED_RUNS : PD_OWN_FILES;
    sides->count = rules.sides != PD_ONE_SIDE && (sides->sharing != PD_OWN_FILES || operands->count == 2) ? 2 : 1;
    return pd_expect_operands(settings->command, operands, least, most, error) ||
           pd_fail(error, "%s%s", error->message,
                   operands->count == 1 ? "; to look at one profile, use 'profdiff top PROFILE'" : "");
}

bool pd_find_stretch(const struct pd_settings *settings, size_t side, struct pd_stretch *stretch,
                     struct pd_error *error) {
    struct pd_stretch own = settings->input.sides[side].stretch;
    struct pd_stretch both = settings->input.both.stretch;
    *stretch = (struct pd_stretch){own.has_from ? own.from_ns : both.from_ns, own.to_ns > 0 ? own.to_ns : both.to_ns,
                                   own.has_from || both.has_from};
    const char *prefix = side == PD_BASE ? "base-" : "head-";
    return !(stretch->to_ns > 0 && stretch->to_ns <= stretch->from_ns) ||
           pd_fail(error, "--%sto must be later than --%sfrom", own.to_ns > 0 ? prefix : "",
                   own.has_from ? prefix : "");
}

static bool plan_sides(const struct pd_settings *settings, const pd_operands *operands, struct pd_reading_rules rules,
                       struct sides *sides, struct pd_error *error) {
    if (!count_sides(settings, operands, rules, sides, error)) {
        return false;
    }
    struct pd_query query = pd_query_of(settings);
    struct pd_detail detail = {.lines = rules.wants_lines || rules.wants_page || query.grouping == PD_BY_LINE ||
                                        query.grouping == PD_BY_FILE,
                               .labels = rules.wants_labels || rules.wants_page || pd_query_needs_labels(&query)};
    for (size_t side = 0; side < sides->count; side++) {
        const struct pd_side_settings *own = &settings->input.sides[side];
        const struct pd_side_settings *both = &settings->input.both;
        pd_words *binaries = &sides->binaries[side];
        pd_words *directories = &sides->directories[side];
        if (!add_binaries(binaries, &own->binaries, error) || !add_binaries(binaries, &both->binaries, error) ||
            !add_directories(directories, &own->sources, error) ||
            !add_directories(directories, &both->sources, error) ||
            !pd_find_stretch(settings, side, &sides->sources[side].stretch, error)) {
            return false;
        }
        sides->sources[side].directories =
            (struct pd_source_directories){directories->items, directories->count, own->sources.count};
        sides->sources[side].length_ns = own->length_ns > 0 ? own->length_ns : both->length_ns;
        sides->sources[side].work = (struct pd_work_list){side == PD_BASE ? "base-work" : "head-work", own->work};
        sides->sources[side].options =
            (struct pd_read_options){settings->input.format, detail, binaries->items, binaries->count};
        sides->sources[side].options.detail.times =
            rules.wants_one_timed_run || rules.wants_page || pd_stretch_cuts(sides->sources[side].stretch);
    }
    sides->sources[PD_BASE].options.detail.times |=
        sides->sharing != PD_OWN_FILES && sides->sources[PD_HEAD].options.detail.times;
    if (!pd_find_inputs(settings, operands, sides->sources, sides->count, error) ||
        !pd_choose_source(settings, rules.source, sides->sources, sides->count, &sides->source, error)) {
        return false;
    }
    for (size_t side = 0; side < sides->source.plan.side_count; side++) {
        sides->sources[side].options.detail.lines = true;
    }
    return true;
}

static void warn_of_ignored_options(const struct pd_settings *settings, const struct sides *sides,
                                    pd_warnings *warnings) {
    const struct pd_side_settings *head = &settings->input.sides[PD_HEAD];
    const char *const given[] = {head->length_ns > 0 ? "time" : NULL, head->binaries.count ? "binary" : NULL,
                                 head->sources.count ? "source" : NULL, head->work.count ? "work" : NULL};
    for (size_t i = 0; sides->count == 1 && i < PD_COUNT_OF(given); i++) {
        if (given[i]) {
            pd_warn(warnings, PD_WARNING_IGNORED_OPTION, NULL, 0, "--head-%s has no effect without a HEAD; use --%s",
                    given[i], given[i]);
        }
    }
    if (sides->sharing == PD_SPLIT_COLUMNS && settings->input.selected_run) {
        pd_warn(warnings, PD_WARNING_IGNORED_OPTION, NULL, 0,
                "--select-run has no effect here, as the two columns of diff-folded are the base and the head");
    }
}

static int by_length(const void *left, const void *right, void *inputs) {
    const struct pd_input *all = inputs;
    int order = PD_ORDER(all[*(const pd_id *)left].profiled.wall_ns, all[*(const pd_id *)right].profiled.wall_ns);
    return order ? order : PD_ORDER(*(const pd_id *)left, *(const pd_id *)right);
}

/* The run of median wall time; NULL unless the inputs are two or more runs of a recording. */
static const struct pd_input *median_recorded_run(const pd_inputs *inputs) {
    if (inputs->count < 2 || !inputs->items->is_recorded) {
        return NULL;
    }
    pd_ids order = {0};
    for (pd_id input = 0; input < inputs->count; input++) {
        PD_PUSH(order, input);
    }
    pd_sort(order.items, order.count, sizeof *order.items, by_length, inputs->items);
    const struct pd_input *median = &inputs->items[order.items[order.count / 2]];
    PD_RELEASE(order);
    return median;
}

static void keep_median_recorded_run(pd_inputs *inputs) {
    const struct pd_input *median = median_recorded_run(inputs);
    if (median) {
        pd_tell("note: of %zu runs, showing the one of median length, %s", inputs->count, pd_input_name(median));
        pd_inputs_keep_one(inputs, (size_t)(median - inputs->items));
    }
}

uint64_t pd_planned_bytes(const struct pd_set_source *sources, size_t count) {
    uint64_t bytes = 0;
    for (size_t side = 0; side < count; side++) {
        PD_EACH (input, sources[side].inputs) {
            struct stat status;
            if (stat(input->path, &status) != 0 || !S_ISREG(status.st_mode)) {
                return 0;
            }
            bytes += (uint64_t)status.st_size;
        }
    }
    return bytes;
}

struct pd_load_plan pd_load_plan_of(const struct pd_settings *settings, const struct pd_query *query,
                                    const struct pd_set_source *sources, size_t count) {
    return (struct pd_load_plan){.sources = sources,
                                 .set_count = count,
                                 .per = query->per,
                                 .work = {"work", settings->input.both.work},
                                 .selected_run = settings->input.selected_run,
                                 .metric = query->metric,
                                 .kind = query->kind,
                                 .ignores_source_maps = settings->input.ignores_source_maps,
                                 .renames = settings->query.renames,
                                 .jobs = pd_job_count(settings),
                                 .keeps_thread_ids = query->thread != NULL || pd_query_needs_labels(query),
                                 .estimates_stacks = pd_query_needs_stacks(query) ? &query->split : NULL};
}

static bool load_study(const struct pd_settings *settings, struct sides *sides, struct pd_reading_rules rules,
                       struct pd_study *study, struct pd_error *error) {
    struct pd_query query = pd_query_of(settings);
    if (rules.wants_one_timed_run) {
        keep_median_recorded_run(&sides->sources[PD_BASE].inputs);
        keep_median_recorded_run(&sides->sources[PD_HEAD].inputs);
    } else if (!pd_choose_divisor(settings, sides->sources, sides->count, &query.per, &study->warnings, error)) {
        return false;
    }
    struct pd_load_plan load = pd_load_plan_of(settings, &query, sides->sources, sides->count);
    load.sharing = sides->sharing;
    load.wants_one_timed_run = rules.wants_one_timed_run;
    load.keeps_timed_run = rules.wants_page;
    if (rules.wants_page) {
        pd_memory_prefer_small();
        for (size_t side = 0; side < sides->count; side++) {
            sides->sources[side].typical = median_recorded_run(&sides->sources[side].inputs);
        }
    }
    bool commands_may_differ = pd_inputs_are_paired(&sides->sources[PD_BASE].inputs, &sides->sources[PD_HEAD].inputs);
    struct pd_study_plan plan = {&sides->sets[PD_BASE],
                                 sides->count == 2 ? &sides->sets[PD_HEAD] : NULL,
                                 query,
                                 commands_may_differ,
                                 load.jobs,
                                 sides->sharing == PD_SHARED_RUNS,
                                 settings->query.has_per || query.per != PD_PER_RUN || rules.wants_one_timed_run,
                                 sides->source.plan};
    struct pd_progress *progress = pd_progress_start(pd_planned_bytes(sides->sources, sides->count));
    bool done = pd_load_run_sets(sides->sets, &load, &study->warnings, error) && pd_study_init(study, &plan, error);
    pd_progress_stop(progress);
    for (size_t side = 0; done && rules.wants_one_timed_run && side < sides->count; side++) {
        if (sides->sources[side].inputs.count > 1) {
            pd_tell("note: of %zu files, showing the first that holds a run, %s", sides->sources[side].inputs.count,
                    sides->sets[side].runs.items->name);
        }
    }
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
        pd_tell_of_store_use(settings, sides.sources, sides.count, &study.warnings);
        done = load_study(settings, &sides, rules, &study, error);
        warn_of_ignored_options(settings, &sides, &study.warnings);
    }
    if (rules.earlier_warnings) {
        pd_warnings_take(&study.warnings, rules.earlier_warnings);
    }
    struct pd_error unused;
    done = (rules.is_silent || pd_tell_warnings(settings, &study.warnings, done ? error : &unused)) && done;
    enum pd_status status = done ? action(settings, &study, error) : PD_FAILED;
    pd_study_release(&study);
    pd_source_choice_release(&sides.source);
    for (int side = 0; side < 2; side++) {
        pd_run_set_release(&sides.sets[side]);
        pd_inputs_release(&sides.sources[side].inputs);
        PD_RELEASE(sides.binaries[side]);
        PD_RELEASE(sides.directories[side]);
    }
    return status;
}
