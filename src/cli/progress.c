#include "cli/progress.h"

#include <pthread.h>
#include <semaphore.h>
#include <stdio.h>
#include <time.h>
#include <unistd.h>

#include "input/stream.h"
#include "output/quantity.h"

enum { FIRST_DELAY_MS = 400, PERIOD_MS = 100 };

struct pd_progress {
    pthread_t thread;
    sem_t stop;
    uint64_t start_bytes;
    uint64_t total_bytes;
};

static bool is_stopped_within(struct pd_progress *progress, long delay_ms) {
    struct timespec deadline;
    clock_gettime(CLOCK_MONOTONIC, &deadline);
    deadline.tv_nsec += delay_ms * 1000000;
    deadline.tv_sec += deadline.tv_nsec / 1000000000;
    deadline.tv_nsec %= 1000000000;
    return sem_clockwait(&progress->stop, CLOCK_MONOTONIC, &deadline) == 0;
}

static void *show(void *context) {
    struct pd_progress *progress = context;
    if (is_stopped_within(progress, FIRST_DELAY_MS)) {
        return NULL;
    }
    do {
        double bytes = (double)(pd_stream_progress() - progress->start_bytes);
        fprintf(stderr, "\r\033[KReading: %s", pd_amount(bytes, PD_UNIT_BYTES).text);
        if (progress->total_bytes) {
            fprintf(stderr, " (%.0f%%)", fmin(100, 100 * bytes / (double)progress->total_bytes));
        }
    } while (!is_stopped_within(progress, PERIOD_MS));
    fputs("\r\033[K", stderr);
    return NULL;
}

struct pd_progress *pd_progress_start(uint64_t total_bytes) {
    if (!isatty(STDERR_FILENO)) {
        return NULL;
    }
    struct pd_progress *progress = PD_NEW(struct pd_progress, 1);
    progress->start_bytes = pd_stream_progress();
    progress->total_bytes = total_bytes;
    sem_init(&progress->stop, 0, 0);
    if (pthread_create(&progress->thread, NULL, show, progress) != 0) {
        free(progress);
        return NULL;
    }
    return progress;
}

void pd_progress_stop(struct pd_progress *progress) {
    if (progress) {
        sem_post(&progress->stop);
        pthread_join(progress->thread, NULL);
        free(progress);
    }
}
