#include "runs/comparable.h"

/* The next word that says what ran. Directories and the names of output files differ from run to run. */
static struct pd_text take_telling_word(struct pd_text *command) {
    for (;;) {
        struct pd_text word = pd_text_take_word(command);
        if (pd_text_is(word, "-o") || pd_text_is(word, "--output")) {
            pd_text_take_word(command);
        } else if (!pd_text_starts(word, "--output=")) {
            while (pd_text_drop_suffix(&word, "/") && word.size > 1) {
            }
            struct pd_text name = pd_text_basename(word);
            return name.size ? name : word;
        }
    }
}

static bool commands_agree(struct pd_text a, struct pd_text b) {
    while (a.size || b.size) {
        if (!pd_text_equal(take_telling_word(&a), take_telling_word(&b))) {
            return false;
        }
    }
    return true;
}

static bool is_news(unsigned *known, unsigned bit) {
    bool is_new = !(*known & bit);
    *known |= bit;
    return is_new;
}

void pd_check_comparable(struct pd_named_run first, struct pd_named_run run, unsigned *known, pd_warnings *warnings) {
    static const char *const fact_names[4] = {"event", "host", "command", "url"};
    for (int fact = 0; fact < 4; fact++) {
        struct pd_text a = pd_metadata_get(&first.profile->metadata, fact_names[fact]);
        struct pd_text b = pd_metadata_get(&run.profile->metadata, fact_names[fact]);
        bool agree = !a.size || !b.size || (fact == 2 ? commands_agree(a, b) : pd_text_equal(a, b));
        if (!agree && is_news(known, 1U << fact)) {
            pd_warn(warnings, PD_WARNING_NOT_COMPARABLE, run.name, 0, "its %s is '%.*s', but that of %s is '%.*s'",
                    fact_names[fact], PD_SHOW(b), first.name, PD_SHOW(a));
        }
    }
    const struct pd_metric *a = &first.profile->metrics.items[first.metric];
    const struct pd_metric *b = &run.profile->metrics.items[run.metric];
    if (strcmp(a->name, b->name) != 0 && is_news(known, PD_DIFFERS_IN_METRIC)) {
        pd_warn(warnings, PD_WARNING_NOT_COMPARABLE, run.name, 0,
                "its '%s' is compared with '%s' of %s; both are times, but may not be the same kind of time", b->name,
                a->name, first.name);
    }
    bool has_length = run.profile->length_ns > 0;
    if (has_length != (first.profile->length_ns > 0) && a->unit != PD_UNIT_NANOSECONDS && a->kind != PD_KIND_EXACT &&
        is_news(known, PD_DIFFERS_IN_LENGTH)) {
        pd_warn(warnings, PD_WARNING_NOT_COMPARABLE, has_length ? first.name : run.name, 0,
                "unlike %s, it has no real length, so only '%s' can be compared, not time",
                has_length ? run.name : first.name, a->name);
    }
    a = a->basis == PD_NONE ? a : &first.profile->metrics.items[a->basis];
    b = b->basis == PD_NONE ? b : &run.profile->metrics.items[b->basis];
    /* Profilers that report a measured period are off by a little each time. */
    if (a->period > 0 && b->period > 0 && fabs(a->period - b->period) > 0.05 * a->period &&
        is_news(known, PD_DIFFERS_IN_PERIOD)) {
        pd_warn(warnings, PD_WARNING_NOT_COMPARABLE, run.name, 0,
                "its sampling period is %.10g, but that of %s is %.10g; samples are weighted by their periods",
                b->period, first.name, a->period);
    }
}
