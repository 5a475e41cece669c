#include "formats/pprof/labels.h"

#include <inttypes.h>

#include "base/string_list.h"

/* What a label says about a sample's thread. profile.proto fixes no keys; these are the ones in use. */
enum label_role { OTHER_LABEL, THREAD_NAME, THREAD_ID };

static const struct {
    const char *key;
    enum label_role role;
} THREAD_LABELS[] = {
    {"thread", THREAD_NAME},  {"thread name", THREAD_NAME}, {"thread_name", THREAD_NAME}, {"thread_comm", THREAD_NAME},
    {"thread id", THREAD_ID}, {"thread_id", THREAD_ID},     {"tid", THREAD_ID},
};

static enum label_role role_of_label(struct pd_text key) {
    for (size_t i = 0; i < PD_COUNT_OF(THREAD_LABELS); i++) {
        if (pd_text_is(key, THREAD_LABELS[i].key)) {
            return THREAD_LABELS[i].role;
        }
    }
    return OTHER_LABEL;
}

/* If the value is a number, `numbers` owns its text. */
static bool decode_label(const struct pd_pprof *pprof, struct pd_text message, pd_string_list *numbers,
                         struct pd_label_text *label) {
    struct pd_wire_numbers fields;
    if (!pd_pprof_numbers(pprof, message, "label", &fields) ||
        !pd_pprof_string(pprof, message, fields.of[PD_PPROF_LABEL_KEY], &label->key) ||
        !pd_pprof_string(pprof, message, fields.of[PD_PPROF_LABEL_STR], &label->value) ||
        !pd_pprof_string(pprof, message, fields.of[PD_PPROF_LABEL_NUM_UNIT], &label->unit)) {
        return false;
    }
    label->is_number = !label->value.size;
    if (label->is_number) {
        PD_PUSH(*numbers, pd_format("%" PRId64, (int64_t)fields.of[PD_PPROF_LABEL_NUM]));
        label->value = pd_text_of(PD_LAST(*numbers));
    }
    return true;
}

bool pd_pprof_read_labels(const struct pd_pprof *pprof, struct pd_text sample, pd_context_id *context) {
    struct pd_thread thread = {0};
    PD_ARRAY(struct pd_label_text) others = {0};
    pd_string_list numbers = {0};
    bool done = true;
    for (struct pd_wire_field field; done && pd_wire_take_field(&sample, &field);) {
        struct pd_label_text label = {0};
        if (field.number != PD_PPROF_SAMPLE_LABEL) {
            continue;
        }
        done = decode_label(pprof, field.bytes, &numbers, &label);
        enum label_role role = role_of_label(label.key);
        if (role != OTHER_LABEL) {
            *(role == THREAD_NAME && !label.is_number ? &thread.name : &thread.id) = label.value;
        }
        /* An empty string and a 0 without a unit are encoded alike, and pprof treats both as no label. */
        bool is_blank = label.is_number && !label.unit.size && pd_text_is(label.value, "0");
        if (!is_blank && !pd_text_is(label.key, PD_LABEL_THREAD) && !pd_text_is(label.key, PD_LABEL_THREAD_ID)) {
            PD_PUSH(others, label);
        }
    }
    struct pd_profile *profile = pprof->reading->profile;
    *context = pd_context_with(profile, pd_profile_thread(profile, thread.name, thread.id), others.items, others.count);
    pd_string_list_release(&numbers);
    PD_RELEASE(others);
    return done;
}
