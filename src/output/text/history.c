/* A history for people: the whole change, the steps with their causes, the drifts, and what did not last. */
#include "output/history.h"
#include "output/text/causes.h"
#include "output/text/phrases.h"
#include "output/text/wording.h"

enum { SHORT_COMMIT = 10, MOST_SPEED_CHANGES = 3, MOST_PLACES = 3 };

/* If a step's causes leave less than this share of it unexplained, no row is added for the whole run. */
static const double MOST_UNEXPLAINED = 0.25;

static const double LEAST_SHIFT_TOLD = 0.05;

struct table {
    struct pd_grid grid;
    const struct pd_listed_history *listed;
    const struct pd_history *history;
    enum pd_unit unit;
    const double *overalls; /* by version: the level of the whole run */
};

struct pd_text pd_short_version_name(const struct pd_listed_history *listed, size_t version) {
    struct pd_text name = pd_text_of(listed->outline.history->names[version]);
    const char *commit = listed->commits[version].id;
    return commit && pd_text_is(name, commit) ? pd_text_first(name, SHORT_COMMIT) : name;
}

static void say_version(struct table *table, size_t version) {
    pd_say_name(&table->grid, pd_short_version_name(table->listed, version));
}

static struct pd_label rough_percent(double share) {
    if (fabs(share) < 0.0005) {
        return (struct pd_label){"0.0%"};
    }
    struct pd_label label;
    snprintf(label.text, sizeof label.text, "%+.1f%%", 100 * share);
    return label;
}

static void say_runs(struct table *table) {
    const struct pd_versions *versions = &table->history->versions;
    double fewest = INFINITY;
    double most = 0;
    for (size_t version = 0; version < versions->count; version++) {
        fewest = fmin(fewest, pd_version_runs(versions, version));
        most = fmax(most, pd_version_runs(versions, version));
    }
    pd_grid_say(&table->grid, ", %s versions of %.0f", pd_amount((double)versions->count, PD_UNIT_COUNT).text, fewest);
    if (most > fewest) {
        pd_grid_say(&table->grid, " to %.0f", most);
    }
    pd_grid_say(&table->grid, " run%s", pd_plural((size_t)most));
}

static void write_heading(struct table *table) {
    struct pd_grid *grid = &table->grid;
    const struct pd_versions *versions = &table->history->versions;
    double first = table->overalls[0];
    double change = pd_difference(first, table->overalls[versions->count - 1]);
    pd_grid_name(grid, pd_text_of(versions->query.metric));
    pd_grid_say(grid, "%s", pd_per_phrase(pd_history_study(table->history)));
    say_runs(table);
    pd_grid_say(grid, ":  %s -> %s  (%s", pd_amount(first, table->unit).text,
                pd_amount(first + change, table->unit).text, pd_change(change, table->unit).text);
    if (first != 0 && change != 0) {
        pd_grid_say(grid, ", %s",
                    table->history->parameters.is_exact ? pd_percent_change(100 * change / fabs(first)).text
                                                        : rough_percent(change / fabs(first)).text);
    }
    pd_grid_say(grid, ")");
    pd_grid_end_paragraph(grid, table->listed->outline.gate ? PD_TONE_PLAIN : PD_TONE_STRONG);
    if (versions->has_speeds) {
        pd_grid_say(grid, "Figures are adjusted to equal machine speed.");
    } else if (!table->history->parameters.is_exact && table->unit != PD_UNIT_BYTES) {
        pd_grid_say(grid, "There are too few functions to estimate each machine's speed, so a slower machine looks "
                          "like slower code.");
    }
    const struct pd_cost_series *speed = &table->history->speed;
    size_t told = 0;
    for (size_t i = speed->jumps.count; i-- && told < MOST_SPEED_CHANGES;) {
        const struct pd_jump *jump = &speed->jumps.items[i];
        if (!jump->until) {
            pd_grid_say(grid, told++ ? ", by %s at " : " Everything moved together by %s at ",
                        pd_percent_change(100 * jump->size / speed->levels[jump->at - 1]).text);
            say_version(table, jump->at);
        }
    }
    pd_grid_say(grid, "%s", told ? ": that is the machine, or the whole program, and the figures are net of it." : "");
    if (grid->text.count) {
        pd_grid_end_paragraph(grid, PD_TONE_PLAIN);
    }
}

static void add_version_cell(struct table *table, const struct pd_step *step, bool is_first) {
    if (is_first) {
        say_version(table, step->at);
    }
    if (is_first && step->until > step->at + 1) {
        pd_grid_say(&table->grid, " to ");
        say_version(table, step->until - 1);
    }
    pd_grid_end_cell(&table->grid, PD_TONE_STRONG);
}

