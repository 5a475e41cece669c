/* perf.data, as `perf record` writes it to a file, a pipe or a directory. */
#include <errno.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/bounds.h"
#include "formats/perf_data/external.h"
#include "formats/perf_data/mirror.h"
#include "formats/perf_data/samples.h"
#include "read/address_stacks.h"
#include "read/perf_events.h"

/* A path by which this process and perf can open `fd`, even if the file has no name. The caller frees it. */
static char *path_of_descriptor(int fd) {
    return pd_format("/proc/%d/fd/%d", (int)getpid(), fd);
}

/* The first pass has listed the binaries. The mirror keeps perf from taking symbols from other builds. */
static bool read_with_perf(struct pd_perf_machine *machine, const struct pd_symbol_search *search) {
    const struct pd_perf_recording *recording = machine->recording;
    struct pd_perf_mirror mirror = {0};
    char *input = recording->reading->source ? path_of_descriptor(recording->file->fd)
                                             : pd_format("%s", recording->reading->path);
    bool done = pd_perf_mirror_make(&mirror, recording->reading, &machine->addresses, search) &&
                pd_perf_read_through_script(recording->reading,
                                            (struct pd_perf_script_plan){input, recording->needs_perf, mirror.root,
                                                                         recording->ran_on_this_kernel});
    free(input);
    pd_perf_mirror_remove(&mirror);
    return done;
}

static bool finish_profile(struct pd_perf_machine *machine) {
    struct pd_reading *reading = machine->recording->reading;
    struct pd_symbol_search search = pd_reading_symbol_search(reading);
    struct stat status;
    if (!reading->source && fstat(machine->recording->file->fd, &status) == 0) {
        search.recorded = status.st_mtim;
    }
    search.has_stray_callers = true;
    search.ran_on_this_kernel = machine->recording->ran_on_this_kernel;
    if (machine->recording->needs_perf) {
        return read_with_perf(machine, &search);
    }
    struct pd_frame_lists named = {0};
    pd_reading_symbolise(reading, &machine->addresses, &search, PD_NAME_SYMBOLS, &named);
    pd_replace_places_by_frames(reading->profile, &named);
    pd_frame_lists_release(&named);
    return pd_perf_events_finish(reading);
}

/* Reads the data.N files of a directory one after another. That puts the records out of order, but is enough to list
 * the binaries for perf. */
static bool survey_other_files(struct pd_perf_machine *machine) {
    struct pd_perf_recording *recording = machine->recording;
    if (recording->reading->source) {
        return !recording->is_directory ||
               pd_reading_fail_file(recording->reading,
                                    "is one part of a recording; give the directory that holds it instead");
    }
    recording->needs_perf = "a recording in several files";
    bool done = true;
    for (unsigned i = 0, exists = true; done && exists; i++) {
        char *path = pd_format("%s/data.%u", recording->reading->path, i);
        struct pd_source *file = pd_source_open(path);
        exists = file->is_plain_file;
        done = !exists || pd_perf_read_samples(machine, (struct pd_perf_span){file, 0, file->file_size});
        pd_source_free(file);
        free(path);
    }
    return done;
}

static bool read_plain_file(struct pd_reading *reading, struct pd_source *file) {
    if (!file->is_plain_file) {
        return pd_reading_fail_at_offset(reading, 0, "expected what perf record writes");
    }
    struct pd_perf_recording recording = {.reading = reading, .file = file, .records.file = file};
    struct pd_perf_machine machine;
    pd_perf_machine_init(&machine, &recording);
    bool done = pd_perf_recording_open(&recording) && pd_perf_read_samples(&machine, recording.records) &&
                survey_other_files(&machine) && finish_profile(&machine);
    pd_perf_machine_release(&machine);
    pd_perf_recording_release(&recording);
    return done;
}

/* Frees `path`. */
static bool read_path(struct pd_reading *reading, char *path) {
    struct pd_source *file = pd_source_open(path);
    bool done = file->failed ? pd_reading_fail_file(reading, "%s: %s", path, file->error.message)
                             : read_plain_file(reading, file);
    pd_source_free(file);
    free(path);
    return done;
}

static bool copy_input(struct pd_reading *reading, FILE *copy) {
    enum { PIECE_SIZE = 256 << 10 };
    for (struct pd_text piece; copy && (piece = pd_source_take(reading->source, PIECE_SIZE)).size;) {
        if (reading->source->is_unpacked && pd_source_offset(reading->source) > PD_MAX_UNPACKED_BYTES) {
            return pd_reading_fail_file(reading, "unpacks to more than the limit of %zu MiB; unpack it first",
                                        PD_MAX_UNPACKED_BYTES >> 20);
        }
        if (fwrite(piece.data, 1, piece.size, copy) != piece.size) {
            break;
        }
    }
    return (copy && !ferror(copy) && fflush(copy) == 0) ||
           pd_reading_fail_file(reading, "cannot make a temporary copy: %s", strerror(errno));
}

/* The file's header sections come after the records, and perf may have to read it again. So a stream is first copied to
 * a temporary file. */
static bool read_perf_data(struct pd_reading *reading) {
    if (reading->source->is_plain_file) {
        return read_plain_file(reading, reading->source);
    }
    FILE *copy = tmpfile();
    bool done = copy_input(reading, copy) && read_path(reading, path_of_descriptor(fileno(copy)));
    if (copy) {
        fclose(copy);
    }
    return done;
}

static bool probe_perf_data(struct pd_text start) {
    return pd_text_starts(start, PD_PERF_MAGIC) || pd_text_starts(start, "2ELIFREP") ||
           pd_text_starts(start, "PERFFILE");
}

/* `perf record --threads` writes data and data.0, data.1 and so on; `--kcore` writes data and kcore_dir. */
static bool probe_directory(const char *path) {
    char *header = pd_format("%s/data", path);
    char *records = pd_format("%s/data.0", path);
    char *kernel = pd_format("%s/kcore_dir", path);
    bool is_recording = access(records, F_OK) == 0 || access(kernel, F_OK) == 0;
    if (is_recording) {
        struct pd_source *source = pd_source_open(header);
        is_recording = probe_perf_data(pd_source_peek(source));
        pd_source_free(source);
    }
    free(header);
    free(records);
    free(kernel);
    return is_recording;
}

static bool read_directory(struct pd_reading *reading) {
    return read_path(reading, pd_format("%s/data", reading->path));
}

const struct pd_format pd_format_perf_data = {.name = "perf-data",
                                              .probe = probe_perf_data,
                                              .read = read_perf_data,
                                              .probe_directory = probe_directory,
                                              .read_directory = read_directory};
