#include "record/profilers/loader_log.h"

#include "input/source.h"

/* Lines are `PID: TEXT`. A forked child writes to its parent's log, under its own id. */
struct pd_loader_log pd_read_loader_log(const char *path, const char *pid) {
    struct pd_loader_log log = {0};
    struct pd_source *source = pd_source_open(path);
    for (struct pd_text line; pd_source_line(source, &line);) {
        struct pd_text writer = pd_text_take_word(&line);
        if (!pd_text_drop_suffix(&writer, ":")) {
            continue;
        }
        if (!pd_text_is(writer, pid)) {
            log.has_forked_child |= pd_text_starts(line, "calling fini:");
            continue;
        }
        log.ran_exit_handlers |= pd_text_starts(line, "calling fini:");
        if (pd_text_drop_prefix(&line, "transferring control: ")) {
            PD_PUSH(log.programs, pd_text_copy(line));
        }
    }
    pd_source_free(source);
    return log;
}
