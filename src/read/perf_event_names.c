#include "read/perf_event_names.h"

static void take_modifiers(struct pd_perf_event_parts *parts) {
    struct pd_text name;
    struct pd_text modifiers;
    if (pd_text_split_last(parts->name, ":", &name, &modifiers) &&
        (!modifiers.size || pd_text_is_made_of(modifiers, "ukhIGHpPSDWebRX"))) {
        parts->name = name;
        parts->modifiers = modifiers;
    }
}

struct pd_perf_event_parts pd_perf_event_parts(struct pd_text spelling) {
    struct pd_perf_event_parts parts = {.name = spelling};
    take_modifiers(&parts);
    struct pd_text before;
    struct pd_text terms;
    struct pd_text after;
    if (!pd_text_split(parts.name, "/", &before, &terms) || !pd_text_split_last(terms, "/", &terms, &after)) {
        return parts;
    }
    parts.modifiers = after.size ? after : parts.modifiers;
    struct pd_text first = terms;
    pd_text_split(terms, ",", &first, NULL);
    if (first.size && !pd_text_contains(first, "=")) {
        /* `cpu_core/cycles:u/` may keep its modifiers inside. */
        parts.pmu = before;
        parts.name = first;
        take_modifiers(&parts);
        return parts;
    }
    /* `cpu/event=0x3c/` has no other name than its terms. */
    bool is_raw = pd_text_starts(first, "event=") || pd_text_starts(first, "config=");
    parts.name = is_raw ? pd_text_between(spelling.data, pd_text_end(terms) + 1) : before;
    return parts;
}

/* A bit for each of `letters` that is among the modifiers, or for all if none is. */
static unsigned chosen(struct pd_perf_event_parts event, const char *letters) {
    unsigned bits = 0;
    for (size_t i = 0; letters[i]; i++) {
        bits |= (unsigned)pd_text_contains(event.modifiers, (char[]){letters[i], 0}) << i;
    }
    return bits ? bits : (1U << strlen(letters)) - 1;
}

/* User, kernel and hypervisor; guest and host. */
#define LEVELS "ukh"
#define MACHINES "GH"

int pd_perf_event_breadth(struct pd_perf_event_parts event) {
    return __builtin_popcount(chosen(event, LEVELS)) * __builtin_popcount(chosen(event, MACHINES));
}

bool pd_perf_events_overlap(struct pd_perf_event_parts a, struct pd_perf_event_parts b) {
    return chosen(a, LEVELS) & chosen(b, LEVELS) && chosen(a, MACHINES) & chosen(b, MACHINES) &&
           (!a.pmu.size || !b.pmu.size || pd_text_equal(a.pmu, b.pmu));
}
