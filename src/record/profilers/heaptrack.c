/* heaptrack: every call of malloc and related functions, in a file for each program.
 *
 * This uses heaptrack's library and interpreter without its script, which waits for ever on a static program, prints
 * among the program's output and opens its GUI at the end. */
#include <sys/stat.h>
#include <unistd.h>

#include "base/regex.h"
#include "record/files.h"
#include "record/profiler.h"
#include "record/profilers/loader_log.h"

#define RAW_PREFIX "raw."
#define LOG_PREFIX "loader."

/* The shell exports these itself: the library removes itself from the environment, so if it started in the shell it
 * would miss the program. heaptrack replaces `$$` by the process id, and the loader appends that id to its log's
 * name. */
#define EXPORTS                                                                                                        \
    "export LD_PRELOAD=\"$PROFDIFF_HEAPTRACK${LD_PRELOAD:+:$LD_PRELOAD}\" "                                            \
    "DUMP_HEAPTRACK_OUTPUT=\"${PROFDIFF_OUTPUT%/*}/" RAW_PREFIX "\\$\\$\" "                                            \
    "LD_DEBUG=files LD_DEBUG_OUTPUT=\"${PROFDIFF_OUTPUT%/*}/loader\"; "

/* Finds a part of heaptrack from a path variable in its script, since distributions install them in different places.
 * The caller frees the path; NULL if it is not found. */
static char *find_part(const struct pd_profiling *profiling, const char *variable, const char *name) {
    char *link = pd_target_find_program(&(struct pd_target){.directory = profiling->target->directory}, "heaptrack");
    char *script = link ? realpath(link, NULL) : NULL;
    char *pattern = pd_format("\\n%s=\"(.*)\"", variable);
    pd_buffer text = {0};
    struct pd_text directory = {0};
    struct pd_error ignored;
    char *path = NULL;
    if (script && pd_find_last_match(pattern, pd_read_small_file(script, &text), &directory, &ignored) &&
        directory.data) {
        struct pd_text home = pd_path_directory(pd_text_of(script));
        char *joined = pd_format("%.*s%.*s/%s", (int)home.size, home.data, (int)directory.size, directory.data, name);
        path = realpath(joined, NULL);
        free(joined);
    }
    PD_RELEASE(text);
    free(pattern);
    free(script);
    free(link);
    return path;
}

static char *find_library(const struct pd_profiling *profiling) {
    return find_part(profiling, "LIB_REL_PATH", "libheaptrack_preload.so");
}

static char *find_interpreter(const struct pd_profiling *profiling) {
    return find_part(profiling, "LIBEXEC_REL_PATH", "heaptrack_interpret");
}

static bool prepare(const struct pd_profiling *profiling, struct pd_error *error) {
    char *library = find_library(profiling);
    char *interpreter = find_interpreter(profiling);
    bool has_parts = library && interpreter;
    free(library);
    free(interpreter);
    return pd_require_program(profiling, "heaptrack", "install the package heaptrack", error) &&
           (has_parts || pd_fail(error, "heaptrack's libheaptrack_preload.so and heaptrack_interpret are not where its "
                                        "script says; install the package heaptrack"));
}

static void launch(const struct pd_profiling *profiling, struct pd_launch *launch) {
    const pd_string_list *words = &profiling->target->launch.words;
    char *library = find_library(profiling);
    PD_PUSH(launch->environment, pd_format("PROFDIFF_HEAPTRACK=%s", library ? library : ""));
    free(library);
    pd_fix_python_hashes(profiling, launch);
    PD_ADD_STRINGS(&launch->words, "sh", "-c");
    if (words->count > 2 && strcmp(words->items[0], "sh") == 0 && strcmp(words->items[1], "-c") == 0) {
        PD_PUSH(launch->words, pd_format("%s%s", EXPORTS, words->items[2]));
        pd_string_list_add_from(&launch->words, words, 3);
    } else {
        PD_ADD_STRINGS(&launch->words, EXPORTS "exec \"$@\"", "sh");
        pd_string_list_add_from(&launch->words, words, 0);
    }
}

/* What heaptrack missed in one run, according to the loader's logs. Each field names the first such program, or is
 * NULL. */
struct coverage {
    char *unseen;
    char *ended_abruptly;
    char *forked;
};

static void note_first(char **name, const pd_string_list *programs) {
    *name = *name || !programs->count ? *name : pd_text_copy(pd_text_of(PD_LAST(*programs)));
}

