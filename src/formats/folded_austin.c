#include "formats/folded_austin.h"

#include "base/number.h"

enum { PROBED_LINES = 200 };

/* The metrics in full mode. The other modes have one. */
enum { TIME, CPU_TIME, MEMORY };

static const char *const MODES[] = {
    [PD_AUSTIN_WALL] = "wall", [PD_AUSTIN_CPU] = "cpu", [PD_AUSTIN_MEMORY] = "memory", [PD_AUSTIN_FULL] = "full"};

static enum pd_austin_mode mode_in(struct pd_text line) {
    bool is_mode = pd_text_drop_prefix(&line, "# mode: ");
    for (size_t mode = PD_AUSTIN_WALL; is_mode && mode < PD_COUNT_OF(MODES); mode++) {
        if (pd_text_is(line, MODES[mode])) {
            return mode;
        }
    }
    return PD_NOT_AUSTIN;
}

enum pd_austin_mode pd_austin_mode_of(struct pd_text start) {
    bool is_austin = false;
    enum pd_austin_mode mode = PD_NOT_AUSTIN;
    struct pd_text line;
    for (int i = 0; i < PROBED_LINES && pd_text_take_line(&start, &line); i++) {
        is_austin |= pd_text_starts(line, "# austin: ") || pd_text_starts(line, "# interval: ");
        mode = mode ? mode : mode_in(line);
    }
    return is_austin ? mode : PD_NOT_AUSTIN;
}

void pd_austin_add_metrics(const struct pd_austin *austin, struct pd_profile *profile) {
    if (austin->mode != PD_AUSTIN_MEMORY) {
        pd_profile_metric(profile, pd_text_of("time"), PD_UNIT_NANOSECONDS, PD_KIND_SAMPLED);
        pd_metadata_set(&profile->metadata, PD_KEY_EVENT, pd_text_of(austin->mode == PD_AUSTIN_CPU ? "cpu" : "wall"));
    }
    if (austin->mode == PD_AUSTIN_FULL) {
        pd_profile_metric(profile, pd_text_of("cpu-time"), PD_UNIT_NANOSECONDS, PD_KIND_SAMPLED);
    }
    if (austin->mode == PD_AUSTIN_MEMORY || austin->mode == PD_AUSTIN_FULL) {
        pd_profile_metric(profile, pd_text_of("memory"), PD_UNIT_BYTES, PD_KIND_TRACED);
    }
}

bool pd_austin_read_comment(struct pd_austin *austin, struct pd_reading *reading, struct pd_text line) {
    if (mode_in(line) && mode_in(line) != austin->mode) {
        return pd_reading_fail(reading, "expected the mode '%s' of the earlier samples, found '%.*s'",
                               MODES[austin->mode], PD_SHOW(line));
    }
    double microseconds;
    if (pd_text_drop_prefix(&line, "# interval: ") && pd_parse_number(line, &microseconds)) {
        austin->interval_ns = fmax(0, microseconds * 1000);
    } else if (pd_text_drop_prefix(&line, "# duration: ") && pd_parse_number(line, &microseconds)) {
        reading->profile->duration_ns += fmax(0, microseconds * 1000);
    }
    return true;
}

size_t pd_austin_read_values(struct pd_austin *austin, struct pd_text word, struct pd_value *values) {
    struct pd_text idle = {0};
    struct pd_text memory = {0};
    double first;
    double bytes = 0;
    bool is_full = austin->mode == PD_AUSTIN_FULL;
    if ((is_full && !(pd_text_split(word, ",", &word, &idle) && pd_text_split(idle, ",", &idle, &memory) &&
                      pd_parse_number(memory, &bytes))) ||
        !pd_parse_number(word, &first)) {
        return 0;
    }
    bool is_busy = pd_text_is(idle, "0");
    austin->lines++;
    austin->busy_lines += is_busy;
    values[TIME] = (struct pd_value){TIME, austin->mode == PD_AUSTIN_MEMORY ? first : first * 1000};
    values[CPU_TIME] = (struct pd_value){CPU_TIME, is_busy ? first * 1000 : 0};
    values[MEMORY] = (struct pd_value){MEMORY, bytes};
    return is_full ? PD_AUSTIN_MOST_VALUES : 1;
}

void pd_austin_finish(const struct pd_austin *austin, struct pd_profile *profile) {
    /* austin-compress adds up the lines of each stack. The number of samples must then be estimated from the
     * interval. */
    bool is_summed = austin->lines == (double)profile->samples.count && austin->interval_ns > 0;
    PD_EACH (metric, profile->metrics) {
        if (metric->unit == PD_UNIT_NANOSECONDS) {
            double lines = metric == &profile->metrics.items[TIME] ? austin->lines : austin->busy_lines;
            metric->sample_count = is_summed ? fmax(lines, pd_metric_total(metric) / austin->interval_ns) : lines;
            metric->period = austin->interval_ns;
        }
    }
}
