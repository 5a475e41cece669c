/* Java Flight Recorder, which is part of the JVM. It is started through the environment, so that it also reaches the
 * JVMs that a script or another JVM starts. Each writes a file of its own. */
#include <errno.h>
#include <math.h>
#include <stdio.h>

#include "record/profiler.h"
#include "record/shell.h"

enum { HIGHEST_RATE_HZ = 1000 };

/* Enables only the events that profdiff reads. The JDK's own settings also record the environment and the host's
 * processes. */
static const char SETTINGS[] =
    "<?xml version='1.0' encoding='UTF-8'?>\n"
    "<configuration version='2.0'>\n"
    "<event name='jdk.ExecutionSample'><setting name='enabled'>true</setting>"
    "<setting name='period'>%u ms</setting></event>\n"
    "<event name='jdk.NativeMethodSample'><setting name='enabled'>true</setting>"
    "<setting name='period'>%u ms</setting></event>\n"
    "<event name='jdk.ObjectAllocationSample'><setting name='enabled'>true</setting>"
    "<setting name='throttle'>1000/s</setting><setting name='stackTrace'>true</setting></event>\n"
    "<event name='jdk.JavaMonitorEnter'><setting name='enabled'>true</setting>"
    "<setting name='threshold'>1 ms</setting><setting name='stackTrace'>true</setting></event>\n"
    "<event name='jdk.ThreadPark'><setting name='enabled'>true</setting>"
    "<setting name='threshold'>1 ms</setting><setting name='stackTrace'>true</setting></event>\n"
    "<event name='jdk.ActiveSetting'><setting name='enabled'>true</setting></event>\n"
    "<event name='jdk.DataLoss'><setting name='enabled'>true</setting></event>\n"
    "</configuration>\n";

static bool write_settings(const struct pd_profiling *profiling, struct pd_error *error) {
    unsigned period_ms = (unsigned)lround(1000.0 / profiling->settings.rate_hz);
    char *path = pd_format("%s.jfc", profiling->folder);
    FILE *out = fopen(path, "we");
    if (out) {
        fprintf(out, SETTINGS, period_ms, period_ms);
    }
    bool done = (out && fclose(out) == 0) || pd_fail(error, "cannot write to %s: %s", path, strerror(errno));
    free(path);
    return done;
}

/* The JVM splits the variable at blanks outside quotes, and JFR then splits an option at commas outside quotes. */
static char *tool_options(const struct pd_profiling *profiling) {
    const char *users = pd_target_variable(profiling->target, "JAVA_TOOL_OPTIONS");
    const char *folder = profiling->folder;
    return pd_format("JAVA_TOOL_OPTIONS=%s -XX:+UnlockDiagnosticVMOptions -XX:+DebugNonSafepoints -Xlog:jfr*=off "
                     "'-XX:FlightRecorderOptions=stackdepth=2048,repository=\"%s.repository\"' "
                     "'-XX:StartFlightRecording=settings=\"%s.jfc\",filename=\"%s\",maxsize=0,dumponexit=true'",
                     users ? users : "", folder, folder, folder);
}

/* A native profiler cannot name the code that a JVM compiles, so JFR is also the default for a pipeline or list of
 * commands that starts java. */
static bool is_made_for(const struct pd_profiling *profiling) {
    return profiling->target->language == PD_JAVA || pd_shell_starts(profiling->target->text, "java");
}

static bool prepare(const struct pd_profiling *profiling, struct pd_error *error) {
    if (profiling->settings.rate_hz > HIGHEST_RATE_HZ) {
        return pd_fail(error, "jfr takes a --rate of %d at most", HIGHEST_RATE_HZ);
    }
    if (strpbrk(profiling->folder, "'\"%")) {
        return pd_fail(error, "jfr cannot write to %s, which has a quote or a %% in its name; set TMPDIR",
                       profiling->folder);
    }
    if (!write_settings(profiling, error)) {
        return false;
    }
    /* If a script starts the JVM, we do not know which one, and cannot check it. */
    if (profiling->target->language != PD_JAVA) {
        return true;
    }
    const char *java = profiling->target->launch.words.items[0];
    struct pd_launch trial = {0};
    PD_ADD_STRINGS(&trial.words, java, "--list-modules");
    char *modules = pd_try_launch(profiling, java, &trial, error);
    bool has_recorder = pd_text_contains(pd_text_of(modules), "jdk.jfr@");
    free(modules);
    return has_recorder || pd_fail(error,
                                   "%s has no Flight Recorder; use OpenJDK 11 or later with its module jdk.jfr, or "
                                   "another --profiler",
                                   java);
}

static void launch(const struct pd_profiling *profiling, struct pd_launch *launch) {
    PD_PUSH(launch->environment, tool_options(profiling));
    pd_string_list_add_from(&launch->words, &profiling->target->launch.words, 0);
}

const struct pd_profiler pd_profiler_jfr = {
    .name = "jfr",
    .language = PD_JAVA,
    .follows_children = true,
    .clock = PD_CLOCK_CPU,
    .rate_hz = 1000,
    .is_made_for = is_made_for,
    .prepare = prepare,
    .launch = launch,
};
