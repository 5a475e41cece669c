/* Valgrind's massif, and `heaptrack_print -M`: a heading, then snapshots of the heap, of which some have a tree.
 *
 *     desc: (none)                  snapshot=41
 *     cmd: ./app                    time=1965153
 *     time_unit: i                  mem_heap_B=567160
 *                                   mem_heap_extra_B=22872
 *                                   mem_stacks_B=0
 *                                   heap_tree=peak         or `detailed` or `empty`
 *
 * Snapshots cannot be added up, so the profile is just one of them: the peak. */
#include <inttypes.h>

#include "base/number.h"
#include "formats/valgrind/massif_tree.h"
#include "read/allocator_frames.h"
#include "read/heap_threads.h"

/* By default massif marks a new peak only when it passes the last by 1%. */
static const double DEFAULT_INACCURACY = 0.01;

/* massif's threshold applies to each call site. Assume that at most this many sites of one function cross it at
 * once. */
enum { MOST_CROSSING_SITES = 3 };

enum field { SNAPSHOT, TIME, HEAP, PADDING, STACKS, TREE, FIELD_COUNT };

static const char *const KEYS[FIELD_COUNT] = {
    "snapshot=", "time=", "mem_heap_B=", "mem_heap_extra_B=", "mem_stacks_B=", "heap_tree="};

struct snapshot {
    double heap_bytes;
    double all_bytes; /* with padding and stacks, which have no tree but decide massif's peak */
    bool is_marked;
    struct pd_massif_tree tree;
};

/* One run. Concatenated files hold several. */
struct run {
    struct pd_reading *reading;
    enum field expected; /* FIELD_COUNT inside a tree */
    double inaccuracy;
    bool has_heading; /* heaptrack_print 1.4 writes the heading last */
    bool has_snapshots;
    bool is_heaptracks; /* written by heaptrack_print, which marks no peak */
    struct snapshot current;
    struct snapshot best;    /* the peak among the snapshots that have a tree */
    struct snapshot highest; /* since the marked one, with or without a tree */
    bool has_fallen;
    bool has_mark;
};

static bool is_higher(const struct snapshot *a, const struct snapshot *b, double factor) {
    return a->heap_bytes > b->heap_bytes * factor && a->all_bytes > b->all_bytes * factor;
}

/* massif marks a peak only at a release, so a heap that grows until the end passes the marked one, or has none. */
static void finish_snapshot(struct run *run) {
    struct snapshot *current = &run->current;
    run->has_fallen |= current->heap_bytes < run->highest.heap_bytes;
    run->has_mark |= current->is_marked;
    if (current->is_marked || is_higher(current, &run->highest, run->highest.is_marked ? 1 + run->inaccuracy : 1)) {
        run->highest = (struct snapshot){current->heap_bytes, current->all_bytes, current->is_marked};
    }
    if (current->is_marked ||
        (current->tree.nodes.count && is_higher(current, &run->best, run->best.is_marked ? 1 + run->inaccuracy : 1))) {
        struct snapshot former = run->best;
        run->best = *current;
        *current = former;
    }
    pd_massif_tree_release(&current->tree);
    *current = (struct snapshot){0};
    run->expected = SNAPSHOT;
}

static bool read_field(struct run *run, enum field field, struct pd_text value) {
    uint64_t bytes;
    run->has_snapshots = true;
    run->expected = field + 1;
    if (field == TREE && pd_text_is(value, "empty")) {
        finish_snapshot(run);
    } else if (field == TREE) {
        run->current.is_marked = pd_text_is(value, "peak");
        return run->current.is_marked || pd_text_is(value, "detailed") ||
               pd_reading_fail(run->reading, "expected empty, detailed or peak, found '%.*s'", PD_SHOW(value));
    } else if (field >= HEAP) {
        if (!pd_parse_u64(value, &bytes)) {
            return pd_reading_fail(run->reading, "expected a number of bytes, found '%.*s'", PD_SHOW(value));
        }
        run->current.heap_bytes += field == HEAP ? (double)bytes : 0;
        run->current.all_bytes += (double)bytes;
    }
    return true;
}

static bool read_node(struct run *run, struct pd_text line) {
    struct pd_massif_tree *tree = &run->current.tree;
    if (!pd_massif_tree_add(tree, run->reading, line)) {
        return false;
    }
    if (tree->nodes.count == 1 && (double)tree->nodes.items->own_bytes != run->current.heap_bytes) {
        return pd_reading_fail(run->reading, "expected the %.0f bytes of mem_heap_B, found %" PRIu64,
                               run->current.heap_bytes, tree->nodes.items->own_bytes);
    }
    if (pd_massif_tree_is_whole(tree)) {
        finish_snapshot(run);
    }
    return true;
}

static void read_heading_line(struct run *run, struct pd_text line) {
    if (pd_text_drop_prefix(&line, "cmd:")) {
        pd_metadata_set(&run->reading->profile->metadata, PD_KEY_COMMAND, line);
    } else if (pd_text_drop_prefix(&line, "time_unit:")) {
        run->is_heaptracks = pd_text_is(pd_text_trim(line), "s");
    } else if (pd_text_drop_prefix(&line, "desc:")) {
        run->has_heading = true;
        double percent;
        if (pd_text_split_last(line, "--peak-inaccuracy=", NULL, &line) &&
            pd_parse_number(pd_text_take_word(&line), &percent)) {
            run->inaccuracy = fmax(0, percent / 100);
        }
    } else {
        pd_reading_skip_stray(run->reading, line);
    }
}

