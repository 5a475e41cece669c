#include "record/children.h"

#include <dirent.h>
#include <signal.h>
#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/number.h"
#include "base/process.h"

/* /proc/PID/stat starts `PID (name) state PARENT`, and the name may hold anything. */
static bool is_our_child(uint32_t pid) {
    char line[256];
    snprintf(line, sizeof line, "/proc/%u/stat", pid);
    FILE *file = fopen(line, "re");
    if (!file) {
        return false;
    }
    struct pd_text rest = {line, fread(line, 1, sizeof line, file)};
    fclose(file);
    uint32_t parent;
    return pd_text_split_last(rest, ")", NULL, &rest) && pd_text_take_word(&rest).size &&
           pd_parse_u32(pd_text_take_word(&rest), &parent) && (pid_t)parent == getpid();
}

pd_pids pd_list_children(void) {
    pd_pids children = {0};
    siginfo_t unused;
    DIR *processes = waitid(P_ALL, 0, &unused, WEXITED | WNOHANG | WNOWAIT) == 0 ? opendir("/proc") : NULL;
    if (!processes) {
        return children;
    }
    for (struct dirent *entry; (entry = readdir(processes));) {
        uint32_t pid;
        if (pd_parse_u32(pd_text_of(entry->d_name), &pid) && is_our_child(pid)) {
            PD_PUSH(children, (pid_t)pid);
        }
    }
    closedir(processes);
    return children;
}

bool pd_pids_have(const pd_pids *pids, pid_t wanted) {
    PD_EACH (pid, *pids) {
        if (*pid == wanted) {
            return true;
        }
    }
    return false;
}

void pd_kill_children(const pd_pids *spared) {
    for (bool killed_any = true; killed_any;) {
        killed_any = false;
        pd_pids children = pd_list_children();
        PD_EACH (child, children) {
            if (!pd_pids_have(spared, *child) && kill(*child, SIGKILL) == 0) {
                pd_process_wait(*child);
                killed_any = true;
            }
        }
        PD_RELEASE(children);
    }
}
