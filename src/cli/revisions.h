/* What run --git and bisect share: from a range, and perhaps --uncommitted, to two commits. */
#ifndef PD_REVISIONS_H
#define PD_REVISIONS_H

#include "cli/settings.h"

/* Zeroed, it holds nothing. Release it even after a failure. */
struct pd_revisions {
    struct pd_repository repository;
    char *commits[2];
};

/* `taker` is the command or option that was given the range, for messages: "bisect" or "--git". */
PD_MUST_CHECK bool pd_resolve_revisions(const struct pd_settings *settings, const struct pd_recorder *recorder,
                                        const char *taker, struct pd_revisions *revisions, struct pd_error *error);
void pd_revisions_release(struct pd_revisions *revisions);

#endif
