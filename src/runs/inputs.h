/* From what a user names to the files, addresses and stored runs that are to be read. */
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
    char *path;       /* as pd_read takes it; for what is no file, its name */
    bool is_optional; /* it was found in a directory, and is skipped if it is no profile */
    double length_ns; /* the run's real length, if known from outside the file, else 0 */

    struct pd_download_limits limits; /* for an address */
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
    double unloaded_wall_ns; /* without its waits for a processor; 0 if the profile itself is of wall time */
    double waiting_ns;       /* the part of that in which it slept or was blocked */
};

typedef PD_ARRAY(struct pd_input) pd_inputs;

/* For messages. */
static inline const char *pd_input_name(const struct pd_input *input) {
    return pd_source_name(input->path);
}

/* Adds a file, "-", `archive:DIR`, a directory that is one run, the runs that a recording lists, each entry of any
 * other directory, an address, or the runs that a `store:` selector gives. The files of one process's threads are one
 * input. */
PD_MUST_CHECK bool pd_inputs_add(pd_inputs *inputs, const char *operand, const struct pd_store_settings *store,
                                 struct pd_error *error);
void pd_inputs_release(pd_inputs *inputs);

/* Drops all inputs but one. */
void pd_inputs_keep_one(pd_inputs *inputs, size_t index);

/* The commit of all of them, or NULL. */
const char *pd_common_commit(const pd_inputs *inputs);

/* Whether each side is of one command, and the two were recorded in order to be compared. */
bool pd_inputs_are_paired(const pd_inputs *base, const pd_inputs *head);

/* Takes in what can be read only once, such as a pipe or an address, so that it can be read again. */
PD_MUST_CHECK bool pd_input_hold(struct pd_input *input, struct pd_error *error);

/* The path by which the files beside it are found, or NULL. */
static inline const char *pd_input_file(const struct pd_input *input) {
    return input->origin == PD_FROM_FILE && strcmp(input->path, "-") != 0 ? input->path : NULL;
}

/* As pd_read, but a run's `more_paths` are added to it. */
enum pd_read_outcome pd_input_read(const struct pd_input *input, const struct pd_read_options *options,
                                   pd_profiles *runs, pd_warnings *warnings, struct pd_error *error);

#endif
