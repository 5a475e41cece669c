#include "cli/arguments.h"

#include "cli/spelling.h"

static const struct pd_settings DEFAULTS = {
    .flame = {.width = 1200, .least_box_width.value = 0.1},
    .record.plan = {.runs = 5, .warmups = 1},
};

struct given_option {
    const struct pd_option *option;
    const char *value; /* "" for a flag */
};

struct parser {
    const struct pd_command *command;
    PD_ARRAY(struct given_option) options;
    pd_operands operands;
};

/* Takes the next word as the value if there is no `attached` one. */
static bool add_option(struct parser *parser, const struct pd_option *option, const char *attached, char *const **words,
                       struct pd_error *error) {
    if (!option->value && attached) {
        return pd_fail(error, "--%s takes no value", option->name);
    }
    const char *value = option->value ? attached : "";
    if (!value && !(*words)[1]) {
        return pd_fail(error, "--%s needs a value: %s", option->name, option->value);
    }
    value = value ? value : *++*words;
    PD_PUSH(parser->options, (struct given_option){option, value});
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

/* convert has two options named --to: one takes a format, and the usual one takes a time. A value that starts like a
 * number selects the later option of that name. */
static void choose_namesake(const struct pd_command *command, size_t index, struct given_option *given) {
    bool is_number = pd_is_digit(given->value[0]) || given->value[0] == '.';
    for (const struct pd_option *later; is_number && (later = pd_command_option_at(command, ++index));) {
        given->option = strcmp(later->name, given->option->name) == 0 ? later : given->option;
    }
}

static bool parse_long_option(struct parser *parser, char *const **words, struct pd_error *error) {
    const char *equals = strchr(**words, '=');
    struct pd_text name = equals ? pd_text_between(**words + 2, equals) : pd_text_of(**words + 2);
    for (size_t i = 0; pd_command_option_at(parser->command, i); i++) {
        const struct pd_option *option = pd_command_option_at(parser->command, i);
        if (pd_text_is(name, option->name)) {
            if (!add_option(parser, option, equals ? equals + 1 : NULL, words, error)) {
                return false;
            }
            choose_namesake(parser->command, i, &PD_LAST(parser->options));
            return true;
        }
    }
    return refuse_option(parser->command, **words, name, error);
}

static bool parse_letters(struct parser *parser, char *const **words, struct pd_error *error) {
    const char *word = **words;
    for (const char *letter = word + 1; *letter; letter++) {
        const struct pd_option *option = pd_command_option_at(parser->command, 0);
        for (size_t i = 1; option && option->letter != *letter; i++) {
            option = pd_command_option_at(parser->command, i);
        }
        if (!option) {
            return refuse_option(parser->command, word, pd_text_of(word + 1), error);
        }
        if (option->value) {
            return add_option(parser, option, letter[1] ? letter + 1 : NULL, words, error);
        }
        PD_PUSH(parser->options, (struct given_option){option, ""});
    }
    return true;
}

static bool parse_brace(struct parser *parser, bool opens, bool *in_braces, struct pd_error *error) {
    if (opens == *in_braces) {
        return pd_fail(error, opens ? "braces do not nest" : "'}' has no '{' before it");
    }
    *in_braces = opens;
    if (opens) {
        PD_PUSH(parser->operands, (pd_words){0});
    }
    return opens || PD_LAST(parser->operands).count || pd_fail(error, "'{ }' names no profile");
}

static bool split_words(struct parser *parser, char *const *words, struct pd_error *error) {
    const struct pd_command *command = parser->command;
    bool in_braces = false;
    bool options_ended = false;
    for (bool valid = true; *words; words++) {
        const char *word = *words;
        bool is_literal = options_ended && command->ends_with_command;
        if (!options_ended && strcmp(word, "--") == 0) {
            options_ended = true;
        } else if (!options_ended && word[0] == '-' && word[1]) {
            valid = (word[1] == '-' ? parse_long_option : parse_letters)(parser, &words, error);
        } else if (!is_literal && (strcmp(word, "{") == 0 || strcmp(word, "}") == 0)) {
            valid = parse_brace(parser, word[0] == '{', &in_braces, error);
        } else {
            if (!in_braces) {
                PD_PUSH(parser->operands, (pd_words){0});
            }
            PD_PUSH(PD_LAST(parser->operands), word);
            options_ended |= command->ends_with_command;
        }
        if (!valid) {
            return false;
        }
    }
    return !in_braces || pd_fail(error, "'{' has no '}' after it; put spaces around each brace, as in { a b c }");
}

static void *field_at(struct pd_settings *settings, size_t offset) {
    return (char *)settings + offset;
}

static bool is_overridden(const struct parser *parser, const struct given_option *given) {
    bool is_repeated = false;
    PD_EACH (other, parser->options) {
        is_repeated |= other > given && other->option == given->option;
    }
    return is_repeated && !given->option->type->collects;
}

static bool check_mode(const struct parser *parser, const struct pd_option *option, struct pd_error *error) {
    PD_EACH (other, parser->options) {
        if (other->option->field == option->field && other->option->mode > option->mode) {
            return pd_fail(error, "--%s and --%s exclude each other", option->name, other->option->name);
        }
    }
    return true;
}

static bool bind_options(const struct parser *parser, struct pd_settings *settings, struct pd_error *error) {
    PD_EACH (given, parser->options) {
        const struct pd_option *option = given->option;
        if (is_overridden(parser, given)) {
            continue;
        }
        if (!check_mode(parser, option, error) ||
            !option->type->parse(option, given->value, field_at(settings, option->field), error)) {
            return false;
        }
        if (option->given) {
            *(bool *)field_at(settings, option->given) = true;
        }
    }
    return true;
}

bool pd_arguments_parse(struct pd_arguments *arguments, const struct pd_command *command, char *const *words,
                        struct pd_error *error) {
    struct parser parser = {.command = command};
    bool valid = split_words(&parser, words, error);
    *arguments = (struct pd_arguments){DEFAULTS, parser.operands};
    struct pd_settings *settings = &arguments->settings;
    settings->command = command;
    PD_EACH (given, parser.options) {
        settings->wants_help |= given->option->field == PD_OFFSET(wants_help, bool);
    }
    valid = settings->wants_help || (valid && bind_options(&parser, settings, error));
    PD_RELEASE(parser.options);
    return valid;
}

void pd_arguments_release(struct pd_arguments *arguments) {
    for (size_t i = 0; pd_command_option_at(arguments->settings.command, i); i++) {
        const struct pd_option *option = pd_command_option_at(arguments->settings.command, i);
        if (option->type->release) {
            option->type->release(field_at(&arguments->settings, option->field));
        }
    }
    PD_EACH (operand, arguments->operands) {
        PD_RELEASE(*operand);
    }
    PD_RELEASE(arguments->operands);
}
