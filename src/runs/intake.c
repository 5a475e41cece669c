#include "runs/intake.h"

#include "base/buffer.h"
#include "model/merge.h"
#include "runs/calibrate.h"

static void add_idle_run(struct pd_intake *intake, const struct pd_load_plan *plan, const char *why) {
    for (size_t copy = 0; copy < (plan->sharing == PD_OWN_FILES ? 1 : 2); copy++) {
        PD_PUSH(intake->runs, (struct pd_read_run){.why_idle = why && !copy ? pd_format("%s", why) : NULL,
                                                   .set = intake->set + copy});
    }
}

/* Takes over the profile. `index` is the run's place in its file. */
static void prepare_run(struct pd_intake *intake, const struct pd_load_plan *plan, size_t set,
                        struct pd_profile *profile, size_t index) {
    const struct pd_set_source *source = &plan->sources[set];
    struct pd_read_run run = {.set = set};
    double length_ns = source->length_ns > 0 ? source->length_ns : intake->input->length_ns;
    profile->length_ns = length_ns > 0 ? length_ns : profile->length_ns;
    enum pd_kind kind = profile->metrics.items[pd_profile_default_metric(profile)].kind;
    run.is_exact = (plan->kind ? *plan->kind : kind) == PD_KIND_EXACT;
    if (pd_may_have_copies(plan, intake)) {
        run.fingerprint = pd_run_fingerprint(profile, index, run.is_exact);
    }
    if (pd_stretch_cuts(source->stretch)) {
        double duration_ns = pd_profile_duration_ns(profile);
        profile = pd_cut_to_stretch(profile, source->stretch, plan->wants_one_timed_run || plan->keeps_timed_run);
        if (!pd_profile_has_cost(profile)) {
            run.why_idle = pd_format("%s: it holds no cost in the time range that was asked for; it lasts %.4g s",
                                     pd_input_name(intake->input), duration_ns / 1e9);
            pd_profile_free(profile);
            PD_PUSH(intake->runs, run);
            return;
        }
    }
    pd_calibrate(profile);
    run.profile = profile;
    if (plan->estimates_stacks && profile->shape == PD_SHAPE_GRAPH) {
        run.profile = pd_estimate_stacks(profile, PD_NONE, *plan->estimates_stacks);
        pd_profile_free(profile);
    }
    PD_PUSH(intake->runs, run);
}

/* Takes over `*profile`, and clears it, unless it fails. */
static bool take_run(struct pd_intake *intake, const struct pd_load_plan *plan, struct pd_profile **profile,
                     size_t index, struct pd_error *error) {
    size_t first = plan->sharing == PD_SPLIT_COLUMNS ? index % 2 : intake->set;
    size_t last = plan->sharing == PD_SHARED_RUNS ? 1 : first;
    const char *name = pd_input_name(intake->input);
    bool is_cut = pd_stretch_cuts(plan->sources[first].stretch) || pd_stretch_cuts(plan->sources[last].stretch);
    if ((is_cut || plan->wants_one_timed_run) &&
        !(pd_expect_times(*profile, name, is_cut ? "--from and --to need" : "a timeline needs", error) &&
          pd_leave_out_peaks(*profile, plan->metric, name, error))) {
        return false;
    }
    if (first != last) {
        prepare_run(intake, plan, first, pd_profile_copy(*profile), index);
    }
    prepare_run(intake, plan, last, *profile, index);
    *profile = NULL;
    return true;
}

bool pd_check_selected_run(const char *name, const pd_profiles *runs, size_t selected, struct pd_error *error) {
    if (selected > runs->count) {
        return pd_fail(error, "%s: there is no run %zu; it holds %zu", name, selected, runs->count);
    }
    return !selected || pd_profile_has_cost(runs->items[selected - 1]) ||
           pd_fail(error, "%s: run %zu holds no cost", name, selected);
}

void pd_warn_of_empty_runs(const char *name, const pd_profiles *runs, pd_warnings *warnings) {
    size_t empty = 0;
    PD_EACH (run, *runs) {
        empty += !pd_profile_has_cost(*run);
    }
    if (empty) {
        pd_warn(warnings, PD_WARNING_SKIPPED_INPUT, name, 0, "left out %zu of its %zu runs, which hold no cost", empty,
                runs->count);
    }
}

static bool take_runs(struct pd_intake *intake, const struct pd_load_plan *plan, pd_profiles *runs,
                      struct pd_error *error) {
    const char *name = pd_input_name(intake->input);
    bool splits_columns = plan->sharing == PD_SPLIT_COLUMNS;
    size_t selected = splits_columns ? 0 : plan->selected_run;
    if (plan->wants_one_timed_run && !selected && runs->count > 1) {
        pd_warn(&intake->warnings, PD_WARNING_SKIPPED_INPUT, name, 0,
                "this is the first of its %zu runs; --select-run chooses another", runs->count);
        selected = 1;
    }
    if (!pd_check_selected_run(name, runs, selected, error)) {
        return false;
    }
    if (!selected && !splits_columns) {
        pd_warn_of_empty_runs(name, runs, &intake->warnings);
    }
    for (size_t i = 0; i < runs->count; i++) {
        if (selected && selected != i + 1) {
            continue;
        }
        if (pd_profile_has_cost(runs->items[i])) {
            if (!take_run(intake, plan, &runs->items[i], i, error)) {
                return false;
            }
        } else if (splits_columns) {
            return pd_fail(error, "%s: column %zu holds no cost", name, i + 1);
        } else {
            add_idle_run(intake, plan, NULL);
        }
    }
    return true;
}

void pd_take_in(struct pd_intake *intake, const struct pd_load_plan *plan, unsigned jobs) {
    struct pd_read_options options = plan->sources[intake->set].options;
    options.jobs = jobs;
    pd_profiles runs = {0};
    struct pd_error error;
    enum pd_read_outcome outcome = pd_input_read(intake->input, &options, &runs, &intake->warnings, &error);
    if (outcome == PD_READ_UNKNOWN_FORMAT && intake->input->is_optional) {
        pd_warn(&intake->warnings, PD_WARNING_SKIPPED_INPUT, intake->input->path, 0,
                "skipped, as it is no known profile");
    } else if (outcome == PD_READ_NO_COST) {
        add_idle_run(intake, plan, error.message);
    } else if (outcome != PD_READ_DONE || !take_runs(intake, plan, &runs, &error)) {
        intake->error = PD_NEW(struct pd_error, 1);
        *intake->error = error;
    }
    PD_EACH (run, runs) {
        pd_profile_free(*run);
    }
    PD_RELEASE(runs);
}

void pd_intake_release(struct pd_intake *intake) {
    PD_EACH (run, intake->runs) {
        pd_profile_free(run->profile);
        free(run->why_idle);
    }
    PD_RELEASE(intake->runs);
    pd_warnings_release(&intake->warnings);
    free(intake->error);
}
