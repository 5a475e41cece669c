#include "cli/divisor.h"

bool pd_choose_divisor(const struct pd_settings *settings, const struct pd_set_source *sources, size_t count,
                       enum pd_per *per, pd_warnings *warnings, struct pd_error *error) {
    const struct pd_input *uncounted = NULL;
    const char *remedy = NULL;
    bool is_typed = false;
    bool is_saved = false;
    bool is_cut = false;
    for (size_t side = 0; side < count; side++) {
        bool has_list = sources[side].work.counts.count || settings->input.both.work.count;
        is_typed |= has_list;
        is_cut |= !has_list && pd_stretch_cuts(sources[side].stretch);
        PD_EACH (input, sources[sources[side].inputs.count ? side : 0].inputs) {
            is_saved |= input->profiled.work > 0;
            if (!has_list && !(input->profiled.work > 0) && !uncounted) {
                uncounted = input;
                remedy = count == 2 ? sources[side].work.option : "work";
            }
        }
    }
    *per = settings->query.has_per ? settings->query.per : is_typed || !uncounted ? PD_PER_WORK : PD_PER_RUN;
    if (*per == PD_PER_WORK && uncounted) {
        return pd_fail(error, "%s: it has no count of work; give --%s, or record with --work-pattern",
                       pd_input_name(uncounted), remedy);
    }
    if (is_typed && *per != PD_PER_WORK) {
        pd_warn(warnings, PD_WARNING_IGNORED_OPTION, NULL, 0, "the counts of work have no effect with --per %s",
                pd_per_name(*per));
    } else if (is_cut && *per == PD_PER_WORK) {
        pd_warn(warnings, PD_WARNING_NOT_COMPARABLE, NULL, 0,
                "only part of each run is kept, but it is divided by the work of the whole run, so figures are too "
                "low; give that part's count with --work");
    } else if (is_saved && uncounted && !settings->query.has_per) {
        pd_warn(warnings, PD_WARNING_NOT_COMPARABLE, pd_input_name(uncounted), 0,
                "unlike other runs, it has no count of work, so all figures are per run; --%s gives one", remedy);
    }
    return true;
}
