#include "formats/jfr/constants.h"

#include "formats/jfr/names.h"

enum { BRIDGE_MODIFIER = 0x40 };

static struct pd_jfr_known_method read_method(struct pd_jfr_constants *constants, const struct pd_jfr_record *record) {
    const struct pd_jfr_chunk *chunk = constants->chunk;
    struct pd_jfr_method method = {pd_jfr_text(chunk, record, PD_JFR_TYPE, &constants->texts[0]),
                                   pd_jfr_text(chunk, record, PD_JFR_NAME, &constants->texts[1]),
                                   pd_jfr_text(chunk, record, PD_JFR_DESCRIPTOR, &constants->texts[2]),
                                   record->values[PD_JFR_HIDDEN]};
    pd_function_id function = pd_jfr_function(constants->profile, method, &constants->texts[3]);
    /* The compiler gives a bridge the line of its class, so any edit to the class would pass for an edit to it. */
    return (struct pd_jfr_known_method){
        function == PD_NONE ? PD_NONE : pd_profile_plain_frame(constants->profile, function),
        constants->profile->detail.lines && !(record->values[PD_JFR_MODIFIERS] & BRIDGE_MODIFIER)};
}

/* False if the chunk lacks the method. */
static bool add_frame(struct pd_jfr_constants *constants, const struct pd_jfr_record *frame) {
    struct pd_profile *profile = constants->profile;
    struct pd_jfr_constant *constant = pd_jfr_constant_of(constants->chunk, frame, PD_JFR_METHOD);
    if (!constant) {
        PD_PUSH(constants->frames, pd_profile_named_frame(profile, pd_text_of("[unknown]")));
        return false;
    }
    struct pd_jfr_record record;
    if (constant->role != PD_JFR_METHOD && pd_jfr_follow(constants->chunk, frame, PD_JFR_METHOD, &record)) {
        constant->role = PD_JFR_METHOD;
        constant->meaning = (pd_id)constants->methods.count;
        PD_PUSH(constants->methods, read_method(constants, &record));
    }
    struct pd_jfr_known_method method = constants->methods.items[constant->meaning];
    int32_t line = (int32_t)frame->values[PD_JFR_LINE];
    if (method.plain_frame != PD_NONE && method.has_lines && line > 0) {
        pd_function_id function = profile->frames.items[method.plain_frame].function;
        PD_PUSH(constants->frames, pd_profile_frame(profile, (struct pd_frame){function, .line = (uint32_t)line}));
    } else if (method.plain_frame != PD_NONE) {
        PD_PUSH(constants->frames, method.plain_frame);
    }
    return true;
}

static struct pd_jfr_stack read_stack(struct pd_jfr_constants *constants, const struct pd_jfr_record *trace) {
    const struct pd_jfr_chunk *chunk = constants->chunk;
    const struct pd_jfr_field *frames = pd_jfr_field_of(trace, PD_JFR_FRAMES);
    if (!frames || !frames->is_array || frames->encoding != PD_JFR_FIELDS) {
        return (struct pd_jfr_stack){PD_ROOT, .is_incomplete = true};
    }
    struct pd_jfr_stack stack = {.is_truncated = trace->values[PD_JFR_TRUNCATED]};
    struct pd_jfr_cursor cursor = pd_jfr_cursor_at(chunk, chunk->body.data + trace->values[PD_JFR_FRAMES]);
    struct pd_jfr_record frame = {&chunk->types.all.items[frames->type]};
    constants->frames.count = 0;
    for (size_t left = pd_jfr_take_count(&cursor); left; left--) {
        pd_jfr_take_record(chunk, &cursor, &frame);
        stack.is_incomplete |= !add_frame(constants, &frame);
    }
    if (stack.is_truncated) {
        PD_PUSH(constants->frames, pd_profile_named_frame(constants->profile, pd_text_of("[truncated]")));
    }
    stack.id =
        pd_stacks_of_leaf_first(&constants->profile->stacks, PD_ROOT, constants->frames.items, constants->frames.count);
    return stack;
}

