"""Programs that start others, or become another. Each part of their work must be counted once."""

import pytest

from recordings import PYTHON, compile_c, instructions_by_valgrind, script
from tool import ask, figures, row, run

# It works in `before`, starts a process in the way that is named, and works in `after`. A child works in `child`.
STARTER = r"""
#define _GNU_SOURCE
#include <fcntl.h>
#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>
volatile long sink;
#ifdef PART_US
void start_timer(void) {
    signal(SIGVTALRM, SIG_IGN);
    setitimer(ITIMER_VIRTUAL, &(struct itimerval){.it_value.tv_usec = PART_US}, 0);
}
int timer_runs(void) { struct itimerval left; getitimer(ITIMER_VIRTUAL, &left); return left.it_value.tv_usec; }
#define REPEAT for (start_timer(); timer_runs();)
#else
#define REPEAT
#endif
#define SPIN(name) void name(void) { REPEAT for (long i = 0; i < FACTOR; i++) sink += i; }
SPIN(before) SPIN(child) SPIN(after)
int cloned(void *unused) { child(); return 0; }
void *threaded(void *unused) { child(); return 0; }
#define WAY(name) if (!strcmp(words[1], name))
int main(int count, char **words) {
    char *again[] = {words[0], "child", 0}, line[4096];
    static char stack[1 << 16];
    pid_t pid;
    pthread_t thread;
    snprintf(line, sizeof line, "'%s' child", words[0]);
    WAY("child") { child(); return 0; }
    before();
    WAY("fork") if (!fork()) { child(); exit(0); }
    WAY("fork, _exit") if (!fork()) { child(); _exit(0); }
    WAY("fork, exec") if (!fork()) execv(again[0], again);
    WAY("fork twice") if (!fork()) { if (!fork()) child(); wait(0); exit(0); }
    WAY("fork, close all") if (!fork()) { child(); closefrom(3); execl("/bin/true", "true", NULL); }
    WAY("killed child") if (!fork()) { child(); raise(SIGKILL); }
    WAY("_Fork") if (!_Fork()) { child(); exit(0); }
    WAY("own fork") if (!syscall(SYS_clone, SIGCHLD, 0, 0, 0, 0)) exit(0);
    WAY("clone") clone(cloned, stack + sizeof stack, SIGCHLD, 0);
    WAY("thread") { pthread_create(&thread, 0, threaded, 0); pthread_join(thread, 0); }
    WAY("vfork") if (!vfork()) execv(again[0], again);
    WAY("failed vfork") { if (!vfork()) { execv("/nowhere", again); _exit(1); } child(); }
    WAY("posix_spawn") posix_spawn(&pid, again[0], 0, 0, again, environ);
    WAY("failed posix_spawn") { posix_spawn(&pid, "/nowhere", 0, 0, again, environ); child(); }
    WAY("failed posix_spawnp") { posix_spawnp(&pid, "no-such-tool", 0, 0, again, environ); child(); }
    WAY("system") system(line);
    WAY("failed exec") { execlp("no-such-tool", "no-such-tool", NULL); child(); }
    wait(0);
    after();
    WAY("execv") execv(again[0], again);
    WAY("execvp") execvp(again[0], again);
    WAY("execl") execl(again[0], again[0], "child", NULL);
    WAY("execle") execle(again[0], again[0], "child", NULL, environ);
    WAY("fexecve") fexecve(open(again[0], O_RDONLY), again, environ);
    WAY("execveat") execveat(AT_FDCWD, again[0], again, environ, 0);
    WAY("own exec") syscall(SYS_execve, again[0], again, environ);
    WAY("quick_exit") { child(); quick_exit(0); }
    WAY("exec without variables") execve(again[0], again, again + 2);
    return 0;
}
"""
ROUNDS = 100_000
PART_US = 80_000
PARTS = ("before", "child", "after")
COMMON_WAYS = ["fork", "fork, _exit", "fork, exec", "fork twice", "vfork", "failed vfork", "failed posix_spawnp"]
COMMON_WAYS += ["system", "failed exec", "execv", "fexecve", "execveat"]


def runs_under(tmp_path, profiler, *command, **options):
    run("record", "-o", tmp_path / "runs", "-r1", "-w0", "-p", profiler, "--", *command, **options)
    return tmp_path / "runs"


@pytest.fixture(scope="module")
def counted(tmp_path_factory):
    """The program, and the instructions of each of its parts."""
    folder = tmp_path_factory.mktemp("counted")
    program = compile_c(folder / "app", source=STARTER, factor=ROUNDS)
    return program, instructions_by_valgrind(folder, "before", program, "alone")


