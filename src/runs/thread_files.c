#include "runs/thread_files.h"

#include <sys/stat.h>

#include "input/files_read.h"

enum { HEADING_LINES = 40 };

struct origin {
    pd_buffer process;
    pd_buffer thread; /* the thread and the dump, which tell one process's files apart */
};

/* Node: `CPU.DATE.TIME.PID.THREAD.SEQUENCE.cpuprofile`, and the same with `Heap` and `heapprofile`. */
static bool is_from_node(struct pd_text name, struct origin *origin) {
    enum { KIND, DATE, TIME, PID, THREAD, SEQUENCE, FIELD_COUNT };
    struct pd_text fields[FIELD_COUNT];
    for (size_t i = 0; i < FIELD_COUNT; i++) {
        if (!pd_text_split(name, ".", &fields[i], &name) || (i != KIND && !pd_text_is_digits(fields[i]))) {
            return false;
        }
    }
    pd_buffer_format(&origin->process, "%.*s %.*s", PD_SHOW(name), PD_SHOW(fields[PID]));
    pd_buffer_add(&origin->thread, fields[THREAD]);
    return pd_text_is(name, "cpuprofile") || pd_text_is(name, "heapprofile");
}

/* Valgrind adds `.DUMP` and `-THREAD` to a file name that the user chooses, so the file's header decides. */
static bool is_from_valgrind(struct pd_text start, struct origin *origin) {
    bool is_valgrind = false;
    struct pd_text line;
    for (int i = 0; i < HEADING_LINES && pd_text_take_line(&start, &line) && !pd_text_starts(line, "events:"); i++) {
        is_valgrind |= pd_text_starts(line, "creator: callgrind-");
        if (pd_text_starts(line, "pid:") || pd_text_starts(line, "cmd:")) {
            pd_buffer_add(&origin->process, line);
        } else if (pd_text_starts(line, "part:") || pd_text_starts(line, "thread:")) {
            pd_buffer_add(&origin->thread, line);
        }
    }
    return is_valgrind && origin->thread.count;
}

/* ruby-prof: `callgrind.out.PID` for the main fiber, and `callgrind.out.PID.FIBER`. Its only heading is the event. */
static bool is_from_ruby_prof(struct pd_text name, struct pd_text start, struct origin *origin) {
    struct pd_text pid;
    struct pd_text fiber = {0};
    if (!pd_text_starts(start, "events: ") || !pd_text_split(name, "callgrind.out.", NULL, &pid)) {
        return false;
    }
    pd_text_split(pid, ".", &pid, &fiber);
    pd_buffer_add(&origin->process, pd_text_between(name.data, pd_text_end(pid)));
    pd_buffer_add(&origin->thread, fiber);
    return pd_text_is_digits(pid) && (!fiber.size || pd_text_is_digits(fiber));
}

static struct pd_text without_compression(struct pd_text name) {
    static const char *const SUFFIXES[] = {".gz", ".zst", ".xz", ".bz2"};
    for (size_t i = 0; i < PD_COUNT_OF(SUFFIXES); i++) {
        pd_text_drop_suffix(&name, SUFFIXES[i]);
    }
    return name;
}

static bool is_of_size(const char *path, bool is_empty) {
    struct stat status;
    return stat(path, &status) == 0 && S_ISREG(status.st_mode) && !status.st_size == is_empty;
}

/* Looking into every file would open each of a large directory twice. */
static bool may_be_callgrind(struct pd_text name) {
    return name.size &&
           (pd_is_digit(name.data[name.size - 1]) || pd_text_contains(name, "callgrind") || pd_text_ends(name, ".out"));
}

static bool find_origin(const char *path, struct origin *origin) {
    struct pd_text name = without_compression(pd_text_basename(pd_text_of(path)));
    pd_buffer_add(&origin->process, pd_path_directory(pd_text_of(path)));
    if (!may_be_callgrind(name)) {
        return is_from_node(name, origin);
    }
    if (!is_of_size(path, false)) {
        return false;
    }
    struct pd_source *source = pd_source_open(path);
    struct pd_text start = pd_source_peek(source);
    bool is_found = is_from_valgrind(start, origin) || is_from_ruby_prof(name, start, origin);
    pd_source_free(source);
    pd_files_read_remove(path);
    return is_found;
}

static bool holds(const pd_string_list *list, const char *string) {
    PD_EACH (item, *list) {
        if (strcmp(*item, string) == 0) {
            return true;
        }
    }
    return false;
}

/* In containers every run has the same pid, so a thread that appears a second time starts another run. */
static struct pd_input *find_run(const pd_inputs *inputs, const char *process, const char *thread) {
    for (size_t i = inputs->count; i-- > 0;) {
        struct pd_input *input = &inputs->items[i];
        if (input->process && strcmp(input->process, process) == 0) {
            return holds(&input->threads, thread) ? NULL : input;
        }
    }
    return NULL;
}

/* With a file for each thread, Valgrind leaves the one without a suffix empty. It sorts before the others. */
static void drop_empty_stem(pd_inputs *inputs, const char *path) {
    struct pd_input *last = inputs->count ? &PD_LAST(*inputs) : NULL;
    struct pd_text suffix = pd_text_of(path);
    if (last && last->origin == PD_FROM_FILE && !last->is_recorded && !last->process &&
        pd_text_drop_prefix(&suffix, last->path) && (pd_text_starts(suffix, "-") || pd_text_starts(suffix, ".")) &&
        is_of_size(last->path, true)) {
        free(last->path);
        inputs->count--;
    }
}

void pd_add_file(pd_inputs *inputs, struct pd_input file) {
    struct origin origin = {0};
    if (!find_origin(file.path, &origin)) {
        PD_PUSH(*inputs, file);
    } else {
        drop_empty_stem(inputs, file.path);
        struct pd_input *run = find_run(inputs, pd_buffer_string(&origin.process), pd_buffer_string(&origin.thread));
        if (run) {
            PD_PUSH(run->more_paths, file.path);
        } else {
            file.process = pd_text_copy(pd_buffer_text(&origin.process));
            PD_PUSH(*inputs, file);
            run = &PD_LAST(*inputs);
        }
        pd_string_list_add(&run->threads, pd_buffer_string(&origin.thread));
    }
    PD_RELEASE(origin.process);
    PD_RELEASE(origin.thread);
}
