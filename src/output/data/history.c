/* A history as JSON or CSV. */
#include "output/history.h"
#include "output/data/diff.h"

static void write_version(struct pd_fields *fields, const struct pd_history *history, const char *name,
                          size_t version) {
    pd_fields_string(fields, name, history->names[version]);
}

/* The names of two versions, and in `indexes` their indexes in the list of versions. */
static void write_span(struct pd_fields *fields, const struct pd_history *history, const char *const names[2],
                       size_t first, size_t last) {
    write_version(fields, history, names[0], first);
    write_version(fields, history, names[1], last);
    pd_fields_open_list(fields, "indexes");
    pd_fields_number(fields, NULL, (double)first);
    pd_fields_number(fields, NULL, (double)last);
    pd_fields_close_list(fields);
}

static void write_series_place(struct pd_fields *fields, const struct pd_history_outline *outline,
                               const struct pd_cost_series *series) {
    double place = PD_UNKNOWN;
    for (size_t i = 0; i < outline->leading.count; i++) {
        place = outline->leading.items[i] == series ? (double)i : place;
    }
    pd_fields_number(fields, "series", place);
}

static void write_cause(struct pd_fields *fields, const struct pd_history_outline *outline, const struct pd_step *step,
                        pd_id id) {
    const struct pd_history *history = outline->history;
    const struct pd_comparison *comparison = step->contrast->comparison;
    const struct pd_step_cause *facts = &step->causes[id];
    pd_fields_open_row(fields);
    pd_document_cause(fields, comparison, step->contrast->keys, &comparison->causes.all.items[id]);
    pd_fields_open(fields, "range");
    write_span(fields, history, (const char *[]){"from", "to"}, facts->range[0], facts->range[1]);
    pd_fields_close(fields);
    pd_fields_string(fields, "reverted_in",
                     step->until        ? history->names[step->until]
                     : facts->undone_at ? history->names[facts->undone_at]
                                        : NULL);
    write_series_place(fields, outline, facts->series);
    pd_fields_close_row(fields);
}

static void write_steps(struct pd_fields *fields, const struct pd_history_outline *outline, const char *name,
                        pd_listed_steps steps) {
    pd_fields_open_list(fields, name);
    PD_EACH (listed, steps) {
        const struct pd_step *step = listed->step;
        const struct pd_comparison *comparison = listed->findings.comparison;
        pd_fields_open_row(fields);
        if (step->until) {
            write_span(fields, outline->history, (const char *[]){"from", "to"}, step->at, step->until - 1);
        } else {
            write_span(fields, outline->history, (const char *[]){"before", "after"}, step->at - 1, step->at);
        }
        pd_fields_number(fields, "total", pd_rounded(comparison->kept.totals[PD_BASE]));
        pd_document_overall(fields, "overall", comparison, comparison->kept.test);
        pd_fields_open_list(fields, "causes");
        PD_EACH (id, listed->findings.causes) {
            write_cause(fields, outline, step, *id);
        }
        pd_fields_close_list(fields);
        pd_fields_close_row(fields);
    }
    pd_fields_close_list(fields);
}

static struct pd_test test_of(const struct pd_drift *drift) {
    return (struct pd_test){PD_REGRESSED, .estimate = pd_rounded(drift->estimate), .margin = drift->margin};
}

static void write_drifts(struct pd_fields *fields, const struct pd_history_outline *outline) {
    pd_fields_open_list(fields, "drifts");
    PD_EACH (each, outline->drifts) {
        const struct pd_drift *drift = *each;
        pd_fields_open_row(fields);
        pd_document_function(fields, drift->key, drift->function);
        write_span(fields, outline->history, (const char *[]){"from", "to"}, drift->from, drift->to);
        pd_fields_number(fields, "estimate", test_of(drift).estimate);
        pd_document_interval(fields, test_of(drift));
        pd_fields_number(fields, "base", pd_rounded(drift->base));
        pd_fields_string(fields, "scope", drift->series.items[0]->scope == PD_SELF ? "self" : "total");
        pd_fields_open_list(fields, "rows");
        PD_EACH (series, drift->series) {
            pd_fields_open(fields, NULL);
            pd_fields_number(fields, "id", (*series)->key);
            pd_fields_text(fields, "name", (*series)->names[1].name);
            pd_fields_close(fields);
        }
        pd_fields_close_list(fields);
        write_series_place(fields, outline, drift->series.items[0]);
        pd_fields_close_row(fields);
    }
    pd_fields_close_list(fields);
}

static void write_versions(struct pd_fields *fields, const struct pd_listed_history *listed) {
    const struct pd_history *history = listed->outline.history;
    const struct pd_versions *versions = &history->versions;
    const struct pd_cost_series *overall = pd_overall_series(&history->table);
    pd_fields_open_list(fields, "versions");
    for (size_t version = 0; version < versions->count; version++) {
        pd_fields_open_row(fields);
        write_version(fields, history, "name", version);
        pd_fields_string(fields, "commit", listed->commits[version].id);
        pd_fields_string(fields, "subject", listed->commits[version].subject);
        pd_fields_number(fields, "new_commits",
                         listed->commits[version].subject ? (double)listed->commits[version].new_commits : PD_UNKNOWN);
        pd_fields_number(fields, "runs", pd_version_runs(versions, version));
        pd_fields_number(fields, "total", pd_rounded(overall->costs[version] * versions->scales[version]));
        pd_fields_number(fields, "scale", pd_rounded(versions->scales[version]));
        pd_fields_number(fields, "level", pd_rounded(overall->levels[version]));
        pd_fields_close_row(fields);
    }
    pd_fields_close_list(fields);
}

