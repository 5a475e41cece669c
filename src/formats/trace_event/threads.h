/* The threads of a trace. Their names come in metadata events, anywhere in the file, so they are numbered here first
 * and enter the profile once all events have been seen. */
#ifndef PD_TRACE_THREADS_H
#define PD_TRACE_THREADS_H

#include "base/buffer.h"
#include "input/json.h"
#include "model/profile.h"

struct pd_trace_thread {
    struct pd_json pid;
    struct pd_json tid;
    struct pd_text name;
    int64_t last_ns; /* the latest moment of its spans */
    pd_id in_profile;
};

/* A zeroed set is empty. */
struct pd_trace_threads {
    PD_ARRAY(struct pd_trace_thread) all;
    struct pd_table index;
    struct pd_table processes; /* from a process id to an index into `process_names` */
    PD_ARRAY(struct pd_text) process_names;
};

/* Finds or adds a thread. The ids are numbers, strings (PyTorch) or missing. */
pd_id pd_trace_thread(struct pd_trace_threads *threads, struct pd_json pid, struct pd_json tid);

void pd_name_trace_process(struct pd_trace_threads *threads, struct pd_json pid, struct pd_text name);

pd_id pd_trace_thread_in_profile(struct pd_trace_threads *threads, pd_id thread, struct pd_profile *profile);

/* From a number of microseconds, or its text. */
bool pd_read_trace_time(struct pd_json value, int64_t *time_ns);

void pd_add_trace_id(pd_buffer *text, struct pd_json id);

/* Equal for equal pairs of ids. */
struct pd_key pd_key_of_trace_ids(struct pd_json first, struct pd_json second);

void pd_trace_threads_release(struct pd_trace_threads *threads);

#endif
