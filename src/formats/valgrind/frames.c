#include "formats/valgrind/frames.h"

#include "base/number.h"
#include "read/frame_text.h"

/* Names and paths both have brackets of their own: `f(int (*)()) (in /opt/app (old)/app)`. */
static bool split_place(struct pd_text text, struct pd_text *name, struct pd_text *place) {
    if (!pd_text_drop_suffix(&text, ")")) {
        return false;
    }
    size_t open = 1;
    for (size_t at = text.size; at-- > 1;) {
        open += (text.data[at] == ')') - (text.data[at] == '(');
        if (!open) {
            *name = pd_text_first(text, at - 1);
            *place = pd_text_after(text, at + 1);
            return text.data[at - 1] == ' ';
        }
    }
    return false;
}

static struct pd_function_text function_of(struct pd_text text) {
    struct pd_function_text function = {0};
    if (!split_place(text, &function.name, &function.file)) {
        return (struct pd_function_text){.name = text};
    }
    /* heaptrack_print writes a module without the `in`. */
    if (pd_text_drop_prefix(&function.file, "in ") || !pd_take_line_and_column(&function)) {
        return (struct pd_function_text){.name = function.name, .module = function.file};
    }
    return function;
}

struct pd_valgrind_frame pd_valgrind_frame_of(struct pd_profile *profile, struct pd_text text) {
    struct pd_valgrind_frame parsed = {0};
    struct pd_text address;
    struct pd_text rest;
    if (pd_text_starts(text, "0x") && pd_text_split(text, ": ", &address, &rest) &&
        pd_parse_hex(address, &parsed.address)) {
        text = rest;
    }
    struct pd_function_text function = function_of(text);
    parsed.frame.line = function.line;
    function.line = function.variant = 0;
    /* Unnamed addresses differ in each build, so those of one module are merged into one function. */
    function.name = function.name.size && !pd_text_is(function.name, "???") ? function.name : pd_text_of("[unknown]");
    function.file.size = pd_text_is(function.file, "???") ? 0 : function.file.size;
    function.module.size = pd_text_is(function.module, "???") ? 0 : function.module.size;
    parsed.frame.function = pd_profile_function(profile, function);
    return parsed;
}

pd_stack_id pd_valgrind_stack(struct pd_profile *profile, const pd_valgrind_frames *frames) {
    pd_stack_id stack = PD_ROOT;
    const struct pd_valgrind_frame *real = NULL; /* the last frame that was not inlined */
    for (size_t i = frames->count; i-- > 0;) {
        const struct pd_valgrind_frame *next = &frames->items[i];
        struct pd_frame frame = next->frame;
        /* An inlined function has the same address as its caller. So does a recursive call, but that also has the same
         * function and line. */
        frame.inlined = real && next->address && next->address == real->address &&
                        (frame.function != real->frame.function || frame.line != real->frame.line);
        real = frame.inlined ? real : next;
        stack = pd_stacks_push(&profile->stacks, stack, pd_profile_frame(profile, frame));
    }
    return stack;
}
