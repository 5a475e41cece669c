/* Nearly every look-up here is a cache miss. So each step is done for a whole batch of events before the next step,
 * which lets the processor wait for many misses at once. */
#include "formats/jfr/stacks.h"

#include "formats/jfr/names.h"

/* Stands for the frame of a method that stacks do not show. */
#define LEFT_OUT (PD_NONE - 1)

enum { BRIDGE_MODIFIER = 0x40 };

struct method {
    pd_frame_id plain_frame; /* or LEFT_OUT */
    bool has_lines;
};

struct known_stack {
    struct pd_jfr_stack stack;
    bool is_read;
};

/* A trace on its way down the profile's tree. */
struct descent {
    pd_id trace;
    pd_stack_id reached;
    size_t first; /* in `pending_frames` */
    size_t left;  /* the frames below `reached` */
};

struct pd_jfr_stacks {
    const struct pd_jfr_chunk *chunk;
    struct pd_profile *profile;
    PD_ARRAY(struct method) methods;
    pd_frame_id *frames;       /* by the index of a distinct frame; PD_NONE until it is read */
    struct known_stack *known; /* by the index of a trace */
    pd_ids pending_frames;     /* those of the batch's new traces, each innermost first */
    pd_buffer texts[4];
};

struct pd_jfr_stacks *pd_jfr_stacks_new(const struct pd_jfr_chunk *chunk, struct pd_profile *profile) {
    struct pd_jfr_stacks *stacks = PD_NEW(struct pd_jfr_stacks, 1);
    *stacks = (struct pd_jfr_stacks){chunk, profile, .frames = pd_ids_new(chunk->traces.frames.count),
                                     .known = PD_NEW(struct known_stack, chunk->traces.all.count)};
    return stacks;
}

void pd_jfr_stacks_free(struct pd_jfr_stacks *stacks) {
    PD_RELEASE(stacks->methods);
    free(stacks->frames);
    free(stacks->known);
    PD_RELEASE(stacks->pending_frames);
    for (size_t i = 0; i < PD_COUNT_OF(stacks->texts); i++) {
        PD_RELEASE(stacks->texts[i]);
    }
    free(stacks);
}

static struct method read_method(struct pd_jfr_stacks *stacks, const struct pd_jfr_record *record) {
    const struct pd_jfr_chunk *chunk = stacks->chunk;
    struct pd_jfr_method method = {pd_jfr_text(chunk, record, PD_JFR_TYPE, &stacks->texts[0]),
                                   pd_jfr_text(chunk, record, PD_JFR_NAME, &stacks->texts[1]),
                                   pd_jfr_text(chunk, record, PD_JFR_DESCRIPTOR, &stacks->texts[2]),
                                   record->values[PD_JFR_HIDDEN]};
    pd_function_id function = pd_jfr_function(stacks->profile, method, &stacks->texts[3]);
    /* The compiler gives a bridge method the line of its class. With that line, any edit to the class would look like
     * an edit to the bridge. */
    return (struct method){function == PD_NONE ? LEFT_OUT : pd_profile_plain_frame(stacks->profile, function),
                           stacks->profile->detail.lines && !(record->values[PD_JFR_MODIFIERS] & BRIDGE_MODIFIER)};
}

/* Remembers the result, unless the chunk lacks the frame's method: each trace with that frame must learn of it. */
static pd_frame_id read_frame(struct pd_jfr_stacks *stacks, pd_id index, bool *is_incomplete) {
    const struct pd_jfr_chunk *chunk = stacks->chunk;
    struct pd_profile *profile = stacks->profile;
    struct pd_jfr_record frame = pd_jfr_record_at(chunk, chunk->traces.frames.items[index], chunk->traces.frame_type);
    struct pd_jfr_constant *constant = pd_jfr_constant_of(chunk, &frame, PD_JFR_METHOD);
    if (!constant) {
        *is_incomplete = true;
        return pd_profile_named_frame(profile, pd_text_of("[unknown]"));
    }
    struct pd_jfr_record record;
    if (constant->role != PD_JFR_METHOD && pd_jfr_follow(chunk, &frame, PD_JFR_METHOD, &record)) {
        constant->role = PD_JFR_METHOD;
        constant->meaning = (pd_id)stacks->methods.count;
        PD_PUSH(stacks->methods, read_method(stacks, &record));
    }
    struct method method = stacks->methods.items[constant->meaning];
    int32_t line = (int32_t)frame.values[PD_JFR_LINE];
    pd_frame_id id = method.plain_frame;
    if (id != LEFT_OUT && method.has_lines && line > 0) {
        id = pd_profile_frame(profile, (struct pd_frame){profile->frames.items[id].function, .line = (uint32_t)line});
    }
    stacks->frames[index] = id;
    return id;
}

