/* Our own child processes. A subreaper adopts every orphan among its descendants, so these include the ones that left
 * their process group. */
#ifndef PD_CHILDREN_H
#define PD_CHILDREN_H

#include <stdbool.h>
#include <sys/types.h>

#include "base/array.h"

typedef PD_ARRAY(pid_t) pd_pids;

pd_pids pd_list_children(void);
bool pd_pids_have(const pd_pids *pids, pid_t wanted);

/* Kills and reaps all children but the `spared` ones, and then the orphans that we adopt from them. */
void pd_kill_children(const pd_pids *spared);

#endif
