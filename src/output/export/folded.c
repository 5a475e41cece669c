#include "output/export/folded.h"

#include "base/escape.h"
#include "base/number.h"
#include "model/contexts.h"
#include "output/export/lookalikes.h"
#include "read/frame_text.h"

/* The stacks as they are written. Frames are labels here, so frames with the same text are merged. */
struct folding {
    const struct pd_profile *profile;
    bool marks_namesakes;
    struct pd_strings labels;
    struct pd_stacks stacks;
    pd_doubles costs; /* by stack */
    pd_buffer scratch;
};

/* Semicolons become colons, as in FlameGraph's own scripts. */
static pd_id add_label(struct folding *folding, pd_buffer *raw) {
    pd_buffer *label = &folding->scratch;
    struct pd_text text = pd_buffer_text(raw);
    label->count = 0;
    /* At the start of a line, these would be a comment and a header. */
    if (pd_text_is(text, "#") || pd_text_starts(text, "# ")) {
        pd_buffer_add(label, pd_text_of("\\x23"));
        text = pd_text_after(text, 1);
    } else if (pd_text_drop_prefix(&text, "REALTIME:")) {
        pd_buffer_add(label, pd_text_of("REALTIME\\x3a"));
    }
    pd_escape_for_terminal(label, text);
    PD_EACH (byte, *label) {
        *byte = (char)(*byte == ';' ? ':' : *byte);
    }
    raw->count = 0;
    return pd_strings_intern(&folding->labels, pd_buffer_text(label));
}

static void describe_frame(pd_buffer *into, struct pd_function_text function, struct pd_frame frame, bool shows_module,
                           bool is_marked) {
    if (shows_module && function.module.size) {
        pd_buffer_add(into, function.module);
        PD_PUSH(*into, '`');
    }
    pd_buffer_add(into, function.name);
    if (is_marked) {
        pd_buffer_format(into, PD_NAMESAKE_MARK "%u", function.line);
        if (function.variant) {
            pd_buffer_format(into, ":%u", function.variant);
        }
    } else if (pd_without_offset(function.name).size != function.name.size) {
        /* Readers strip one `+0x` offset from a name, which would merge all unnamed addresses of a module. So add one
         * for them to strip. */
        pd_buffer_add(into, pd_text_of("+0x0"));
    }
    if (function.file.size) {
        uint32_t line = frame.line && !frame.file ? frame.line : function.line;
        pd_buffer_add(into, pd_text_of(" ("));
        pd_buffer_add(into, function.file);
        /* A name such as `<string>` is read back as a file only if a line number follows, even 0. */
        pd_buffer_format(into, line || !pd_is_file_name(function.file) ? ":%u)" : ")", line);
    }
}

/* The caller frees the array. */
static pd_id *label_frames(struct folding *folding) {
    const struct pd_profile *profile = folding->profile;
    bool *has_lookalike = pd_find_lookalikes(profile, PD_SAME_NAME_AND_FILE);
    bool *has_namesake = pd_find_lookalikes(profile, PD_SAME_NAME_FILE_AND_MODULE);
    pd_id *labels = pd_ids_new(profile->frames.count);
    pd_buffer raw = {0};
    for (size_t i = 0; i < profile->frames.count; i++) {
        struct pd_frame frame = profile->frames.items[i];
        struct pd_function_text function = pd_profile_function_text(profile, frame.function);
        bool only_module_differs = folding->marks_namesakes && !has_namesake[frame.function];
        describe_frame(&raw, function, frame,
                       has_lookalike[frame.function] && (!function.file.size || only_module_differs),
                       folding->marks_namesakes && has_namesake[frame.function]);
        labels[i] = add_label(folding, &raw);
    }
    PD_RELEASE(raw);
    free(has_lookalike);
    free(has_namesake);
    return labels;
}

/* By thread: the root frame for its stacks, labelled as py-spy does. The caller frees the array. */
static pd_id *label_threads(struct folding *folding) {
    const struct pd_profile *profile = folding->profile;
    pd_id *roots = PD_NEW(pd_id, profile->contexts.count);
    pd_buffer raw = {0};
    for (size_t i = PD_EMPTY_CONTEXT + 1; i < profile->contexts.count; i++) {
        struct pd_text name = pd_context_thread(profile, i).name;
        struct pd_text id = pd_context_thread(profile, i).id;
        struct pd_text number = pd_text_basename(id); /* 4101 from `4100/4101` */
        uint64_t unused;
        number = pd_parse_hex(number, &unused) ? number : pd_text_of("0");
        name = name.size || pd_text_equal(number, id) ? name : id;
        pd_buffer_format(&raw, "thread (%.*s)%s", PD_SHOW(number), name.size ? ": " : "");
        pd_buffer_add(&raw, name);
        roots[i] = pd_stacks_push(&folding->stacks, PD_ROOT, add_label(folding, &raw));
    }
    PD_RELEASE(raw);
    return roots;
}

