#include "query/extract.h"

#include "model/contexts.h"
#include "model/merge.h"
#include "query/figures.h"

/* A graph's calls are in its vertices and edges already, and stacks estimated from it cannot count them. */
static bool is_worth_keeping(const struct pd_profile *profile, pd_id metric) {
    bool is_exact_stacks = profile->shape == PD_SHAPE_STACKS && !profile->is_estimated;
    return !profile->self_unknown && (is_exact_stacks || !profile->metrics.items[metric].counts_calls);
}

static pd_ids choose_metrics(const struct pd_study *study, bool all_metrics) {
    const struct pd_profile *sum = study->sides[0].sum;
    pd_id chosen = study->metrics.items[study->chosen].ids[0];
    pd_ids kept = {0};
    PD_EACH (metric, study->metrics) {
        pd_id id = metric->ids[0];
        if (id == chosen || id == sum->metrics.items[chosen].basis || (all_metrics && is_worth_keeping(sum, id))) {
            PD_PUSH(kept, id);
        }
    }
    return kept;
}

/* Thread ids differ from run to run, so threads of one name become one. Takes over `sum`. */
static struct pd_profile *join_threads(struct pd_profile *sum) {
    pd_profile_forget_thread_ids(sum);
    return pd_profile_join_contexts(sum);
}

struct pd_profile *pd_extract_profile(const struct pd_study *study, bool all_metrics) {
    const struct pd_side *side = &study->sides[0];
    struct pd_profile *profile = pd_profile_copy(side->sum);
    pd_ids kept = choose_metrics(study, all_metrics);
    pd_profile_keep_metrics(profile, &kept, study->metrics.items[study->chosen].ids[0]);
    PD_RELEASE(kept);
    if (study->query.per_run) {
        pd_profile_average(profile, (double)side->runs);
    } else {
        pd_profile_average_peaks(profile, (double)side->runs);
    }
    profile->covered = PD_NO_INTERVAL;
    profile->duration_ns = pd_figure_of_sum(pd_study_chosen(study), 0, pd_run_set_duration_ns(side->set));
    bool has_threads = profile->contexts.count > 1 && profile->shape == PD_SHAPE_STACKS;
    return side->runs > 1 && has_threads ? join_threads(profile) : profile;
}