static void write_speed_changes(struct pd_fields *fields, const struct pd_history *history) {
    pd_fields_open_list(fields, "speed_changes");
    PD_EACH (jump, history->speed.jumps) {
        if (!jump->until) {
            pd_fields_open_row(fields);
            write_span(fields, history, (const char *[]){"before", "after"}, jump->at - 1, jump->at);
            pd_fields_number(fields, "factor", pd_rounded(1 + jump->size / history->speed.levels[jump->at - 1]));
            pd_fields_close_row(fields);
        }
    }
    pd_fields_close_list(fields);
}

static void write_numbers(struct pd_fields *fields, const char *name, const double *values, size_t count) {
    pd_fields_open_list(fields, name);
    for (size_t i = 0; i < count; i++) {
        pd_fields_number(fields, NULL, pd_rounded(values[i]));
    }
    pd_fields_close_list(fields);
}

static void write_series(struct pd_fields *fields, const struct pd_history_outline *outline) {
    pd_fields_open_list(fields, "series");
    PD_EACH (each, outline->leading) {
        const struct pd_cost_series *series = *each;
        bool is_renamed = !pd_text_equal(series->names[0].name, series->names[1].name);
        pd_fields_open_row(fields);
        pd_document_function(fields, series->key, series->names[1]);
        pd_fields_optional_text(fields, "former_name", is_renamed ? series->names[0].name : pd_text_of(""));
        pd_fields_string(fields, "scope", series->scope == PD_SELF ? "self" : "total");
        write_numbers(fields, "costs", series->costs, outline->history->versions.count);
        write_numbers(fields, "levels", series->levels, outline->history->versions.count);
        pd_fields_close_row(fields);
    }
    pd_fields_close_list(fields);
}

void pd_document_history(struct pd_fields *fields, const struct pd_listed_history *listed) {
    const struct pd_history_outline *outline = &listed->outline;
    const struct pd_history *history = outline->history;
    pd_fields_number(fields, "schema", PD_JSON_SCHEMA);
    pd_fields_string(fields, "metric", history->versions.query.metric);
    pd_fields_string(fields, "unit", pd_unit_name(history->versions.unit));
    pd_fields_string(fields, "kind", pd_kind_name(history->versions.kind));
    pd_fields_string(fields, "per", pd_study_per(pd_history_study(history)));
    pd_fields_bool(fields, "at_equal_speed", history->versions.has_speeds);
    pd_document_warnings(fields, &history->warnings);
    if (outline->gate) {
        pd_document_gate(fields, outline->gate, history->newest->contrast->keys);
    }
    write_steps(fields, outline, "steps", outline->steps);
    write_drifts(fields, outline);
    write_steps(fields, outline, "reverted", outline->reverted);
    write_speed_changes(fields, history);
    write_versions(fields, listed);
    write_series(fields, outline);
}

struct record {
    const char *change;
    size_t versions[2];
    struct pd_function_text function;
    struct pd_test test;
};

static void write_record(struct pd_fields *fields, const struct pd_history *history, struct record record) {
    pd_fields_open_row(fields);
    pd_fields_string(fields, "change", record.change);
    write_version(fields, history, "from", record.versions[0]);
    write_version(fields, history, "to", record.versions[1]);
    pd_fields_text(fields, "name", record.function.name);
    pd_fields_optional_text(fields, "file", record.function.file);
    pd_fields_string(fields, "verdict", pd_verdict_name(record.test.verdict));
    pd_fields_number(fields, "estimate", pd_rounded(record.test.estimate));
    pd_document_interval(fields, record.test);
    pd_fields_close_row(fields);
}

/* One CSV row for each cause, or one row without a name for a step that has no cause. */
static void write_step_records(struct pd_fields *fields, const struct pd_history *history, pd_listed_steps steps) {
    PD_EACH (listed, steps) {
        const struct pd_step *step = listed->step;
        const struct pd_comparison *comparison = listed->findings.comparison;
        struct record record = step->until ? (struct record){"reverted", {step->at, step->until - 1}}
                                           : (struct record){"step", {step->at - 1, step->at}};
        record.test = comparison->kept.test;
        PD_EACH (id, listed->findings.causes) {
            record.function = pd_row_text(comparison->study, comparison->causes.all.items[*id].row);
            record.test = comparison->causes.all.items[*id].test;
            write_record(fields, history, record);
        }
        if (!listed->findings.causes.count) {
            write_record(fields, history, record);
        }
    }
}

void pd_write_history_data(const struct pd_listing *listing, const struct pd_listed_history *listed) {
    const struct pd_history_outline *outline = &listed->outline;
    struct pd_fields fields = {listing->out, listing->style == PD_STYLE_CSV ? PD_FIELDS_CSV_HEADER : PD_FIELDS_JSON};
    if (pd_fields_are_json(&fields)) {
        pd_fields_open(&fields, NULL);
        pd_document_history(&fields, listed);
        pd_fields_close(&fields);
    } else {
        write_record(&fields, outline->history, (struct record){0});
        write_step_records(&fields, outline->history, outline->steps);
        PD_EACH (drift, outline->drifts) {
            write_record(&fields, outline->history,
                         (struct record){"drift", {(*drift)->from, (*drift)->to}, (*drift)->function, test_of(*drift)});
        }
        write_step_records(&fields, outline->history, outline->reverted);
    }
    pd_fields_finish(&fields);
}
