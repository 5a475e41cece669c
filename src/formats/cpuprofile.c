/* V8's .cpuprofile, from Node.js, Deno and Chrome: one profile (v8_profile.c) on its own. */
#include "read/v8_profile.h"

static bool probe_json(const struct pd_json *document) {
    struct pd_json profile = pd_v8_unwrapped(*document);
    struct pd_json_cursor nodes = pd_json_items(pd_json_get(profile, "nodes"));
    struct pd_json root = pd_json_get(profile, "head");
    pd_json_next_item(&nodes, &root);
    /* Heap snapshots have `nodes` too, but of numbers, and sampled heap profiles a `head` with a `selfSize`. */
    return (pd_json_is_set(pd_json_get(root, "callFrame")) || pd_json_is_set(pd_json_get(root, "functionName"))) &&
           !pd_json_is_set(pd_json_get(root, "selfSize"));
}

static bool read_json(struct pd_reading *reading, const struct pd_json *document) {
    struct pd_v8_profile v8 = {reading, "time", PD_EMPTY_CONTEXT};
    bool done = pd_v8_add_whole(&v8, pd_v8_unwrapped(*document)) && pd_v8_charge(&v8);
    pd_v8_release(&v8);
    return done;
}

const struct pd_format pd_format_cpuprofile = {.name = "cpuprofile", .probe_json = probe_json, .read_json = read_json};
