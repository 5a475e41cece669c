/* Choosing samples by their labels, and listing the labels that a profile has. */
#ifndef PD_LABELS_H
#define PD_LABELS_H

#include "base/regex.h"
#include "model/contexts.h"

struct pd_label_filter {
    struct pd_text key; /* borrowed, as is the pattern */
    struct pd_text pattern;
    struct pd_regex *regex;
};

/* A sample must pass at least one filter for each key that has filters. */
typedef PD_ARRAY(struct pd_label_filter) pd_label_filters;

/* `rule` is KEY=REGEX, and must outlive the filters. */
PD_MUST_CHECK bool pd_label_filters_add(pd_label_filters *filters, const char *rule, struct pd_error *error);
void pd_label_filters_release(pd_label_filters *filters);

/* `filters` may be NULL. A pattern of digits must equal a numeric label, so cpu=1 does not match cpu=12. */
bool pd_labels_match(const pd_label_filters *filters, const struct pd_profile *profile, pd_context_id context);

/* Appends the key's values with commas, or "(none)". */
void pd_add_label_values(pd_buffer *into, const struct pd_profile *profile, pd_context_id context, const char *key);

struct pd_label_cost {
    struct pd_text key;
    struct pd_text value;
    double cost; /* summed over the runs */
};

typedef PD_ARRAY(struct pd_label_cost) pd_label_costs;

/* The samples' labels, except those for threads. They are sorted by key, and then the costliest first. */
pd_label_costs pd_profile_labels(const struct pd_profile *profile, pd_metric_id metric);

/* Fails unless one of the two profiles has a label with this key. The error lists the keys that exist. The two profiles
 * may be the same. */
PD_MUST_CHECK bool pd_expect_label(const struct pd_profile *const profiles[2], struct pd_text key,
                                   struct pd_error *error);

#endif
