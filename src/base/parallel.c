#include "base/parallel.h"

#include <pthread.h>
#include <sched.h>

#include "base/array.h"

struct pool {
    void (*work)(void *, size_t);
    bool (*collect)(void *, size_t);
    void *context;
    size_t count;
    size_t started;
    size_t collected;
    size_t most_waiting; /* started but not collected */
    bool *is_done;       /* by index */
    bool is_collecting;
    bool stopped;
    pthread_mutex_t lock;
    pthread_cond_t changed;
};

unsigned pd_processor_count(void) {
    cpu_set_t allowed;
    return sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? (unsigned)CPU_COUNT(&allowed) : 1;
}

/* These two are entered and left with the lock held. */
static void collect_next(struct pool *pool) {
    pool->is_collecting = true;
    pthread_mutex_unlock(&pool->lock);
    bool go_on = pool->collect(pool->context, pool->collected);
    pthread_mutex_lock(&pool->lock);
    pool->is_collecting = false;
    pool->stopped = !go_on;
    pool->collected++;
    pthread_cond_broadcast(&pool->changed);
}

static void work_on_next(struct pool *pool) {
    size_t index = pool->started++;
    pthread_mutex_unlock(&pool->lock);
    pool->work(pool->context, index);
    pthread_mutex_lock(&pool->lock);
    pool->is_done[index] = true;
}

/* A thread that cannot collect goes on working, since waiting for its turn would leave a processor idle. */
static void *serve(void *argument) {
    struct pool *pool = argument;
    pthread_mutex_lock(&pool->lock);
    while (!pool->stopped) {
        if (pool->collect && !pool->is_collecting && pool->is_done[pool->collected]) {
            collect_next(pool);
        } else if (pool->started == pool->count) {
            break;
        } else if (!pool->collect || pool->started - pool->collected < pool->most_waiting) {
            work_on_next(pool);
        } else {
            pthread_cond_wait(&pool->changed, &pool->lock);
        }
    }
    pthread_mutex_unlock(&pool->lock);
    return NULL;
}

bool pd_parallel_for(size_t count, unsigned jobs, void (*work)(void *context, size_t index),
                     bool (*collect)(void *context, size_t index), void *context) {
    struct pool pool = {.work = work,
                        .collect = collect,
                        .context = context,
                        .count = count,
                        .most_waiting = (size_t)jobs + 2,
                        .is_done = PD_NEW(bool, count + 1),
                        .lock = PTHREAD_MUTEX_INITIALIZER,
                        .changed = PTHREAD_COND_INITIALIZER};
    PD_ARRAY(pthread_t) threads = {0};
    pthread_t thread;
    /* The calling thread works too, so a thread that cannot be created only costs time. */
    while (threads.count + 1 < jobs && threads.count + 1 < count && pthread_create(&thread, NULL, serve, &pool) == 0) {
        PD_PUSH(threads, thread);
    }
    serve(&pool);
    PD_EACH (started, threads) {
        pthread_join(*started, NULL);
    }
    PD_RELEASE(threads);
    free(pool.is_done);
    return !pool.stopped;
}
