/* What heaptrack_interpret writes: a letter and hexadecimal numbers on each line.
 *
 *     v 10400 3                       the versions of heaptrack and of the file
 *     X ./app input                   the command
 *     s 4 main                        a string
 *     i 55e7b37d 1 14 15 40           an address: its module, then function, file and line, innermost first
 *     t 8 7                           a stack: an address and the stack that called it
 *     a 200 a                         a site, numbered from 0: a size and a stack
 *     + 1                             an allocation at a site; `-` releases one
 *     c 188d                          the clock, in milliseconds
 *     # strings: 30                   these two counts, in decimal, end a whole file
 *     # ips: 26 */
#include <inttypes.h>
#include <stdio.h>

#include "base/number.h"
#include "formats/heaptrack/heap.h"
#include "formats/heaptrack/tables.h"
#include "read/allocator_frames.h"
#include "read/heap_threads.h"

enum { NEWEST_VERSION = 3, FIRST_WITH_SIZED_STRINGS = 3 };

/* Later times do not fit in nanoseconds. */
static const uint64_t LATEST_MS = INT64_MAX / 2000000;

/* One run. Concatenated files hold several. */
struct run {
    struct pd_reading *reading;
    struct pd_heaptrack_tables tables;
    struct pd_heap heap;
    uint64_t clock_ms;
    bool has_ended;
};

static bool is_line_of_two_numbers(struct pd_text line, const char *letter, uint64_t *second) {
    uint64_t first;
    return pd_text_is(pd_text_take_word(&line), letter) && pd_heaptrack_take_number(&line, &first) &&
           pd_heaptrack_take_number(&line, second) && !line.size;
}

/* Arguments are not escaped and may contain newlines, so the command extends to the `I` line that always follows it. */
static void read_command(struct run *run, struct pd_text first_line) {
    struct pd_source *source = run->reading->source;
    pd_buffer command = {0};
    pd_buffer_add(&command, first_line);
    struct pd_text coming = pd_source_peek(source);
    struct pd_text line;
    size_t more_lines = 0;
    uint64_t number;
    bool has_end = false;
    while (!has_end && pd_text_take_line(&coming, &line) && !is_line_of_two_numbers(line, "v", &number)) {
        has_end = is_line_of_two_numbers(line, "I", &number);
        more_lines += !has_end;
    }
    while (has_end && more_lines-- && pd_source_line(source, &line)) {
        pd_buffer_add(&command, pd_text_of("\n"));
        pd_buffer_add(&command, line);
    }
    pd_metadata_set(&run->reading->profile->metadata, PD_KEY_COMMAND, pd_buffer_text(&command));
    PD_RELEASE(command);
}

static bool add_site(struct run *run, struct pd_text fields) {
    struct pd_profile *profile = run->reading->profile;
    struct pd_allocation_site site = {.context = PD_EMPTY_CONTEXT};
    pd_id stack;
    if (!pd_heaptrack_take_number(&fields, &site.size) || site.size > INT64_MAX) {
        return pd_reading_fail(run->reading, "expected 'a SIZE STACK', with a size below 2^63");
    }
    if (!pd_heaptrack_take_entry(run->reading, &fields, run->tables.stacks.count, "stack", &stack)) {
        return false;
    }
    site.stack = run->tables.stacks.items[stack];
    if (profile->detail.labels) {
        char digits[24];
        snprintf(digits, sizeof digits, "%" PRIu64, site.size);
        struct pd_label_text label = {pd_text_of("bytes"), pd_text_of(digits), true, pd_text_of("bytes")};
        site.context = pd_profile_context(profile, &label, 1);
    }
    PD_PUSH(run->heap.sites, site);
    return true;
}

