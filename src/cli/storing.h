/* What commands share in using a store. */
#ifndef PD_STORING_H
#define PD_STORING_H

#include "cli/command.h"
#include "runs/to_store.h"
#include "store/catalog.h"

/* For commands that take profiles, which may come from a store or an address. */
extern const struct pd_option pd_store_reading_options[];

/* Those of them that `store` takes, which reads no stored runs. */
extern const struct pd_option pd_store_access_options[];

/* For commands that record. */
extern const struct pd_option pd_store_writing_options[];

/* Before anything is recorded, fails if --store or --tag cannot work. */
PD_MUST_CHECK bool pd_check_storing(const struct pd_settings *settings, struct pd_error *error);

/* With --store or --tag, adds the runs of a recording, each under its own commit. `side` is "base", "head" or NULL. */
PD_MUST_CHECK bool pd_store_recording(const struct pd_settings *settings, const char *directory, const char *side,
                                      struct pd_error *error);

/* Adds runs under --tag, and says how many. It fills in the plan's tags and jobs. */
PD_MUST_CHECK bool pd_add_and_tell(const struct pd_settings *settings, struct pd_adding_plan plan, const char *side,
                                   pd_warnings *warnings, struct pd_error *error);

/* Warns of any pd_store_reading_options that have no effect on these inputs. For one or two sides, it also prints a
 * note if stored runs were pooled. */
void pd_tell_of_store_use(const struct pd_settings *settings, const struct pd_set_source *sources, size_t count,
                          pd_warnings *warnings);

/* Selects the runs of a `store:` operand into `catalog`, with versions in git's order. `operand` is NULL for all runs.
 * Returns the store, which stays open, or NULL on failure. Release `selector` and `catalog` even then. */
struct pd_store *pd_select_in_git_order(const struct pd_settings *settings, const char *operand,
                                        struct pd_selector *selector, struct pd_catalog *catalog,
                                        struct pd_error *error);

struct pd_stored_version {
    char *name;       /* its commit; without one, its time */
    pd_inputs inputs; /* its runs */
    char *mixed_tag;  /* NULL, or a KEY=VALUE whose key has another value in some of its runs */
};

typedef PD_ARRAY(struct pd_stored_version) pd_stored_versions;

/* The versions among the runs that a `store:` operand selects, or among all for NULL: oldest first, in git's order
 * where the commits are known. The caller releases them, even after a failure. */
PD_MUST_CHECK bool pd_list_stored_versions(const struct pd_settings *settings, const char *selector,
                                           pd_stored_versions *versions, struct pd_error *error);
void pd_stored_versions_release(pd_stored_versions *versions);

#endif
