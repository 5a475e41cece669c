/* V8's sampling heap profile, HeapProfiler.SamplingHeapProfile of the Chrome DevTools Protocol:
 *
 *     {"head": {"callFrame": {"functionName": "(root)"}, "selfSize": 0, "id": 1, "children": [...]},
 *      "samples": [{"size": 16416, "nodeId": 7, "ordinal": 2}, ...]}
 *
 * `selfSize` is already scaled up from the samples. The sizes in `samples` are rounded one by one, so this reader uses
 * only the number of samples. */
#include "read/v8_profile.h"

/* By default V8 keeps this many of the innermost frames, and may add `(deopt)`. Nothing marks a truncated stack. */
enum { DEFAULT_DEPTH = 128 };
static const double LEAST_CUT_SHARE = 0.02;

struct open_node {
    struct pd_json_cursor children;
    pd_stack_id stack;
};

struct tree {
    struct pd_v8_profile v8;
    PD_ARRAY(struct open_node) open;
    size_t nodes_read;
    double least_size; /* above 0 */
    double cut_size;   /* on stacks of the default depth or more */
    size_t greatest_depth;
};

static bool refuse_node(const struct tree *tree, struct pd_json node, const char *expected) {
    int64_t id;
    return pd_json_integer(pd_json_get(node, "id"), &id)
               ? pd_reading_fail_file(tree->v8.reading, "the node with the id %lld: expected %s", (long long)id,
                                      expected)
               : pd_reading_fail_file(tree->v8.reading, "node %zu, counting from 'head': expected %s", tree->nodes_read,
                                      expected);
}

/* If a script was garbage-collected before the profile was written, its functions have no file or line and look like
 * built-ins. Only the script id shows that they are the program's. They are marked with a column (`variant`) of 1,
 * since no built-in has a column. */
static pd_frame_id mark_if_of_lost_script(struct pd_profile *profile, struct pd_json node, pd_frame_id frame) {
    struct pd_function function = profile->functions.items[profile->frames.items[frame].function];
    if (function.file || function.line) {
        return frame;
    }
    struct pd_text script = pd_json_text(pd_json_get(pd_json_get(node, "callFrame"), "scriptId"));
    function.variant = script.size && !pd_text_is(script, "0");
    return pd_profile_plain_frame(profile, pd_profile_function_of_ids(profile, function));
}

static bool open_node(struct tree *tree, struct pd_json node) {
    struct pd_profile *profile = tree->v8.reading->profile;
    struct pd_json children = pd_json_get(node, "children");
    pd_frame_id frame;
    double size;
    if (!pd_v8_frame_of_node(&tree->v8, node, &frame)) {
        return refuse_node(tree, node, "a functionName");
    }
    if (!pd_json_number(pd_json_get(node, "selfSize"), &size) || size < 0) {
        return refuse_node(tree, node, "a selfSize that is a number of bytes");
    }
    if (pd_json_is_set(children) && pd_json_type(children) != PD_JSON_ARRAY) {
        return refuse_node(tree, node, "a list of children");
    }
    pd_stack_id stack = tree->open.count ? PD_LAST(tree->open).stack : PD_ROOT;
    stack = frame == PD_NONE ? stack
                             : pd_stacks_push(&profile->stacks, stack, mark_if_of_lost_script(profile, node, frame));
    if (size > 0) {
        pd_profile_add_sample(profile, (struct pd_new_sample){stack, PD_EMPTY_CONTEXT, PD_VALUES({0, size})});
        tree->least_size = fmin(tree->least_size, size);
        tree->cut_size += tree->open.count >= DEFAULT_DEPTH ? size : 0;
        tree->greatest_depth = tree->open.count > tree->greatest_depth ? tree->open.count : tree->greatest_depth;
    }
    PD_PUSH(tree->open, (struct open_node){pd_json_items(children), stack});
    tree->nodes_read++;
    return true;
}

static void warn_of_cut_stacks(const struct tree *tree, double total) {
    if (tree->greatest_depth <= DEFAULT_DEPTH + 1 && tree->cut_size > LEAST_CUT_SHARE * total) {
        pd_reading_warn(
            tree->v8.reading, PD_WARNING_BROKEN_STACKS, 0,
            "%.0f%% of its bytes are on stacks that V8 cut to %d frames, so their outer callers' totals are too low",
            100 * tree->cut_size / total, DEFAULT_DEPTH);
    }
}

static bool read_json(struct pd_reading *reading, const struct pd_json *document) {
    struct pd_json profile = pd_v8_unwrapped(*document);
    pd_metric_id bytes = pd_profile_metric(reading->profile, pd_text_of("bytes"), PD_UNIT_BYTES, PD_KIND_SAMPLED);
    struct tree tree = {{reading}, .least_size = INFINITY};
    bool done = open_node(&tree, pd_json_get(profile, "head"));
    while (done && tree.open.count) {
        struct pd_json child;
        if (pd_json_next_item(&PD_LAST(tree.open).children, &child)) {
            done = open_node(&tree, child);
        } else {
            tree.open.count--;
        }
    }
    struct pd_metric *metric = &reading->profile->metrics.items[bytes];
    metric->sample_count = (double)pd_json_length(pd_json_get(profile, "samples"));
    /* Older profiles list no samples. Their smallest node probably holds exactly one sample. */
    metric->sample_cost = metric->sample_count == 0 && isfinite(tree.least_size) ? tree.least_size : 0;
    warn_of_cut_stacks(&tree, pd_metric_total(metric));
    PD_RELEASE(tree.open);
    pd_v8_release(&tree.v8);
    return done;
}

static bool probe_json(const struct pd_json *document) {
    return pd_json_is_set(pd_json_get(pd_json_get(pd_v8_unwrapped(*document), "head"), "selfSize"));
}

const struct pd_format pd_format_heapprofile = {
    .name = "heapprofile", .probe_json = probe_json, .read_json = read_json};