static bool interpret(const struct pd_profiling *profiling, const char *raw, const char *pid, struct pd_error *error) {
    char *interpreter = find_interpreter(profiling);
    char *path = pd_format("%s.%s", profiling->output, pid);
    struct pd_job job = {
        .name = "heaptrack_interpret",
        .arguments = (const char *[]){"sh", "-c", "exec \"$0\" <\"$1\"", interpreter ? interpreter : "", raw, NULL},
        .environment = (const char *[]){"DEBUGINFOD_URLS", NULL},
        .directory = profiling->target->directory,
        .output_path = path};
    bool done = pd_supervise_to_success(profiling->supervisor, &job, error);
    free(path);
    free(interpreter);
    return done;
}

static bool finish_process(const struct pd_profiling *profiling, const char *pid, struct coverage *coverage,
                           struct pd_error *error) {
    char *raw = pd_format("%s/" RAW_PREFIX "%s", profiling->folder, pid);
    char *log_path = pd_format("%s/" LOG_PREFIX "%s", profiling->folder, pid);
    struct pd_loader_log log = pd_read_loader_log(log_path, pid);
    struct stat status;
    bool done = true;
    if (stat(raw, &status) != 0) {
        note_first(&coverage->unseen, &log.programs);
    } else if (log.programs.count > 1) {
        done = pd_fail(error,
                       "%s replaces itself by %s, and heaptrack cannot follow an exec; record that program directly",
                       log.programs.items[0], log.programs.items[1]);
    } else {
        if (!log.ran_exit_handlers) {
            note_first(&coverage->ended_abruptly, &log.programs);
        }
        if (log.has_forked_child) {
            note_first(&coverage->forked, &log.programs);
        }
        done = !status.st_size || interpret(profiling, raw, pid, error);
    }
    unlink(raw);
    unlink(log_path);
    pd_string_list_release(&log.programs);
    free(log_path);
    free(raw);
    return done;
}

/* A shell script both starts programs that heaptrack misses and ends abruptly. That is an error, since a profile of
 * only the shell's few allocations would pass any check. */
static bool judge_coverage(const struct pd_profiling *profiling, struct coverage coverage, struct pd_error *error) {
    if (coverage.unseen && coverage.ended_abruptly) {
        return pd_fail(error, "heaptrack sees %s, but not %s, which it starts; record that program directly",
                       coverage.ended_abruptly, coverage.unseen);
    }
    if (pd_has_warning(profiling->warnings, PD_WARNING_UNSEEN_ALLOCATIONS)) {
        return true;
    }
    if (coverage.unseen) {
        pd_warn(profiling->warnings, PD_WARNING_UNSEEN_ALLOCATIONS, NULL, 0,
                "heaptrack does not see the programs that the command starts, such as %s; if they do the work, record "
                "them directly",
                coverage.unseen);
    } else if (coverage.forked) {
        pd_warn(profiling->warnings, PD_WARNING_UNSEEN_ALLOCATIONS, NULL, 0,
                "heaptrack does not see the processes that %s forks; if they do the work, run it as one process",
                coverage.forked);
    } else if (coverage.ended_abruptly) {
        pd_warn(profiling->warnings, PD_WARNING_UNSEEN_ALLOCATIONS, NULL, 0,
                "%s ends by _exit or a signal, so heaptrack loses up to a few hundred of its last allocations. Or the "
                "program closes heaptrack's output file, and all later allocations are lost",
                coverage.ended_abruptly);
    }
    return true;
}

static bool finish(const struct pd_profiling *profiling, struct pd_error *error) {
    pd_string_list names = pd_list_directory(profiling->folder);
    struct coverage coverage = {0};
    bool done =
        names.count || pd_fail(error, "heaptrack saw no program in: %.200s; it needs one that is linked dynamically",
                               profiling->target->text);
    /* A process may have a log, raw data or both. finish_process handles both, at whichever name comes first. */
    for (size_t i = 0; done && i < names.count; i++) {
        struct pd_text pid = pd_text_of(names.items[i]);
        if (pd_text_drop_prefix(&pid, LOG_PREFIX) || pd_text_drop_prefix(&pid, RAW_PREFIX)) {
            done = finish_process(profiling, pid.data, &coverage, error);
        }
    }
    done = done && judge_coverage(profiling, coverage, error);
    free(coverage.unseen);
    free(coverage.ended_abruptly);
    free(coverage.forked);
    pd_string_list_release(&names);
    return done;
}

const struct pd_profiler pd_profiler_heaptrack = {
    .name = "heaptrack",
    .never_stands_in = true, /* it measures no time */
    .clock = PD_CLOCK_NONE,
    .prepare = prepare,
    .launch = launch,
    .finish = finish,
};
