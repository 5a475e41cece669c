/* A .sleepy capture, as Very Sleepy's profilerthread.cpp writes it: a zip of text files.
 *
 *     Symbols.txt     ID "module" "function" "file" LINE     ids are `sym12` up to format 0.82, then addresses
 *     Callstacks.txt  SECONDS ID ID ...                      innermost first, up to 0.90
 *                     ID ID ...  and under it  THREAD SECONDS THREAD SECONDS ...     from 0.92
 *     Threads.txt     a thread's id, and under it its name
 *     Stats.txt       Samples: N, among others */
#include <strings.h>

#include "base/number.h"
#include "formats/sleepy/sleepy.h"
#include "input/archive.h"

enum member { SYMBOLS, CALLSTACKS, THREADS, STATS, MEMBER_COUNT };
static const char *const MEMBER_NAMES[] = {"Symbols.txt", "Callstacks.txt", "Threads.txt", "Stats.txt"};

struct capture {
    struct pd_reading *reading;
    struct pd_profile *profile;
    pd_id metric;
    struct pd_text texts[MEMBER_COUNT]; /* the unread part of each */
    enum member member;                 /* the member from which the last line was taken */
    uint64_t line_numbers[MEMBER_COUNT];
    struct pd_table frame_by_id;
    struct pd_table thread_by_id;
    pd_buffer unescaped;
    pd_ids frames;
};

static enum member member_of(struct pd_text path) {
    struct pd_text name = pd_text_basename(path);
    enum member member = SYMBOLS;
    while (member < MEMBER_COUNT && (name.size != strlen(MEMBER_NAMES[member]) ||
                                     strncasecmp(name.data, MEMBER_NAMES[member], name.size) != 0)) {
        member++;
    }
    return member;
}

static bool is_wanted(struct pd_text path) {
    return member_of(path) != MEMBER_COUNT;
}

/* A zip has each member's name, uncompressed, before its data. The first member may hide the others from the probe, so
 * any known name counts. Some signs omit their first letter, whose case varies. */
bool pd_sleepy_is_capture(struct pd_text start) {
    static const char *const SIGNS[] = {"ymbols.txt", "allstacks.txt", "Stats.txt", "ounts.txt", "minidump.dmp"};
    bool found = false;
    for (size_t i = 0; i < PD_COUNT_OF(SIGNS) && pd_looks_like_zip(start); i++) {
        found |= pd_text_contains(start, SIGNS[i]);
    }
    return found;
}

static bool take_line(struct capture *capture, enum member member, struct pd_text *line) {
    capture->member = member;
    capture->line_numbers[member]++;
    return pd_text_take_line(&capture->texts[member], line);
}

static bool take_filled_line(struct capture *capture, enum member member, struct pd_text *line) {
    while (take_line(capture, member, line)) {
        if (line->size) {
            return true;
        }
    }
    *line = (struct pd_text){0};
    return false;
}

static bool fail_expecting(struct capture *capture, const char *expected, struct pd_text found) {
    return pd_reading_fail_file(capture->reading, "%s: line %llu: expected %s, found '%.*s'",
                                MEMBER_NAMES[capture->member],
                                (unsigned long long)capture->line_numbers[capture->member], expected, PD_SHOW(found));
}

/* The caller has reserved room in the buffer, so earlier results do not move. */
static struct pd_text unescape(pd_buffer *buffer, struct pd_text text) {
    size_t start = buffer->count;
    for (size_t i = 0; i < text.size; i++) {
        i += text.data[i] == '\\' && i + 1 < text.size && (text.data[i + 1] == '\\' || text.data[i + 1] == '"');
        PD_PUSH(*buffer, text.data[i]);
    }
    return pd_text_after(pd_buffer_text(buffer), start);
}

/* Read from both ends: only the function can hold quotes, which old formats do not escape. */
static bool add_symbol(struct capture *capture, struct pd_text line) {
    struct pd_text rest = line;
    struct pd_text id = pd_text_take_word(&rest);
    struct pd_text module;
    struct pd_text name;
    struct pd_text file;
    struct pd_frame frame = {0};
    if (!pd_parse_u32(pd_text_take_last_word(&rest), &frame.line) || !pd_text_drop_prefix(&rest, "\"") ||
        !pd_text_drop_suffix(&rest, "\"") || !pd_text_split(rest, "\" ", &module, &rest) ||
        !pd_text_split_last(rest, " \"", &name, &file)) {
        return fail_expecting(capture, "ID \"module\" \"function\" \"file\" LINE", line);
    }
    /* Builds from before December 2014 leave the function unquoted. */
    if (pd_text_drop_prefix(&name, "\"")) {
        pd_text_drop_suffix(&name, "\"");
    }
    if (pd_text_starts(id, "0x")) {
        capture->unescaped.count = 0;
        PD_RESERVE(capture->unescaped, line.size + 1);
        module = unescape(&capture->unescaped, module);
        name = unescape(&capture->unescaped, name);
        file = unescape(&capture->unescaped, file);
    } else {
        frame.line = 0; /* one id stands for all lines of the function */
    }
    frame.function = pd_sleepy_function(capture->profile, name.size ? name : id, module, file);
    pd_table_set(&capture->frame_by_id, pd_key_of_text(id), pd_profile_frame(capture->profile, frame));
    return true;
}

