/* Turns a command's operands into the files, URLs and stored runs to read. */
#ifndef PD_INPUTS_H
#define PD_INPUTS_H

#include "base/string_list.h"
#include "input/source.h"
#include "read/read.h"
#include "recording/manifest.h"
#include "store/settings.h"

enum pd_input_origin { PD_FROM_FILE, PD_FROM_ADDRESS, PD_FROM_STORE, PD_FROM_QUERY };

struct pd_input {
    enum pd_input_origin origin;
    char *path;       /* as pd_read takes it; or a name for messages, if it is not a file */
    bool is_optional; /* it was found in a directory, and is skipped if it is no profile */
    double length_ns; /* the run's real length, if known from outside the file, else 0 */

    struct pd_download_limits limits; /* for a URL */
    pd_buffer content;                /* compressed: of a query's run, or after pd_input_hold */
    struct pd_stored_input *stored;   /* runs/from_store.h */

    char *commit;  /* of the code that ran, or NULL */
    bool is_clean; /* that code had no edits beyond the commit */

    pd_string_list more_paths; /* the files of the run's other threads or, in a recording, processes */
    char *process;             /* these two are private to runs/thread_files.h */
    pd_string_list threads;

    /* For a run of a recording. */
    bool is_recorded;
    pd_string_list mapped_scripts;
    struct pd_times plain;
    struct pd_times profiled;
    char *started;
    char *host;
    char *profiler;
    char *settings;
    char *command;
    char *other_command;     /* empty unless two were recorded in turns */
    double unloaded_wall_ns; /* wall time minus waits for a CPU; 0 if the profile measures wall time */
    double waiting_ns;       /* the part of that in which it slept or was blocked */
};

typedef PD_ARRAY(struct pd_input) pd_inputs;

/* For messages. */
static inline const char *pd_input_name(const struct pd_input *input) {
    return pd_source_name(input->path);
}

/* Adds the inputs that an operand stands for. It may be a file, "-", `archive:DIR`, a URL or a `store:` selector. It
 * may also be a directory that is one run, a recording, or any other directory, whose entries are each a run. The files
 * of one process's threads become one input. */
PD_MUST_CHECK bool pd_inputs_add(pd_inputs *inputs, const char *operand, const struct pd_store_settings *store,
                                 struct pd_error *error);
void pd_inputs_release(pd_inputs *inputs);

/* Drops all inputs but one. */
void pd_inputs_keep_one(pd_inputs *inputs, size_t index);

/* The commit that all inputs share, or NULL. */
const char *pd_common_commit(const pd_inputs *inputs);

/* Whether each side holds runs of one command, and the two commands were recorded together for a comparison. */
bool pd_inputs_are_paired(const pd_inputs *base, const pd_inputs *head);

/* Reads a pipe or a URL into memory, so that it can be read more than once. */
PD_MUST_CHECK bool pd_input_hold(struct pd_input *input, struct pd_error *error);

/* The path by which the files beside it are found, or NULL. */
static inline const char *pd_input_file(const struct pd_input *input) {
    return input->origin == PD_FROM_FILE && strcmp(input->path, "-") != 0 ? input->path : NULL;
}

/* As pd_read, but a run's `more_paths` are added to it. */
enum pd_read_outcome pd_input_read(const struct pd_input *input, const struct pd_read_options *options,
                                   pd_profiles *runs, pd_warnings *warnings, struct pd_error *error);

#endif
