#include "cli/option.h"

#include "base/number.h"

static bool parse_flag(const struct pd_option *option, const char *text, void *field, struct pd_error *error) {
    (void)option, (void)text, (void)error;
    *(bool *)field = true;
    return true;
}

static bool parse_mode(const struct pd_option *option, const char *text, void *field, struct pd_error *error) {
    (void)text, (void)error;
    *(unsigned *)field = (unsigned)option->mode;
    return true;
}

static bool parse_text(const struct pd_option *option, const char *text, void *field, struct pd_error *error) {
    (void)option, (void)error;
    *(const char **)field = text;
    return true;
}

static bool parse_texts(const struct pd_option *option, const char *text, void *field, struct pd_error *error) {
    (void)option, (void)error;
    PD_PUSH(*(pd_words *)field, text);
    return true;
}

static void release_texts(void *field) {
    PD_RELEASE(*(pd_words *)field);
}

static bool parse_count(const struct pd_option *option, const char *text, void *field, struct pd_error *error) {
    unsigned *count = field;
    if (!pd_parse_u32(pd_text_of(text), count) || *count < option->least) {
        return pd_fail(error, "--%s takes a whole number from %zu up, not '%s'", option->name, option->least, text);
    }
    return *count <= option->most ||
           pd_fail(error, "--%s takes at most %zu, not %u", option->name, option->most, *count);
}

static bool parse_runs(const struct pd_option *option, const char *text, void *field, struct pd_error *error) {
    if (strcmp(text, "auto") == 0) {
        *(unsigned *)field = PD_AUTO_RUNS;
        return true;
    }
    return parse_count(option, text, field, error);
}

static bool parse_moment(const struct pd_option *option, const char *text, void *field, struct pd_error *error) {
    struct pd_typed_amount amount;
    if (!pd_parse_amount(text, &amount) || amount.is_share || amount.unit == PD_UNIT_BYTES) {
        return pd_fail(error, "--%s takes a time such as 701ms or 1.5s, not '%s'", option->name, text);
    }
    *(double *)field = amount.unit == PD_UNIT_COUNT ? pd_tidy(amount.value * 1e9) : amount.value;
    return true;
}

static bool parse_duration(const struct pd_option *option, const char *text, void *field, struct pd_error *error) {
    return parse_moment(option, text, field, error) &&
           (*(double *)field > 0 ||
            pd_fail(error, "--%s takes a time such as 701ms or 1.5s, not '%s'", option->name, text));
}

static bool parse_amount(const struct pd_option *option, const char *text, void *field, struct pd_error *error) {
    return pd_parse_amount(text, field) ||
           pd_fail(error, "--%s takes a share such as 2%% or an amount such as 50ms or 1MiB, not '%s'", option->name,
                   text);
}

static bool parse_choice(const struct pd_option *option, const char *text, void *field, struct pd_error *error) {
    struct pd_text rest = pd_text_of(option->value);
    for (unsigned index = 0; rest.size; index++) {
        struct pd_text choice = rest;
        if (!pd_text_split(rest, "|", &choice, &rest)) {
            rest.size = 0;
        }
        if (pd_text_is(choice, text)) {
            *(unsigned *)field = index;
            return true;
        }
    }
    return pd_fail(error, "--%s takes one of %s, not '%s'", option->name, option->value, text);
}

static bool parse_regex(const struct pd_option *option, const char *text, void *field, struct pd_error *error) {
    return pd_regex_add(field, text, error) || pd_fail(error, "--%s: %s", option->name, error->message);
}

static void release_regex(void *field) {
    pd_regex_free(*(struct pd_regex **)field);
}

static bool parse_replacement(const struct pd_option *option, const char *text, void *field, struct pd_error *error) {
    return pd_replacements_add(field, text, error) || pd_fail(error, "--%s: %s", option->name, error->message);
}

static void release_replacements(void *field) {
    pd_replacements_free(*(struct pd_replacements **)field);
}

static bool parse_format(const struct pd_option *option, const char *text, void *field, struct pd_error *error) {
    (void)option;
    const struct pd_format *format = *(const struct pd_format **)field = pd_format_named(text);
    if (!format) {
        char *names = pd_format_names();
        pd_error_set(error, "there is no input format '%s'; profdiff reads %s", text, names);
        free(names);
    }
    return format != NULL;
}

static const char *format_name_at(size_t index) {
    return pd_format_at(index) ? pd_format_at(index)->name : NULL;
}

const struct pd_option_type pd_flag_type = {parse_flag};
const struct pd_option_type pd_mode_type = {parse_mode};
const struct pd_option_type pd_text_type = {parse_text};
const struct pd_option_type pd_texts_type = {parse_texts, release_texts, .collects = true};
const struct pd_option_type pd_count_type = {parse_count};
const struct pd_option_type pd_runs_type = {parse_runs};
const struct pd_option_type pd_duration_type = {parse_duration};
const struct pd_option_type pd_moment_type = {parse_moment};
const struct pd_option_type pd_amount_type = {parse_amount};
const struct pd_option_type pd_choice_type = {parse_choice};
const struct pd_option_type pd_regex_type = {parse_regex, release_regex, .collects = true};
const struct pd_option_type pd_replacement_type = {parse_replacement, release_replacements, .collects = true};
const struct pd_option_type pd_format_type = {parse_format, .name_at = format_name_at};
const struct pd_option_type pd_profiler_type = {parse_text, .name_at = pd_profiler_name_at};