static void add_threads(struct capture *capture) {
    struct pd_text name;
    while (take_filled_line(capture, THREADS, &name)) {
        struct pd_text id = pd_text_take_word(&name);
        /* Some builds of August 2021 put the name beside the id. */
        if (!name.size) {
            take_line(capture, THREADS, &name);
        }
        pd_table_set(&capture->thread_by_id, pd_key_of_text(id), pd_profile_thread(capture->profile, name, id));
    }
}

static bool find_stack(struct capture *capture, struct pd_text ids, pd_id *stack) {
    capture->frames.count = 0;
    while (ids.size) {
        struct pd_text id = pd_text_take_word(&ids);
        pd_id frame = pd_table_find(&capture->frame_by_id, pd_key_of_text(id));
        if (frame == PD_NONE) {
            return fail_expecting(capture, "an id from Symbols.txt", id);
        }
        PD_PUSH(capture->frames, frame);
    }
    *stack = pd_stacks_of_leaf_first(&capture->profile->stacks, PD_ROOT, capture->frames.items, capture->frames.count);
    return true;
}

static bool add_time(struct capture *capture, pd_id stack, pd_id thread, struct pd_text word) {
    double seconds;
    if (!pd_parse_number(word, &seconds) || seconds < 0 || !pd_is_sane_cost(pd_seconds_to_ns(seconds))) {
        return fail_expecting(capture, "a time in seconds", word);
    }
    pd_profile_add_sample(
        capture->profile,
        (struct pd_new_sample){stack, thread, PD_VALUES({capture->metric, pd_seconds_to_ns(seconds)})});
    return true;
}

static bool add_times_by_thread(struct capture *capture, pd_id stack) {
    struct pd_text pairs;
    take_filled_line(capture, CALLSTACKS, &pairs);
    do {
        struct pd_text id = pd_text_take_word(&pairs);
        if (!pd_text_is_digits(id)) {
            return fail_expecting(capture, "a thread's id", id);
        }
        pd_id thread = pd_table_find(&capture->thread_by_id, pd_key_of_text(id));
        thread = thread != PD_NONE ? thread : pd_profile_thread(capture->profile, (struct pd_text){0}, id);
        if (!add_time(capture, stack, thread, pd_text_take_word(&pairs))) {
            return false;
        }
    } while (pairs.size);
    return true;
}

static bool add_stack(struct capture *capture, struct pd_text line, bool has_threads) {
    pd_id stack = PD_ROOT;
    if (!has_threads) {
        struct pd_text seconds = pd_text_take_word(&line);
        return find_stack(capture, line, &stack) && add_time(capture, stack, PD_EMPTY_CONTEXT, seconds);
    }
    return find_stack(capture, line, &stack) && add_times_by_thread(capture, stack);
}

static void read_sample_count(struct capture *capture) {
    struct pd_metric *metric = &capture->profile->metrics.items[capture->metric];
    struct pd_text line;
    uint64_t count = 0;
    while (take_line(capture, STATS, &line) &&
           !(pd_text_drop_prefix(&line, "Samples: ") && pd_parse_u64(line, &count))) {
    }
    metric->sample_count = (double)count;
    metric->kind = count ? PD_KIND_SAMPLED : PD_KIND_TRACED;
}

static bool read_members(struct capture *capture) {
    for (enum member needed = SYMBOLS; needed <= CALLSTACKS; needed++) {
        if (!capture->texts[needed].data) {
            return pd_reading_fail_file(capture->reading, "the zip archive lacks %s; expected a Very Sleepy capture",
                                        MEMBER_NAMES[needed]);
        }
    }
    capture->metric = pd_profile_metric(capture->profile, pd_text_of("time"), PD_UNIT_NANOSECONDS, PD_KIND_SAMPLED);
    read_sample_count(capture);
    add_threads(capture);
    bool done = true;
    struct pd_text line;
    while (done && take_filled_line(capture, SYMBOLS, &line)) {
        done = add_symbol(capture, line);
    }
    bool has_threads = pd_text_starts(pd_text_trim_start(capture->texts[CALLSTACKS]), "0x");
    while (done && take_filled_line(capture, CALLSTACKS, &line)) {
        done = add_stack(capture, line, has_threads);
    }
    return done;
}

bool pd_sleepy_read_capture(struct pd_reading *reading) {
    struct capture capture = {.reading = reading, .profile = reading->profile};
    pd_members members = {0};
    struct pd_error cause;
    bool done = pd_archive_read(reading->source, is_wanted, &members, &cause) ||
                pd_reading_fail_file(reading, "%s", cause.message);
    for (size_t i = 0; done && i < members.count; i++) {
        enum member member = member_of(pd_text_of(members.items[i].path));
        done =
            !capture.texts[member].data ||
            pd_reading_fail_file(reading, "the zip archive holds %s twice; expected one capture", MEMBER_NAMES[member]);
        capture.texts[member] = members.items[i].bytes;
        pd_text_drop_prefix(&capture.texts[member], "\xef\xbb\xbf");
    }
    done = done && read_members(&capture);
    pd_members_release(&members);
    pd_table_release(&capture.frame_by_id);
    pd_table_release(&capture.thread_by_id);
    PD_RELEASE(capture.unescaped);
    PD_RELEASE(capture.frames);
    return done;
}
