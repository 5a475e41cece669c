#include "formats/callgrind/derived.h"

#include "base/number.h"
#include "model/graph.h"

/* `[NUMBER [*]] NAME`: adds the number to that metric's weight. */
static bool add_term(const struct pd_profile *profile, struct pd_text term, double *weights) {
    term = pd_text_trim(term);
    size_t digits = 0;
    while (digits < term.size && (pd_is_digit(term.data[digits]) || term.data[digits] == '.')) {
        digits++;
    }
    double weight = 1;
    struct pd_text name = pd_text_trim(pd_text_after(term, digits));
    pd_text_drop_prefix(&name, "*");
    pd_id metric = pd_profile_find_metric(profile, pd_text_trim(name));
    if (metric == PD_NONE || (digits && !pd_parse_number(pd_text_first(term, digits), &weight))) {
        return false;
    }
    weights[metric] += weight;
    return true;
}

static bool parse_sum(const struct pd_profile *profile, struct pd_text sum, double *weights) {
    struct pd_text term;
    while (pd_text_split(sum, "+", &term, &sum)) {
        if (!add_term(profile, term, weights)) {
            return false;
        }
    }
    return add_term(profile, sum, weights);
}

/* False if a cost grows out of range. */
static bool add_weighted(struct pd_profile *profile, pd_id into, pd_id from, double weight) {
    const struct pd_metric *source = &profile->metrics.items[from];
    double largest = 0;
    for (pd_id sample = 0; sample < source->sample_costs.count; sample++) {
        largest = fmax(largest, fabs(source->sample_costs.items[sample]));
        pd_profile_add_cost(profile, sample, into, weight * source->sample_costs.items[sample]);
    }
    for (pd_id sample = 0; sample < source->line_call_costs.count; sample++) {
        pd_graph_add_line_call_cost(profile, sample, into, weight * source->line_call_costs.items[sample]);
    }
    for (pd_id vertex = 0; vertex < source->vertex_totals.count; vertex++) {
        pd_graph_add_total(profile, vertex, into, weight * source->vertex_totals.items[vertex]);
    }
    for (pd_id edge = 0; edge < source->edge_costs.count; edge++) {
        struct pd_edge_cost cost = source->edge_costs.items[edge];
        largest = fmax(largest, fabs(cost.entry));
        pd_graph_add_edge_cost(profile, edge, into,
                               (struct pd_edge_cost){weight * cost.self, weight * cost.total, weight * cost.entry});
    }
    return pd_is_sane_cost(largest * weight);
}

static bool add_derived_event(struct pd_reading *reading, struct pd_callgrind_formula formula) {
    struct pd_profile *profile = reading->profile;
    struct pd_text name = {0};
    struct pd_text sum = {0};
    pd_text_split(pd_profile_text(profile, formula.text), "=", &name, &sum);
    name = pd_text_trim(name);
    if (pd_profile_find_metric(profile, name) != PD_NONE) {
        return true; /* each part repeats its headings */
    }
    double weights[PD_MAX_METRICS] = {0};
    if (!name.size || !parse_sum(profile, sum, weights)) {
        pd_reading_warn(reading, PD_WARNING_STRAY_LINES, formula.line,
                        "skipped the event '%.*s', which is not a weighted sum of the file's events", PD_SHOW(name));
        return true;
    }
    pd_id metric = pd_reading_metric(reading, name, PD_UNIT_COUNT, PD_KIND_EXACT);
    if (metric == PD_NONE) {
        return false;
    }
    struct pd_metric *derived = &profile->metrics.items[metric];
    bool is_first = true;
    for (pd_id used = 0; used < metric; used++) {
        const struct pd_metric *term = &profile->metrics.items[used];
        if (weights[used] == 0) {
            continue;
        }
        derived->unit = is_first || derived->unit == term->unit ? term->unit : PD_UNIT_COUNT;
        derived->kind = term->kind == PD_KIND_EXACT ? derived->kind : term->kind;
        is_first = false;
        if (!add_weighted(profile, metric, used, weights[used])) {
            return pd_reading_fail_at_line(reading, formula.line, "the costs of '%.*s' pass 2^64", PD_SHOW(name));
        }
    }
    return true;
}

bool pd_callgrind_add_derived_events(struct pd_reading *reading, const struct pd_callgrind_headings *headings) {
    PD_EACH (formula, headings->formulas) {
        if (!add_derived_event(reading, *formula)) {
            return false;
        }
    }
    return true;
}