struct pd_jfr_stack pd_jfr_stack_of(struct pd_jfr_constants *constants, const struct pd_jfr_record *event) {
    struct pd_jfr_constant *constant = pd_jfr_constant_of(constants->chunk, event, PD_JFR_STACK);
    if (!constant) {
        return (struct pd_jfr_stack){PD_ROOT, .is_incomplete = event->values[PD_JFR_STACK] != 0};
    }
    struct pd_jfr_record trace;
    if (constant->role != PD_JFR_STACK && pd_jfr_follow(constants->chunk, event, PD_JFR_STACK, &trace)) {
        constant->role = PD_JFR_STACK;
        struct pd_jfr_stack stack = read_stack(constants, &trace);
        constant->meaning = (pd_id)constants->stacks.count;
        PD_PUSH(constants->stacks, stack);
    }
    return constants->stacks.items[constant->meaning];
}

/* A virtual thread has no id in the operating system, and usually no name. */
static pd_context_id read_thread(struct pd_jfr_constants *constants, const struct pd_jfr_record *thread) {
    struct pd_text name = pd_jfr_text(constants->chunk, thread, PD_JFR_JAVA_NAME, &constants->texts[0]);
    name = name.size ? name : pd_jfr_text(constants->chunk, thread, PD_JFR_OS_NAME, &constants->texts[0]);
    name.size = pd_text_starts(name, "[tid=") ? 0 : name.size; /* async-profiler knows no name */
    uint64_t id = thread->values[PD_JFR_OS_ID];
    if (!id) {
        id = thread->values[PD_JFR_JAVA_ID];
        name = name.size ? name : pd_text_of("virtual");
    }
    constants->texts[1].count = 0;
    pd_buffer_format(&constants->texts[1], "%llu", (unsigned long long)id);
    return pd_profile_thread(constants->profile, name, pd_buffer_text(&constants->texts[1]));
}

static pd_context_id thread_of(struct pd_jfr_constants *constants, const struct pd_jfr_record *event) {
    struct pd_jfr_constant *constant = pd_jfr_constant_of(constants->chunk, event, PD_JFR_THREAD);
    struct pd_jfr_record thread;
    if (constant && constant->role != PD_JFR_THREAD && pd_jfr_follow(constants->chunk, event, PD_JFR_THREAD, &thread)) {
        constant->role = PD_JFR_THREAD;
        constant->meaning = read_thread(constants, &thread);
    }
    return constant ? constant->meaning : PD_EMPTY_CONTEXT;
}

static pd_string_id name_of(struct pd_jfr_constants *constants, const struct pd_jfr_record *event,
                            enum pd_jfr_role role) {
    struct pd_jfr_constant *constant = pd_jfr_constant_of(constants->chunk, event, role);
    if (constant && constant->role != role) {
        constant->role = role;
        constants->texts[1].count = 0;
        pd_jfr_add_class_name(&constants->texts[1], pd_jfr_text(constants->chunk, event, role, &constants->texts[0]));
        constant->meaning = pd_profile_string(constants->profile, pd_buffer_text(&constants->texts[1]));
    }
    return constant ? constant->meaning : 0;
}

pd_string_id pd_jfr_class_of(struct pd_jfr_constants *constants, const struct pd_jfr_record *event) {
    return name_of(constants, event, PD_JFR_CLASS);
}

pd_context_id pd_jfr_context_of(struct pd_jfr_constants *constants, const struct pd_jfr_record *event) {
    struct pd_profile *profile = constants->profile;
    pd_context_id thread = thread_of(constants, event);
    if (!profile->detail.labels) {
        return thread;
    }
    pd_string_id state = name_of(constants, event, PD_JFR_STATE);
    pd_string_id class = pd_jfr_class_of(constants, event);
    struct pd_key key = pd_key_of_ids(thread, state, class);
    pd_context_id context = pd_table_find(&constants->labelled_contexts, key);
    if (context == PD_NONE) {
        const struct pd_label_text labels[] = {{pd_text_of(PD_LABEL_STATE), pd_profile_text(profile, state)},
                                               {pd_text_of("class"), pd_profile_text(profile, class)}};
        context = pd_context_with(profile, thread, labels, PD_COUNT_OF(labels));
        pd_table_set(&constants->labelled_contexts, key, context);
    }
    return context;
}

void pd_jfr_constants_release(struct pd_jfr_constants *constants) {
    PD_RELEASE(constants->stacks);
    PD_RELEASE(constants->methods);
    pd_table_release(&constants->labelled_contexts);
    PD_RELEASE(constants->frames);
    for (size_t i = 0; i < PD_COUNT_OF(constants->texts); i++) {
        PD_RELEASE(constants->texts[i]);
    }
}
