#include "query/comparable.h"

/* Takes the next word that helps to identify the command. Directories and the names of output files do not, since they
 * differ from run to run. */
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

/* A run, with the chosen metric as its side has it. */
struct measured_run {
    const struct pd_run *run;
    const struct pd_metric *metric;
    double period; /* of that metric, or of a calibrated one's basis */
};

typedef PD_ARRAY(struct measured_run) measured_runs;

static void check_metadata(const measured_runs *runs, const char *key, const char *noun, pd_warnings *warnings) {
    const struct pd_run *first = NULL;
    PD_EACH (each, *runs) {
        struct pd_text value = pd_metadata_get(&each->run->metadata, key);
        if (!value.size) {
            continue;
        }
        first = first ? first : each->run;
        struct pd_text usual = pd_metadata_get(&first->metadata, key);
        if (!(strcmp(key, PD_KEY_COMMAND) == 0 ? commands_agree : pd_text_equal)(usual, value)) {
            pd_warn(warnings, PD_WARNING_NOT_COMPARABLE, each->run->name, 0,
                    "its %s is '%.*s', but that of %s is '%.*s'", noun, PD_SHOW(value), first->name, PD_SHOW(usual));
            return;
        }
    }
}

static void check_metrics(const measured_runs *runs, pd_warnings *warnings) {
    struct measured_run first = runs->items[0];
    PD_EACH (each, *runs) {
        if (strcmp(each->metric->name, first.metric->name) != 0) {
            pd_warn(warnings, PD_WARNING_NOT_COMPARABLE, each->run->name, 0,
                    "its '%s' is compared with '%s' of %s; both are times, but may not be the same kind of time",
                    each->metric->name, first.metric->name, first.run->name);
            return;
        }
    }
}

static void check_lengths(const measured_runs *runs, pd_warnings *warnings) {
    const struct pd_run *with = NULL;
    const struct pd_run *without = NULL;
    PD_EACH (each, *runs) {
        const struct pd_run **first = each->run->length_ns > 0 ? &with : &without;
        *first = *first ? *first : each->run;
    }
    const struct pd_metric *metric = runs->items[0].metric;
    if (with && without && metric->unit != PD_UNIT_NANOSECONDS && metric->kind != PD_KIND_EXACT) {
        pd_warn(warnings, PD_WARNING_NOT_COMPARABLE, without->name, 0,
                "unlike %s, it has no real length (measured run time), so only '%s' can be compared, not time",
                with->name, metric->name);
    }
}

static void check_periods(const measured_runs *runs, pd_warnings *warnings) {
    const struct measured_run *first = NULL;
    PD_EACH (each, *runs) {
        first = first && first->period > 0 ? first : each;
        /* Profilers that report a measured period are off by a little each time. */
        if (each->period > 0 && fabs(first->period - each->period) > 0.05 * first->period) {
            pd_warn(warnings, PD_WARNING_NOT_COMPARABLE, each->run->name, 0,
                    "its sampling period is %.10g, but that of %s is %.10g; samples are weighted by their periods",
                    each->period, first->run->name, first->period);
            return;
        }
    }
}

void pd_check_comparable(struct pd_study *study, const struct pd_study_plan *plan) {
    measured_runs runs = {0};
    for (size_t side = 0; side < study->side_count; side++) {
        const struct pd_run_set *set = study->sides[side].set;
        pd_metric_id metric = study->metrics.items[study->chosen].ids[side];
        PD_EACH (run, set->runs) {
            double period = pd_run_metric(run, pd_run_metric(run, metric)->stored_in)->period;
            PD_PUSH(runs, (struct measured_run){run, &set->sum->metrics.items[metric], period});
        }
    }
    if (runs.count > 1) {
        check_metadata(&runs, PD_KEY_EVENT, "event", &study->warnings);
        if (!plan->is_one_of_many) {
            check_metadata(&runs, PD_KEY_HOST, "host", &study->warnings);
        }
        if (!plan->commands_may_differ) {
            check_metadata(&runs, PD_KEY_COMMAND, "command", &study->warnings);
        }
        check_metadata(&runs, PD_KEY_URL, "URL", &study->warnings);
        check_metrics(&runs, &study->warnings);
        check_lengths(&runs, &study->warnings);
        check_periods(&runs, &study->warnings);
    }
    PD_RELEASE(runs);
}
