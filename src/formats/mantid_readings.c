/*     # Elapsed time   CPU (%)     Real (MB)   Virtual (MB) Threads info
 *     START_TIME: 1728507650.5
 *     1728507650.612345       99.800      512.250     2048.000 [pthread(id=7, user_time=0.1, system_time=0.0)]
 *
 * The first column is Unix time, whatever its title says, and an MB is 2^20 bytes. */
#include "formats/mantid_readings.h"

#include <sys/stat.h>

#include "base/number.h"
#include "input/source.h"

enum pd_readings_kind pd_probe_readings(const char *path) {
    struct stat status;
    if (stat(path, &status) != 0 || !S_ISREG(status.st_mode)) {
        return PD_NO_READINGS;
    }
    struct pd_source *source = pd_source_open(path);
    struct pd_text start = pd_text_first(pd_source_peek(source), 1024);
    enum pd_readings_kind kind = pd_text_contains(start, "CPU (%)") ? PD_USAGE_READINGS : PD_DISK_READINGS;
    kind = pd_text_contains(start, "# Elapsed time") && pd_text_contains(start, "START_TIME:") ? kind : PD_NO_READINGS;
    pd_source_free(source);
    return kind;
}

static bool parse_reading(struct pd_text line, struct pd_usage_reading *reading) {
    double fields[4];
    for (size_t i = 0; i < PD_COUNT_OF(fields); i++) {
        if (!pd_parse_number(pd_text_take_word(&line), &fields[i]) || fields[i] < 0) {
            return false;
        }
    }
    *reading = (struct pd_usage_reading){fields[0] * 1e9, fields[1], fields[2] * 0x1p20};
    return true;
}

bool pd_read_usage(const char *path, pd_usage_readings *readings, pd_warnings *warnings, struct pd_error *error) {
    struct pd_source *source = pd_source_open(path);
    uint64_t first_unreadable = 0;
    for (struct pd_text line; pd_source_line(source, &line);) {
        line = pd_text_trim_start(line);
        struct pd_usage_reading reading;
        if (parse_reading(line, &reading)) {
            PD_PUSH(*readings, reading);
        } else if (line.size && line.data[0] != '#' && !pd_text_starts(line, "START_TIME:") && !first_unreadable) {
            first_unreadable = source->line_number;
        }
    }
    if (first_unreadable) {
        pd_warn(warnings, PD_WARNING_STRAY_LINES, path, first_unreadable,
                "skipped lines that are not CPU and memory readings; expected a time, a percentage and two sizes");
    }
    bool done = !source->failed || pd_fail(error, "%s: %s", path, source->error.message);
    pd_source_free(source);
    return done;
}