/* Appends the trace's frames to `pending_frames`. */
static struct descent read_trace(struct pd_jfr_stacks *stacks, pd_id index) {
    struct pd_jfr_trace trace = stacks->chunk->traces.all.items[index];
    const pd_id *listed = stacks->chunk->traces.frame_lists.items + trace.first;
    size_t first = stacks->pending_frames.count;
    PD_RESERVE(stacks->pending_frames, first + trace.depth + 1);
    pd_frame_id *kept = stacks->pending_frames.items + first;
    size_t count = 0;
    bool is_incomplete = false;
    pd_frame_id *frames = stacks->frames;
    for (size_t i = 0; i < trace.depth; i++) {
        pd_frame_id frame = frames[listed[i]];
        if (frame == PD_NONE) {
            frame = read_frame(stacks, listed[i], &is_incomplete);
        }
        kept[count] = frame;
        count += frame != LEFT_OUT;
    }
    if (trace.is_truncated) {
        kept[count++] = pd_profile_named_frame(stacks->profile, pd_text_of("[truncated]"));
    }
    stacks->pending_frames.count += count;
    stacks->known[index] = (struct known_stack){{PD_ROOT, trace.is_truncated, is_incomplete}, true};
    return (struct descent){index, PD_ROOT, first, count};
}

/* Takes each descent as far as the tree already goes, one level at a time for all of them. */
static void descend_together(const struct pd_stacks *tree, const pd_frame_id *frames, struct descent *descents,
                             size_t count) {
    struct descent *moving[PD_JFR_BATCH_SIZE];
    size_t moving_count = 0;
    for (size_t i = 0; i < count; i++) {
        moving[moving_count] = &descents[i];
        moving_count += descents[i].left > 0;
    }
    while (moving_count) {
        size_t still_moving = 0;
        for (size_t i = 0; i < moving_count; i++) {
            struct descent *descent = moving[i];
            const pd_frame_id *own = frames + descent->first;
            pd_stack_id child = pd_stacks_find(tree, descent->reached, own[descent->left - 1]);
            if (child == PD_NONE) {
                continue;
            }
            descent->reached = child;
            if (--descent->left) {
                pd_stacks_prefetch(tree, child, own[descent->left - 1]);
                moving[still_moving++] = descent;
            }
        }
        moving_count = still_moving;
    }
}

/* An index of PD_NONE, and a trace that was added before, are passed over. */
static void add_traces(struct pd_jfr_stacks *stacks, const pd_id *indexes, size_t count) {
    enum { PREFETCH_STEPS = 4 }; /* enough to touch each cache line of a trace of 64 frames */
    const struct pd_jfr_traces *traces = &stacks->chunk->traces;
    for (size_t i = 0; i < count; i++) {
        if (indexes[i] != PD_NONE && !stacks->known[indexes[i]].is_read) {
            struct pd_jfr_trace trace = traces->all.items[indexes[i]];
            for (size_t step = 0; step <= PREFETCH_STEPS; step++) {
                __builtin_prefetch(traces->frame_lists.items + trace.first + trace.depth * step / PREFETCH_STEPS);
            }
        }
    }
    struct descent descents[PD_JFR_BATCH_SIZE];
    size_t new_count = 0;
    stacks->pending_frames.count = 0;
    for (size_t i = 0; i < count; i++) {
        if (indexes[i] != PD_NONE && !stacks->known[indexes[i]].is_read) {
            descents[new_count++] = read_trace(stacks, indexes[i]);
        }
    }
    struct pd_stacks *tree = &stacks->profile->stacks;
    descend_together(tree, stacks->pending_frames.items, descents, new_count);
    for (size_t i = 0; i < new_count; i++) {
        struct descent descent = descents[i];
        stacks->known[descent.trace].stack.id =
            pd_stacks_of_leaf_first(tree, descent.reached, stacks->pending_frames.items + descent.first, descent.left);
    }
}

static pd_id trace_of(const struct pd_jfr_chunk *chunk, const struct pd_jfr_record *event) {
    const struct pd_jfr_field *field = pd_jfr_field_of(event, PD_JFR_STACK);
    bool refers_to_trace =
        field && field->is_pooled && !field->is_array && &chunk->types.all.items[field->type] == chunk->traces.type;
    return refers_to_trace ? pd_jfr_find_trace(&chunk->traces, event->values[PD_JFR_STACK]) : PD_NONE;
}

void pd_jfr_stacks_of(struct pd_jfr_stacks *stacks, const struct pd_jfr_record *events, size_t count,
                      struct pd_jfr_stack *found) {
    pd_id indexes[PD_JFR_BATCH_SIZE] = {0};
    for (size_t i = 0; i < count; i++) {
        pd_table_prefetch(&stacks->chunk->traces.by_id, pd_key_of_number(events[i].values[PD_JFR_STACK], 0));
    }
    for (size_t i = 0; i < count; i++) {
        indexes[i] = trace_of(stacks->chunk, &events[i]);
    }
    add_traces(stacks, indexes, count);
    for (size_t i = 0; i < count; i++) {
        struct pd_jfr_stack missing = {PD_ROOT, .is_incomplete = events[i].values[PD_JFR_STACK] != 0};
        found[i] = indexes[i] == PD_NONE ? missing : stacks->known[indexes[i]].stack;
    }
}
