#include "cli/reporting.h"

#include "cli/destination.h"
#include "output/page/page.h"

bool pd_save_report(const struct pd_study *study, const char *title, const char *path, struct pd_error *error) {
    struct pd_destination destination;
    if (!pd_destination_open(&destination, path, error)) {
        return false;
    }
    const char *plain_title = study->side_count == 2 ? "Base → head" : "Profile";
    pd_write_report(destination.out, study, title ? title : plain_title);
    return pd_destination_close(&destination, error);
}
