#include "read/parts.h"

#include "base/parallel.h"
#include "model/merge.h"

enum { SMALLEST_PART = 4 << 20, BOUNDARY_SEARCH_BYTES = 1 << 20 };

struct part {
    struct pd_reading reading;
    struct pd_error error;
    bool done;
};

/* The offset of the first record that starts after `offset`, or 0 if none is near. */
static uint64_t find_boundary(const struct pd_reading *reading, uint64_t offset) {
    struct pd_source *source = pd_source_of_range(reading->source, offset, reading->source->file_size);
    struct pd_text line;
    uint64_t boundary = 0;
    pd_source_line(source, &line); /* the end of a line that began earlier */
    for (uint64_t start = pd_source_offset(source);
         !boundary && start < offset + BOUNDARY_SEARCH_BYTES && pd_source_line(source, &line);
         start = pd_source_offset(source)) {
        boundary = reading->format->starts_record(line) ? start : 0;
    }
    pd_source_free(source);
    return boundary;
}

static void read_part(void *parts, size_t index) {
    struct part *part = (struct part *)parts + index;
    struct pd_reading *reading = &part->reading;
    part->done = reading->format->read(reading) && !reading->source->failed && !reading->needs_whole_file;
    pd_reading_warn_of_zeros(reading);
}

static void add_skipped(struct pd_skipped_lines *sum, struct pd_skipped_lines part, uint64_t lines_before) {
    if (!sum->count) {
        sum->first = lines_before + part.first;
    }
    sum->count += part.count;
}

static void add_up(struct pd_reading *whole, struct part *parts, size_t count) {
    pd_profile_free(whole->profile);
    whole->profile = parts[0].reading.profile;
    parts[0].reading.profile = NULL;
    uint64_t lines_before = 0;
    for (size_t i = 0; i < count; i++) {
        struct pd_reading *part = &parts[i].reading;
        if (i) {
            pd_profile_merge(whole->profile, part->profile, NULL);
        }
        add_skipped(&whole->stray, part->stray, lines_before);
        add_skipped(&whole->damaged, part->damaged, lines_before);
        PD_EACH (warning, part->warnings) {
            pd_reading_warn(whole, warning->code, warning->line ? lines_before + warning->line : 0, "%s",
                            warning->message);
        }
        lines_before += part->source->line_number;
    }
}

bool pd_read_in_parts(struct pd_reading *reading) {
    const struct pd_source *source = reading->source;
    size_t wanted = source->is_plain_file ? source->file_size / SMALLEST_PART : 0;
    wanted = wanted < reading->options->jobs ? wanted : reading->options->jobs;
    if (wanted < 2 || !reading->format->starts_record) {
        return false;
    }
    struct part *parts = PD_NEW(struct part, wanted);
    size_t count = 0;
    uint64_t begin = pd_source_offset(source);
    for (size_t i = 1; i <= wanted; i++) {
        uint64_t end = i == wanted ? source->file_size : find_boundary(reading, source->file_size / wanted * i);
        if (end > begin) {
            struct pd_reading *part = &parts[count].reading;
            *part = *reading;
            part->source = pd_source_of_range(source, begin, end);
            part->profile = pd_profile_new(reading->options->detail);
            part->error = &parts[count].error;
            part->is_later_part = count++ > 0;
            part->has_more_parts = end < source->file_size;
            begin = end;
        }
    }
    pd_parallel_for(count, reading->options->jobs, read_part, NULL, parts);
    bool done = true;
    for (size_t i = 0; i < count; i++) {
        done &= parts[i].done;
    }
    if (done) {
        add_up(reading, parts, count);
    }
    for (size_t i = 0; i < count; i++) {
        pd_reading_release(&parts[i].reading);
    }
    free(parts);
    return done;
}