static void add_step_notes(struct table *table, const struct pd_step *step, const struct pd_step_cause *cause) {
    struct pd_grid *grid = &table->grid;
    if (!step->until && cause->range[0] < cause->range[1]) {
        pd_grid_say(grid, "it may have come with any version from ");
        say_version(table, cause->range[0]);
        pd_grid_say(grid, " to ");
        say_version(table, cause->range[1]);
        pd_grid_end_note(grid);
    }
    if (cause->undone_at) {
        pd_grid_say(grid, "taken back in ");
        say_version(table, cause->undone_at);
        pd_grid_end_note(grid);
    }
}

static bool needs_overall(const struct pd_findings *findings) {
    struct pd_test overall = findings->comparison->kept.test;
    double rest = overall.estimate;
    PD_EACH (id, findings->causes) {
        rest -= findings->comparison->causes.all.items[*id].test.estimate;
    }
    return !findings->causes.count || (pd_verdict_is_confirmed(overall.verdict) &&
                                       fabs(rest) > MOST_UNEXPLAINED * fabs(overall.estimate) + overall.margin);
}

static void add_commit_note(struct table *table, size_t at) {
    const struct pd_version_commit *commit = &table->listed->commits[at];
    if (commit->new_commits > 1) {
        pd_grid_say(&table->grid, "one of %s commits; to find it: profdiff bisect ",
                    pd_amount((double)commit->new_commits, PD_UNIT_COUNT).text);
        pd_grid_name(&table->grid, pd_text_first(pd_text_of(commit[-1].id), SHORT_COMMIT));
        pd_grid_say(&table->grid, "..");
        pd_grid_name(&table->grid, pd_text_first(pd_text_of(commit->id), SHORT_COMMIT));
    } else if (commit->new_commits && commit->subject) {
        pd_grid_say(&table->grid, "commit ");
        pd_grid_name(&table->grid, pd_text_first(pd_text_of(commit->id), SHORT_COMMIT));
        pd_grid_say(&table->grid, ": ");
        pd_say_name(&table->grid, pd_text_of(commit->subject));
    } else {
        return;
    }
    pd_grid_end_note(&table->grid);
}

static void add_step(struct table *table, const struct pd_listed_step *listed, bool has_intervals) {
    struct pd_grid *grid = &table->grid;
    const struct pd_comparison *comparison = listed->findings.comparison;
    PD_EACH (id, listed->findings.causes) {
        add_version_cell(table, listed->step, id == listed->findings.causes.items);
        pd_add_cause(grid, comparison, &comparison->causes.all.items[*id], has_intervals);
        add_step_notes(table, listed->step, &listed->step->causes[*id]);
    }
    if (needs_overall(&listed->findings)) {
        add_version_cell(table, listed->step, !listed->findings.causes.count);
        pd_grid_say(grid, "%s", pd_verdict_name(comparison->kept.test.verdict));
        pd_grid_end_cell(grid, pd_tone_of(comparison->kept.test.verdict));
        pd_grid_say(grid, "%s as a whole", pd_name_of_whole(comparison));
        pd_grid_end_cell(grid, PD_TONE_PLAIN);
        pd_add_change_cells(grid, comparison->kept.test, table->unit, comparison->kept.totals[PD_BASE], has_intervals);
    }
    if (listed->findings.causes_left_out) {
        pd_grid_say(grid, "and %zu more cause%s", listed->findings.causes_left_out,
                    pd_plural(listed->findings.causes_left_out));
        pd_grid_end_note(grid);
    }
    add_commit_note(table, listed->step->at);
}

static void write_steps(struct table *table, pd_listed_steps steps, const char *title) {
    bool has_intervals = false;
    PD_EACH (listed, steps) {
        has_intervals |= listed->findings.comparison->has_intervals;
    }
    pd_grid_column(&table->grid, title, PD_COLUMN_WORDS);
    pd_add_cause_columns(&table->grid, has_intervals);
    PD_EACH (listed, steps) {
        add_step(table, listed, has_intervals);
    }
    pd_grid_end_table(&table->grid);
    PD_EACH (listed, steps) {
        if (!listed->step->until) {
            pd_write_cause_quotes(&table->grid, &listed->findings);
        }
    }
}

