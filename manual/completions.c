/* The tables behind each shell's completion. The templates hold the logic. */
#include <stdio.h>

#include "base/text.h"
#include "cli/command.h"
#include "parts.h"

enum value_kind { NO_VALUE, FREE_TEXT, CHOICE, FILE_NAME, DIRECTORY_NAME };

static enum value_kind kind_of(const struct pd_option *option) {
    if (!option->value) {
        return NO_VALUE;
    }
    if (option->type == &pd_choice_type || option->type->name_at) {
        return CHOICE;
    }
    if (strcmp(option->value, "FILE") == 0 || strcmp(option->value, "PATH") == 0) {
        return FILE_NAME;
    }
    return strcmp(option->value, "DIR") == 0 ? DIRECTORY_NAME : FREE_TEXT;
}

/* With spaces between them. */
static void write_choices(const struct pd_option *option) {
    const char *(*name_at)(size_t) = option->type->name_at;
    for (size_t i = 0; name_at && name_at(i); i++) {
        printf("%s%s", i ? " " : "", name_at(i));
    }
    for (const char *at = option->value; !name_at && *at; at++) {
        putchar(*at == '|' ? ' ' : *at);
    }
}

/* Text inside single quotes, with a backslash before each `special` byte. */
static void write_quoted(const char *text, const char *special) {
    for (; *text; text++) {
        if (*text == '\'') {
            fputs("'\\''", stdout);
        } else {
            printf(strchr(special, *text) ? "\\%c" : "%c", *text);
        }
    }
}

static void write_bash_value(const struct pd_command *command, const struct pd_option *option) {
    static const char *const KINDS[] = {
        [FREE_TEXT] = "text", [CHOICE] = "choice choices='", [FILE_NAME] = "path", [DIRECTORY_NAME] = "directory"};
    printf("    '%s --%s'", command->name, option->name);
    if (option->letter) {
        printf(" | '%s -%c'", command->name, option->letter);
    }
    printf(") kind=%s", KINDS[kind_of(option)]);
    if (kind_of(option) == CHOICE) {
        write_choices(option);
        putchar('\'');
    }
    puts(" ;;");
}

void pd_write_bash_tables(void) {
    fputs("_profdiff_commands() {\n    commands='", stdout);
    for (size_t i = 0; pd_command_at(i); i++) {
        printf("%s%s", i ? " " : "", pd_command_at(i)->name);
    }
    puts("'\n}\n\n_profdiff_options() {\n    case $1 in");
    for (size_t i = 0; pd_command_at(i); i++) {
        const struct pd_command *command = pd_command_at(i);
        printf("    %s) %soptions='", command->name, command->ends_with_command ? "runs_program=1 " : "");
        for (size_t at = 0; pd_command_option_at(command, at); at++) {
            printf("%s--%s", at ? " " : "", pd_command_option_at(command, at)->name);
        }
        puts("' ;;");
    }
    puts("    esac\n}\n\n_profdiff_value() {\n    case \"$1 $2\" in");
    for (size_t i = 0; pd_command_at(i); i++) {
        for (size_t at = 0; pd_command_option_at(pd_command_at(i), at); at++) {
            if (pd_command_option_at(pd_command_at(i), at)->value) {
                write_bash_value(pd_command_at(i), pd_command_option_at(pd_command_at(i), at));
            }
        }
    }
    puts("    esac\n}");
}

static void write_zsh_option(const struct pd_option *option) {
    static const char *const ACTIONS[] = {
        [FREE_TEXT] = " ", [CHOICE] = "(", [FILE_NAME] = "_files", [DIRECTORY_NAME] = "_files -/"};
    /* An option with a value may be given again. */
    fputs(option->value ? "        '*'" : "        ", stdout);
    if (option->letter) {
        printf(option->value ? "{-%c+,--%s=}'[" : "{-%c,--%s}'[", option->letter, option->name);
    } else {
        printf(option->value ? "--%s='[" : "--%s'[", option->name);
    }
    write_quoted(option->help, "\\[]:");
    putchar(']');
    if (option->value) {
        printf(":%s:%s", kind_of(option) == CHOICE ? option->name : option->value, ACTIONS[kind_of(option)]);
    }
    if (kind_of(option) == CHOICE) {
        write_choices(option);
        putchar(')');
    }
    puts("'");
}

void pd_write_zsh_tables(void) {
    puts("local -a subcommands=(");
    for (size_t i = 0; pd_command_at(i); i++) {
        printf("    '%s:", pd_command_at(i)->name);
        write_quoted(pd_command_at(i)->summary, "\\");
        puts("'");
    }
    puts(")\n\n_profdiff_options() {\n    case $1 in");
    for (size_t i = 0; pd_command_at(i); i++) {
        const struct pd_command *command = pd_command_at(i);
        printf("    %s) %sspecs=(\n", command->name, command->ends_with_command ? "runs_program=1 " : "");
        for (size_t at = 0; pd_command_option_at(command, at); at++) {
            write_zsh_option(pd_command_option_at(command, at));
        }
        puts("    ) ;;");
    }
    puts("    esac\n}");
}

static void write_fish_option(const struct pd_command *command, const struct pd_option *option) {
    static const char *const VALUES[] = {[NO_VALUE] = "",
                                         [FREE_TEXT] = " -x",
                                         [CHOICE] = " -x -a '",
                                         [FILE_NAME] = " -r -F",
                                         [DIRECTORY_NAME] = " -x -a '(__fish_complete_directories)'"};
    printf("complete -c profdiff -n '__profdiff_runs %s' -l %s", command->name, option->name);
    if (option->letter) {
        printf(" -s %c", option->letter);
    }
    fputs(VALUES[kind_of(option)], stdout);
    if (kind_of(option) == CHOICE) {
        write_choices(option);
        putchar('\'');
    }
    fputs(" -d '", stdout);
    write_quoted(option->help, "\\");
    puts("'");
}

void pd_write_fish_tables(void) {
    fputs("set -g __profdiff_commands", stdout);
    for (size_t i = 0; pd_command_at(i); i++) {
        printf(" %s", pd_command_at(i)->name);
    }
    for (size_t i = 0; pd_command_at(i); i++) {
        const struct pd_command *command = pd_command_at(i);
        printf("\ncomplete -c profdiff -n __profdiff_wants_command -a %s -d '", command->name);
        write_quoted(command->summary, "\\");
        puts("'");
        for (size_t at = 0; pd_command_option_at(command, at); at++) {
            write_fish_option(command, pd_command_option_at(command, at));
        }
        if (command->ends_with_command) {
            printf("complete -c profdiff -n '__profdiff_runs %s; and __profdiff_is_past_options' "
                   "-f -a '(__profdiff_program)'\n",
                   command->name);
        }
    }
}
