#include "runs/divisors.h"

#include "model/merge.h"

const char *pd_per_name(enum pd_per per) {
    static const char *const NAMES[] = {"run", "second", "work"};
    return NAMES[per];
}

double pd_work_list_next(struct pd_work_list *list) {
    size_t run = list->runs++;
    return list->counts.count ? list->counts.items[run < list->counts.count ? run : 0] : 0;
}

bool pd_work_list_check(const struct pd_work_list *list, struct pd_error *error) {
    return list->counts.count < 2 || list->counts.count == list->runs ||
           pd_fail(error, "--%s has %zu counts, but is for %zu run%s; give one count for all, or one for each in order",
                   list->option, list->counts.count, list->runs, list->runs == 1 ? "" : "s");
}

/* A recorded run is two executions: its costs are the profiled one's, and its real length is the plain one's. */
struct divisors {
    double profiled;
    double plain;
};

static struct divisors seconds_of(const struct pd_profile *run, const struct pd_input *input) {
    double seconds = pd_profile_duration_ns(run) / 1e9;
    if (!input->is_recorded) {
        seconds = seconds > 0 ? seconds : run->length_ns / 1e9;
        return (struct divisors){seconds, seconds};
    }
    double kept_share = run->uncut_ns > 0 ? seconds * 1e9 / run->uncut_ns : 1;
    return (struct divisors){seconds > 0 ? seconds : input->profiled.wall_ns / 1e9,
                             kept_share * input->plain.wall_ns / 1e9};
}

double pd_divide_run(struct pd_profile *run, const struct pd_input *input, enum pd_per per, double work,
                     struct pd_error *error) {
    if (per == PD_PER_RUN) {
        return 1;
    }
    struct divisors divisors = per == PD_PER_SECOND ? seconds_of(run, input)
                               : work > 0           ? (struct divisors){work, work}
                                                    : (struct divisors){input->profiled.work, input->plain.work};
    if (!(divisors.profiled > 0)) {
        pd_error_set(error,
                     "%s: this %s profile does not state its length, which --per second needs; give --time, or give "
                     "the seconds as --work",
                     pd_input_name(input), run->format);
        return 0;
    }
    pd_profile_divide(run, divisors.profiled, divisors.plain);
    return divisors.profiled;
}
