#include "cli/help.h"

#include "base/buffer.h"
#include "read/format.h"

enum { WIDTH = 80, COMMAND_COLUMN = 22, OPTION_COLUMN = 28 };

/* Continues a line that has reached column `at`, and indents further lines to `indent`. */
static void write_wrapped(FILE *out, const char *text, size_t at, size_t indent) {
    struct pd_text rest = pd_text_of(text);
    for (bool is_first = true; rest.size; is_first = false) {
        struct pd_text word = pd_text_take_word(&rest);
        if (is_first ? at && at + 2 > indent : at + 1 + word.size > WIDTH) {
            fputc('\n', out);
            at = 0;
        }
        size_t padding = at < indent ? indent - at : (size_t)(at > indent);
        fprintf(out, "%*s%.*s", (int)padding, "", (int)word.size, word.data);
        at += padding + word.size;
    }
    fputc('\n', out);
}

static void write_formats(FILE *out) {
    char *names = pd_format_names();
    fputs("\nFormats, detected by content, plain or compressed:\n", out);
    write_wrapped(out, names, 0, 2);
    free(names);
}

void pd_write_overview(FILE *out) {
    fputs("profdiff: what got slower, by how much, through which caller, and is it real?\n\n"
          "Usage: profdiff BASE HEAD [OPTION...]\n"
          "       profdiff COMMAND [OPTION...] [OPERAND...]\n"
          "       profdiff --version\n\n"
          "Commands:\n",
          out);
    for (size_t i = 0; pd_command_at(i); i++) {
        int at = fprintf(out, "  %s", pd_command_at(i)->name);
        write_wrapped(out, pd_command_at(i)->summary, at < 0 ? 0 : (size_t)at, COMMAND_COLUMN);
    }
    fputs("\nA profile is a file, - for standard input, a directory of runs, { a b c },\n"
          "an http:// or https:// address, or stored runs: store:KEY=VALUE.\n",
          out);
    write_formats(out);
    fputs("\nExamples:\n"
          "  profdiff before.folded after.folded\n"
          "  profdiff run './old input' './new input'\n"
          "  profdiff check --threshold 2% base-runs/ head-runs/\n\n"
          "'profdiff COMMAND --help' explains each command.\n",
          out);
}

static void write_option(FILE *out, const struct pd_option *option) {
    const char letter[] = {'-', option->letter, ',', 0};
    int at = fprintf(out, "  %3s --%s%s%s", option->letter ? letter : "", option->name, option->value ? " " : "",
                     option->value ? option->value : "");
    write_wrapped(out, option->help, at < 0 ? 0 : (size_t)at, OPTION_COLUMN);
}

void pd_write_command_help(FILE *out, const struct pd_command *command) {
    fprintf(out, "Usage: profdiff %s [OPTION...] %s\n\n", command->name, command->operands);
    write_wrapped(out, command->description, 0, 0);
    fputs("\nOptions:\n", out);
    bool reads_profiles = false;
    for (size_t i = 0; pd_command_option_at(command, i); i++) {
        write_option(out, pd_command_option_at(command, i));
        reads_profiles |= pd_command_option_at(command, i)->type == &pd_format_type;
    }
    if (reads_profiles) {
        write_formats(out);
    }
    fputs("\nExamples:\n", out);
    struct pd_text rest = pd_text_of(command->examples);
    for (struct pd_text line; pd_text_take_line(&rest, &line);) {
        fprintf(out, "  %.*s\n", (int)line.size, line.data);
    }
}
