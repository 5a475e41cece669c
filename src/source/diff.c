#include "source/diff.h"

#include <errno.h>
#include <unistd.h>

#include "base/files.h"
#include "base/git.h"
#include "base/number.h"
#include "base/process.h"
#include "source/moved_lines.h"

/* The path of a new temporary file, which the caller removes and frees; or NULL. */
static char *save_text(const struct pd_source_file *file, struct pd_error *error) {
    char *path = pd_temporary_pattern();
    int fd = mkstemp(path);
    bool done = fd >= 0 && write(fd, file->text.items, file->text.count) == (ssize_t)file->text.count;
    if (!done) {
        pd_error_set(error, "cannot write %s: %s; set TMPDIR", path, strerror(errno));
        unlink(path);
        free(path);
    }
    if (fd >= 0) {
        close(fd);
    }
    return done ? path : NULL;
}

/* The options overrule what a user's configuration may say. git exits with 1 if the files differ. */
static bool run_git(const struct pd_source_file *const files[2], pd_buffer *output, struct pd_error *error) {
    char *paths[] = {save_text(files[0], error), save_text(files[1], error)};
    int status = -1;
    if (paths[0] && paths[1]) {
        struct pd_process_plan plan = {PD_GIT("diff", "--no-index", "--no-ext-diff", "--no-textconv", "--no-color",
                                              "--text", "--histogram", "--indent-heuristic", "--ignore-all-space",
                                              "--unified=0", "--inter-hunk-context=0", "--", paths[0], paths[1]),
                                       (const char *const[]){"GIT_DIFF_OPTS=", NULL}};
        status = pd_process_capture(plan, output, error);
    }
    for (size_t side = 0; side < 2; side++) {
        if (paths[side]) {
            unlink(paths[side]);
        }
        free(paths[side]);
    }
    return status == 0 || status == 1;
}

/* Parses a hunk's range, such as `-12,3` or `+12`. For an empty range, git gives the number of the line before it. */
static struct pd_line_span parse_range(struct pd_text range) {
    struct pd_text count_text = pd_text_of("1");
    uint32_t first = 0;
    uint32_t count = 0;
    pd_text_split(range, ",", &range, &count_text);
    pd_parse_u32(pd_text_after(range, 1), &first);
    pd_parse_u32(count_text, &count);
    first += !count;
    return (struct pd_line_span){first, first + count};
}

/* Pairs the lines from `next` up to the base's line `end`. */
static void pair_up_to(struct pd_source_diff *diff, uint32_t next[2], uint32_t end) {
    for (; next[0] < end && pd_has_line(diff->files[0], next[0]) && pd_has_line(diff->files[1], next[1]);
         next[0]++, next[1]++) {
        pd_pair_source_lines(diff, next[0], next[1]);
    }
}

static void read_hunks(struct pd_source_diff *diff, struct pd_text output) {
    pd_hunks hunks = {0};
    uint32_t next[] = {1, 1};
    for (struct pd_text line; pd_text_take_line(&output, &line);) {
        if (pd_text_drop_prefix(&line, "@@ ")) {
            struct pd_hunk hunk = {{parse_range(pd_text_take_word(&line))}};
            hunk.sides[1] = parse_range(pd_text_take_word(&line));
            pair_up_to(diff, next, hunk.sides[0].first);
            next[0] = hunk.sides[0].end;
            next[1] = hunk.sides[1].end;
            PD_PUSH(hunks, hunk);
        }
    }
    pair_up_to(diff, next, UINT32_MAX);
    pd_pair_moved_lines(diff, &hunks);
    PD_RELEASE(hunks);
}

struct pd_source_diff *pd_source_diff_new(const struct pd_source_file *const files[2], struct pd_error *error) {
    pd_buffer output = {0};
    bool differ =
        files[0] && files[1] && !pd_text_equal(pd_buffer_text(&files[0]->text), pd_buffer_text(&files[1]->text));
    struct pd_source_diff *diff = !differ || run_git(files, &output, error) ? PD_NEW(struct pd_source_diff, 1) : NULL;
    for (size_t side = 0; diff && side < 2; side++) {
        diff->files[side] = files[side];
        diff->partners[side] = PD_NEW(uint32_t, (size_t)pd_line_count(files[side]) + 1);
        diff->counterparts[side] = PD_NEW(uint32_t, (size_t)pd_line_count(files[side]) + 1);
    }
    if (diff) {
        read_hunks(diff, pd_buffer_text(&output));
    }
    PD_RELEASE(output);
    return diff;
}

void pd_source_diff_free(struct pd_source_diff *diff) {
    for (size_t side = 0; diff && side < 2; side++) {
        free(diff->partners[side]);
        free(diff->counterparts[side]);
    }
    free(diff);
}

bool pd_line_is_edited(const struct pd_source_diff *diff, size_t side, uint32_t line) {
    uint32_t partner = pd_partner_line(diff, side, line);
    return !partner || !pd_text_equal(pd_line_text(diff->files[side], line), pd_line_text(diff->files[!side], partner));
}

uint32_t pd_head_position(const struct pd_source_diff *diff, size_t side, uint32_t line) {
    if (side) {
        return line;
    }
    uint32_t last = pd_line_count(diff->files[0]);
    for (line = line < last ? line : last; line && !diff->partners[0][line];) {
        line--;
    }
    return diff->partners[0][line];
}
