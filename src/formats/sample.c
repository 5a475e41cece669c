/* The report of macOS's `sample`, which Activity Monitor's "Sample Process" saves too:
 *
 *     Analysis of sampling app (pid 4100) every 1 millisecond
 *     Call graph:
 *         825 Thread_157: worker   DispatchQueue_1: com.apple.main-thread  (serial)
 *         + 825 main  (in app) + 41  [0x10384b549]  main.c:12
 *         + ! 700 hash  (in app) + 8,12,...  [0x10384b008,0x10384b00c,...]
 *
 * Each level is two characters deeper, and a count includes those of the lines under it. */
#include "base/number.h"
#include "read/reading.h"

enum { LEVEL_WIDTH = 2, MOST_LINES_ABOVE = 100 };

enum section { ABOVE_REPORT, IN_HEADER, IN_CALL_GRAPH, IN_SUMMARIES };

struct level {
    size_t indent;
    pd_id stack;
    pd_id thread;
    uint64_t unclaimed; /* samples that no line under it has counted yet */
};

struct report {
    struct pd_reading *reading;
    pd_id metric;
    enum section section;
    PD_ARRAY(struct level) path;
};

static struct pd_text without_tree_drawing(struct pd_text line) {
    while (line.size && line.data[0] && strchr(" +!:|", line.data[0])) {
        line = pd_text_after(line, 1);
    }
    return line;
}

static bool probe(struct pd_text start) {
    bool is_under_heading = false;
    struct pd_text line;
    for (int i = 0; i < MOST_LINES_ABOVE && pd_text_take_line(&start, &line); i++) {
        if (pd_text_starts(line, "Analysis of sampling ") || (is_under_heading && pd_text_contains(line, " Thread_"))) {
            return true;
        }
        is_under_heading = line.size ? pd_text_is(line, "Call graph:") : is_under_heading;
    }
    return false;
}

static void read_period(struct report *report, struct pd_text line) {
    struct pd_metric *metric = &report->reading->profile->metrics.items[report->metric];
    double milliseconds;
    if (pd_text_split_last(line, " every ", NULL, &line) && pd_parse_number(pd_text_take_word(&line), &milliseconds) &&
        milliseconds > 0 && pd_text_starts(line, "millisecond")) {
        metric->period = milliseconds * 1e6;
        metric->counts_periods = true;
    }
}

/* `text` follows `Thread_`. A thread without a name is named after its dispatch queue, which is the same in every
 * run. */
static pd_id parse_thread(struct pd_profile *profile, struct pd_text text) {
    struct pd_text queue = {0};
    if (pd_text_split(text, " DispatchQueue_", &text, &queue) && !pd_text_split(queue, ": ", NULL, &queue)) {
        queue.size = 0;
    }
    pd_text_split(queue, "  (", &queue, NULL);
    struct pd_text name = queue;
    pd_text_split(text, ": ", &text, &name);
    return pd_profile_thread(profile, pd_text_trim(name), pd_text_trim(text));
}

static pd_id parse_frame(struct report *report, struct pd_text text) {
    struct pd_profile *profile = report->reading->profile;
    struct pd_function_text function = {.name = text};
    struct pd_frame frame = {0};
    struct pd_text rest = {0};
    if (pd_text_split_last(text, "  (in ", &function.name, &rest) &&
        !pd_text_split(rest, ") + ", &function.module, NULL) && !pd_text_split(rest, ")  ", &function.module, NULL)) {
        pd_text_split_last(rest, ")", &function.module, NULL);
    }
    /* The offset in its module tells one nameless function from another, wherever the module was loaded. */
    struct pd_text offset;
    if (pd_text_is(function.name, "???") && pd_text_split(rest, "load address ", NULL, &offset) &&
        pd_text_split(offset, " + ", NULL, &offset)) {
        function.name = pd_text_take_word(&offset);
    }
    struct pd_text file;
    struct pd_text number;
    if (pd_text_split(rest, "]  ", NULL, &file) && pd_text_split_last(file, ":", &file, &number) &&
        pd_parse_u32(number, &frame.line)) {
        frame.file = pd_profile_string(profile, file);
    }
    frame.function = pd_profile_function(profile, function);
    return pd_profile_frame(profile, frame);
}

