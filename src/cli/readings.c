#include "cli/readings.h"

#include "cli/messages.h"

pd_operands pd_take_readings(const pd_operands *operands, const char *paths[2]) {
    pd_operands rest = {0};
    PD_EACH (operand, *operands) {
        pd_words profiles = {0};
        const char *usage = NULL;
        PD_EACH (word, *operand) {
            enum pd_readings_kind kind = pd_probe_readings(*word);
            usage = kind == PD_USAGE_READINGS ? *word : usage;
            if (kind == PD_NO_READINGS) {
                PD_PUSH(profiles, *word);
            } else if (kind == PD_DISK_READINGS) {
                pd_tell("note: %s has readings of the disk, which are not drawn", *word);
            }
        }
        if (profiles.count) {
            PD_PUSH(rest, profiles);
        }
        paths[rest.count > 1] = usage ? usage : paths[rest.count > 1];
    }
    return rest;
}

/* NULL if there is none. The caller frees it. */
static char *find_beside(const struct pd_run *run) {
    struct pd_text directory = pd_path_directory(pd_text_of(run->name));
    char *beside = pd_format("%.*s" PD_READINGS_NAME, (int)directory.size, directory.data);
    if (strcmp(run->format, "mantid") != 0 || pd_probe_readings(beside) != PD_USAGE_READINGS) {
        free(beside);
        return NULL;
    }
    return beside;
}

static int by_time(const void *left, const void *right, void *unused) {
    (void)unused;
    return PD_ORDER(((const struct pd_usage_reading *)left)->time_ns,
                    ((const struct pd_usage_reading *)right)->time_ns);
}

bool pd_load_readings(const struct pd_timeline *timeline, size_t side, const char *path, pd_usage_readings *readings,
                      pd_warnings *warnings, struct pd_error *error) {
    const struct pd_timeline_side *own = &timeline->sides[side];
    const struct pd_run *run = timeline->study->sides[side].set->runs.items;
    char *beside = path ? NULL : find_beside(run);
    bool done = !(path || beside) || pd_read_usage(path ? path : beside, readings, warnings, error);
    free(beside);
    size_t kept = 0;
    PD_EACH (reading, *readings) {
        reading->time_ns = 1e3 * round((reading->time_ns - (double)own->origin_ns) / 1e3); /* the file's precision */
        if (reading->time_ns >= own->start_ns && reading->time_ns <= own->start_ns + own->length_ns) {
            readings->items[kept++] = *reading;
        }
    }
    readings->count = kept;
    pd_sort(readings->items, kept, sizeof *readings->items, by_time, NULL);
    if (done && path && !kept) {
        pd_warn(warnings, PD_WARNING_SKIPPED_INPUT, path, 0, "none of its readings falls within the time of %s",
                run->name);
    }
    return done;
}