static void fold(struct folding *folding, const struct pd_metric *metric) {
    const struct pd_profile *profile = folding->profile;
    pd_id *labels = label_frames(folding);
    pd_id *roots = label_threads(folding);
    /* A cache by the profile's stack: its folded stack, and the thread for which that was computed. */
    struct pd_sample *known = PD_NEW(struct pd_sample, profile->stacks.nodes.count);
    pd_ids unknown = {0};
    for (size_t i = 0; i < metric->sample_costs.count; i++) {
        struct pd_sample sample = profile->samples.items[i];
        pd_id at = sample.stack;
        for (; at != PD_ROOT && !(known[at].stack && known[at].context == sample.context);
             at = profile->stacks.nodes.items[at].parent) {
            PD_PUSH(unknown, at);
        }
        pd_id stack = at == PD_ROOT ? roots[sample.context] : known[at].stack;
        while (unknown.count) {
            at = unknown.items[--unknown.count];
            stack = pd_stacks_push(&folding->stacks, stack, labels[profile->stacks.nodes.items[at].frame]);
            known[at] = (struct pd_sample){stack, sample.context};
        }
        PD_EXTEND(folding->costs, folding->stacks.nodes.count);
        folding->costs.items[stack] += metric->sample_costs.items[i];
    }
    PD_EXTEND(folding->costs, folding->stacks.nodes.count);
    PD_RELEASE(unknown);
    free(known);
    free(roots);
    free(labels);
}

static struct pd_text label_of(const struct folding *folding, pd_id stack) {
    return pd_strings_text(&folding->labels, folding->stacks.nodes.items[stack].frame);
}

static int last_label_first(const void *left, const void *right, void *folding) {
    return pd_text_compare(label_of(folding, *(const pd_id *)right), label_of(folding, *(const pd_id *)left));
}

/* Without an exponent, which flamegraph.pl does not read. */
static void write_number(FILE *out, double value, char after) {
    enum { SIGNIFICANT_DIGITS = 15, MOST_DECIMALS = 40 };
    char digits[400];
    int decimals = value == floor(value) ? 0 : SIGNIFICANT_DIGITS - 1 - (int)floor(log10(fabs(value)));
    decimals = decimals < 0 ? 0 : decimals > MOST_DECIMALS ? MOST_DECIMALS : decimals;
    int size = snprintf(digits, sizeof digits, "%.*f", decimals, value);
    while (decimals && digits[size - 1] == '0') {
        size--;
    }
    size -= digits[size - 1] == '.';
    digits[size++] = after;
    fwrite(digits, 1, (size_t)size, out);
}

static void write_lines(FILE *out, const struct folding *folding) {
    const struct pd_stack *nodes = folding->stacks.nodes.items;
    size_t count = folding->stacks.nodes.count;
    pd_id *last_children = PD_NEW(pd_id, count);
    pd_id *older_siblings = PD_NEW(pd_id, count);
    for (pd_id stack = 1; stack < count; stack++) {
        older_siblings[stack] = last_children[nodes[stack].parent];
        last_children[nodes[stack].parent] = stack;
    }
    size_t *ends = PD_NEW(size_t, count); /* of each stack's text in `line` */
    pd_buffer line = {0};
    pd_ids waiting = {0};
    PD_PUSH(waiting, PD_ROOT);
    while (waiting.count) {
        pd_id stack = waiting.items[--waiting.count];
        line.count = ends[nodes[stack].parent];
        if (stack != PD_ROOT) {
            pd_buffer_add(&line, pd_text_of(nodes[stack].parent == PD_ROOT ? "" : ";"));
            pd_buffer_add(&line, label_of(folding, stack));
        }
        ends[stack] = line.count;
        if (folding->costs.items[stack] != 0) {
            PD_PUSH(line, ' ');
            fwrite(line.items, 1, line.count, out);
            write_number(out, folding->costs.items[stack], '\n');
        }
        size_t first = waiting.count;
        for (pd_id child = last_children[stack]; child; child = older_siblings[child]) {
            PD_PUSH(waiting, child);
        }
        pd_sort(waiting.items + first, waiting.count - first, sizeof(pd_id), last_label_first, folding);
    }
    PD_RELEASE(waiting);
    PD_RELEASE(line);
    free(ends);
    free(older_siblings);
    free(last_children);
}

/* Whether the times are proportional to the counts. They may not be in a sum of runs, since each run is scaled to its
 * own time. */
static bool is_in_proportion(const struct pd_metric *time, const struct pd_metric *counts) {
    double factor = pd_metric_total(time) / pd_metric_total(counts);
    for (size_t i = 0; i < time->sample_costs.count; i++) {
        double cost = time->sample_costs.items[i];
        if (!(fabs(cost - factor * pd_metric_sample_cost(counts, i)) <= 1e-9 * fabs(cost))) {
            return false;
        }
    }
    return true;
}

void pd_write_folded(FILE *out, const struct pd_profile *profile, bool marks_namesakes) {
    const struct pd_metric *metric = &profile->metrics.items[pd_profile_default_metric(profile)];
    if (metric->basis != PD_NONE && pd_metric_total(metric) > 0) {
        const struct pd_metric *counts = &profile->metrics.items[metric->basis];
        fputs("REALTIME: ", out);
        write_number(out, pd_metric_total(metric) / 1e9, '\n');
        metric = is_in_proportion(metric, counts) ? counts : metric;
    }
    struct folding folding = {.profile = profile, .marks_namesakes = marks_namesakes};
    pd_stacks_init(&folding.stacks);
    fold(&folding, metric);
    write_lines(out, &folding);
    pd_strings_release(&folding.labels);
    pd_stacks_release(&folding.stacks);
    PD_RELEASE(folding.costs);
    PD_RELEASE(folding.scratch);
}
