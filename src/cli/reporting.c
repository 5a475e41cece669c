#include "cli/reporting.h"

#include "cli/comparing.h"
#include "cli/destination.h"
#include "cli/loading.h"
#include "output/page/page.h"

const struct pd_option pd_page_options[] = {
    {"no-source", 0, NULL, "Leave the text of your source out of the report; lines keep their numbers and costs",
     PD_FLAG(output.omits_source)},
    {0},
};

bool pd_save_report(const struct pd_settings *settings, const struct pd_study *study, const char *path,
                    struct pd_error *error) {
    struct pd_page_options options = {settings->output.title, pd_comparison_options_of(settings),
                                      settings->output.omits_source};
    for (size_t side = 0; side < study->side_count; side++) {
        if (!pd_find_stretch(settings, side, &options.stretches[side], error)) {
            return false;
        }
    }
    struct pd_destination destination;
    if (!pd_destination_open(&destination, path, error)) {
        return false;
    }
    pd_write_page(destination.out, study, &options);
    return pd_destination_close(&destination, error);
}