static void close_levels(struct report *report, size_t indent) {
    struct pd_profile *profile = report->reading->profile;
    for (; report->path.count && PD_LAST(report->path).indent >= indent; report->path.count--) {
        struct level level = PD_LAST(report->path);
        if (level.unclaimed) {
            pd_profile_add_sample(profile,
                                  (struct pd_new_sample){level.stack, level.thread,
                                                         PD_VALUES({report->metric, (double)level.unclaimed})});
        }
    }
}

static bool read_tree_line(struct report *report, struct pd_text line) {
    struct pd_reading *reading = report->reading;
    struct pd_text text = without_tree_drawing(line);
    struct level level = {.indent = line.size - text.size, .stack = PD_ROOT, .thread = PD_EMPTY_CONTEXT};
    if (!level.indent || (reading->source->line_is_open && !pd_text_ends(line, "]"))) {
        pd_reading_skip_stray(reading, line);
        return true;
    }
    if (!pd_parse_u64(pd_text_take_word(&text), &level.unclaimed) || !text.size) {
        return pd_reading_fail(reading, "expected a count and a name, found '%.*s'", PD_SHOW(pd_text_trim(line)));
    }
    close_levels(report, level.indent);
    if (report->path.count) {
        struct level *parent = &PD_LAST(report->path);
        if (level.indent != parent->indent + LEVEL_WIDTH) {
            return pd_reading_fail(reading, "expected an indent of %zu characters, found %zu",
                                   parent->indent + LEVEL_WIDTH, level.indent);
        }
        if (level.unclaimed > parent->unclaimed) {
            return pd_reading_fail(reading, "the count is %llu, but the caller has only %llu samples left",
                                   (unsigned long long)level.unclaimed, (unsigned long long)parent->unclaimed);
        }
        parent->unclaimed -= level.unclaimed;
        level.stack = parent->stack;
        level.thread = parent->thread;
    }
    if (!report->path.count && pd_text_drop_prefix(&text, "Thread_")) {
        level.thread = parse_thread(reading->profile, text);
    } else {
        level.stack = pd_stacks_push(&reading->profile->stacks, level.stack, parse_frame(report, text));
    }
    PD_PUSH(report->path, level);
    return true;
}

static bool starts_summaries(struct pd_text line) {
    return pd_text_starts(line, "Total number in stack") || pd_text_starts(line, "Sort by top of stack") ||
           pd_text_starts(line, "Binary Images");
}

static bool read_line(struct report *report, struct pd_text line) {
    if (pd_text_starts(line, "Analysis of sampling ")) {
        report->section = IN_HEADER;
        read_period(report, line);
    } else if (pd_text_is(line, "Call graph:")) {
        report->section = IN_CALL_GRAPH;
    } else if (starts_summaries(line)) {
        report->section = IN_SUMMARIES;
    } else if (report->section == IN_CALL_GRAPH) {
        return read_tree_line(report, line);
    } else if (report->section == ABOVE_REPORT && !pd_text_starts(line, "Sampl")) {
        pd_reading_skip_stray(report->reading, line); /* `sample`'s own progress lines start with "Sampl" */
    }
    close_levels(report, 0);
    return true;
}

static bool read_sample(struct pd_reading *reading) {
    struct report report = {
        .reading = reading,
        .metric = pd_profile_metric(reading->profile, pd_text_of("samples"), PD_UNIT_COUNT, PD_KIND_SAMPLED)};
    bool done = true;
    struct pd_text line;
    while (done && pd_source_line(reading->source, &line)) {
        done = !line.size || read_line(&report, line);
    }
    if (done && report.section == IN_CALL_GRAPH) {
        close_levels(&report, 0);
        pd_reading_warn(reading, PD_WARNING_CUT_SHORT, reading->source->line_number,
                        "the file ends inside the call graph; missing callees count as their caller's self cost");
    }
    PD_RELEASE(report.path);
    return done;
}

const struct pd_format pd_format_sample = {.name = "sample", .probe = probe, .read = read_sample};
