#include "read/markers.h"

#include "model/contexts.h"
#include "model/merge.h"

enum role {
    FUNCTION,
    FILLER,
    STATE,
    /* dotnet-trace's outer frames. They count as markers only if the profile also has its state frames, since `Threads`
     * could be a function. */
    GROUP,
    THREAD,
    PROCESS,
};

static const struct {
    const char *name;
    enum role role;
    bool is_prefix;
} MARKERS[] = {
    /* TraceEvent, in dotnet-trace and PerfView, ends every stack with one of these. */
    {"CPU_TIME", STATE},
    {"UNMANAGED_CODE_TIME", STATE},
    {"BLOCKED_TIME", STATE},
    {"AWAIT_TIME", STATE},
    {"UNKNOWN_ASYNC", STATE},
    {"DISK_TIME", STATE},
    {"NETWORK_TIME", STATE},
    {"HARD_FAULT", STATE},
    {"READIED_TIME (WAITING FOR CPU)", STATE},
    {"Process64 ", PROCESS, true},
    {"Process32 ", PROCESS, true},
    {"Process ", PROCESS, true},
    {"(Non-Activities)", GROUP},
    {"(Activities)", GROUP},
    {"Threads", GROUP},
    {"Thread (", THREAD, true},
    /* pyinstrument */
    {"[self]", FILLER},
    {"[await]", STATE},
    /* BCC, between the user's and the kernel's stack, and between a sleeper's and its waker's */
    {"-", FILLER},
    {"--", FILLER},
};

static enum role role_of(const struct pd_profile *profile, const struct pd_function *function) {
    struct pd_text name = pd_profile_text(profile, function->name);
    /* pyinstrument's markers have the file of their caller. */
    if (function->module || (function->file && !pd_text_starts(name, "["))) {
        return FUNCTION;
    }
    for (size_t i = 0; i < PD_COUNT_OF(MARKERS); i++) {
        if (pd_text_starts(name, MARKERS[i].name) && (MARKERS[i].is_prefix || pd_text_is(name, MARKERS[i].name))) {
            return MARKERS[i].role;
        }
    }
    return FUNCTION;
}

/* The innermost marker of each kind in a stack, by name. */
struct said {
    pd_string_id state;
    pd_string_id thread;
    pd_string_id process;
};

/* `Thread (7)`, and `Process64 app (123) Args: -v`. */
static struct pd_thread name_and_id(struct pd_text frame) {
    struct pd_thread found = {0};
    pd_text_take_word(&frame);
    if (pd_text_split(frame, "(", &found.name, &found.id)) {
        pd_text_split(found.id, ")", &found.id, NULL);
    }
    return (struct pd_thread){pd_text_trim(found.name), found.id};
}

static pd_context_id labelled(struct pd_profile *profile, pd_context_id context, struct said said) {
    if (context == PD_EMPTY_CONTEXT) {
        context = pd_profile_thread(profile, pd_text_of(""), name_and_id(pd_profile_text(profile, said.thread)).id);
    }
    struct pd_thread process = name_and_id(pd_profile_text(profile, said.process));
    struct pd_label_text state = {pd_text_of(PD_LABEL_STATE), pd_profile_text(profile, said.state)};
    return pd_context_in_process(profile, pd_context_with(profile, context, &state, 1), process.name, process.id);
}

/* Afterwards, the profile can only be merged into another one. */
static void label_samples(struct pd_profile *profile, const enum role *roles) {
    struct said *by_stack = PD_NEW(struct said, profile->stacks.nodes.count);
    for (pd_stack_id stack = 1; stack < profile->stacks.nodes.count; stack++) {
        pd_function_id function = pd_profile_leaf_function(profile, stack);
        pd_string_id name = profile->functions.items[function].name;
        struct said outer = by_stack[profile->stacks.nodes.items[stack].parent];
        by_stack[stack] = (struct said){roles[function] == STATE ? name : outer.state,
                                        roles[function] == THREAD ? name : outer.thread,
                                        roles[function] == PROCESS ? name : outer.process};
    }
    PD_EACH (sample, profile->samples) {
        sample->context = labelled(profile, sample->context, by_stack[sample->stack]);
    }
    free(by_stack);
}

static struct pd_profile *copy_without(const struct pd_profile *profile, const enum role *roles) {
    struct pd_profile *copy = pd_profile_new_like(profile);
    pd_frame_id *frames = pd_ids_new(profile->frames.count);
    for (pd_frame_id id = 0; id < profile->frames.count; id++) {
        struct pd_frame frame = profile->frames.items[id];
        if (roles[frame.function] == FUNCTION) {
            frame.function = pd_profile_function(copy, pd_profile_function_text(profile, frame.function));
            frame.file = pd_profile_string(copy, pd_profile_text(profile, frame.file));
            frames[id] = pd_profile_frame(copy, frame);
        }
    }
    pd_profile_merge(copy, profile, &(struct pd_rewrite){.frames = frames});
    free(frames);
    return copy;
}

struct pd_profile *pd_without_markers(struct pd_profile *profile) {
    if (profile->shape != PD_SHAPE_STACKS) {
        return profile;
    }
    enum role *roles = PD_NEW(enum role, profile->functions.count);
    bool has_states = false;
    bool has_fillers = false;
    for (pd_function_id id = 0; id < profile->functions.count; id++) {
        roles[id] = role_of(profile, &profile->functions.items[id]);
        has_states |= roles[id] == STATE;
        has_fillers |= roles[id] == FILLER;
    }
    if (has_states || has_fillers) {
        for (pd_function_id id = 0; id < profile->functions.count && !has_states; id++) {
            roles[id] = roles[id] == FILLER ? FILLER : FUNCTION;
        }
        label_samples(profile, roles);
        struct pd_profile *marked = profile;
        profile = copy_without(marked, roles);
        pd_profile_free(marked);
    }
    free(roles);
    return profile;
}
