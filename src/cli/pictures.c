#include "cli/pictures.h"

#include <unistd.h>

#include "base/buffer.h"

const struct pd_option pd_title_options[] = {
    {"title", 0, "TEXT", "The heading (default: the inputs' names)", PD_TEXT(output.title)},
    {0},
};

enum { WIDEST = 1000000 };

const struct pd_option pd_width_options[] = {
    {"width", 0, "PIXELS", "The picture's width (default: 1200)", PD_COUNT(flame.width, PD_NARROWEST_SVG, WIDEST),
     PD_GIVEN(flame.has_width)},
    {0},
};

static void add_operand(pd_buffer *title, const pd_words *operand) {
    struct pd_text path = pd_text_of(operand->items[0]);
    while (path.size > 1 && pd_text_ends(path, "/")) {
        path.size--;
    }
    pd_buffer_add(title, pd_text_is(path, "-") ? pd_text_of("standard input") : pd_text_basename(path));
    if (operand->count > 1) {
        pd_buffer_format(title, " and %zu more", operand->count - 1);
    }
}

enum pd_status pd_with_titled_study(const struct pd_settings *settings, const pd_operands *operands,
                                    struct pd_reading_rules rules, pd_study_action *action, const char *example,
                                    struct pd_error *error) {
    if (!settings->output.path && operands->count && isatty(STDOUT_FILENO)) {
        pd_error_set(error, "standard output is a terminal; name a file, as in -o %s", example);
        return PD_FAILED;
    }
    pd_buffer title = {0};
    PD_EACH (operand, *operands) {
        pd_buffer_add(&title, pd_text_of(operand == operands->items ? "" : " → "));
        add_operand(&title, operand);
    }
    struct pd_settings titled = *settings;
    titled.output.title = settings->output.title ? settings->output.title : pd_buffer_string(&title);
    enum pd_status status = pd_with_study(&titled, operands, rules, action, error);
    PD_RELEASE(title);
    return status;
}
