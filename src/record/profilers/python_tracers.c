/* cProfile and yappi, which trace Python from inside. */
#include "record/profilers/python_interpreter.h"

/* `python -m cProfile` hides the exit status, and `python -m yappi` runs scripts in its own namespace and does not wait
 * for their threads. This starts a program as the interpreter would, and saves at exit. */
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
    /* From Python 3.12, cProfile gets the events of all threads, and mixes them on one stack. So each of its callbacks
     * is wrapped in a thread-local that does nothing on other threads. The wrapper runs no Python code, which would
     * cost far more. */
    "if tool == 'cProfile' and hasattr(sys, 'monitoring'):\n"
    "    from _operator import attrgetter\n"
    "    from _thread import _local\n"
    "    class OnThisThread(_local):\n"
    "        callback, __call__ = ''.format, property(attrgetter('callback'))\n"
    "    def start(monitoring=sys.monitoring):\n"
    "        profiler.enable()\n"
    "        for event in filter(None, vars(monitoring.events).values()):\n"
    "            guard = OnThisThread()\n"
    "            guard.callback = monitoring.register_callback(monitoring.PROFILER_ID, event, None)\n"
    "            monitoring.register_callback(monitoring.PROFILER_ID, event, guard.callback and guard)\n"
    "def is_importable(path):\n"
    "    for hook in sys.path_hooks:\n"
    "        try:\n"
    "            return hook(path)\n"
    "        except ImportError:\n"
    "            pass\n"
    "launcher, main = sys.modules['__main__'], type(sys)('__main__')\n"
    "sys.modules['__main__'], sys.argv = main, [subject if mode == 'script' else mode, *arguments]\n"
    "file = os.getcwd() if subject == '.' else os.path.join(os.getcwd(), subject)\n"
    "if mode == '-m':\n"
    "    import runpy\n"
    "    path, run, operands = os.getcwd(), runpy.run_module, (subject, None, '__main__', True)\n"
    "elif mode == '-c':\n"
    "    path, run, operands = '', exec, (compile(subject, '<string>', 'exec'), vars(main))\n"
    /* A directory or a zip file, with __main__.py in it. It is on the path even with -I or -P. */
    "elif is_importable(file):\n"
    "    import runpy\n"
    "    path, run, operands, has_own_path = file, runpy._run_module_as_main, ('__main__', False), True\n"
    "else:\n"
    "    main.__file__ = os.path.abspath(subject)\n"
    "    if subject.endswith('.pyc'):\n"
    "        from importlib.machinery import SourcelessFileLoader\n"
    "        code = SourcelessFileLoader('__main__', subject).get_code('__main__')\n"
    "    else:\n"
    "        with open(subject, 'rb') as source:\n"
    "            code = compile(source.read(), main.__file__, 'exec')\n"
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
    return has_subject(profiling, error) && pd_find_python(profiling, "cProfile", error);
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
    return pd_find_python(profiling, "yappi", error) ||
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
