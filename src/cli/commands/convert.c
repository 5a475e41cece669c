#include <unistd.h>

#include "base/bounds.h"
#include "cli/graphing.h"
#include "cli/messages.h"
#include "cli/tables.h"
#include "output/export/callgrind.h"
#include "output/export/folded.h"
#include "output/export/pprof.h"
#include "output/export/speedscope.h"
#include "output/export/whole.h"
#include "query/extract.h"

#define TARGETS "folded|pprof|callgrind|speedscope|dot"

static const struct pd_option OPTIONS[] = {
    {"to", 't', TARGETS, "The format to write", PD_CHOICE(convert.format), PD_GIVEN(convert.has_format)},
    {"no-lines", 0, NULL, "Leave out the line number of each frame, so that a viewer does not split a function by line",
     PD_FLAG(convert.omits_lines)},
    {"limit", 'n', "N", "For dot, draw at most N functions (default 30); 0 for all", PD_COUNT(rows.limit, 0, UINT_MAX),
     PD_GIVEN(rows.has_limit)},
    {0},
};

static bool has_negative_costs(const struct pd_metric *metric) {
    PD_EACH (cost, metric->sample_costs) {
        if (*cost < 0) {
            return true;
        }
    }
    return false;
}

static bool check_costs(const struct pd_profile *profile, enum pd_export target, struct pd_error *error) {
    const struct pd_metric *chosen = &profile->metrics.items[profile->default_metric];
    if (profile->self_unknown && !chosen->counts_calls) {
        return pd_fail(error, "this %s profile gives totals but no self costs, so it converts only to dot",
                       profile->format);
    }
    if (target == PD_TO_SPEEDSCOPE && has_negative_costs(chosen)) {
        return pd_fail(error, "'%s' has negative costs, which speedscope does not read; use --to pprof", chosen->name);
    }
    if (target != PD_TO_CALLGRIND && pd_profile_frames_in_samples(profile) > PD_MAX_WRITTEN_FRAMES) {
        return pd_fail(error,
                       "written out in full, the stacks have more frames than the limit of %d; use --to callgrind, "
                       "which lists each call once",
                       PD_MAX_WRITTEN_FRAMES);
    }
    bool is_rounded = target == PD_TO_PPROF || target == PD_TO_CALLGRIND;
    if (is_rounded && chosen->unit == PD_UNIT_COUNT && !has_negative_costs(chosen) && pd_metric_has_cost(chosen) &&
        pd_metric_total(chosen) < 0.5) {
        return pd_fail(error,
                       "'%s' adds up to %g, but this format holds only whole numbers; use --to folded or --to "
                       "speedscope, which hold fractions",
                       chosen->name, pd_metric_total(chosen));
    }
    return pd_metric_has_cost(chosen) || pd_fail(error, "there is no cost in '%s' to write", chosen->name);
}

/* Warns of costs that get rounded, or that the viewer may skip. Under --strict, any such warning is a failure. */
static bool tell_losses(const struct pd_settings *settings, const struct pd_profile *profile, enum pd_export target,
                        struct pd_error *error) {
    bool holds_all_metrics = target == PD_TO_PPROF || target == PD_TO_CALLGRIND;
    bool has_loss = false;
    PD_EACH (metric, profile->metrics) {
        if (holds_all_metrics && pd_has_fractions(metric, target == PD_TO_CALLGRIND ? pd_callgrind_unit(metric) : 1)) {
            pd_tell("warning: %s holds whole numbers, so '%s' is rounded; each function's self cost changes by less "
                    "than one unit",
                    target == PD_TO_PPROF ? "pprof" : "callgrind", metric->name);
            has_loss = true;
        }
        bool is_written = holds_all_metrics || metric == &profile->metrics.items[profile->default_metric];
        if (target != PD_TO_PPROF && is_written && has_negative_costs(metric)) {
            pd_tell("warning: '%s' has negative costs; they are written, but %s may skip them", metric->name,
                    target == PD_TO_FOLDED ? "flamegraph.pl" : "KCachegrind");
            has_loss = true;
        }
    }
    return !has_loss || !settings->is_strict || pd_fail(error, "--strict makes that an error");
}

