/* The frames that Valgrind's heap profilers print: `0x1094B9: load(int) (app.cpp:14)`, or `(in /lib/libz.so)`. */
#ifndef PD_VALGRIND_FRAMES_H
#define PD_VALGRIND_FRAMES_H

#include "model/profile.h"

struct pd_valgrind_frame {
    uint64_t address; /* 0 if there is none */
    struct pd_frame frame;
};

typedef PD_ARRAY(struct pd_valgrind_frame) pd_valgrind_frames;

struct pd_valgrind_frame pd_valgrind_frame_of(struct pd_profile *profile, struct pd_text text);

/* The stack of these frames, which come leaf first. */
pd_stack_id pd_valgrind_stack(struct pd_profile *profile, const pd_valgrind_frames *frames);

#endif