static void add_drift(struct table *table, const struct pd_drift *drift, bool has_intervals) {
    struct pd_grid *grid = &table->grid;
    say_version(table, drift->from);
    pd_grid_say(grid, " to ");
    say_version(table, drift->to);
    pd_grid_end_cell(grid, PD_TONE_STRONG);
    pd_say_function(grid, pd_history_study(table->history), drift->function);
    pd_grid_end_cell(grid, PD_TONE_PLAIN);
    pd_add_change_cells(grid, (struct pd_test){PD_REGRESSED, .estimate = drift->estimate, .margin = drift->margin},
                        table->unit, table->overalls[drift->from], has_intervals);
    pd_grid_cell(grid, pd_percent_change(100 * drift->estimate / drift->base).text);
    if (drift->series.items[0]->scope == PD_TOTAL) {
        pd_grid_say(grid, "spread over the functions that it calls");
        pd_grid_end_note(grid);
    } else if (drift->series.count > 1 || !pd_text_equal(drift->series.items[0]->names[1].name, drift->function.name)) {
        for (size_t i = 0; i < drift->series.count && i < MOST_PLACES; i++) {
            pd_grid_say(grid, i ? ", " : "in ");
            pd_say_name(grid, drift->series.items[i]->names[1].name);
        }
        pd_grid_say(grid, "%s", drift->series.count > MOST_PLACES ? " and others" : "");
        pd_grid_end_note(grid);
    }
}

static void write_drifts(struct table *table) {
    struct pd_grid *grid = &table->grid;
    bool has_intervals = false;
    PD_EACH (drift, table->listed->outline.drifts) {
        has_intervals |= (*drift)->margin > 0;
    }
    pd_grid_column(grid, "crept up from", PD_COLUMN_WORDS);
    pd_grid_column(grid, pd_row_noun(pd_history_study(table->history)), PD_COLUMN_NAMES);
    pd_add_change_columns(grid, has_intervals);
    pd_grid_column(grid, "of itself", PD_COLUMN_FIGURES);
    PD_EACH (drift, table->listed->outline.drifts) {
        add_drift(table, *drift, has_intervals);
    }
    pd_grid_end_table(grid);
}

static void write_ending(struct table *table) {
    const struct pd_history_outline *outline = &table->listed->outline;
    struct pd_grid *grid = &table->grid;
    if (!outline->steps.count && !outline->drifts.count) {
        pd_grid_say(grid, "No lasting step was found, and nothing crept up.");
        pd_grid_end_paragraph(grid, PD_TONE_PLAIN);
    }
    pd_write_left_out(grid, pd_history_study(table->history), outline->left_out, "smaller change");
}

static void write_gate(struct table *table) {
    const pd_ids *level = &table->history->newest->contrast->versions[PD_BASE];
    pd_write_gate(&table->grid, table->listed->outline.gate);
    pd_grid_say(&table->grid, "That compares ");
    say_version(table, table->history->versions.count - 1);
    pd_grid_say(&table->grid, " with ");
    if (level->count > 1) {
        pd_grid_say(&table->grid, "the baseline of %zu versions, from ", level->count);
        say_version(table, PD_LAST(*level));
        pd_grid_say(&table->grid, " to ");
    }
    say_version(table, level->items[0]);
    pd_grid_say(&table->grid, ".");
    PD_EACH (step, table->history->reverted) {
        if (step->until + 1 == table->history->versions.count) {
            pd_grid_say(&table->grid, " It undoes a change made in ");
            say_version(table, step->at);
            pd_grid_say(&table->grid, ", which was too recent to be part of the baseline, so that does not count.");
        }
    }
    double shift = pd_newest_slowdown(table->history);
    if (table->listed->outline.gate->gate.status != PD_GATE_CANNOT_JUDGE && fabs(shift) >= LEAST_SHIFT_TOLD) {
        pd_grid_say(&table->grid,
                    " In the newest version everything moved together by %s, which is attributed to the machine.",
                    pd_percent_change(100 * shift).text);
    }
    pd_grid_end_paragraph(&table->grid, PD_TONE_FAINT);
}

void pd_write_history_table(const struct pd_listing *listing, const struct pd_listed_history *listed) {
    const struct pd_history *history = listed->outline.history;
    struct table table = {
        {.listing = listing}, listed, history, history->versions.unit, pd_overall_series(&history->table)->levels};
    /* A comment is read from its top, and a log from its end. */
    bool gate_goes_first = listing->style == PD_STYLE_MARKDOWN;
    if (listed->outline.gate && gate_goes_first) {
        write_gate(&table);
    }
    write_heading(&table);
    write_steps(&table, listed->outline.steps, "step in");
    write_drifts(&table);
    write_steps(&table, listed->outline.reverted, "only in");
    write_ending(&table);
    if (listed->outline.gate && !gate_goes_first) {
        write_gate(&table);
    }
    pd_grid_release(&table.grid);
}