static bool read_line(struct run *run, struct pd_text line) {
    struct pd_reading *reading = run->reading;
    enum field field = SNAPSHOT;
    struct pd_text value = line;
    while (field < FIELD_COUNT && !pd_text_drop_prefix(&value, KEYS[field])) {
        field++;
    }
    /* An editor may have removed the last newline. A node's line still counts as complete if it ends as a label
     * does. */
    bool is_cut = reading->source->line_is_open && !pd_text_is(line, "heap_tree=empty") &&
                  !(pd_is_massif_node(line) &&
                    (pd_text_ends(line, ")") || pd_text_ends(line, "etc.") || pd_text_ends(line, "???")));
    if (is_cut || pd_holds_control_bytes(line)) {
        pd_reading_skip_damaged(reading);
    } else if (field < FIELD_COUNT || pd_is_massif_node(line)) {
        if (field != run->expected) {
            return pd_reading_fail(reading, "expected %s, found '%.*s'",
                                   run->expected == FIELD_COUNT ? "a node of the tree" : KEYS[run->expected],
                                   PD_SHOW(line));
        }
        return field < FIELD_COUNT ? read_field(run, field, value) : read_node(run, line);
    } else if (line.size && line.data[0] != '#') {
        read_heading_line(run, line);
    }
    return true;
}

static void state_error(struct pd_profile *profile, const char *key, double bytes) {
    char *text = pd_format("%.0f", bytes);
    pd_metadata_set(&profile->metadata, key, pd_text_of(text));
    free(text);
}

/* Records how far the figures may be off. Otherwise a function that merely crosses massif's threshold would count as
 * added or removed. */
static void state_errors(const struct run *run, struct pd_massif_totals tree, double stackless_bytes) {
    double missed = run->inaccuracy * tree.bytes;
    double hidden = fmin(tree.bytes_below_threshold, MOST_CROSSING_SITES * tree.threshold * tree.bytes);
    state_error(run->reading->profile, PD_KEY_OVERALL_ERROR, missed);
    state_error(run->reading->profile, PD_KEY_FUNCTION_ERROR, missed + hidden + stackless_bytes);
    if (tree.bytes_below_threshold > 0) {
        pd_reading_warn(
            run->reading, PD_WARNING_BROKEN_STACKS, 0,
            "%.3g%% of the peak is below massif's threshold and lacks its function or callers, so a function "
            "must change by %.2g%% of the peak for a verdict; record with --threshold=0 --peak-inaccuracy=0",
            100 * tree.bytes_below_threshold / tree.bytes, 100 * (missed + hidden) / tree.bytes);
    }
}

static void finish_run(struct run *run) {
    struct pd_reading *reading = run->reading;
    pd_metric_id peak = pd_reading_metric(reading, pd_text_of(PD_PEAK_METRIC), PD_UNIT_BYTES, PD_KIND_EXACT);
    if (run->expected != SNAPSHOT) {
        pd_reading_warn(reading, PD_WARNING_CUT_SHORT, 0,
                        "the file ends in the middle of a snapshot, which was skipped");
    } else if (!run->has_mark && !run->is_heaptracks) {
        /* After a release there would be a mark. */
        pd_reading_warn(reading, run->has_fallen ? PD_WARNING_CUT_SHORT : PD_WARNING_UNMARKED_PEAK, 0,
                        run->has_fallen ? "the file ends before the snapshot of the peak"
                                        : "no snapshot is marked as the peak, so the highest one is used; either the "
                                          "program released nothing, or the file is cut short");
    }
    struct pd_massif_totals tree = pd_massif_tree_charge(&run->best.tree, reading->profile);
    pd_drop_allocator_frames(reading->profile);
    pd_allow_for_threads(reading->profile);
    double unlisted = fmax(0, run->highest.heap_bytes - tree.bytes);
    state_errors(run, tree, unlisted);
    if (unlisted > 0) {
        pd_profile_add_sample(reading->profile,
                              (struct pd_new_sample){PD_ROOT, PD_EMPTY_CONTEXT, PD_VALUES({peak, unlisted})});
        pd_reading_warn(
            reading, PD_WARNING_UNMARKED_PEAK, 0,
            "the highest snapshot has no tree, so %.3g%% of the peak has no stack; record with --detailed-freq=1",
            100 * unlisted / run->highest.heap_bytes);
    }
}

static void release_run(struct run *run) {
    pd_massif_tree_release(&run->current.tree);
    pd_massif_tree_release(&run->best.tree);
    *run = (struct run){run->reading, .inaccuracy = DEFAULT_INACCURACY};
}

static bool read_massif(struct pd_reading *reading) {
    struct run run = {reading, .inaccuracy = DEFAULT_INACCURACY};
    bool done = true;
    for (struct pd_text line; done && pd_source_line(reading->source, &line);) {
        if (run.has_heading && run.has_snapshots && pd_text_starts(line, "desc:")) {
            finish_run(&run);
            release_run(&run);
            pd_reading_next_run(reading);
        }
        done = read_line(&run, line);
    }
    done = done && (run.has_snapshots || pd_reading_fail(reading, "expected a snapshot, found the end of the file"));
    if (done) {
        finish_run(&run);
    }
    release_run(&run);
    return done;
}

static bool probe_massif(struct pd_text start) {
    enum { MOST_HEADING_LINES = 200 };
    struct pd_text line;
    bool has_opening = false;
    for (int i = 0; i < MOST_HEADING_LINES && pd_text_take_line(&start, &line); i++) {
        has_opening |= pd_text_starts(line, "cmd:") || pd_text_starts(line, KEYS[SNAPSHOT]);
        if (has_opening && (pd_text_starts(line, "time_unit:") || pd_text_starts(line, KEYS[HEAP]))) {
            return true;
        }
    }
    return false;
}

const struct pd_format pd_format_massif = {
    .name = "massif", .has_parameters = true, .probe = probe_massif, .read = read_massif};