static bool read_event(struct run *run, char sign, struct pd_text fields) {
    pd_id site;
    if (!pd_heaptrack_take_entry(run->reading, &fields, run->heap.sites.count, "'a' line", &site)) {
        return false;
    }
    if (fields.size) {
        return pd_reading_fail(run->reading, "expected one number after '%c', found '%.*s' too", sign, PD_SHOW(fields));
    }
    if (sign == '+') {
        return pd_heap_allocate(&run->heap, site) || pd_reading_fail(run->reading, "the heap exceeds 2^64 bytes");
    }
    if (!pd_heap_free(&run->heap, site)) {
        pd_reading_warn(run->reading, PD_WARNING_DAMAGED, run->reading->source->line_number,
                        "memory is released that no earlier line allocates");
    }
    return true;
}

/* Nearly all lines are `+ SITE` or `- SITE`. This fast path reads them straight from the buffer, and leaves the first
 * other or invalid line to read_line. */
static void read_plain_events(struct run *run) {
    enum { LONGEST_EVENT = sizeof "+ 12345678\r\n" - 1, MOST_DIGITS = 8 };
    struct pd_source *source = run->reading->source;
    const char *line = source->cursor;
    uint64_t lines = 0;
    while (source->end - line >= LONGEST_EVENT && (line[0] == '+' || line[0] == '-') && line[1] == ' ') {
        const char *digits = line + 2;
        const char *end = digits;
        pd_id site = 0;
        for (; end < digits + MOST_DIGITS && pd_is_hex_digit(*end); end++) {
            site = site * 16 + (pd_id)((*end & 0xf) + (*end >> 6) * 9);
        }
        bool has_digits = end > digits;
        end += *end == '\r';
        if (!has_digits || *end != '\n' || site >= run->heap.sites.count ||
            !(line[0] == '+' ? pd_heap_allocate(&run->heap, site) : pd_heap_free(&run->heap, site))) {
            break;
        }
        line = end + 1;
        lines++;
    }
    source->cursor = line;
    source->line_number += lines;
}

static bool read_clock(struct run *run, struct pd_text fields) {
    uint64_t now_ms;
    if (!pd_heaptrack_take_number(&fields, &now_ms) || now_ms > LATEST_MS) {
        return pd_reading_fail(run->reading, "expected 'c MILLISECONDS'");
    }
    now_ms = now_ms > run->clock_ms ? now_ms : run->clock_ms;
    if (run->reading->profile->detail.times) {
        pd_heap_charge_changes(&run->heap, run->reading->profile, run->clock_ms, now_ms);
    }
    run->clock_ms = now_ms;
    return true;
}

/* Checks the closing counts. A missing or extra line would shift all later numbers, and so give wrong names. */
static bool read_comment(struct run *run, struct pd_text comment) {
    bool is_of_addresses = pd_text_drop_prefix(&comment, "ips:");
    uint64_t stated;
    if (!(is_of_addresses || pd_text_drop_prefix(&comment, "strings:")) ||
        !pd_parse_u64(pd_text_trim(comment), &stated)) {
        return true;
    }
    size_t found = (is_of_addresses ? run->tables.addresses.ranges.count : run->tables.strings.count) - 1;
    run->has_ended |= is_of_addresses && stated == found;
    return stated == found || run->reading->source->line_is_open ||
           pd_reading_fail(run->reading, "expected %" PRIu64 " %s before this line, found %zu", stated,
                           is_of_addresses ? "addresses" : "strings", found);
}

static bool read_line(struct run *run, struct pd_text line) {
    struct pd_reading *reading = run->reading;
    struct pd_text fields = line;
    struct pd_text letter = pd_text_take_word(&fields);
    if (pd_text_is(letter, "#") && !pd_holds_control_bytes(line)) {
        return read_comment(run, fields);
    }
    /* A last line without a newline may have lost digits too. */
    bool is_record = letter.size == 1 && !run->has_ended && !reading->source->line_is_open;
    switch (is_record && !pd_holds_control_bytes(line) ? letter.data[0] : 0) {
    case '+':
    case '-':
        return read_event(run, letter.data[0], fields);
    case 's':
        return pd_heaptrack_add_string(&run->tables, fields);
    case 'i':
        return pd_heaptrack_add_address(&run->tables, fields);
    case 't':
        return pd_heaptrack_add_stack(&run->tables, fields);
    case 'a':
        return add_site(run, fields);
    case 'c':
        return read_clock(run, fields);
    case 'X':
        read_command(run, fields);
        return true;
    case 'x':
    case 'm':
        return pd_reading_fail(reading,
                               "this is raw heaptrack data, without names; pass it through heaptrack_interpret");
    case 'A': /* attached to a running process */
    case 'I': /* the machine's memory */
    case 'R': /* resident pages */
    case 'S': /* a suppression */
        return true;
    default:
        if (line.size) {
            pd_reading_skip_stray(reading, line);
        }
        return true;
    }
}

