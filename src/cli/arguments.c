#include "cli/arguments.h"

#include "base/buffer.h"
#include "base/number.h"
#include "cli/amounts.h"
#include "cli/spelling.h"

static bool has_choices(const struct pd_option *option) {
    return option->value && strchr(option->value, '|');
}

/* SIZE_MAX if the value is none of the choices. */
static size_t find_choice(const struct pd_option *option, const char *value) {
    struct pd_text rest = pd_text_of(option->value);
    for (size_t index = 0; rest.size; index++) {
        struct pd_text choice = rest;
        if (!pd_text_split(rest, "|", &choice, &rest)) {
            rest.size = 0;
        }
        if (pd_text_is(choice, value)) {
            return index;
        }
    }
    return SIZE_MAX;
}

/* Takes the next word as the value if there is no `attached` one. */
static bool add_option(struct pd_arguments *arguments, const struct pd_option *option, const char *attached,
                       char *const **words, struct pd_error *error) {
    if (!option->value && attached) {
        return pd_fail(error, "--%s takes no value", option->name);
    }
    const char *value = option->value ? attached : "";
    if (!value && !(*words)[1]) {
        return pd_fail(error, "--%s needs a value: %s", option->name, option->value);
    }
    value = value ? value : *++*words;
    if (has_choices(option) && find_choice(option, value) == SIZE_MAX) {
        return pd_fail(error, "--%s takes one of %s, not '%s'", option->name, option->value, value);
    }
    PD_PUSH(arguments->options, (struct pd_given_option){option, value});
    return true;
}

static bool refuse_option(const struct pd_command *command, const char *word, struct pd_text name,
                          struct pd_error *error) {
    struct pd_suggestion suggestion = {.typed = name};
    for (size_t i = 0; pd_command_option_at(command, i); i++) {
        pd_suggestion_consider(&suggestion, pd_command_option_at(command, i)->name);
    }
    if (suggestion.best) {
        return pd_fail(error, "%s has no option '%s'; did you mean --%s?", command->name, word, suggestion.best);
    }
    return pd_fail(error, "%s has no option '%s'; 'profdiff %s --help' lists them", command->name, word, command->name);
}

static bool parse_long_option(struct pd_arguments *arguments, char *const **words, struct pd_error *error) {
    const char *equals = strchr(**words, '=');
    struct pd_text name = equals ? pd_text_between(**words + 2, equals) : pd_text_of(**words + 2);
    for (size_t i = 0; pd_command_option_at(arguments->command, i); i++) {
        const struct pd_option *option = pd_command_option_at(arguments->command, i);
        if (pd_text_is(name, option->name)) {
            return add_option(arguments, option, equals ? equals + 1 : NULL, words, error);
        }
    }
    return refuse_option(arguments->command, **words, name, error);
}

static bool parse_letters(struct pd_arguments *arguments, char *const **words, struct pd_error *error) {
    const char *word = **words;
    for (const char *letter = word + 1; *letter; letter++) {
        const struct pd_option *option = pd_command_option_at(arguments->command, 0);
        for (size_t i = 1; option && option->letter != *letter; i++) {
            option = pd_command_option_at(arguments->command, i);
        }
        if (!option) {
            return refuse_option(arguments->command, word, pd_text_of(word + 1), error);
        }
        if (option->value) {
            return add_option(arguments, option, letter[1] ? letter + 1 : NULL, words, error);
        }
        PD_PUSH(arguments->options, (struct pd_given_option){option, ""});
    }
    return true;
}

static bool parse_brace(struct pd_arguments *arguments, bool opens, bool *in_braces, struct pd_error *error) {
    if (opens == *in_braces) {
        return pd_fail(error, opens ? "braces do not nest" : "'}' has no '{' before it");
    }
    *in_braces = opens;
    if (opens) {
        PD_PUSH(arguments->operands, (pd_words){0});
    }
    return opens || PD_LAST(arguments->operands).count || pd_fail(error, "'{ }' names no profile");
}