static bool write_profile(const struct pd_settings *settings, const struct pd_profile *profile, enum pd_export target,
                          struct pd_error *error) {
    struct pd_destination destination;
    if (!pd_destination_open(&destination, settings->output.path, error)) {
        return false;
    }
    bool written = true;
    if (target == PD_TO_PPROF && isatty(fileno(destination.out))) {
        written = pd_fail(error, "pprof is binary, and is not written to a terminal; give -o FILE");
    } else if (target == PD_TO_PPROF || target == PD_TO_CALLGRIND) {
        written = (target == PD_TO_PPROF ? pd_write_pprof : pd_write_callgrind)(destination.out, profile, error);
    } else if (target == PD_TO_FOLDED) {
        pd_write_folded(destination.out, profile, settings->query.grouping.by == PD_BY_FUNCTION);
    } else {
        pd_write_speedscope(destination.out, profile);
    }
    if (!written) {
        pd_destination_abandon(&destination);
    }
    return written && pd_destination_close(&destination, error);
}

/* The caller frees the profile. */
static struct pd_profile *shape_for(const struct pd_study *study, enum pd_export target) {
    struct pd_profile *profile = pd_extract_profile(study, target == PD_TO_PPROF || target == PD_TO_CALLGRIND);
    if (profile->detail.labels && target != PD_TO_PPROF) {
        pd_profile_forget_labels(profile);
        profile = pd_profile_join_contexts(profile);
    }
    bool is_filtered_graph = profile->is_estimated;
    if (profile->edges.count && target != PD_TO_CALLGRIND) {
        struct pd_profile *graph = profile;
        profile = pd_estimate_stacks(graph, PD_NONE, study->query.split);
        pd_profile_free(graph);
    }
    if (profile->is_estimated) {
        pd_tell("note: the profile has calls, not stacks, so the stacks are estimates, %s; a shared callee is divided "
                "among its callers %s",
                is_filtered_graph ? "and so are the filtered costs" : "though self costs are exact",
                study->query.split == PD_SPLIT_EQUAL ? "evenly" : "by their cost");
    }
    if (profile->shape == PD_SHAPE_GRAPH && !profile->edges.count && !profile->self_unknown &&
        !pd_query_groups_contexts(&study->query)) {
        pd_tell("note: these costs come without callers, so a viewer's totals will be the self costs");
    }
    return profile;
}

static enum pd_status convert(const struct pd_settings *settings, const struct pd_study *study,
                              struct pd_error *error) {
    enum pd_export target = settings->convert.format;
    struct pd_profile *profile = shape_for(study, target);
    bool done = check_costs(profile, target, error) && tell_losses(settings, profile, target, error) &&
                write_profile(settings, profile, target, error);
    pd_profile_free(profile);
    return done ? PD_DONE : PD_FAILED;
}

static enum pd_status run(const struct pd_settings *settings, const pd_operands *operands, struct pd_error *error) {
    bool is_dot = settings->convert.format == PD_TO_DOT;
    if (!settings->convert.has_format) {
        pd_error_set(error, "convert needs --to " TARGETS);
        return PD_FAILED;
    }
    if (settings->rows.has_limit && !is_dot) {
        pd_error_set(error, "--limit is for --to dot; the other formats get every function");
        return PD_FAILED;
    }
    return pd_with_study(settings, operands,
                         (struct pd_reading_rules){PD_ONE_SIDE,
                                                   .wants_lines = !is_dot && !settings->convert.omits_lines,
                                                   .wants_labels = settings->convert.format == PD_TO_PPROF},
                         is_dot ? pd_show_graph : convert, error);
}

const struct pd_command pd_command_convert = {
    .name = "convert",
    .operands = "PROFILE...",
    .summary = "Convert profiles for another viewer",
    .description =
        "Adds up the profiles, applies the filters, and writes the result in another format. pprof and callgrind files "
        "hold every metric, and the other formats hold only the chosen one. If a profile has a call graph and no "
        "stacks, the stacks that are written are estimates, but self costs stay exact.",
    .examples = "profdiff convert perf.data --to pprof -o cpu.pb.gz\n"
                "profdiff convert --mean runs/ --to folded\n"
                "profdiff convert app.pstats --to dot | dot -Tsvg > calls.svg\n",
    .options = {OPTIONS, pd_mean_options, pd_view_options, pd_work_options, pd_destination_options, pd_input_options,
                pd_store_reading_options, pd_reading_options},
    .run = run,
};
