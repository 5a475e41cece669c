#include "cli/command.h"

#include <string.h>

extern const struct pd_command pd_command_diff;
extern const struct pd_command pd_command_check;
extern const struct pd_command pd_command_run;
extern const struct pd_command pd_command_record;
extern const struct pd_command pd_command_annotate;
extern const struct pd_command pd_command_history;
extern const struct pd_command pd_command_bisect;
extern const struct pd_command pd_command_store;
extern const struct pd_command pd_command_top;
extern const struct pd_command pd_command_calls;
extern const struct pd_command pd_command_tree;
extern const struct pd_command pd_command_info;
extern const struct pd_command pd_command_flame;
extern const struct pd_command pd_command_timeline;
extern const struct pd_command pd_command_report;
extern const struct pd_command pd_command_convert;
extern const struct pd_command pd_command_difffolded;
extern const struct pd_command pd_command_stackcollapse_perf;

static const struct pd_command *const COMMANDS[] = {
    &pd_command_diff,    &pd_command_check,      &pd_command_run,
    &pd_command_record,  &pd_command_annotate,   &pd_command_history,
    &pd_command_bisect,  &pd_command_store,      &pd_command_top,
    &pd_command_calls,   &pd_command_tree,       &pd_command_info,
    &pd_command_flame,   &pd_command_timeline,   &pd_command_report,
    &pd_command_convert, &pd_command_difffolded, &pd_command_stackcollapse_perf,
};

const struct pd_command *pd_command_at(size_t index) {
    return index < PD_COUNT_OF(COMMANDS) ? COMMANDS[index] : NULL;
}

const struct pd_command *pd_command_named(const char *name) {
    for (size_t i = 0; pd_command_at(i); i++) {
        if (strcmp(pd_command_at(i)->name, name) == 0) {
            return pd_command_at(i);
        }
    }
    return NULL;
}

const struct pd_option *pd_command_option_at(const struct pd_command *command, size_t index) {
    static const struct pd_option HELP = {"help", 'h', NULL, "Show this help", PD_FLAG(wants_help)};
    for (size_t table = 0; table < PD_MOST_OPTION_TABLES && command->options[table]; table++) {
        for (const struct pd_option *option = command->options[table]; option->name; option++) {
            if (index-- == 0) {
                return option;
            }
        }
    }
    return index == 0 ? &HELP : NULL;
}

bool pd_expect_operands(const struct pd_command *command, const pd_operands *operands, size_t least, size_t most,
                        struct pd_error *error) {
    size_t count = operands->count;
    if (count >= least && count <= most) {
        return true;
    }
    bool takes_runs = strstr(command->operands, "PROFILE") || strstr(command->operands, "BASE HEAD");
    return pd_fail(error, "expected 'profdiff %s %s', but got %zu operand%s%s", command->name, command->operands, count,
                   count == 1 ? "" : "s",
                   count > most && takes_runs ? "; put several runs in a directory or in braces: { a b c }" : "");
}