@pytest.mark.needs("valgrind", "callgrind_annotate")
@pytest.mark.parametrize(
    "way", [*COMMON_WAYS, "_Fork", "clone", "thread", "posix_spawn", "failed posix_spawn", "exec without variables"]
)
def test_callgrind_counts_each_part_once(tmp_path, counted, way):
    program, instructions = counted
    top = ask("top", "--limit=0", runs_under(tmp_path, "callgrind", program, way))
    assert top["warnings"] == []
    assert [(row(top, part)["self"], row(top, part)["calls"]) for part in PARTS] == [(instructions, 1)] * 3


@pytest.mark.needs("valgrind", "callgrind_annotate")
def test_callgrind_keeps_every_program_that_one_process_becomes(tmp_path, counted):
    program, instructions = counted
    odd = tmp_path / "100%p.of.it"
    odd.mkdir()
    wrapper = script(tmp_path / "wrapper", f"{program} child; exec env {program} execv")
    top = ask("top", "--limit=0", runs_under(tmp_path, "callgrind", wrapper, env={"TMPDIR": str(odd)}))
    assert [row(top, part)["self"] for part in PARTS] == [instructions, 2 * instructions, instructions]


@pytest.mark.needs("valgrind", "callgrind_annotate")
def test_callgrind_refuses_counts_that_were_overwritten(tmp_path, record):
    wrapper = script(tmp_path / "wrapper", 'kill -STOP $PPID; exec sh -c "exec sh -c \'kill -CONT $PPID\'"')
    assert "overwrote some of its counts" in record("-p", "callgrind", wrapper, status=2).err


@pytest.mark.needs("valgrind", "callgrind_annotate")
@pytest.mark.parametrize("way, warns", [("own fork", True), ("own exec", True), ("alone", False), ("fork", False)])
def test_callgrind_warns_of_system_calls_that_bypass_the_c_library(record, counted, way, warns):
    assert ("may be counted twice or not at all" in record("-p", "callgrind", counted[0], way).err) == warns


@pytest.mark.needs("valgrind")
def test_probing_for_a_missing_tool_does_not_double_a_python_script(tmp_path):
    work = "import contextlib, subprocess, sys\nsum(range(1000000))\n"
    probe = "with contextlib.suppress(OSError): subprocess.run(['no-such-tool'])"
    alone, probing = (
        ask("top", runs_under(tmp_path / name, "callgrind", PYTHON, "-S", "-c", code))["total"]
        for name, code in [("alone", work), ("probing", work + probe)]
    )
    assert alone < probing < 1.05 * alone


@pytest.fixture(scope="module")
def sampled(tmp_path_factory):
    """Each part lasts PART_US by the kernel's ticks, which also drive gperftools. So load changes no count."""
    path = tmp_path_factory.mktemp("sampled") / "app"
    return compile_c(path, f"-DPART_US={PART_US}", source=STARTER, factor=ROUNDS)


@pytest.mark.needs("google-pprof")
@pytest.mark.parametrize("way", [*COMMON_WAYS, "fork, close all", "execvp", "execl", "execle", "quick_exit"])
def test_gperftools_samples_each_part_once(tmp_path, sampled, way):
    top = ask("top", "--metric=raw-time", runs_under(tmp_path, "gperftools", sampled, way))
    assert top["warnings"] == []
    assert [row(top, part)["self"] for part in PARTS] == pytest.approx([1000 * PART_US] * 3, rel=0.4)
    assert top["total"] < 4 * 1000 * PART_US


@pytest.mark.needs("google-pprof")
def test_a_child_that_gperftools_cannot_follow_leaves_the_parents_samples_whole(tmp_path, sampled):
    assert {"before", "after"} <= set(figures(ask("top", runs_under(tmp_path, "gperftools", sampled, "_Fork"))))


@pytest.mark.needs("google-pprof")
def test_gperftools_warns_of_a_killed_child(record, sampled):
    done = record("-p", "gperftools", sampled, "killed child")
    assert "no samples of 1 of the processes" in done.err and "[lost-samples]" in done.err


@pytest.mark.needs("google-pprof")
def test_samples_inside_the_preloaded_library_have_names(tmp_path, record):
    # The library's _exit calls getpid while it is still sampled.
    source = """#include <sys/syscall.h>
    #include <unistd.h>
    volatile long rounds;
    pid_t getpid(void) { while (rounds > 0) rounds--; return syscall(SYS_getpid); }
    int main(void) { rounds = 100000000; _exit(0); }"""
    assert "warning" not in record("-p", "gperftools", compile_c(tmp_path / "app", "-rdynamic", source=source)).err
    assert row(ask("top", tmp_path / "runs"), "_exit")["total"] > 0


@pytest.mark.needs("google-pprof")
def test_gperftools_writes_nothing_into_a_scripts_own_files(tmp_path, sampled):
    body = f'exec 3>>log 4>>log; echo "[$({sampled} child 2>&1)]" >&3; /bin/echo one >&4; echo two >&3'
    runs_under(tmp_path, "gperftools", script(tmp_path / "job", body), cwd=tmp_path)
    assert (tmp_path / "log").read_text() == "[]\none\ntwo\n" * 2
