#include <errno.h>
#include <signal.h>
#include <unistd.h>

#include "cli/arguments.h"
#include "cli/help.h"
#include "cli/messages.h"
#include "cli/spelling.h"

static enum pd_status run_command(const struct pd_command *command, char *const *words, struct pd_error *error) {
    struct pd_arguments arguments;
    enum pd_status status = PD_DONE;
    bool valid = pd_arguments_parse(&arguments, command, words, error);
    if (arguments.settings.wants_help) {
        pd_write_command_help(stdout, command);
    } else {
        status = valid ? command->run(&arguments.settings, &arguments.operands, error) : PD_FAILED;
    }
    pd_arguments_release(&arguments);
    return status;
}

/* NULL if the word is more likely a profile than a mistyped command. */
static const char *meant_command(const char *word) {
    struct pd_suggestion suggestion = {.typed = pd_text_of(word)};
    for (size_t i = 0; pd_command_at(i) && access(word, F_OK) != 0; i++) {
        pd_suggestion_consider(&suggestion, pd_command_at(i)->name);
    }
    return suggestion.best;
}

static enum pd_status dispatch(char *const *words, struct pd_error *error) {
    const char *first = words[0];
    if (!first) {
        pd_write_overview(stderr);
        return PD_FAILED;
    }
    if (strcmp(first, "--version") == 0 || strcmp(first, "-V") == 0) {
        puts("profdiff " PD_VERSION);
        return PD_DONE;
    }
    bool asks_for_help = strcmp(first, "help") == 0 || strcmp(first, "--help") == 0 || strcmp(first, "-h") == 0;
    if (asks_for_help && !words[1]) {
        pd_write_overview(stdout);
        return PD_DONE;
    }
    const char *name = words[asks_for_help];
    const struct pd_command *command = pd_command_named(name);
    if (command && asks_for_help) {
        pd_write_command_help(stdout, command);
        return PD_DONE;
    }
    if (command) {
        return run_command(command, words + 1, error);
    }
    if (meant_command(name)) {
        pd_error_set(error, "'%s' is neither a command nor a file; did you mean '%s'?", name, meant_command(name));
        return PD_FAILED;
    }
    if (asks_for_help || (!words[1] && first[0] != '-' && access(first, F_OK) != 0)) {
        pd_error_set(error, "'%s' is neither a command nor a file; 'profdiff --help' lists the commands", name);
        return PD_FAILED;
    }
    return run_command(pd_command_named("diff"), words, error);
}

int main(int count, char **words) {
    pd_memory_prepare();
    /* A closed pipe ends the program quietly, also under a parent that ignores the signal. */
    signal(SIGPIPE, SIG_DFL);
    struct pd_error error = {""};
    enum pd_status status = dispatch(words + (count > 0), &error);
    if (status != PD_FAILED && (fflush(stdout) != 0 || ferror(stdout))) {
        pd_error_set(&error, "cannot write to standard output: %s", strerror(errno));
        status = PD_FAILED;
    }
    if (status == PD_FAILED && error.message[0]) {
        pd_tell("%s", error.message);
    }
    return (int)status;
}
