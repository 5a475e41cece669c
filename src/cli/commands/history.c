#include "base/url.h"
#include "cli/comparing.h"
#include "cli/messages.h"
#include "cli/pictures.h"
#include "cli/tables.h"
#include "cli/versions.h"

enum { DEFAULT_LIMIT = 20, PAGE_LIMIT = 200 };

static const struct pd_option OPTIONS[] = {
    {"check", 0, NULL, "Exit 1 if the newest version regressed against the versions before it", PD_FLAG(gate.is_on)},
    {"function", 'f', "REGEX", "Only changes in functions whose name matches", PD_REGEX(rows.function)},
    {0},
};

static bool wants_page(const struct pd_settings *settings) {
    struct pd_text path = pd_text_of(settings->output.path);
    return settings->output.style == PD_STYLE_TABLE && (pd_text_ends(path, ".html") || pd_text_ends(path, ".htm"));
}

static bool check_options(const struct pd_settings *settings, struct pd_error *error) {
    if (settings->query.grouping.by == PD_BY_LINE) {
        return pd_fail(error, "lines move from version to version, so a history cannot be --by line");
    }
    if (settings->query.own && settings->query.grouping.by != PD_BY_FUNCTION) {
        return pd_refuse_own(settings, error);
    }
    if (!settings->gate.is_on && (settings->gate.allow || settings->gate.has_subject)) {
        return pd_fail(error, "--%s goes with --check", settings->gate.allow ? "allow" : "gate");
    }
    return (!settings->output.title || wants_page(settings) ||
            pd_fail(error, "--title is for the HTML page; add -o FILE.html")) &&
           pd_destination_check(settings->output.path, error);
}

static bool check_wanted(const struct pd_settings *settings, const struct pd_history *history, struct pd_error *error) {
    bool is_found = !settings->rows.function;
    for (size_t version = history->versions.count; version-- && !is_found;) {
        bool *wanted;
        is_found = pd_wanted_rows(settings, &history->versions.queried.all[version].study, &wanted, error);
        free(wanted);
    }
    return is_found;
}

static bool check_own(const struct pd_settings *settings, const struct pd_history *history, struct pd_error *error) {
    bool is_found = !settings->query.own;
    PD_EACH (series, history->table.all) {
        is_found = is_found || (series->key != PD_NONE && (pd_matches_any_part(settings->query.own, series->names[0]) ||
                                                           pd_matches_any_part(settings->query.own, series->names[1])));
    }
    return is_found || pd_refuse_own(settings, error);
}

static void warn_of_ignored_options(const struct pd_settings *settings, struct pd_history *history) {
    const struct pd_parameters *usual = history->parameters.is_exact ? &PD_EXACT_PARAMETERS : &PD_NOISY_PARAMETERS;
    if (settings->gate.threshold.text && !settings->gate.is_on &&
        history->parameters.least_change == usual->least_change) {
        pd_warn(&history->warnings, PD_WARNING_IGNORED_OPTION, NULL, 0,
                "--threshold %s has no effect: without --check, it can only lower the smallest change that is "
                "reported, and this value does not",
                settings->gate.threshold.text);
    }
    bool has_scripts = false;
    PD_EACH (series, history->table.all) {
        has_scripts |= pd_url_is_script(series->names[1].file) || series->names[1].variant;
    }
    if (settings->input.both.sources.count && !has_scripts) {
        pd_warn(&history->warnings, PD_WARNING_IGNORED_OPTION, NULL, 0,
                "history uses --source only for source maps; it takes source lines from each version's commit");
    }
}

static bool is_run_of(const struct pd_history *history, pd_ids versions, const char *name) {
    PD_EACH (version, versions) {
        PD_EACH (run, history->versions.sets[*version].runs) {
            if (strcmp(run->name, name) == 0) {
                return true;
            }
        }
    }
    return false;
}

/* Gives the gate only the general warnings, and those about the versions that it compares. Otherwise one damaged old
 * version would fail every later build. */
static void pass_on_warnings(const struct pd_history *history, struct pd_contrast *contrast) {
    PD_EACH (warning, history->warnings) {
        if (!warning->file || is_run_of(history, contrast->versions[PD_BASE], warning->file) ||
            is_run_of(history, contrast->versions[PD_HEAD], warning->file)) {
            pd_warn(&contrast->study.warnings, warning->code, warning->file, warning->line, "%s", warning->message);
        }
    }
}

