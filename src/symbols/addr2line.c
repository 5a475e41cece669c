#include "symbols/addr2line.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/number.h"
#include "base/process.h"
#include "input/files_read.h"

static bool capture(const char *const *arguments, pd_buffer *output, struct pd_error *error) {
    enum { PIECE = 1 << 16 };
    static const char *const OFFLINE[] = {"DEBUGINFOD_URLS=", NULL};
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0) {
        return pd_fail(error, "cannot run %s: %s", arguments[0], strerror(errno));
    }
    pid_t child;
    struct pd_process_plan plan = {.arguments = arguments, .environment = OFFLINE, .output_fd = ends[1]};
    bool started = pd_process_start(&plan, &child, error);
    close(ends[1]);
    output->count = 0;
    for (ssize_t size = started; size > 0; output->count += size > 0 ? (size_t)size : 0) {
        PD_RESERVE(*output, output->count + PIECE);
        size = read(ends[0], output->items + output->count, PIECE);
    }
    close(ends[0]);
    if (started) {
        pd_process_wait(child);
    }
    return started;
}

static bool look_up(const char *module, uint64_t address, pd_buffer *output, struct pd_error *error) {
    char *hexadecimal = pd_format("0x%" PRIx64, address);
    bool done =
        capture((const char *[]){"addr2line", "-i", "-f", "-s", "-C", "-e", module, hexadecimal, NULL}, output, error);
    free(hexadecimal);
    return done;
}

/* In a position-independent binary, perf's address may be that of the running process. */
static bool look_up_by_symbol(const char *module, struct pd_text symbol, pd_buffer *output, struct pd_error *error) {
    struct pd_text offset_text;
    uint64_t offset;
    if (!pd_text_split_last(symbol, "+", &symbol, &offset_text) || !pd_parse_hex(offset_text, &offset)) {
        return true;
    }
    pd_buffer symbols = {0};
    bool done = capture((const char *[]){"nm", "--", module, NULL}, &symbols, error);
    struct pd_text rest = pd_buffer_text(&symbols);
    for (struct pd_text line; pd_text_take_line(&rest, &line);) {
        uint64_t start;
        if (pd_parse_hex(pd_text_take_word(&line), &start) && pd_text_take_word(&line).size == 1 &&
            pd_text_equal(line, symbol)) {
            done = look_up(module, start + offset, output, error);
            break;
        }
    }
    PD_RELEASE(symbols);
    return done;
}

static bool knows_nothing(const pd_buffer *output) {
    return pd_text_starts(pd_buffer_text(output), "??\n??:0");
}

/* The output has two lines for each function, innermost first. */
static void join_frames(struct pd_text output, bool with_lines, pd_buffer *frames) {
    PD_ARRAY(struct pd_text) lines = {0};
    for (struct pd_text line; pd_text_take_line(&output, &line);) {
        pd_text_split(line, " (discriminator ", &line, NULL);
        PD_PUSH(lines, line);
    }
    for (size_t i = lines.count / 2; i-- > 0;) {
        pd_buffer_add(frames, pd_text_of(frames->count ? ";" : ""));
        pd_buffer_add(frames, lines.items[2 * i]);
        pd_buffer_add(frames, pd_text_of(with_lines ? ":" : ""));
        pd_buffer_add(frames, with_lines ? lines.items[2 * i + 1] : pd_text_of(""));
    }
    PD_RELEASE(lines);
}

bool pd_addr2line(struct pd_code_place place, bool with_lines, pd_buffer *frames, struct pd_error *error) {
    char *module = pd_text_copy(place.module);
    pd_buffer output = {0};
    struct stat status;
    uint64_t address;
    bool done = true;
    frames->count = 0;
    /* binutils reads an argument that starts with `@` as a file of options, so only absolute paths go to it. */
    if (module[0] == '/' && stat(module, &status) == 0 && S_ISREG(status.st_mode) &&
        pd_parse_hex(place.address, &address)) {
        pd_files_read_add(module);
        done = look_up(module, address, &output, error) &&
               (!knows_nothing(&output) || look_up_by_symbol(module, place.symbol, &output, error));
    }
    if (done && !knows_nothing(&output)) {
        join_frames(pd_buffer_text(&output), with_lines, frames);
        frames->count = pd_text_is(pd_buffer_text(frames), "??") ? 0 : frames->count;
    }
    PD_RELEASE(output);
    free(module);
    return done;
}
