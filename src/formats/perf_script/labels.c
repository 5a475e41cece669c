#include "formats/perf_script/labels.h"

/* Turns `[001]` into `1`. */
static struct pd_text cpu_of(struct pd_text field) {
    pd_text_drop_prefix(&field, "[");
    pd_text_drop_suffix(&field, "]");
    while (field.size > 1 && pd_text_drop_prefix(&field, "0")) {
    }
    return pd_text_is_digits(field) ? field : pd_text_of("");
}

/* sched_switch prints `prev_state=S ==> next_comm=`, or with perf's plugin `name:12 [120] S ==> other:0 [120]`. */
static struct pd_text state_of(struct pd_text arguments) {
    struct pd_text before = {0};
    pd_text_split(arguments, " ==> ", &before, NULL);
    struct pd_text state = pd_text_take_last_word(&before);
    pd_text_drop_prefix(&state, "prev_state=");
    return state;
}

pd_context_id pd_perf_labelled_context(struct pd_reading *reading, struct pd_table *process_names,
                                       const struct pd_perf_header *header) {
    struct pd_profile *profile = reading->profile;
    struct pd_text pid = {0};
    struct pd_text tid;
    pd_string_id process = 0;
    if (pd_text_split(header->thread_id, "/", &pid, &tid)) {
        reading->needs_whole_file = true; /* a process's name may come from any earlier record */
        struct pd_key key = pd_key_of_text(pid);
        if (pd_text_equal(pid, tid)) {
            pd_table_set(process_names, key, pd_profile_string(profile, header->command));
        }
        /* Until the main thread appears, another thread's name is the best guess, since threads inherit the name. */
        process = pd_table_intern(process_names, key, pd_profile_string(profile, header->command));
    }
    const struct pd_label_text labels[] = {
        {pd_text_of(PD_LABEL_THREAD), header->command},
        {pd_text_of(PD_LABEL_THREAD_ID), header->thread_id},
        {pd_text_of(PD_LABEL_PROCESS), pd_profile_text(profile, process)},
        pd_label_of(PD_LABEL_PROCESS_ID, pid),
        pd_label_of(PD_LABEL_CPU, cpu_of(header->cpu)),
        {pd_text_of(PD_LABEL_STATE), state_of(header->rest)},
    };
    return pd_profile_context(profile, labels, PD_COUNT_OF(labels));
}
