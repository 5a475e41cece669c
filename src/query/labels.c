#include "query/labels.h"

bool pd_label_filters_add(pd_label_filters *filters, const char *rule, struct pd_error *error) {
    struct pd_label_filter filter = {0};
    if (!pd_text_split(pd_text_of(rule), "=", &filter.key, &filter.pattern) || !filter.key.size) {
        return pd_fail(error, "'%s' is not of the form KEY=REGEX; 'profdiff info' lists a profile's labels", rule);
    }
    if (!pd_regex_add(&filter.regex, rule + filter.key.size + 1, error)) {
        return false;
    }
    PD_PUSH(*filters, filter);
    return true;
}

void pd_label_filters_release(pd_label_filters *filters) {
    PD_EACH (filter, *filters) {
        pd_regex_free(filter->regex);
    }
    PD_RELEASE(*filters);
}

static bool passes(const struct pd_label_filter *filter, const struct pd_profile *profile, pd_context_id context) {
    for (size_t i = 0; i < profile->contexts.items[context].label_count; i++) {
        struct pd_label_text label = pd_context_label_at(profile, context, i);
        if (pd_text_equal(label.key, filter->key) &&
            (label.is_number && pd_text_is_digits(filter->pattern) ? pd_text_equal(label.value, filter->pattern)
                                                                   : pd_regex_matches(filter->regex, label.value))) {
            return true;
        }
    }
    return false;
}

bool pd_labels_match(const pd_label_filters *filters, const struct pd_profile *profile, pd_context_id context) {
    bool matches = true;
    for (size_t i = 0; filters && matches && i < filters->count; i++) {
        matches = false;
        PD_EACH (alternative, *filters) {
            matches = matches ||
                      (pd_text_equal(alternative->key, filters->items[i].key) && passes(alternative, profile, context));
        }
    }
    return matches;
}

void pd_add_label_values(pd_buffer *into, const struct pd_profile *profile, pd_context_id context, const char *key) {
    size_t before = into->count;
    for (size_t i = 0; i < profile->contexts.items[context].label_count; i++) {
        struct pd_label_text label = pd_context_label_at(profile, context, i);
        if (pd_text_is(label.key, key)) {
            pd_buffer_add(into, pd_text_of(into->count > before ? ", " : ""));
            pd_buffer_add(into, label.value);
        }
    }
    pd_buffer_add(into, pd_text_of(into->count > before ? "" : "(none)"));
}

static int by_key_and_cost(const void *left, const void *right, void *unused) {
    (void)unused;
    const struct pd_label_cost *a = left;
    const struct pd_label_cost *b = right;
    int order = pd_text_compare(a->key, b->key);
    order = order ? order : PD_ORDER(b->cost, a->cost);
    return order ? order : pd_text_compare(a->value, b->value);
}

pd_label_costs pd_profile_labels(const struct pd_profile *profile, pd_metric_id metric) {
    pd_label_costs labels = {0};
    struct pd_table index = {0};
    for (size_t sample = 0; sample < profile->samples.count; sample++) {
        struct pd_context context = profile->contexts.items[profile->samples.items[sample].context];
        for (size_t i = 0; i < context.label_count; i++) {
            struct pd_label_ids label = profile->labels.items[context.first_label + i];
            struct pd_text key = pd_profile_text(profile, label.key);
            if (pd_text_is(key, PD_LABEL_THREAD) || pd_text_is(key, PD_LABEL_THREAD_ID)) {
                continue;
            }
            pd_id at = pd_table_intern(&index, pd_key_of_ids(label.key, label.value, 0), labels.count);
            if (at >= labels.count) {
                PD_PUSH(labels, (struct pd_label_cost){key, pd_profile_text(profile, label.value)});
            }
            labels.items[at].cost += pd_metric_sample_cost(&profile->metrics.items[metric], sample);
        }
    }
    pd_table_release(&index);
    pd_sort(labels.items, labels.count, sizeof *labels.items, by_key_and_cost, NULL);
    return labels;
}

bool pd_expect_label(const struct pd_profile *const profiles[2], struct pd_text key, struct pd_error *error) {
    enum { MOST_NAMED = 12 };
    struct pd_table seen = {0};
    pd_buffer keys = {0};
    bool is_known = false;
    for (size_t side = 0; side < 2; side++) {
        PD_EACH (label, profiles[side]->labels) {
            struct pd_text own = pd_profile_text(profiles[side], label->key);
            is_known |= pd_text_equal(own, key);
            size_t count = seen.count;
            if (count < MOST_NAMED && pd_table_intern(&seen, pd_key_of_text(own), count) == count) {
                pd_buffer_format(&keys, "%s'%.*s'", count ? ", " : "; the labels are ", PD_SHOW(own));
            }
        }
    }
    if (!is_known) {
        pd_error_set(error, "no sample has a label '%.*s'%s", PD_SHOW(key),
                     keys.count ? pd_buffer_string(&keys) : "; the samples have no labels at all");
    }
    pd_table_release(&seen);
    PD_RELEASE(keys);
    return is_known;
}
