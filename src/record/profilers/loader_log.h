/* Which programs a command ran, from the logs that glibc's loader writes under LD_DEBUG=files, one for each process. */
#ifndef PD_LOADER_LOG_H
#define PD_LOADER_LOG_H

#include "base/string_list.h"

struct pd_loader_log {
    pd_string_list programs; /* as they were called; more than one if the process replaced itself */
    bool ran_exit_handlers;
    bool has_forked_child; /* a child ran exit handlers without an exec; one that ends by _exit leaves no trace */
};

/* Empty if there is no such file. Release `programs`. */
struct pd_loader_log pd_read_loader_log(const char *path, const char *pid);

#endif