bool pd_arguments_parse(struct pd_arguments *arguments, const struct pd_command *command, char *const *words,
                        struct pd_error *error) {
    *arguments = (struct pd_arguments){.command = command};
    bool in_braces = false;
    bool options_ended = false;
    for (bool valid = true; *words; words++) {
        const char *word = *words;
        bool is_literal = options_ended && command->ends_with_command;
        if (!options_ended && strcmp(word, "--") == 0) {
            options_ended = true;
        } else if (!options_ended && word[0] == '-' && word[1]) {
            valid = (word[1] == '-' ? parse_long_option : parse_letters)(arguments, &words, error);
        } else if (!is_literal && (strcmp(word, "{") == 0 || strcmp(word, "}") == 0)) {
            valid = parse_brace(arguments, word[0] == '{', &in_braces, error);
        } else {
            if (!in_braces) {
                PD_PUSH(arguments->operands, (pd_words){0});
            }
            PD_PUSH(PD_LAST(arguments->operands), word);
            options_ended |= command->ends_with_command;
        }
        if (!valid) {
            return false;
        }
    }
    return !in_braces || pd_fail(error, "'{' has no '}' after it; each brace is an argument of its own");
}

void pd_arguments_release(struct pd_arguments *arguments) {
    PD_EACH (operand, arguments->operands) {
        PD_RELEASE(*operand);
    }
    PD_RELEASE(arguments->operands);
    PD_RELEASE(arguments->options);
}

bool pd_arguments_expect(const struct pd_arguments *arguments, size_t least, size_t most, struct pd_error *error) {
    const struct pd_command *command = arguments->command;
    size_t count = arguments->operands.count;
    if (count >= least && count <= most) {
        return true;
    }
    bool takes_runs = strstr(command->operands, "PROFILE") || strstr(command->operands, "BASE HEAD");
    return pd_fail(error, "expected 'profdiff %s %s', but got %zu operand%s%s", command->name, command->operands, count,
                   count == 1 ? "" : "s",
                   count > most && takes_runs ? "; put several runs in a directory or in braces: { a b c }" : "");
}

static const struct pd_given_option *find_last(const struct pd_arguments *arguments, const char *name) {
    const struct pd_given_option *found = NULL;
    PD_EACH (given, arguments->options) {
        found = strcmp(given->option->name, name) == 0 ? given : found;
    }
    return found;
}

const char *pd_option_value(const struct pd_arguments *arguments, const char *name) {
    const struct pd_given_option *given = find_last(arguments, name);
    return given ? given->value : NULL;
}

void pd_option_values(const struct pd_arguments *arguments, const char *name, pd_words *values) {
    PD_EACH (given, arguments->options) {
        if (strcmp(given->option->name, name) == 0) {
            PD_PUSH(*values, given->value);
        }
    }
}

size_t pd_option_choice(const struct pd_arguments *arguments, const char *name) {
    const struct pd_given_option *given = find_last(arguments, name);
    return given ? find_choice(given->option, given->value) : 0;
}

bool pd_option_count(const struct pd_arguments *arguments, const char *name, size_t least, size_t *count,
                     struct pd_error *error) {
    const char *text = pd_option_value(arguments, name);
    uint32_t value;
    if (!text) {
        return true;
    }
    if (!pd_parse_u32(pd_text_of(text), &value) || value < least) {
        return pd_fail(error, "--%s takes a whole number from %zu up, not '%s'", name, least, text);
    }
    *count = value;
    return true;
}

bool pd_option_duration(const struct pd_arguments *arguments, const char *name, double *duration_ns,
                        struct pd_error *error) {
    const char *text = pd_option_value(arguments, name);
    struct pd_typed_amount amount;
    if (!text) {
        return true;
    }
    if (!pd_parse_amount(text, &amount) || amount.is_share || amount.unit == PD_UNIT_BYTES || amount.value <= 0) {
        return pd_fail(error, "--%s takes a time such as 701ms or 1.5s, not '%s'", name, text);
    }
    *duration_ns = amount.unit == PD_UNIT_COUNT ? pd_tidy(amount.value * 1e9) : amount.value;
    return true;
}

bool pd_option_regex(const struct pd_arguments *arguments, const char *name, struct pd_regex **regex,
                     struct pd_error *error) {
    pd_words patterns = {0};
    pd_option_values(arguments, name, &patterns);
    pd_buffer joined = {0};
    PD_EACH (pattern, patterns) {
        pd_buffer_format(&joined, patterns.count == 1 ? "%s%s" : "%s(?:%s)", joined.count ? "|" : "", *pattern);
    }
    bool valid = !patterns.count || (*regex = pd_regex_new(pd_buffer_string(&joined), error)) ||
                 pd_fail(error, "--%s: %s", name, error->message);
    PD_RELEASE(joined);
    PD_RELEASE(patterns);
    return valid;
}
