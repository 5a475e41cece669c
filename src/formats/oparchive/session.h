/* One OProfile session's sample files as a call graph. */
#ifndef PD_OPARCHIVE_SESSION_H
#define PD_OPARCHIVE_SESSION_H

#include "read/address_stacks.h"

/* `files` are sample files only. `search` says where the archive's binaries are, if there is an archive. */
PD_MUST_CHECK bool pd_oprofile_read_session(struct pd_reading *reading, const pd_members *files,
                                            struct pd_symbol_search search);

#endif
