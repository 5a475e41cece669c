#include "formats/trace_event/threads.h"

#include "base/number.h"
#include "model/contexts.h"

static uint64_t bits_of_id(struct pd_json id) {
    int64_t integer;
    double number;
    if (pd_json_integer(id, &integer)) {
        return (uint64_t)integer;
    }
    return (pd_json_number(id, &number) ? pd_key_of_bytes(&number, sizeof number) : pd_key_of_text(pd_json_text(id)))
        .low;
}

struct pd_key pd_key_of_trace_ids(struct pd_json first, struct pd_json second) {
    uint64_t bits[] = {bits_of_id(first), bits_of_id(second)};
    return pd_key_of_bytes(bits, sizeof bits);
}

pd_id pd_trace_thread(struct pd_trace_threads *threads, struct pd_json pid, struct pd_json tid) {
    pd_id thread = pd_table_intern(&threads->index, pd_key_of_trace_ids(pid, tid), threads->all.count);
    if (thread == threads->all.count) {
        PD_PUSH(threads->all, (struct pd_trace_thread){pid, tid, .last_ns = INT64_MIN, .in_profile = PD_NONE});
    }
    return thread;
}

/* Whole microseconds and their fraction are scaled separately, because a double cannot hold Unix time in
 * nanoseconds. */
bool pd_read_trace_time(struct pd_json value, int64_t *time_ns) {
    double time_us;
    if (!(pd_json_number(value, &time_us) || pd_parse_number(pd_json_text(value), &time_us)) ||
        fabs(time_us) > 0x1p53) {
        return false;
    }
    int64_t whole = (int64_t)time_us;
    *time_ns = whole * 1000 + llround((time_us - (double)whole) * 1000);
    return true;
}

void pd_add_trace_id(pd_buffer *text, struct pd_json id) {
    int64_t integer;
    double number;
    if (pd_json_integer(id, &integer)) {
        pd_buffer_format(text, "%lld", (long long)integer);
    } else if (pd_json_number(id, &number)) {
        pd_buffer_format(text, "%.20g", number);
    } else {
        pd_buffer_add(text, pd_json_text(id));
    }
}

void pd_name_trace_process(struct pd_trace_threads *threads, struct pd_json pid, struct pd_text name) {
    pd_table_set(&threads->processes, pd_key_of_trace_ids(pid, pid), (pd_id)threads->process_names.count);
    PD_PUSH(threads->process_names, name);
}

pd_id pd_trace_thread_in_profile(struct pd_trace_threads *threads, pd_id thread, struct pd_profile *profile) {
    struct pd_trace_thread *found = &threads->all.items[thread];
    if (found->in_profile == PD_NONE) {
        pd_buffer id = {0};
        pd_add_trace_id(&id, found->pid);
        size_t pid_size = id.count;
        pd_buffer_add(&id, pd_text_of(id.count ? "/" : ""));
        pd_add_trace_id(&id, found->tid);
        pd_id process = pd_table_find(&threads->processes, pd_key_of_trace_ids(found->pid, found->pid));
        found->in_profile =
            pd_context_in_process(profile, pd_profile_thread(profile, found->name, pd_buffer_text(&id)),
                                  process == PD_NONE ? pd_text_of("") : threads->process_names.items[process],
                                  pd_text_first(pd_buffer_text(&id), pid_size));
        PD_RELEASE(id);
    }
    return found->in_profile;
}

void pd_trace_threads_release(struct pd_trace_threads *threads) {
    PD_RELEASE(threads->all);
    pd_table_release(&threads->index);
    pd_table_release(&threads->processes);
    PD_RELEASE(threads->process_names);
}
