#include "cli/tables.h"

#include <sys/ioctl.h>
#include <unistd.h>

const struct pd_option pd_style_options[] = {
    {"json", 0, NULL, "Write JSON", PD_MODE(output.style, PD_STYLE_JSON)},
    {"csv", 0, NULL, "Write CSV", PD_MODE(output.style, PD_STYLE_CSV)},
    {"markdown", 0, NULL, "Write Markdown", PD_MODE(output.style, PD_STYLE_MARKDOWN)},
    {"limit", 'n', "N", "List at most N rows; 0 for all", PD_COUNT(rows.limit, 0, UINT_MAX), PD_GIVEN(rows.has_limit)},
    {"color", 0, "auto|always|never", "When to colour the table; auto obeys NO_COLOR", PD_CHOICE(output.color)},
    {0},
};

const struct pd_option pd_row_options[] = {
    {"sort", 0, "self|total|calls|name", "Order rows by this figure, or by the size of its change",
     PD_CHOICE(rows.sort), PD_GIVEN(rows.has_sort)},
    {"function", 'f', "REGEX", "Only functions whose name matches", PD_REGEX(rows.function)},
    {0},
};

const struct pd_option pd_mean_options[] = {
    {"mean", 0, NULL, "Show the mean per run, not the sum", PD_FLAG(query.per_run)},
    {0},
};

struct pd_listing pd_listing_plan(const struct pd_settings *settings, size_t default_limit) {
    struct pd_listing listing = {.style = settings->output.style};
    listing.limit = pd_row_limit(settings, pd_listing_is_for_people(&listing) ? default_limit : 0);
    return listing;
}

size_t pd_row_limit(const struct pd_settings *settings, size_t default_limit) {
    size_t limit = settings->rows.has_limit ? settings->rows.limit : default_limit;
    return limit ? limit : SIZE_MAX;
}

static bool wants_color(void) {
    const char *no_color = getenv("NO_COLOR");
    return !(no_color && no_color[0]) && !pd_text_is(pd_text_of(getenv("TERM")), "dumb");
}

bool pd_listing_open(const struct pd_settings *settings, struct pd_listing *listing, struct pd_destination *destination,
                     struct pd_error *error) {
    if (!pd_destination_open(destination, settings->output.path, error)) {
        return false;
    }
    listing->out = destination->out;
    bool is_terminal = isatty(fileno(listing->out));
    struct winsize size;
    listing->width = is_terminal && ioctl(fileno(listing->out), TIOCGWINSZ, &size) == 0 ? size.ws_col : 0;
    enum pd_color color = settings->output.color;
    listing->has_color = color == PD_COLOR_ALWAYS || (color == PD_COLOR_AUTO && is_terminal && wants_color());
    return true;
}

bool pd_wanted_rows(const struct pd_settings *settings, const struct pd_study *study, bool **wanted,
                    struct pd_error *error) {
    *wanted = pd_matching_rows(settings->rows.function, study);
    return !*wanted || memchr(*wanted, true, study->rows.count) ||
           pd_fail(error, "--function %s matches nothing", pd_regex_quoted(settings->rows.function));
}

bool pd_list_rows(const struct pd_settings *settings, const struct pd_listing *listing, const struct pd_study *study,
                  enum pd_sort_key default_key, struct pd_listed_rows *rows, struct pd_error *error) {
    *rows = (struct pd_listed_rows){.study = study, .figures = pd_row_figures(pd_study_chosen(study))};
    enum pd_sort_key key = settings->rows.has_sort ? settings->rows.sort : default_key;
    bool shows_front = pd_listing_is_for_people(listing) && !settings->rows.function;
    rows->ranking = pd_rank_by_figures(study, rows->figures, key, shows_front ? listing->limit : SIZE_MAX);
    bool *wanted;
    bool valid = pd_wanted_rows(settings, study, &wanted, error);
    PD_EACH (row, rows->ranking.rows) {
        if ((!wanted || wanted[*row]) && rows->shown.count < listing->limit) {
            PD_PUSH(rows->shown, *row);
        } else {
            rows->left_out += !wanted || wanted[*row];
        }
    }
    free(wanted);
    return valid;
}

void pd_listed_rows_release(struct pd_listed_rows *rows) {
    pd_ranking_release(&rows->ranking);
    PD_RELEASE(rows->shown);
}
