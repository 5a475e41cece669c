/* The manual page's parts, in scdoc's markup. An option that several commands take is explained once. */
#include <stdio.h>

#include "base/text.h"
#include "cli/command.h"
#include "parts.h"
#include "read/format.h"

static void write_prose(const char *text) {
    /* At the start of a line, these begin a list, a heading, a table or a comment. */
    fputs(text[0] && strchr("-.#[|];", text[0]) ? "\\" : "", stdout);
    for (; *text; text++) {
        printf(strchr("\\*_", *text) ? "\\%c" : "%c", *text);
    }
}

static bool takes(const struct pd_command *command, const struct pd_option *option) {
    for (size_t i = 0; pd_command_option_at(command, i); i++) {
        if (pd_command_option_at(command, i) == option) {
            return true;
        }
    }
    return false;
}

/* Among the first `count` commands. */
static size_t count_takers(const struct pd_option *option, size_t count) {
    size_t takers = 0;
    for (size_t i = 0; i < count && pd_command_at(i); i++) {
        takers += takes(pd_command_at(i), option);
    }
    return takers;
}

static bool is_shared(const struct pd_option *option) {
    return count_takers(option, SIZE_MAX) > 1;
}

static void write_option(const struct pd_option *option) {
    printf(option->letter ? "\n*-%c*, " : "\n", option->letter);
    printf("*--%s*", option->name);
    if (option->value) {
        printf(option->type == &pd_choice_type ? " *%s*" : " _%s_", option->value);
    }
    fputs("\n\t", stdout);
    write_prose(option->help);
    puts(".");
}

static void write_examples(const struct pd_command *command) {
    puts("\n```");
    for (const char *at = command->examples; *at; at++) {
        bool starts_line = at == command->examples || at[-1] == '\n';
        printf("%s%s%c", starts_line ? "$ " : "", *at == '\\' ? "\\" : "", *at);
    }
    puts("```");
}

/* As a literal block, in which no name is broken at the end of a line. */
static void write_shared_names(const struct pd_command *command) {
    enum { WIDTH = 64 };
    fputs("\nShared options:\n\n```", stdout);
    size_t column = WIDTH;
    for (size_t i = 0; pd_command_option_at(command, i); i++) {
        const struct pd_option *option = pd_command_option_at(command, i);
        if (is_shared(option)) {
            size_t width = strlen(" --") + strlen(option->name);
            bool fits = column + width <= WIDTH;
            printf("%c--%s", fits ? ' ' : '\n', option->name);
            column = (fits ? column : 0) + width;
        }
    }
    puts("\n```\n");
}

static void write_command(const struct pd_command *command) {
    printf("## profdiff %s [OPTION...] %s\n\n", command->name, command->operands);
    write_prose(command->description);
    putchar('\n');
    write_examples(command);
    for (size_t i = 0; pd_command_option_at(command, i); i++) {
        if (!is_shared(pd_command_option_at(command, i))) {
            write_option(pd_command_option_at(command, i));
        }
    }
    write_shared_names(command);
}

void pd_write_page_commands(void) {
    for (size_t i = 0; pd_command_at(i); i++) {
        write_command(pd_command_at(i));
    }
}

void pd_write_page_options(void) {
    for (size_t command = 0; pd_command_at(command); command++) {
        for (size_t i = 0; pd_command_option_at(pd_command_at(command), i); i++) {
            const struct pd_option *option = pd_command_option_at(pd_command_at(command), i);
            if (is_shared(option) && count_takers(option, command) == 0) {
                write_option(option);
            }
        }
    }
}

void pd_write_page_formats(void) {
    for (size_t i = 0; pd_format_at(i); i++) {
        printf("*%s*%s", pd_format_at(i)->name, pd_format_at(i + 1) ? ", " : ".\n");
    }
}
