/* Python's profilers: py-spy samples from outside, while cProfile and yappi trace from inside. */
#include "record/profiler.h"

/* `python -m cProfile` hides the exit status, and `python -m yappi` runs scripts in its own namespace and does not wait
 * for their threads. This starts a script, module or string as the interpreter would, and saves at exit. */
static const char LAUNCHER[] =
    "import atexit, os, sys\n"
    "tool, clock, mode, subject, *arguments = sys.argv[1:]\n"
    "output, process = os.environ['PROFDIFF_OUTPUT'], os.getpid()\n"
    "has_own_path = sys.path[:1] == ['']\n"
    "del sys.path[:has_own_path]\n"
    "if tool == 'yappi':\n"
    "    import yappi\n"
    "    start, stop = lambda: yappi.start(builtins=True), yappi.stop\n"
    "    save = lambda: yappi.get_func_stats().save(output, 'pstat')\n"
    "else:\n"
    "    import cProfile, time\n"
    "    profiler = cProfile.Profile(time.process_time_ns, 1e-9) if clock == 'cpu' else cProfile.Profile()\n"
    "    start, stop, save = profiler.enable, profiler.disable, lambda: profiler.dump_stats(output)\n"
    "launcher, main = sys.modules['__main__'], type(sys)('__main__')\n"
    "sys.modules['__main__'], sys.argv = main, [subject if mode == 'script' else mode, *arguments]\n"
    "if mode == '-m':\n"
    "    import runpy\n"
    "    path, run, operands = os.getcwd(), runpy.run_module, (subject, None, '__main__', True)\n"
    "elif mode == '-c':\n"
    "    path, run, operands = '', exec, (compile(subject, '<string>', 'exec'), vars(main))\n"
    "else:\n"
    "    main.__file__ = os.path.abspath(subject)\n"
    "    with open(subject, 'rb') as file:\n"
    "        code = compile(file.read(), main.__file__, 'exec')\n"
    "    path, run, operands = os.path.dirname(os.path.realpath(subject)), exec, (code, vars(main))\n"
    "sys.path[:0] = [path] * has_own_path\n"
    "atexit.register(lambda: os.getpid() == process and save())\n"
    "atexit.register(stop)\n"
    "start()\n"
    "run(*operands)\n";

/* `python OPTIONS... [-m|-c] SUBJECT ARGUMENTS...` */
struct invocation {
    pd_string_list interpreter; /* with its options */
    const char *mode;
    const char *subject; /* NULL if the program comes from standard input */
    size_t first_argument;
};

static struct invocation parse_invocation(const pd_string_list *words) {
    struct invocation invocation = {.mode = "script"};
    pd_string_list_add(&invocation.interpreter, words->items[0]);
    size_t next = 1;
    while (next < words->count && !invocation.subject && strcmp(words->items[next], "-") != 0) {
        const char *word = words->items[next++];
        if (word[0] != '-') {
            invocation.subject = word;
            break;
        }
        /* Letters combine, as in -um, up to one that takes a value. */
        const char *valued = word[1] == '-' ? NULL : strpbrk(word, "mcWX");
        const char *value = valued && valued[1] ? valued + 1 : NULL;
        if (valued && !value && next < words->count) {
            value = words->items[next++];
        }
        struct pd_text flags = valued ? pd_text_between(word, valued) : pd_text_of(word);
        if (flags.size > 1 && !pd_text_is(flags, "--")) {
            PD_PUSH(invocation.interpreter, pd_text_copy(flags));
        }
        if (value && strchr("mc", *valued)) {
            invocation.mode = *valued == 'm' ? "-m" : "-c";
            invocation.subject = value;
        } else if (value) {
            PD_PUSH(invocation.interpreter, pd_format("-%c%s", *valued, value));
        }
    }
    invocation.first_argument = next;
    return invocation;
}

/* Version managers put a shell script in the interpreter's place. Its time would be shared out among the program's
 * functions, and py-spy cannot see through it. */
