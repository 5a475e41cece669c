/* py-spy, which samples Python from outside. */
#include "record/profilers/python_interpreter.h"

/* This script forks a sleeping child, and then execs py-spy to read the child's stack. Many systems let only an
 * ancestor do that. Unlike a short recording, a dump cannot come out empty on a busy machine. */
static const char TRIAL[] = "import os, time\n"
                            "ready, tell = os.pipe()\n"
                            "child = os.fork()\n"
                            "if not child:\n"
                            "    os.write(tell, b'.')\n"
                            "    time.sleep(600)\n"
                            "    os._exit(0)\n"
                            "os.read(ready, 1)\n"
                            "os.execvp('py-spy', ['py-spy', 'dump', '--pid', str(child)])\n";

/* py-spy supports only the Python releases that it knows, and needs permission to trace processes. */
static bool can_read_stacks(const struct pd_profiling *profiling, struct pd_error *error) {
    const char *interpreter = profiling->target->launch.words.items[0];
    struct pd_launch trial = {0};
    PD_ADD_STRINGS(&trial.words, interpreter, "-c", TRIAL);
    char *stack = pd_try_launch(profiling, "a trial of py-spy", &trial, error);
    bool works = pd_text_contains(pd_text_of(stack), "<module>");
    free(stack);
    struct pd_text complaints = pd_buffer_text(&profiling->supervisor->error_output);
    struct pd_text reason = pd_text_of("it finds no stack");
    pd_text_take_line(&complaints, &reason);
    profiling->supervisor->blames_last_job = false;
    return works || pd_fail(error, "py-spy cannot read %s (%.*s)", interpreter, PD_SHOW(reason));
}

static bool prepare(const struct pd_profiling *profiling, struct pd_error *error) {
    return pd_require_program(profiling, "py-spy", "install it with 'pip install py-spy'", error) &&
           pd_find_python(profiling, "sys", error) && can_read_stacks(profiling, error);
}

static void launch(const struct pd_profiling *profiling, struct pd_launch *launch) {
    PD_ADD_STRINGS(&launch->words, "py-spy", "record", "--format=raw", "--output", profiling->output);
    /* With --subprocesses each stack starts with its command line, so a newline in the command would corrupt the
     * file. */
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

/* py-spy leaves out idle threads, so its samples measure CPU time. */
const struct pd_profiler pd_profiler_py_spy = {
    .name = "py-spy",
    .language = PD_PYTHON,
    .clock = PD_CLOCK_CPU,
    .rate_hz = 500,
    .hides_exit_status = true,
    .prepare = prepare,
    .launch = launch,
};
