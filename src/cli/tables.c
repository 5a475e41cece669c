#include "cli/tables.h"

#include <sys/ioctl.h>
#include <unistd.h>

enum { COLOR_AUTO, COLOR_ALWAYS, COLOR_NEVER };

const struct pd_option pd_style_options[] = {
    {"json", 0, NULL, "Write JSON"},
    {"csv", 0, NULL, "Write CSV"},
    {"markdown", 0, NULL, "Write Markdown"},
    {"limit", 'n', "N", "List at most N rows; 0 for all"},
    {"color", 0, "auto|always|never", "When to colour the table; auto obeys NO_COLOR"},
    {0},
};

const struct pd_option pd_row_options[] = {
    {"sort", 0, "self|total|calls|name", "Order rows by this figure, or by the size of its change"},
    {"function", 'f', "REGEX", "Only functions whose name matches"},
    {0},
};

const struct pd_option pd_mean_options[] = {
    {"mean", 0, NULL, "Show the mean per run, not the sum"},
    {0},
};

bool pd_listing_plan(const struct pd_arguments *arguments, size_t default_limit, struct pd_listing *listing,
                     struct pd_error *error) {
    static const char *const FLAGS[] = {
        [PD_STYLE_MARKDOWN] = "markdown", [PD_STYLE_JSON] = "json", [PD_STYLE_CSV] = "csv"};
    *listing = (struct pd_listing){.style = PD_STYLE_TABLE};
    for (enum pd_style style = PD_STYLE_MARKDOWN; style <= PD_STYLE_CSV; style++) {
        if (pd_option_value(arguments, FLAGS[style])) {
            if (listing->style != PD_STYLE_TABLE) {
                return pd_fail(error, "--%s and --%s exclude each other", FLAGS[listing->style], FLAGS[style]);
            }
            listing->style = style;
        }
    }
    listing->limit = pd_listing_is_for_people(listing) ? default_limit : 0;
    bool valid = pd_option_count(arguments, "limit", 0, &listing->limit, error);
    listing->limit = listing->limit ? listing->limit : SIZE_MAX;
    return valid;
}

static bool wants_color(void) {
    const char *no_color = getenv("NO_COLOR");
    return !(no_color && no_color[0]) && !pd_text_is(pd_text_of(getenv("TERM")), "dumb");
}

bool pd_listing_open(const struct pd_arguments *arguments, struct pd_listing *listing,
                     struct pd_destination *destination, struct pd_error *error) {
    if (!pd_destination_open(destination, pd_option_value(arguments, "output"), error)) {
        return false;
    }
    listing->out = destination->out;
    bool is_terminal = isatty(fileno(listing->out));
    struct winsize size;
    listing->width = is_terminal && ioctl(fileno(listing->out), TIOCGWINSZ, &size) == 0 ? size.ws_col : 0;
    size_t color = pd_option_choice(arguments, "color");
    listing->has_color = color == COLOR_ALWAYS || (color == COLOR_AUTO && is_terminal && wants_color());
    return true;
}

bool pd_option_rows(const struct pd_arguments *arguments, const char *name, const struct pd_study *study,
                    bool **matches, struct pd_error *error) {
    struct pd_regex *regex = NULL;
    bool valid = pd_option_regex(arguments, name, &regex, error);
    *matches = regex ? PD_NEW(bool, study->rows.count) : NULL;
    for (pd_id row = 0; regex && row < study->rows.count; row++) {
        (*matches)[row] = pd_regex_matches(regex, pd_row_text(study, row).name);
    }
    pd_regex_free(regex);
    return valid;
}

bool pd_choose_rows(const struct pd_arguments *arguments, const struct pd_study *study,
                    const struct pd_ranking *ranking, pd_ids *shown, struct pd_error *error) {
    bool *matches;
    if (!pd_option_rows(arguments, "function", study, &matches, error)) {
        return false;
    }
    PD_EACH (row, ranking->rows) {
        if (!matches || matches[*row]) {
            PD_PUSH(*shown, *row);
        }
    }
    bool any = !matches || shown->count;
    free(matches);
    return any || pd_fail(error, "--function '%s' matches nothing", pd_option_value(arguments, "function"));
}

bool pd_list_rows(const struct pd_arguments *arguments, const struct pd_listing *listing, const struct pd_study *study,
                  enum pd_sort_key default_key, struct pd_listed_rows *rows, struct pd_error *error) {
    *rows = (struct pd_listed_rows){.study = study, .figures = pd_row_figures(pd_study_chosen(study))};
    enum pd_sort_key key = pd_option_value(arguments, "sort") ? pd_option_choice(arguments, "sort") : default_key;
    bool shows_front = pd_listing_is_for_people(listing) && !pd_option_value(arguments, "function");
    rows->ranking = pd_rank_by_figures(study, rows->figures, key, shows_front ? listing->limit : SIZE_MAX);
    return pd_choose_rows(arguments, study, &rows->ranking, &rows->shown, error);
}

void pd_listed_rows_release(struct pd_listed_rows *rows) {
    free(rows->figures);
    pd_ranking_release(&rows->ranking);
    PD_RELEASE(rows->shown);
}
