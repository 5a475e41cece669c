/* One of OProfile's sample files (its libop/op_sample_file.h, libdb/odb.h and libop/op_mangle.c). Its path says what it
 * counts, with literal braces:
 *   SESSION/{root}/APP/{dep}/{root}/IMAGE/EVENT.COUNT.UNITMASK.TGID.TID.CPU               samples by offset
 *   SESSION/{root}/APP/{dep}/{root}/IMAGE/{cg}/{root}/CALLEE/EVENT....                    arcs, by both offsets
 * `{kern}/NAME` or `{anon:NAME}/PID.START.END` may stand for `{root}/PATH`. */
#ifndef PD_OPARCHIVE_SAMPLE_FILE_H
#define PD_OPARCHIVE_SAMPLE_FILE_H

#include <stdint.h>

#include "base/error.h"
#include "base/text.h"

struct pd_sample_file_name {
    struct pd_text session;
    struct pd_text image;  /* with its `{root}` */
    struct pd_text callee; /* likewise; empty unless the file holds arcs */
    struct pd_text event;
    struct pd_text setting; /* EVENT.COUNT.UNITMASK */
    uint64_t period;
    struct pd_text process; /* a number, or `all` */
    struct pd_text thread;
};

bool pd_parse_sample_file_name(struct pd_text path, struct pd_sample_file_name *name);

struct pd_sample_file {
    bool is_big_endian;
    bool is_kernel;
    bool callee_is_kernel;
    int64_t image_modified;
    struct pd_text nodes;
};

/* The error gives an offset and no file name. */
PD_MUST_CHECK bool pd_sample_file_open(struct pd_text bytes, struct pd_sample_file *file, struct pd_error *error);

/* False when none is left. A key may come more than once. */
bool pd_sample_file_take(struct pd_sample_file *file, uint64_t *key, uint32_t *samples);

#endif
