#include "store/read_ahead.h"

#include <pthread.h>

#include "store/backend.h"

/* The batch size doubles as long as parts are read in order and are small. */
enum { MOST_PARTS = 128, MOST_BYTES = 2 << 20 };

struct pd_read_ahead {
    pthread_mutex_t lock;
    PD_ARRAY(struct pd_part_address) addresses;
    PD_ARRAY(pd_buffer) rows; /* by part; empty unless it was fetched and not yet taken */
    size_t next;              /* the index after the last batch */
    size_t batch;             /* the size of the next batch */
};

struct pd_read_ahead *pd_read_ahead_new(void) {
    struct pd_read_ahead *ahead = PD_NEW(struct pd_read_ahead, 1);
    *ahead = (struct pd_read_ahead){PTHREAD_MUTEX_INITIALIZER, .batch = 1};
    return ahead;
}

void pd_read_ahead_free(struct pd_read_ahead *ahead) {
    PD_EACH (rows, ahead->rows) {
        PD_RELEASE(*rows);
    }
    PD_RELEASE(ahead->rows);
    PD_RELEASE(ahead->addresses);
    free(ahead);
}

size_t pd_read_ahead_expect(struct pd_read_ahead *ahead, struct pd_part_address address) {
    PD_PUSH(ahead->addresses, address);
    PD_PUSH(ahead->rows, (pd_buffer){0});
    return ahead->addresses.count - 1;
}

static bool fetch_batch(struct pd_read_ahead *ahead, struct pd_store *store, size_t first, struct pd_error *error) {
    size_t count = first - ahead->next <= ahead->batch ? ahead->batch : 1;
    count = count < ahead->addresses.count - first ? count : ahead->addresses.count - first;
    bool done = store->backend->fetch(store, &ahead->addresses.items[first], count, &ahead->rows.items[first], error);
    size_t bytes = 0;
    for (size_t place = first; place < first + count; place++) {
        bytes += ahead->rows.items[place].count;
        ahead->rows.items[place].count *= done;
    }
    ahead->next = first + count;
    ahead->batch = bytes > MOST_BYTES ? (count + 1) / 2 : count < MOST_PARTS ? 2 * count : count;
    return done;
}

bool pd_read_ahead_take(struct pd_read_ahead *ahead, struct pd_store *store, size_t place, pd_buffer *rows,
                        struct pd_error *error) {
    pthread_mutex_lock(&ahead->lock);
    bool is_file = !store->backend->add_up;
    bool done = is_file || place < ahead->next || fetch_batch(ahead, store, place, error);
    *rows = ahead->rows.items[place];
    ahead->rows.items[place] = (pd_buffer){0};
    pthread_mutex_unlock(&ahead->lock);
    return done && (rows->count || store->backend->fetch(store, &ahead->addresses.items[place], 1, rows, error));
}
