#include "cli/revisions.h"

#include "base/git.h"

bool pd_resolve_revisions(const struct pd_settings *settings, const struct pd_recorder *recorder, const char *taker,
                          struct pd_revisions *revisions, struct pd_error *error) {
    if (!pd_repository_open(&revisions->repository, error)) {
        return pd_fail(error, "%s needs a git repository here: %s", taker, error->message);
    }
    if (!pd_git_range(settings->run.range, revisions->commits, error)) {
        return pd_fail(error, "%s: %s", taker, error->message);
    }
    if (!settings->run.is_uncommitted) {
        return true;
    }
    const struct pd_checkout *checkout = &recorder->checkout;
    char **head = &revisions->commits[PD_HEAD];
    if (!checkout->commit) {
        return pd_fail(error, "--uncommitted needs a checkout, and this repository has none here");
    }
    if (strcmp(*head, checkout->commit) != 0) {
        return pd_fail(error, "with --uncommitted the head is your working tree, so %s takes only the base, not '%s'",
                       taker, settings->run.range);
    }
    free(*head);
    *head = pd_checkout_snapshot(checkout, recorder->scratch, error);
    return *head || pd_fail(error, "--uncommitted: cannot copy the working tree: %s", error->message);
}

void pd_revisions_release(struct pd_revisions *revisions) {
    free(revisions->commits[PD_BASE]);
    free(revisions->commits[PD_HEAD]);
    pd_repository_release(&revisions->repository);
}
