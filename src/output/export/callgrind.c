#include "output/export/callgrind.h"

#include <inttypes.h>

#include "base/escape.h"
#include "formats/callgrind/dialect.h"
#include "output/export/callgrind_lines.h"
#include "output/export/lookalikes.h"
#include "output/export/whole.h"
#include "read/frame_text.h"

enum name_table { OBJECTS, FILES, FUNCTIONS };

struct writer {
    FILE *out;
    const struct pd_profile *profile;
    pd_id first_metric;
    struct pd_cost_lines lines;
    bool *has_lookalike;      /* by function */
    struct pd_table name_ids; /* of the names that the file has defined */
    pd_buffer text;
};

double pd_callgrind_unit(const struct pd_metric *metric) {
    if (metric->unit != PD_UNIT_NANOSECONDS) {
        return 1;
    }
    return strcmp(metric->name, "Time_(10ns)") == 0 ? 10 : strcmp(metric->name, "Time_(µs)") == 0 ? 1000 : 1;
}

/* The default metric comes first, since viewers start with that column. */
static size_t metric_in_column(const struct writer *writer, size_t column) {
    return column == 0 ? writer->first_metric : column - (column <= writer->first_metric);
}

static const char *escaped(struct writer *writer, struct pd_text text) {
    writer->text.count = 0;
    pd_escape_for_terminal(&writer->text, pd_text_trim(text).size ? text : pd_text_of("???"));
    return pd_buffer_string(&writer->text);
}

/* The metric's name as one word, made distinct from the names in `taken`. */
static const char *event_name(struct writer *writer, const struct pd_metric *metric, struct pd_strings *taken) {
    escaped(writer, pd_text_of(metric->name));
    PD_EACH (byte, writer->text) {
        *byte = (char)(strchr(" :=,", *byte) ? '_' : *byte);
    }
    size_t next = pd_strings_count(taken);
    while (pd_strings_intern(taken, pd_buffer_text(&writer->text)) != next) {
        PD_PUSH(writer->text, '_');
    }
    return pd_buffer_string(&writer->text);
}

static void write_events(struct writer *writer) {
    struct pd_strings names = {0};
    for (size_t column = 0; column < writer->profile->metrics.count; column++) {
        const struct pd_metric *metric = &writer->profile->metrics.items[metric_in_column(writer, column)];
        const char *name = event_name(writer, metric, &names);
        fprintf(writer->out, "event: %s : %s", name, name);
        if (metric->unit != PD_UNIT_COUNT && pd_callgrind_unit(metric) == 1) {
            fprintf(writer->out, " in %s", pd_unit_name(metric->unit));
        }
        fputc('\n', writer->out);
    }
    fputs("events:", writer->out);
    for (pd_id name = 1; name < pd_strings_count(&names); name++) {
        fprintf(writer->out, " %s", pd_strings_text(&names, name).data);
    }
    fputc('\n', writer->out);
    pd_strings_release(&names);
}

static void write_heading(struct writer *writer) {
    const struct pd_profile *profile = writer->profile;
    FILE *out = writer->out;
    fputs("# callgrind format\nversion: 1\ncreator: " PD_CALLGRIND_CREATOR PD_VERSION "\n", out);
    if (pd_metadata_get(&profile->metadata, PD_KEY_COMMAND).size) {
        fprintf(out, "cmd: %s\n", escaped(writer, pd_metadata_get(&profile->metadata, PD_KEY_COMMAND)));
    }
    fputs(profile->shape == PD_SHAPE_STACKS ? "desc: " PD_CALLGRIND_FROM_STACKS "\n" : "", out);
    fputs(profile->is_estimated ? "desc: Filters: applied to stacks estimated from a call graph\n" : "", out);
    fputs(writer->lines.calls_unknown ? "desc: " PD_CALLGRIND_CALLS_UNKNOWN "\n" : "", out);
    fputs(writer->lines.call_costs_unknown ? "desc: " PD_CALLGRIND_CALL_COSTS_UNKNOWN "\n" : "", out);
    fputs("positions: line\n", out);
    write_events(writer);
}

/* Writes `KEY=(ID)`, and returns whether the name must follow, which it does the first time. */
static bool write_id(struct writer *writer, const char *key, struct pd_key name) {
    size_t next = writer->name_ids.count;
    pd_id id = pd_table_intern(&writer->name_ids, name, next);
    fprintf(writer->out, "%s=(%u)%c", key, id + 1, id == next ? ' ' : '\n');
    return id == next;
}

