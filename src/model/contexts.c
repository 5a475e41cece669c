#include "model/contexts.h"

#include "base/number.h"
#include "model/indexes.h"

struct pd_label_text pd_label_of(const char *key, struct pd_text value) {
    return (struct pd_label_text){pd_text_of(key), value, pd_parse_i64(value, &(int64_t){0})};
}

/* By text and not by id, so that labels stand in the same order in every profile. */
static int compare_labels(const void *left, const void *right, void *profile) {
    const struct pd_label_ids *a = left;
    const struct pd_label_ids *b = right;
    int order = pd_text_compare(pd_profile_text(profile, a->key), pd_profile_text(profile, b->key));
    return order ? order : pd_text_compare(pd_profile_text(profile, a->value), pd_profile_text(profile, b->value));
}

static void push_label(struct pd_profile *profile, struct pd_label_text text) {
    if (text.value.size) {
        struct pd_label_ids label = {.key = pd_profile_string(profile, text.key), .is_number = text.is_number};
        label.value = pd_profile_string(profile, text.value);
        label.unit = pd_profile_string(profile, text.unit);
        PD_PUSH(profile->labels, label);
    }
}

/* Makes a context of the labels from `first` on. If an equal context exists, removes them again and returns that
 * one. */
static pd_context_id intern_last_labels(struct pd_profile *profile, size_t first) {
    size_t pushed = profile->labels.count - first;
    if (!pushed) {
        return PD_EMPTY_CONTEXT;
    }
    struct pd_label_ids *labels = profile->labels.items + first;
    pd_sort(labels, pushed, sizeof *labels, compare_labels, profile);
    uint32_t count = 1;
    for (size_t i = 1; i < pushed; i++) {
        if (labels[i].key != labels[count - 1].key || labels[i].value != labels[count - 1].value) {
            labels[count++] = labels[i];
        }
    }
    struct pd_key key = pd_key_of_bytes(labels, count * sizeof *labels);
    pd_context_id context = pd_table_intern(&profile->indexes->contexts, key, profile->contexts.count);
    profile->labels.count = first;
    if (context == profile->contexts.count) {
        PD_PUSH(profile->contexts, (struct pd_context){(uint32_t)first, count});
        profile->labels.count += count;
    }
    return context;
}

pd_context_id pd_profile_context(struct pd_profile *profile, const struct pd_label_text *labels, size_t count) {
    size_t first = profile->labels.count;
    for (size_t i = 0; i < count; i++) {
        push_label(profile, labels[i]);
    }
    return intern_last_labels(profile, first);
}

pd_context_id pd_profile_thread(struct pd_profile *profile, struct pd_text name, struct pd_text id) {
    pd_string_id name_string = pd_profile_string(profile, name);
    struct pd_key key = pd_key_of_ids(name_string, pd_profile_string(profile, id), 0);
    pd_context_id context = pd_table_find(&profile->indexes->threads, key);
    if (context == PD_NONE) {
        struct pd_label_text labels[] = {{pd_text_of(PD_LABEL_THREAD), name}, {pd_text_of(PD_LABEL_THREAD_ID), id}};
        context = pd_profile_context(profile, labels, PD_COUNT_OF(labels));
        pd_table_set(&profile->indexes->threads, key, context);
    }
    return context;
}

struct pd_label_text pd_context_label_at(const struct pd_profile *profile, pd_context_id context, size_t index) {
    struct pd_label_ids label = profile->labels.items[profile->contexts.items[context].first_label + index];
    return (struct pd_label_text){pd_profile_text(profile, label.key), pd_profile_text(profile, label.value),
                                  label.is_number, pd_profile_text(profile, label.unit)};
}

pd_context_id pd_context_with(struct pd_profile *profile, pd_context_id context, const struct pd_label_text *labels,
                              size_t count) {
    if (!profile->detail.labels) {
        return context;
    }
    struct pd_context range = profile->contexts.items[context];
    size_t first = profile->labels.count;
    for (size_t i = 0; i < range.label_count; i++) {
        struct pd_label_ids label = profile->labels.items[range.first_label + i];
        PD_PUSH(profile->labels, label);
    }
    for (size_t i = 0; i < count; i++) {
        push_label(profile, labels[i]);
    }
    return intern_last_labels(profile, first);
}

pd_context_id pd_context_in_process(struct pd_profile *profile, pd_context_id context, struct pd_text name,
                                    struct pd_text id) {
    const struct pd_label_text labels[] = {{pd_text_of(PD_LABEL_PROCESS), name}, pd_label_of(PD_LABEL_PROCESS_ID, id)};
    return pd_context_with(profile, context, labels, PD_COUNT_OF(labels));
}

pd_context_id pd_context_copy(struct pd_profile *into, const struct pd_profile *from, pd_context_id context) {
    size_t first = into->labels.count;
    for (size_t i = 0; i < from->contexts.items[context].label_count; i++) {
        push_label(into, pd_context_label_at(from, context, i));
    }
    return intern_last_labels(into, first);
}

struct pd_text pd_context_label(const struct pd_profile *profile, pd_context_id context, const char *key) {
    struct pd_context range = profile->contexts.items[context];
    for (size_t i = 0; i < range.label_count; i++) {
        struct pd_label_ids label = profile->labels.items[range.first_label + i];
        if (pd_text_is(pd_profile_text(profile, label.key), key)) {
            return pd_profile_text(profile, label.value);
        }
    }
    return pd_text_of("");
}

struct pd_thread pd_context_thread(const struct pd_profile *profile, pd_context_id context) {
    return (struct pd_thread){pd_context_label(profile, context, PD_LABEL_THREAD),
                              pd_context_label(profile, context, PD_LABEL_THREAD_ID)};
}

static void drop_labels(struct pd_profile *profile, pd_context_id context, bool drops_id, bool drops_others) {
    struct pd_context *range = &profile->contexts.items[context];
    uint32_t kept = 0;
    for (size_t i = 0; i < range->label_count; i++) {
        struct pd_label_ids label = profile->labels.items[range->first_label + i];
        struct pd_text key = pd_profile_text(profile, label.key);
        if (pd_text_is(key, PD_LABEL_THREAD) || !(pd_text_is(key, PD_LABEL_THREAD_ID) ? drops_id : drops_others)) {
            profile->labels.items[range->first_label + kept++] = label;
        }
    }
    range->label_count = kept;
}

void pd_profile_forget_labels(struct pd_profile *profile) {
    for (pd_context_id context = 0; context < profile->contexts.count; context++) {
        drop_labels(profile, context, false, true);
    }
}

void pd_profile_forget_thread_ids(struct pd_profile *profile) {
    for (pd_context_id context = 0; context < profile->contexts.count; context++) {
        drop_labels(profile, context, pd_context_label(profile, context, PD_LABEL_THREAD).size, false);
    }
}