static bool find_interpreter(const struct pd_profiling *profiling, const char *module, struct pd_error *error) {
    char **interpreter = &profiling->target->launch.words.items[0];
    struct pd_launch trial = {0};
    PD_ADD_STRINGS(&trial.words, *interpreter, "-c");
    PD_PUSH(trial.words, pd_format("import sys; sys.path = [p for p in sys.path if p]; import %s; "
                                   "print(sys.executable)",
                                   module));
    char *executable = pd_try_launch(profiling, *interpreter, &trial, error);
    if (!executable) {
        return false;
    }
    free(*interpreter);
    *interpreter = executable;
    return true;
}

static bool has_subject(const struct pd_profiling *profiling, struct pd_error *error) {
    struct invocation invocation = parse_invocation(&profiling->target->launch.words);
    pd_string_list_release(&invocation.interpreter);
    return invocation.subject ||
           pd_fail(error, "cProfile and yappi need a script, -m MODULE or -c CODE, not: %s", profiling->target->text);
}

static void launch_tracer(const struct pd_profiling *profiling, const char *tool, struct pd_launch *launch) {
    struct invocation invocation = parse_invocation(&profiling->target->launch.words);
    launch->words = invocation.interpreter;
    PD_ADD_STRINGS(&launch->words, "-c", LAUNCHER, tool, pd_clock_names[profiling->settings.clock], invocation.mode,
                   invocation.subject);
    pd_string_list_add_from(&launch->words, &profiling->target->launch.words, invocation.first_argument);
}

static bool prepare_cprofile(const struct pd_profiling *profiling, struct pd_error *error) {
    return has_subject(profiling, error) && find_interpreter(profiling, "cProfile", error);
}

static void launch_cprofile(const struct pd_profiling *profiling, struct pd_launch *launch) {
    launch_tracer(profiling, "cProfile", launch);
}

const struct pd_profiler pd_profiler_cprofile = {
    .name = "cprofile",
    .language = PD_PYTHON,
    .clock = PD_CLOCK_WALL,
    .has_both_clocks = true,
    .prepare = prepare_cprofile,
    .launch = launch_cprofile,
};

static bool prepare_yappi(const struct pd_profiling *profiling, struct pd_error *error) {
    if (!has_subject(profiling, error)) {
        return false;
    }
    const char *interpreter = profiling->target->launch.words.items[0];
    return find_interpreter(profiling, "yappi", error) ||
           pd_fail(error,
                   "%s cannot import yappi; install it with '%s -m pip install yappi', or python3-yappi (Debian)",
                   interpreter, interpreter);
}

static void launch_yappi(const struct pd_profiling *profiling, struct pd_launch *launch) {
    launch_tracer(profiling, "yappi", launch);
}

const struct pd_profiler pd_profiler_yappi = {
    .name = "yappi",
    .language = PD_PYTHON,
    .clock = PD_CLOCK_CPU,
    .prepare = prepare_yappi,
    .launch = launch_yappi,
};

static bool prepare_py_spy(const struct pd_profiling *profiling, struct pd_error *error) {
    return pd_require_program(profiling, "py-spy", "install it with 'pip install py-spy'", error) &&
           find_interpreter(profiling, "sys", error);
}

static void launch_py_spy(const struct pd_profiling *profiling, struct pd_launch *launch) {
    PD_ADD_STRINGS(&launch->words, "py-spy", "record", "--format=raw", "--output", profiling->output);
    /* With this option each stack starts with its command line, where a line end would break the file. */
    bool is_one_line = true;
    PD_EACH (word, profiling->target->launch.words) {
        is_one_line &= !strchr(*word, '\n');
    }
    if (is_one_line) {
        pd_string_list_add(&launch->words, "--subprocesses");
    }
    PD_PUSH(launch->words, pd_format("--rate=%u", profiling->settings.rate_hz));
    pd_string_list_add(&launch->words, "--");
    pd_string_list_add_from(&launch->words, &profiling->target->launch.words, 0);
}

/* It leaves out idle threads, so its samples stand for CPU time. */
const struct pd_profiler pd_profiler_py_spy = {
    .name = "py-spy",
    .language = PD_PYTHON,
    .clock = PD_CLOCK_CPU,
    .rate_hz = 500,
    .hides_exit_status = true,
    .prepare = prepare_py_spy,
    .launch = launch_py_spy,
};
