#include "read/thread_frames.h"

#include "base/number.h"
#include "model/contexts.h"

struct label {
    struct pd_text name;
    struct pd_text id;
    struct pd_text process;
    struct pd_text pid;
};

/* py-spy: `process 12:"python a.py"`. The command is quoted, and may hold semicolons. */
static bool take_process(struct pd_text *stack, struct label *label) {
    struct pd_text frame = *stack;
    struct pd_text rest = {0};
    if (!pd_text_drop_prefix(&frame, "process ")) {
        return false;
    }
    if (!pd_text_split(frame, "\";", &frame, &rest) && !pd_text_drop_suffix(&frame, "\"")) {
        pd_text_split(frame, ";", &frame, &rest);
    }
    *stack = rest;
    pd_text_split(frame, ":\"", &label->pid, &label->process);
    label->id = label->pid;
    label->name = label->process;
    return pd_text_is_digits(label->id);
}

static struct pd_text take_frame(struct pd_text *stack) {
    struct pd_text frame = *stack;
    stack->size = 0;
    pd_text_split(frame, ";", &frame, stack);
    return frame;
}

/* py-spy: `thread (34)`, `thread (0x7F): Main`. dotnet-trace: `Thread (34)`. */
static bool take_thread(struct pd_text *stack, struct label *label) {
    if (!pd_text_drop_prefix(stack, "thread (") && !pd_text_drop_prefix(stack, "Thread (")) {
        return false;
    }
    uint64_t value;
    return pd_text_split(take_frame(stack), ")", &label->id, &label->name) && pd_parse_hex(label->id, &value) &&
           (!label->name.size || pd_text_drop_prefix(&label->name, ": "));
}

/* async-profiler: `[main tid=56]`, `[tid=56]`. */
static bool take_bracketed(struct pd_text *stack, struct label *label) {
    if (!pd_text_drop_prefix(stack, "[")) {
        return false;
    }
    struct pd_text frame = take_frame(stack);
    return pd_text_drop_suffix(&frame, "]") && pd_text_split_last(frame, "tid=", &label->name, &label->id) &&
           pd_text_is_digits(label->id);
}

/* Python's sampler: `tid:56`. */
static bool take_tid(struct pd_text *stack, struct label *label) {
    if (!pd_text_drop_prefix(stack, "tid:")) {
        return false;
    }
    label->id = take_frame(stack);
    return pd_text_is_digits(label->id);
}

/* Austin: `P4101;T0:4101`, where 0 is the interpreter, or `P4101;T7f3a`. Either frame alone could be a function. */
static bool take_austin(struct pd_text *stack, struct label *label) {
    if (!pd_text_drop_prefix(stack, "P") || !stack->size || !pd_is_digit(stack->data[0])) {
        return false;
    }
    label->pid = take_frame(stack);
    if (!pd_text_is_digits(label->pid) || !pd_text_drop_prefix(stack, "T")) {
        return false;
    }
    struct pd_text interpreter = pd_text_of("0");
    label->id = take_frame(stack);
    pd_text_split(label->id, ":", &interpreter, &label->id);
    return pd_text_is_hex_digits(interpreter) && pd_text_is_hex_digits(label->id) && pd_is_digit(label->id.data[0]);
}

/* stackcollapse-perf --tid: `java-4100/4101`, or `java-?/4101`. */
static bool take_command(struct pd_text *stack, struct label *label) {
    enum { LONGEST_FRAME = 40 }; /* the kernel cuts a command to 15 bytes */
    struct pd_text start = pd_text_first(*stack, LONGEST_FRAME);
    struct pd_text frame = take_frame(&start);
    struct pd_text process;
    struct pd_text thread;
    if (frame.size == LONGEST_FRAME || !frame.size || !pd_is_digit(frame.data[frame.size - 1]) ||
        !pd_text_split_last(frame, "-", &label->name, &label->id) ||
        !pd_text_split(label->id, "/", &process, &thread) || !pd_text_is_digits(thread)) {
        return false;
    }
    *stack = pd_text_after(*stack, frame.size + 1);
    label->id = pd_text_is(process, "?") ? thread : label->id;
    label->pid = pd_text_is(process, "?") ? pd_text_of("") : process;
    return pd_text_is(process, "?") || pd_text_is_digits(process);
}

/* A later label's id replaces an earlier one's, and so does its name if it has one. */
static bool take_label(struct pd_text *stack, struct label *label) {
    static bool (*const FORMS[])(struct pd_text *, struct label *) = {take_process, take_thread, take_bracketed,
                                                                      take_tid,     take_austin, take_command};
#pragma GCC unroll 8 /* so that the forms are inlined, since every line of a folded file comes here */
    for (size_t i = 0; i < PD_COUNT_OF(FORMS); i++) {
        struct pd_text rest = *stack;
        struct label found = {0};
        if (FORMS[i](&rest, &found)) {
            *label = (struct label){found.name.size ? pd_text_trim(found.name) : label->name, found.id,
                                    found.process.size ? found.process : label->process,
                                    found.pid.size ? found.pid : label->pid};
            *stack = rest;
            return true;
        }
    }
    return false;
}

bool pd_is_thread_frame(struct pd_text frame) {
    return take_label(&frame, &(struct label){0});
}

pd_context_id pd_take_thread_frames(struct pd_profile *profile, struct pd_text *stack) {
    struct label label = {0};
    while (take_label(stack, &label)) {
    }
    return label.id.size ? pd_context_in_process(profile, pd_profile_thread(profile, label.name, label.id),
                                                 label.process, label.pid)
                         : PD_EMPTY_CONTEXT;
}
