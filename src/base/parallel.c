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
    bool stopped;
    pthread_mutex_t lock;
    pthread_cond_t turn_changed;
};

unsigned pd_processor_count(void) {
    cpu_set_t allowed;
    return sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? (unsigned)CPU_COUNT(&allowed) : 1;
}

/* Entered and left with the lock held. */
static void collect_in_turn(struct pool *pool, size_t index) {
    while (pool->collected != index && !pool->stopped) {
        pthread_cond_wait(&pool->turn_changed, &pool->lock);
    }
    if (!pool->stopped) {
        pthread_mutex_unlock(&pool->lock);
        bool go_on = pool->collect(pool->context, index);
        pthread_mutex_lock(&pool->lock);
        pool->stopped = !go_on;
        pool->collected++;
        pthread_cond_broadcast(&pool->turn_changed);
    }
}

static void *serve(void *argument) {
    struct pool *pool = argument;
    pthread_mutex_lock(&pool->lock);
    while (pool->started < pool->count && !pool->stopped) {
        size_t index = pool->started++;
        pthread_mutex_unlock(&pool->lock);
        pool->work(pool->context, index);
        pthread_mutex_lock(&pool->lock);
        if (pool->collect) {
            collect_in_turn(pool, index);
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
                        .lock = PTHREAD_MUTEX_INITIALIZER,
                        .turn_changed = PTHREAD_COND_INITIALIZER};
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
    return !pool.stopped;
}
