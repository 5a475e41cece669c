#include "formats/jfr/labels.h"

#include "formats/jfr/names.h"

/* A virtual thread has no id in the operating system, and usually no name. */
static pd_context_id read_thread(struct pd_jfr_labels *labels, const struct pd_jfr_record *thread) {
    struct pd_text name = pd_jfr_text(labels->chunk, thread, PD_JFR_JAVA_NAME, &labels->texts[0]);
    name = name.size ? name : pd_jfr_text(labels->chunk, thread, PD_JFR_OS_NAME, &labels->texts[0]);
    name.size = pd_text_starts(name, "[tid=") ? 0 : name.size; /* async-profiler knows no name */
    uint64_t id = thread->values[PD_JFR_OS_ID];
    if (!id) {
        id = thread->values[PD_JFR_JAVA_ID];
        name = name.size ? name : pd_text_of("virtual");
    }
    labels->texts[1].count = 0;
    pd_buffer_format(&labels->texts[1], "%llu", (unsigned long long)id);
    return pd_profile_thread(labels->profile, name, pd_buffer_text(&labels->texts[1]));
}

static pd_context_id thread_of(struct pd_jfr_labels *labels, const struct pd_jfr_record *event) {
    struct pd_jfr_constant *constant = pd_jfr_constant_of(labels->chunk, event, PD_JFR_THREAD);
    struct pd_jfr_record thread;
    if (constant && constant->role != PD_JFR_THREAD && pd_jfr_follow(labels->chunk, event, PD_JFR_THREAD, &thread)) {
        constant->role = PD_JFR_THREAD;
        constant->meaning = read_thread(labels, &thread);
    }
    return constant ? constant->meaning : PD_EMPTY_CONTEXT;
}

static pd_string_id name_of(struct pd_jfr_labels *labels, const struct pd_jfr_record *event, enum pd_jfr_role role) {
    struct pd_jfr_constant *constant = pd_jfr_constant_of(labels->chunk, event, role);
    if (constant && constant->role != role) {
        constant->role = role;
        labels->texts[1].count = 0;
        pd_jfr_add_class_name(&labels->texts[1], pd_jfr_text(labels->chunk, event, role, &labels->texts[0]));
        constant->meaning = pd_profile_string(labels->profile, pd_buffer_text(&labels->texts[1]));
    }
    return constant ? constant->meaning : 0;
}

pd_string_id pd_jfr_class_of(struct pd_jfr_labels *labels, const struct pd_jfr_record *event) {
    return name_of(labels, event, PD_JFR_CLASS);
}

pd_context_id pd_jfr_context_of(struct pd_jfr_labels *labels, const struct pd_jfr_record *event) {
    struct pd_profile *profile = labels->profile;
    pd_context_id thread = thread_of(labels, event);
    if (!profile->detail.labels) {
        return thread;
    }
    pd_string_id state = name_of(labels, event, PD_JFR_STATE);
    pd_string_id class = pd_jfr_class_of(labels, event);
    struct pd_key key = pd_key_of_ids(thread, state, class);
    pd_context_id context = pd_table_find(&labels->contexts, key);
    if (context == PD_NONE) {
        const struct pd_label_text added[] = {{pd_text_of(PD_LABEL_STATE), pd_profile_text(profile, state)},
                                              {pd_text_of("class"), pd_profile_text(profile, class)}};
        context = pd_context_with(profile, thread, added, PD_COUNT_OF(added));
        pd_table_set(&labels->contexts, key, context);
    }
    return context;
}

void pd_jfr_labels_release(struct pd_jfr_labels *labels) {
    pd_table_release(&labels->contexts);
    for (size_t i = 0; i < PD_COUNT_OF(labels->texts); i++) {
        PD_RELEASE(labels->texts[i]);
    }
}