static bool judge_newest(const struct pd_settings *settings, const struct pd_history *history, struct pd_findings *gate,
                         struct pd_error *error) {
    struct pd_contrast *contrast = history->newest->contrast;
    pass_on_warnings(history, contrast);
    struct pd_choices choices;
    bool done = pd_read_choices(settings, contrast->comparison, &choices, error);
    if (done) {
        *gate = pd_find(contrast->comparison, (struct pd_findings_plan){.limit = &(size_t){0}, .gate = &choices.rules});
        pd_allow_for_slowdown(history, &gate->gate);
    }
    pd_choices_release(&choices);
    return done;
}

static void write_page(const struct pd_settings *settings, FILE *out, const struct pd_listed_history *listed) {
    char *title = pd_format("History from %.*s to %.*s", PD_SHOW(pd_short_version_name(listed, 0)),
                            PD_SHOW(pd_short_version_name(listed, listed->outline.history->versions.count - 1)));
    pd_write_history_page(out, listed, settings->output.title ? settings->output.title : title);
    free(title);
}

static bool present(const struct pd_settings *settings, const struct pd_history *history,
                    const struct pd_version_commit *commits, const struct pd_findings *gate, struct pd_error *error) {
    bool is_page = wants_page(settings);
    struct pd_listing listing = pd_listing_plan(settings, is_page ? PAGE_LIMIT : DEFAULT_LIMIT);
    struct pd_destination destination;
    if (!pd_listing_open(settings, &listing, &destination, error)) {
        return false;
    }
    bool lists_all = is_page || !pd_listing_is_for_people(&listing) || settings->rows.has_limit;
    struct pd_history_outline_plan plan = {lists_all ? PD_FOR_PROGRAMS : PD_FOR_COMMENT, listing.limit,
                                           settings->rows.function};
    struct pd_listed_history listed = {pd_outline_history(history, plan), commits};
    listed.outline.gate = gate;
    if (is_page) {
        write_page(settings, listing.out, &listed);
    } else {
        (pd_listing_is_for_people(&listing) ? pd_write_history_table : pd_write_history_data)(&listing, &listed);
    }
    pd_history_outline_release(&listed.outline);
    return pd_destination_close(&destination, error);
}

static enum pd_status run(const struct pd_settings *settings, const pd_operands *operands, struct pd_error *error) {
    struct pd_loaded_versions versions = {0};
    struct pd_history history = {0};
    struct pd_findings gate = {0};
    bool done =
        check_options(settings, error) && pd_load_versions(settings, operands, &versions, &history.warnings, error);
    struct pd_history_plan plan = {versions.sets,
                                   (const char *const *)versions.names,
                                   versions.count,
                                   versions.query,
                                   pd_comparison_options_of(settings),
                                   settings->gate.is_on,
                                   pd_job_count(settings),
                                   pd_find_versions_source,
                                   &versions};
    done = done && pd_history_init(&history, &plan, error);
    if (done) {
        warn_of_ignored_options(settings, &history);
    }
    struct pd_error unused;
    done = pd_tell_warnings(settings, &history.warnings, done ? error : &unused) && done &&
           check_wanted(settings, &history, error) && check_own(settings, &history, error) &&
           (!settings->gate.is_on || judge_newest(settings, &history, &gate, error)) &&
           present(settings, &history, versions.commits, settings->gate.is_on ? &gate : NULL, error);
    enum pd_status status = done ? pd_status_of_gate(gate.gate.status) : PD_FAILED;
    pd_findings_release(&gate);
    pd_history_release(&history);
    pd_loaded_versions_release(&versions);
    return status;
}

const struct pd_command pd_command_history = {
    .name = "history",
    .operands = "[VERSION...]",
    .summary = "Over many versions: which one regressed, and what crept up",
    .description =
        "Takes each operand as the runs of one version, oldest first. Without operands, or with one store: selector, "
        "it takes the versions in the store. It finds the steps, where cost jumps from one version to the next, with "
        "their causes. It also finds the functions whose cost crept up without a step. Figures are adjusted for the "
        "speed of each version's machine. -o FILE.html draws them as charts.",
    .examples = "profdiff history runs/*\n"
                "profdiff history store:bench=parse -o history.html\n"
                "profdiff history --check --threshold 1% --markdown\n",
    .options = {OPTIONS, pd_gate_options, pd_cause_options, pd_view_options, pd_work_options, pd_style_options,
                pd_title_options, pd_destination_options, pd_input_options, pd_store_reading_options,
                pd_reading_options},
    .run = run,
};
