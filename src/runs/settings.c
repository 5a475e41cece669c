#include "runs/settings.h"

/* Sampling rates are left out, since the profiles' periods are compared elsewhere. */
static struct pd_text without_rate(const char *settings) {
    struct pd_text rest = pd_text_of(settings);
    pd_text_split(rest, " Hz", NULL, &rest);
    return rest;
}

void pd_check_settings(const pd_inputs *base, const pd_inputs *head, pd_warnings *warnings) {
    const struct pd_input *first = NULL;
    for (size_t i = 0; i < base->count + head->count; i++) {
        const struct pd_input *input = i < base->count ? &base->items[i] : &head->items[i - base->count];
        /* A template's text may differ in ways that do not matter. */
        if (!input->is_recorded || strcmp(input->profiler, "template") == 0) {
            continue;
        }
        first = first ? first : input;
        if (strcmp(input->profiler, first->profiler) == 0 &&
            !pd_text_equal(without_rate(input->settings), without_rate(first->settings))) {
            pd_warn(warnings, PD_WARNING_NOT_COMPARABLE, input->path, 0,
                    "it was recorded with the settings '%s', but %s with '%s'", input->settings, first->path,
                    first->settings);
            return;
        }
    }
}