static void finish_run(struct run *run) {
    struct pd_profile *profile = run->reading->profile;
    pd_heap_charge_changes(&run->heap, profile, run->clock_ms, run->clock_ms);
    pd_heap_charge_peak(&run->heap, profile);
    pd_drop_allocator_frames(profile);
    pd_allow_for_threads(profile);
    pd_profile_cover(profile, 0);
    pd_profile_cover(profile, (double)run->clock_ms * 1e6);
    pd_heaptrack_warn_if_stripped(&run->tables);
    if (!run->has_ended) {
        pd_reading_warn(run->reading, PD_WARNING_CUT_SHORT, 0,
                        "the file lacks heaptrack's closing lines; all memory that is still allocated where it ends "
                        "counts as leaked");
    }
}

/* Starts after a `v` line, and ends after the next one or with the file. `*version` is then the next run's. */
static bool read_run(struct pd_reading *reading, uint64_t *version, bool *has_next) {
    if (*version < 1 || *version > NEWEST_VERSION) {
        return pd_reading_fail(reading, "expected a file version from 1 to %d, found %" PRIu64, NEWEST_VERSION,
                               *version);
    }
    struct run run = {reading};
    pd_heaptrack_tables_init(&run.tables, reading, *version >= FIRST_WITH_SIZED_STRINGS);
    pd_heap_add_metrics(reading);
    bool done = true;
    *has_next = false;
    for (struct pd_text line; done && !*has_next && pd_source_line(reading->source, &line);) {
        *has_next = pd_text_starts(line, "v") && is_line_of_two_numbers(line, "v", version);
        done = *has_next || read_line(&run, line);
        if (done && !*has_next && !run.has_ended) {
            read_plain_events(&run);
        }
    }
    if (done) {
        finish_run(&run);
        pd_reading_next_run(reading);
    }
    pd_heaptrack_tables_release(&run.tables);
    pd_heap_release(&run.heap);
    return done;
}

static bool read_heaptrack(struct pd_reading *reading) {
    uint64_t version;
    bool has_run = false;
    for (struct pd_text line; !has_run && pd_source_line(reading->source, &line);) {
        has_run = is_line_of_two_numbers(line, "v", &version);
        if (!has_run && line.size) {
            pd_reading_skip_stray(reading, line);
        }
    }
    bool done = has_run || pd_reading_fail_file(reading, "expected heaptrack's first line, such as 'v 10400 3'");
    while (done && has_run) {
        done = read_run(reading, &version, &has_run);
    }
    return done;
}

/* The first line alone could be a folded stack. */
static bool probe_heaptrack(struct pd_text start) {
    enum { MOST_TITLE_LINES = 20 };
    struct pd_text line;
    uint64_t version;
    for (int i = 0; i < MOST_TITLE_LINES && pd_text_take_line(&start, &line); i++) {
        if (is_line_of_two_numbers(line, "v", &version)) {
            struct pd_text letter = pd_text_take_word(&start);
            return letter.size == 1 && letter.data[0] && strchr("XxIs", letter.data[0]);
        }
    }
    return false;
}

const struct pd_format pd_format_heaptrack = {
    .name = "heaptrack", .has_parameters = true, .probe = probe_heaptrack, .read = read_heaptrack};
