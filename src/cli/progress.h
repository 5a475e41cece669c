/* A line on the terminal that shows how far a long read has come. It does nothing where there is no terminal. */
#ifndef PD_PROGRESS_H
#define PD_PROGRESS_H

#include <stdint.h>

struct pd_progress;

/* `total_bytes` is 0 if unknown. */
struct pd_progress *pd_progress_start(uint64_t total_bytes);

/* Erases the line. */
void pd_progress_stop(struct pd_progress *progress);

#endif
