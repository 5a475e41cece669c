#include "runs/calibrate.h"

void pd_calibrate(struct pd_profile *run) {
    pd_metric_id basis = pd_profile_default_metric(run);
    double total = run->length_ns > 0 ? pd_metric_total(&run->metrics.items[basis]) : 0;
    if (!(total > 0) || !isfinite(run->length_ns / total)) {
        return;
    }
    pd_metric_id namesake = pd_profile_find_metric(run, pd_text_of("time"));
    if (namesake != PD_NONE) {
        free(run->metrics.items[namesake].name);
        run->metrics.items[namesake].name = pd_text_copy(pd_text_of("raw-time"));
    }
    bool is_exact = run->metrics.items[basis].kind == PD_KIND_EXACT;
    enum pd_kind kind = is_exact ? PD_KIND_TRACED : run->metrics.items[basis].kind;
    pd_metric_id time = pd_profile_metric(run, pd_text_of("time"), PD_UNIT_NANOSECONDS, kind);
    pd_metric_scale(&run->metrics.items[time], &run->metrics.items[basis], run->length_ns / total);
    run->metrics.items[time].basis = basis;
    run->default_metric = is_exact ? basis : time;
}
