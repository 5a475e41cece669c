/* Filters and regrouping. They turn a profile into another, so nothing after this step knows of them. */
#ifndef PD_VIEW_H
#define PD_VIEW_H

#include "base/regex.h"
#include "model/estimate.h"

/* What a row stands for. After regrouping, the profile's "functions" are these. */
enum pd_grouping { PD_BY_FUNCTION, PD_BY_LINE, PD_BY_FILE, PD_BY_MODULE, PD_BY_THREAD };

/* A zeroed view changes nothing. Each expression may be NULL. */
struct pd_view {
    struct pd_regex *thread; /* keep threads whose name or id matches */
    struct pd_regex *focus;  /* keep stacks through a function whose name matches */
    struct pd_regex *ignore; /* drop them */
    struct pd_regex *hide;   /* charge such functions to their callers */
    enum pd_grouping grouping;
    enum pd_split split; /* a graph's stacks are estimated before focus, ignore or hide */
    bool fold_clones;    /* `f.cold` and `f.isra.0` become `f` */
};

/* Takes over `profile`, and gives back it or a new one. */
struct pd_profile *pd_view_apply(const struct pd_view *view, struct pd_profile *profile);

void pd_view_release(struct pd_view *view);

/* The thread's name, else its id, else "(unnamed)". Threads of one label are one row, and are matched across runs. */
struct pd_text pd_thread_label(const struct pd_profile *profile, pd_id thread);

#endif
