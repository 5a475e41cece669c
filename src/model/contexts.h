/* A context is the set of labels that a sample carries besides its stack. A thread's name and id are two such labels.
 *
 *     contexts  first_label  label_count        labels  key          value
 *     0         0            0                  0       "thread"     "worker"
 *     1         0            2                  1       "thread id"  "4101"
 *     2         2            1                  2       "route"      "/cart"
 */
#ifndef PD_CONTEXTS_H
#define PD_CONTEXTS_H

#include "model/profile.h"

#define PD_LABEL_THREAD "thread"
#define PD_LABEL_THREAD_ID "thread id"
#define PD_LABEL_PROCESS "process"
#define PD_LABEL_PROCESS_ID "pid"
#define PD_LABEL_CPU "cpu"
#define PD_LABEL_STATE "state"

struct pd_label_text {
    struct pd_text key;
    struct pd_text value;
    bool is_number; /* the value is the decimal text of a 64-bit integer */
    struct pd_text unit;
};

/* Makes a label, which counts as a number if `value` is the text of an integer. */
struct pd_label_text pd_label_of(const char *key, struct pd_text value);

/* Either text may be empty. */
struct pd_thread {
    struct pd_text name; /* threads of different runs are matched by name */
    struct pd_text id;   /* such as "4101" or "4100/4101"; it differs from run to run */
};

/* Finds or adds the context with these labels. Their order and any duplicates do not matter, and labels with an empty
 * value are ignored. A key may have several values. The call sorts and hashes, so readers should cache the result. */
pd_context_id pd_profile_context(struct pd_profile *profile, const struct pd_label_text *labels, size_t count);

/* The context that has a thread's two labels and no others. */
pd_context_id pd_profile_thread(struct pd_profile *profile, struct pd_text name, struct pd_text id);

/* Finds or adds the context that has these labels besides those of `context`. Returns `context` itself if the profile
 * does not keep labels. */
pd_context_id pd_context_with(struct pd_profile *profile, pd_context_id context, const struct pd_label_text *labels,
                              size_t count);

/* pd_context_with for a process's name and id, either of which may be empty. */
pd_context_id pd_context_in_process(struct pd_profile *profile, pd_context_id context, struct pd_text name,
                                    struct pd_text id);

/* `index` is below the context's `label_count`. */
struct pd_label_text pd_context_label_at(const struct pd_profile *profile, pd_context_id context, size_t index);

/* Finds or adds the context of `into` that has the same labels as `context` has in `from`. */
pd_context_id pd_context_copy(struct pd_profile *into, const struct pd_profile *from, pd_context_id context);

/* The key's first value in byte order, or an empty text. */
struct pd_text pd_context_label(const struct pd_profile *profile, pd_context_id context, const char *key);

struct pd_thread pd_context_thread(const struct pd_profile *profile, pd_context_id context);

/* Removes all labels but the thread's name and id. Contexts that become equal stay separate until the profile is merged
 * into another, as by pd_profile_join_contexts. */
void pd_profile_forget_labels(struct pd_profile *profile);

/* Removes the id of each thread that has a name. Here too, contexts that become equal stay separate. */
void pd_profile_forget_thread_ids(struct pd_profile *profile);

#endif
