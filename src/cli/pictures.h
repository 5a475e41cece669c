/* What flame, timeline and report share. */
#ifndef PD_PICTURES_H
#define PD_PICTURES_H

#include "cli/loading.h"

extern const struct pd_option pd_title_options[];
extern const struct pd_option pd_width_options[];

/* Like pd_with_study, but the title defaults to the operands' names without their directories. It fails before loading
 * if there is no -o and standard output is a terminal; `example` is a file name for that message. */
enum pd_status pd_with_titled_study(const struct pd_settings *settings, const pd_operands *operands,
                                    struct pd_reading_rules rules, pd_study_action *action, const char *example,
                                    struct pd_error *error);

#endif
