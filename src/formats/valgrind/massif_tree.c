#include "formats/valgrind/massif_tree.h"

#include <inttypes.h>

#include "base/number.h"
#include "formats/valgrind/frames.h"

/* Bounds the work, since each node needs a walk to the root. massif's --depth is at most 200, not counting inlined
 * frames. */
enum { MOST_DEPTH = 10000 };

bool pd_is_massif_node(struct pd_text line) {
    line = pd_text_trim_start(line);
    return line.size > 1 && line.data[0] == 'n' && pd_is_digit(line.data[1]);
}

bool pd_massif_tree_add(struct pd_massif_tree *tree, struct pd_reading *reading, struct pd_text line) {
    struct pd_massif_node node = {tree->open.count ? PD_LAST(tree->open) : PD_NONE};
    struct pd_text label = pd_text_trim_start(line);
    size_t depth = line.size - label.size;
    struct pd_text children = pd_text_after(pd_text_take_word(&label), 1);
    if (!pd_text_drop_suffix(&children, ":") || !pd_parse_u64(children, &node.children_to_come) ||
        !pd_parse_u64(pd_text_take_word(&label), &node.own_bytes)) {
        return pd_reading_fail(reading, "expected 'nCHILDREN: BYTES FRAME', found '%.*s'", PD_SHOW(line));
    }
    if (pd_massif_tree_is_whole(tree) || depth != tree->open.count) {
        return pd_reading_fail(
            reading, "this node's indentation does not match the counts of children (nN:) in the lines above");
    }
    if (depth > MOST_DEPTH) {
        return pd_reading_fail(reading, "expected a tree of at most %d levels", MOST_DEPTH);
    }
    if (node.parent != PD_NONE) {
        struct pd_massif_node *parent = &tree->nodes.items[node.parent];
        if (node.own_bytes > parent->own_bytes) {
            return pd_reading_fail(reading,
                                   "expected at most the %" PRIu64 " bytes that its parent has left, found %" PRIu64,
                                   parent->own_bytes, node.own_bytes);
        }
        parent->own_bytes -= node.own_bytes;
        parent->children_to_come--;
    }
    node.label_start = tree->labels.count;
    node.label_size = label.size;
    pd_buffer_add(&tree->labels, label);
    PD_PUSH(tree->open, (pd_id)tree->nodes.count);
    PD_PUSH(tree->nodes, node);
    while (tree->open.count && !tree->nodes.items[PD_LAST(tree->open)].children_to_come) {
        tree->open.count--;
    }
    return true;
}

/* `in 2 places, all below massif's threshold (1.00%)` */
static bool is_below_threshold(struct pd_text label, double *threshold) {
    if (!pd_text_starts(label, "in ") || !pd_text_split(label, "threshold", NULL, &label)) {
        return false;
    }
    double percent;
    pd_text_drop_prefix(&label, " (");
    pd_text_drop_suffix(&label, ")");
    pd_text_drop_suffix(&label, "%");
    *threshold = pd_parse_number(label, &percent) ? percent / 100 : 1;
    return true;
}

struct pd_massif_totals pd_massif_tree_charge(const struct pd_massif_tree *tree, struct pd_profile *profile) {
    const struct pd_massif_node *nodes = tree->nodes.items;
    pd_valgrind_frames path = {0}; /* from the allocator's caller outwards */
    pd_ids path_nodes = {0};
    struct pd_massif_totals totals = {0};
    for (pd_id id = 0; id < tree->nodes.count; id++) {
        while (path.count && PD_LAST(path_nodes) != nodes[id].parent) {
            path_nodes.count = --path.count;
        }
        struct pd_text label =
            pd_text_first(pd_text_after(pd_buffer_text(&tree->labels), nodes[id].label_start), nodes[id].label_size);
        double bytes = (double)nodes[id].own_bytes;
        /* Bytes of the root that are in none of its children have no function either. */
        if (!id || is_below_threshold(label, &totals.threshold)) {
            totals.bytes_below_threshold += bytes;
        } else {
            PD_PUSH(path, pd_valgrind_frame_of(profile, label));
            PD_PUSH(path_nodes, id);
        }
        if (bytes > 0) {
            pd_stack_id stack = pd_valgrind_stack(profile, &path);
            pd_profile_add_sample(profile, (struct pd_new_sample){stack, PD_EMPTY_CONTEXT, PD_VALUES({0, bytes})});
        }
        totals.bytes += bytes;
    }
    PD_RELEASE(path);
    PD_RELEASE(path_nodes);
    return totals;
}

void pd_massif_tree_release(struct pd_massif_tree *tree) {
    PD_RELEASE(tree->nodes);
    PD_RELEASE(tree->labels);
    PD_RELEASE(tree->open);
}
