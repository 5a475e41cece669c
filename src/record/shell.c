#include "record/shell.h"

#include <ctype.h>
#include <unistd.h>
#include <wordexp.h>

#define WHOLE_COMMAND "\"$profdiff_program\" \"$@\""

/* A position in a command line. */
struct scan {
    const char *next;
    char quote; /* the quote that is open, or 0 */
};

/* Skips one character, or a backslash and the character that it escapes. */
static void advance(struct scan *scan) {
    char c = *scan->next++;
    if (c == '\\' && scan->quote != '\'' && *scan->next) {
        scan->next++;
    } else if (c == scan->quote) {
        scan->quote = 0;
    } else if (!scan->quote && (c == '\'' || c == '"')) {
        scan->quote = c;
    }
}

bool pd_shell_check(const char *line, struct pd_error *error) {
    struct scan scan = {line};
    while (*scan.next) {
        advance(&scan);
    }
    if (scan.quote) {
        return pd_fail(error, "a quote (%c) is not closed in: %s", scan.quote, line);
    }
    return pd_text_trim(pd_text_of(line)).size || pd_fail(error, "a command is empty");
}

/* The start of the first redirection, or the end of the line; NULL if the line is more than a simple command. */
static const char *find_redirections(const char *line) {
    const char *first = NULL;
    for (struct scan scan = {line}; *scan.next; advance(&scan)) {
        const char *at = scan.next;
        bool copies_descriptor = *at == '&' && at > line && strchr("<>", at[-1]);
        if (!scan.quote && strchr("|&;()`\n#", *at) && !copies_descriptor &&
            (*at != '#' || at == line || pd_is_space(at[-1]))) {
            return NULL;
        }
        if (!scan.quote && !first && strchr("<>", *at)) {
            first = at - line >= 2 && pd_is_digit(at[-1]) && pd_is_space(at[-2]) ? at - 1 : at;
        }
    }
    return first ? first : line + strlen(line);
}

static bool expand(const char *text, pd_string_list *words) {
    wordexp_t expansion;
    if (wordexp(text, &expansion, WRDE_NOCMD) != 0) {
        return false;
    }
    pd_string_list_add_all(words, (const char *const *)expansion.we_wordv);
    wordfree(&expansion);
    return words->count > 0;
}

/* Patterns and $PWD must see the directory in which the command will run. */
static bool expand_in(const char *directory, const char *text, pd_string_list *words) {
    char *ours = get_current_dir_name();
    bool done = false;
    if (ours && chdir(directory) == 0) {
        setenv("PWD", directory, 1);
        done = expand(text, words);
        done = chdir(ours) == 0 && done;
        setenv("PWD", ours, 1);
    }
    free(ours);
    return done;
}

bool pd_shell_split(const char *line, const char *directory, pd_string_list *words, const char **redirections) {
    *redirections = find_redirections(line);
    if (!*redirections) {
        return false;
    }
    char *simple = pd_text_copy(pd_text_between(line, *redirections));
    bool done = directory ? expand_in(directory, simple, words) : expand(simple, words);
    free(simple);
    if (!done) {
        pd_string_list_release(words);
    }
    return done;
}

static bool command_starts(struct pd_text command, const char *program) {
    struct pd_text word = pd_text_take_word(&command);
    while (pd_text_is(word, "exec") || pd_text_is(word, "env") || pd_text_contains(word, "=")) {
        word = pd_text_take_word(&command);
    }
    pd_text_drop_suffix(&word, "\"");
    return pd_text_is(pd_text_basename(word), program);
}

bool pd_shell_starts(const char *line, const char *program) {
    const char *start = line;
    for (struct scan scan = {line}; *scan.next; advance(&scan)) {
        if (!scan.quote && strchr("|&;(\n", *scan.next)) {
            if (command_starts(pd_text_between(start, scan.next), program)) {
                return true;
            }
            start = scan.next + 1;
        }
    }
    return command_starts(pd_text_of(start), program);
}

static bool needs_quotes(const char *word) {
    for (const char *c = word; *c; c++) {
        if (isascii(*c) && !isalnum(*c) && !strchr("%+,-./:=@_", *c)) {
            return true;
        }
    }
    return !word[0];
}

char *pd_shell_join(const pd_string_list *words) {
    pd_buffer line = {0};
    PD_EACH (word, *words) {
        const char *quote = needs_quotes(*word) ? "'" : "";
        pd_buffer_format(&line, "%s%s", line.count ? " " : "", quote);
        for (const char *c = *word; *c; c++) {
            pd_buffer_add(&line, *c == '\'' ? pd_text_of("'\\''") : (struct pd_text){c, 1});
        }
        pd_buffer_add(&line, pd_text_of(quote));
    }
    pd_buffer_string(&line);
    return line.items;
}

/* A placeholder turns into a quoted variable, so the shell never parses its value. */
static bool replace_placeholder(struct scan *scan, pd_buffer *script, bool *names_command) {
    static const struct {
        const char *name;
        const char *variables;
        bool is_of_command;
    } PLACEHOLDERS[] = {
        {"{output}", "\"$PROFDIFF_OUTPUT\"", false},
        {"{command}", WHOLE_COMMAND, true},
        {"{program}", "\"$profdiff_program\"", true},
        {"{arguments}", "\"$@\"", true},
    };
    for (size_t i = 0; i < PD_COUNT_OF(PLACEHOLDERS); i++) {
        if (pd_text_starts(pd_text_of(scan->next), PLACEHOLDERS[i].name)) {
            const char quote[] = {scan->quote, 0};
            pd_buffer_format(script, "%s%s%s", quote, PLACEHOLDERS[i].variables, quote);
            scan->next += strlen(PLACEHOLDERS[i].name);
            *names_command |= PLACEHOLDERS[i].is_of_command;
            return true;
        }
    }
    return false;
}

char *pd_shell_script_of_template(const char *template) {
    pd_buffer script = {0};
    pd_buffer_add(&script, pd_text_of("profdiff_program=$1; shift; "));
    bool names_command = false;
    for (struct scan scan = {template}; *scan.next;) {
        const char *start = scan.next;
        if (!replace_placeholder(&scan, &script, &names_command)) {
            advance(&scan);
            pd_buffer_add(&script, pd_text_between(start, scan.next));
        }
    }
    if (!names_command) {
        pd_buffer_add(&script, pd_text_of(" " WHOLE_COMMAND));
    }
    pd_buffer_string(&script);
    return script.items;
}