static void write_path(struct writer *writer, const char *key, enum name_table table, pd_id string) {
    if (write_id(writer, key, pd_key_of_ids(table, string, 0))) {
        fprintf(writer->out, "%s\n", escaped(writer, pd_profile_text(writer->profile, string)));
    }
}

static void write_function_name(struct writer *writer, struct pd_activation activation) {
    struct pd_function_text function = pd_profile_function_text(writer->profile, activation.function);
    struct pd_text stem;
    struct pd_text digits;
    /* If the name itself ends in `'2`, the quote is escaped, since callgrind marks recursion that way. */
    if (pd_text_split_last(function.name, "'", &stem, &digits) && stem.size && pd_text_is_digits(digits)) {
        fprintf(writer->out, "%s\\x27", escaped(writer, stem));
        function.name = digits;
    }
    fputs(escaped(writer, function.name), writer->out);
    if (writer->has_lookalike[activation.function]) {
        fprintf(writer->out, PD_NAMESAKE_MARK "%u", function.line);
        if (function.variant) {
            fprintf(writer->out, ":%u", function.variant);
        }
    }
    fputs(activation.is_nested ? "'2\n" : "\n", writer->out);
}

static void write_function(struct writer *writer, struct pd_activation activation, bool is_callee) {
    bool is_real = activation.function != PD_NONE;
    struct pd_function function =
        is_real ? writer->profile->functions.items[activation.function] : (struct pd_function){0};
    write_path(writer, is_callee ? "cob" : "ob", OBJECTS, function.module);
    write_path(writer, is_callee ? "cfi" : "fl", FILES, function.file);
    if (!write_id(writer, is_callee ? "cfn" : "fn",
                  pd_key_of_ids(FUNCTIONS, activation.function, activation.is_nested))) {
        return;
    }
    if (is_real) {
        write_function_name(writer, activation);
    } else {
        fputs("[no stack]\n", writer->out);
    }
}

static void write_costs(struct writer *writer, const int64_t *costs) {
    for (size_t column = 0; column < writer->profile->metrics.count; column++) {
        fprintf(writer->out, " %" PRId64, costs[metric_in_column(writer, column)]);
    }
    fputc('\n', writer->out);
}

static void write_lines(struct writer *writer) {
    const struct pd_profile *profile = writer->profile;
    int64_t *totals = PD_NEW(int64_t, profile->metrics.count);
    const struct pd_cost_place *before = NULL;
    PD_EACH (line, writer->lines.all) {
        const struct pd_cost_place *place = &line->place;
        const int64_t *costs = writer->lines.costs.items + line->first_cost;
        bool is_new = !before || memcmp(&before->owner, &place->owner, sizeof place->owner) != 0;
        if (is_new) {
            fputc('\n', writer->out);
            write_function(writer, place->owner, false);
        }
        if (place->file && (is_new || place->file != before->file)) {
            write_path(writer, "fi", FILES, place->file);
        }
        if (place->callee.function != PD_NONE) {
            write_function(writer, place->callee, true);
            /* At least one call: after `calls=0`, callgrind_annotate counts the cost as the caller's self cost. */
            fprintf(writer->out, "calls=%.0f %u\n", writer->lines.calls_unknown ? 1 : fmax(line->calls, 1),
                    profile->functions.items[place->callee.function].line);
        }
        for (size_t metric = 0; place->callee.function == PD_NONE && metric < profile->metrics.count; metric++) {
            totals[metric] += costs[metric];
        }
        fprintf(writer->out, "%u", place->line);
        write_costs(writer, costs);
        before = place;
    }
    fputs("\ntotals:", writer->out);
    write_costs(writer, totals);
    free(totals);
}

bool pd_write_callgrind(FILE *out, const struct pd_profile *profile, struct pd_error *error) {
    if (!pd_check_whole_range(profile, "callgrind", error)) {
        return false;
    }
    double *units = PD_NEW(double, profile->metrics.count);
    for (size_t metric = 0; metric < profile->metrics.count; metric++) {
        units[metric] = pd_callgrind_unit(&profile->metrics.items[metric]);
    }
    struct writer writer = {.out = out,
                            .profile = profile,
                            .first_metric = pd_profile_default_metric(profile),
                            .lines = pd_cost_lines_find(profile, units),
                            .has_lookalike = pd_find_lookalikes(profile, PD_SAME_NAME_FILE_AND_MODULE)};
    write_heading(&writer);
    write_lines(&writer);
    pd_cost_lines_release(&writer.lines);
    free(writer.has_lookalike);
    pd_table_release(&writer.name_ids);
    PD_RELEASE(writer.text);
    free(units);
    return true;
}
