/* What record, run and bisect share: their options, the progress line, and what they say about the runs. */
#ifndef PD_RECORDER_UI_H
#define PD_RECORDER_UI_H

#include "cli/command.h"
#include "record/recorder.h"

extern const struct pd_option pd_recording_options[];

PD_MUST_CHECK bool pd_check_profiler(const struct pd_settings *settings, struct pd_error *error);

/* pd_recorder_init, with a progress line if standard error is a terminal. */
PD_MUST_CHECK bool pd_start_recording(struct pd_recorder *recorder, const struct pd_record_plan *plan,
                                      struct pd_error *error);

/* Call it before printing anything. */
void pd_erase_recording_progress(const struct pd_recorder *recorder);

/* Calls pd_measure, and then prints each side's mean times. */
PD_MUST_CHECK bool pd_measure_and_tell(struct pd_recorder *recorder, pd_warnings *warnings, struct pd_error *error);

/* Prints the end of the last job's error output, if that job is to blame for a failure. */
void pd_tell_job_output(const struct pd_supervisor *supervisor, size_t most_lines);

/* Prints the error, with the output of the job that caused it, and clears the message. This cannot wait for main, since
 * a pending signal ends the program first. With `is_kept`, it also says which runs were saved. */
void pd_tell_recording_failure(const struct pd_recorder *recorder, bool is_kept, struct pd_error *error);

#endif
