#include "formats/perf_data/external.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include "base/process.h"

static bool start_perf(struct pd_perf_script_plan plan, int output_fd, int error_fd, pid_t *child,
                       struct pd_error *error) {
    /* Without inlined frames, the names are those that reading directly would give. */
    const char *arguments[16] = {"perf",          "script", "--force", "--no-inline",
                                 "--fields=+pid", "--ns",   "--input", plan.input};
    size_t count = 8;
    if (plan.root) {
        arguments[count++] = "--symfs";
        arguments[count++] = plan.root;
        arguments[count] = plan.ran_on_this_kernel ? "--kallsyms=/proc/kallsyms" : NULL;
    }
    const char *const environment[] = {PD_PERF_DEFAULTS, NULL};
    struct pd_process_plan process = {arguments, environment, .output_fd = output_fd, .error_fd = error_fd};
    return pd_process_start(&process, child, error);
}

static bool read_output(struct pd_reading *reading, int fd) {
    const struct pd_format *format = pd_format_named("perf-script");
    struct pd_profile *first_pass = reading->profile;
    struct pd_source *file = reading->source;
    reading->profile = pd_profile_new(reading->options->detail);
    pd_metadata_set(&reading->profile->metadata, PD_KEY_HOST, pd_metadata_get(&first_pass->metadata, PD_KEY_HOST));
    pd_profile_free(first_pass);
    reading->source = pd_source_of_stream(pd_stream_of_fd(fd));
    bool done = format->read(reading) && (!format->finish || format->finish(reading));
    if (reading->source->failed) {
        done = pd_reading_fail_file(reading, "the output of perf script: %s", reading->source->error.message);
    }
    pd_source_finish(reading->source);
    pd_source_free(reading->source);
    reading->source = file;
    return done;
}

static bool report_failure(struct pd_reading *reading, const char *reason, int status, int error_fd) {
    char said[400];
    ssize_t size = pread(error_fd, said, sizeof said, 0);
    struct pd_text rest = pd_text_trim((struct pd_text){said, size > 0 ? (size_t)size : 0});
    struct pd_text line = {0};
    pd_text_take_line(&rest, &line);
    return pd_reading_fail_file(reading, "holds %s, and perf script failed on it with status %d: %.*s", reason, status,
                                PD_SHOW(line));
}

bool pd_perf_read_through_script(struct pd_reading *reading, struct pd_perf_script_plan plan) {
    int ends[2];
    int error_fd = memfd_create("perf-errors", MFD_CLOEXEC);
    if (error_fd < 0 || pipe2(ends, O_CLOEXEC) != 0) {
        pd_reading_set_error(reading, PD_AT_FILE, 0, "cannot prepare to run perf script: %s", strerror(errno));
        close(error_fd);
        return false;
    }
    pid_t child;
    struct pd_error cause;
    bool is_started = start_perf(plan, ends[1], error_fd, &child, &cause);
    close(ends[1]);
    bool done = is_started ? read_output(reading, ends[0])
                           : pd_reading_fail_file(reading, "holds %s, which only perf script can read; %s", plan.reason,
                                                  cause.message);
    close(ends[0]);
    int status = is_started ? pd_process_wait(child) : 0;
    if (status) {
        done = report_failure(reading, plan.reason, status, error_fd);
    }
    close(error_fd);
    pd_reading_warn(reading, PD_WARNING_EXTERNAL_READER, 0, "holds %s, so it was read through perf script",
                    plan.reason);
    return done;
}
