#include "record/profilers/go/results.h"

#include <stdio.h>

#include "base/array.h"
#include "base/number.h"

static double figure_in(struct pd_text line, const char *unit) {
    struct pd_text before;
    double figure;
    return pd_text_split_last(line, unit, &before, NULL) && pd_parse_number(pd_text_take_last_word(&before), &figure)
               ? figure
               : NAN;
}

/* The name is printed before the benchmark runs, so the benchmark's own output may lie between it and the figures. */
struct pd_go_results pd_go_parse_results(struct pd_text output, double iterations) {
    char count[32];
    snprintf(count, sizeof count, "%.0f", iterations);
    struct pd_go_results results = {.quickest_ns = INFINITY};
    struct pd_text name = {0};
    for (struct pd_text line; pd_text_take_line(&output, &line);) {
        struct pd_text before;
        if (pd_text_starts(line, "Benchmark")) {
            before = line;
            name = pd_text_take_word(&before);
        }
        double time_ns = figure_in(line, " ns/op");
        double bytes = figure_in(line, " B/op");
        double allocations = figure_in(line, " allocs/op");
        if (!(time_ns > 0 && bytes >= 0 && allocations >= 0) || !pd_text_split_last(line, " ns/op", &before, NULL) ||
            !pd_text_split_last(before, "\t", &before, NULL)) {
            continue;
        }
        results.benchmarks++;
        results.miscounted += !pd_text_ends(before, count);
        results.time_ns += time_ns;
        results.bytes += bytes;
        results.allocations += allocations;
        if (time_ns < results.quickest_ns) {
            results.quickest_ns = time_ns;
            snprintf(results.quickest, sizeof results.quickest, "%.*s", PD_SHOW(name));
        }
    }
    return results;
}

/* Takes one number and its unit off the front; NaN if there is none. */
static double take_duration_ns(struct pd_text *rest) {
    static const struct {
        const char *name;
        double ns;
    } UNITS[] = {{"ns", 1}, {"us", 1e3}, {"µs", 1e3}, {"ms", 1e6}, {"s", 1e9}, {"m", 6e10}, {"h", 36e11}};
    struct pd_text digits = pd_text_first(*rest, strspn(rest->data, "0123456789."));
    *rest = pd_text_after(*rest, digits.size);
    double number;
    for (size_t i = 0; i < PD_COUNT_OF(UNITS) && pd_parse_number(digits, &number); i++) {
        if (pd_text_drop_prefix(rest, UNITS[i].name)) {
            return number * UNITS[i].ns;
        }
    }
    return NAN;
}

bool pd_go_parse_benchtime(const char *text, double *iterations, double *time_ns, struct pd_error *error) {
    struct pd_text rest = pd_text_of(text);
    uint64_t count = 0;
    *time_ns = 0;
    if (pd_text_drop_suffix(&rest, "x")) {
        count = pd_parse_u64(rest, &count) ? count : 0;
    } else {
        while (rest.size && !isnan(*time_ns)) {
            *time_ns += take_duration_ns(&rest);
        }
    }
    *iterations = (double)count;
    return count || *time_ns > 0 ||
           pd_fail(error, "-benchtime: expected a time such as 5s or a count such as 1000x, found '%s'", text);
}
