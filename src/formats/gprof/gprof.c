/* gprof's text, as GNU binutils prints it in its own style and with -T in BSD's: a flat profile, a call graph, or both,
 * each perhaps with a page of explanation, and last an index. */
#include "base/number.h"
#include "formats/gprof/listing.h"

static const double USUAL_PERIOD_NS = 1e7;

static bool starts_with_words(struct pd_text line, const char *words) {
    struct pd_text wanted = pd_text_of(words);
    while (wanted.size) {
        if (!pd_text_equal(pd_text_take_word(&wanted), pd_text_take_word(&line))) {
            return false;
        }
    }
    return true;
}

static bool starts_with_any(struct pd_text line, const char *const *openings) {
    while (*openings && !starts_with_words(line, *openings)) {
        openings++;
    }
    return *openings != NULL;
}

static const char *const TITLES[] = {"Flat profile:", "% cumulative self", "index % time", "index %time", NULL};
static const char *const OTHER_HEADINGS[] = {"Call graph",   "granularity:",        "time seconds seconds",
                                             "called/total", "no time accumulated", NULL};
static const char *const EXPLANATIONS[] = {
    "% the percentage", "This table describes", "call graph profile:", "flat profile:", "Copyright (C)", NULL};

static struct pd_text without_page_break(struct pd_text line) {
    pd_text_drop_prefix(&line, "\f");
    return pd_text_trim(line);
}

/* Headings may be translated, so an entry of the call graph also identifies the format. */
static bool probe(struct pd_text start) {
    struct pd_text line;
    while (pd_text_take_line(&start, &line)) {
        line = without_page_break(line);
        struct pd_gprof_row row;
        if (line.size && strchr("F%i[", line.data[0]) &&
            (starts_with_any(line, TITLES) || (pd_gprof_parse_row(line, &row) && row.kind == PD_GPROF_ENTRY))) {
            return true;
        }
    }
    return false;
}

static bool read_period(struct pd_reading *reading, struct pd_text rest, struct pd_metric *metric) {
    struct pd_text number = pd_text_take_word(&rest);
    double seconds;
    if (!pd_parse_number(number, &seconds) || pd_seconds_to_ns(seconds) <= 0 || !pd_text_is(rest, "seconds.")) {
        return pd_reading_fail(reading, "expected the length of a sample in seconds, found '%.*s %.*s'",
                               PD_SHOW(number), PD_SHOW(rest));
    }
    metric->sample_cost = metric->period = pd_seconds_to_ns(seconds);
    return true;
}

/* A line of the closing index, such as `[4] even  (6) odd`. */
static bool is_index_line(struct pd_text line) {
    struct pd_text index = pd_text_take_word(&line);
    return index.size > 2 && strchr("[(", index.data[0]) && strchr("])", index.data[index.size - 1]) &&
           pd_text_is_digits(pd_text_first(pd_text_after(index, 1), index.size - 2)) && line.size &&
           !pd_looks_like_number(pd_text_take_word(&line));
}

static bool read_gprof(struct pd_reading *reading) {
    pd_id metric = pd_profile_metric(reading->profile, pd_text_of("time"), PD_UNIT_NANOSECONDS, PD_KIND_SAMPLED);
    reading->profile->metrics.items[metric].sample_cost = USUAL_PERIOD_NS;
    struct pd_gprof_listing *listing = pd_gprof_listing_new(reading, metric);
    bool is_above_listing = true;
    bool is_in_explanation = false;
    bool is_after_listing = false;
    bool done = true;
    struct pd_text line;
    while (done && pd_source_line(reading->source, &line)) {
        line = without_page_break(line);
        if (starts_with_any(line, TITLES)) {
            is_above_listing = is_in_explanation = false;
            done = !is_after_listing ||
                   pd_reading_fail(reading, "a second listing begins; expected each run in a file of its own");
        } else if (is_after_listing || pd_text_starts(line, "Index by function name") || is_index_line(line)) {
            is_after_listing = true;
        } else if (pd_text_drop_prefix(&line, "Each sample counts as ")) {
            done = read_period(reading, line, &reading->profile->metrics.items[metric]);
        } else if (pd_gprof_listing_take(listing, line) || starts_with_any(line, OTHER_HEADINGS)) {
            is_above_listing = false;
        } else if (is_in_explanation || starts_with_any(line, EXPLANATIONS)) {
            is_in_explanation = true;
        } else if (is_above_listing) {
            pd_reading_skip_stray(reading, line);
        } else {
            pd_gprof_skip_line(reading, line);
        }
    }
    pd_gprof_listing_finish(listing);
    return done;
}

const struct pd_format pd_format_gprof = {.name = "gprof", .has_parameters = true, .probe = probe, .read = read_gprof};
