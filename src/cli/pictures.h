/* What flame and report share. */
#ifndef PD_PICTURES_H
#define PD_PICTURES_H

#include "cli/command.h"

extern const struct pd_option pd_title_options[];

/* --title, or else the operands' names without their directories. The caller frees it. */
char *pd_picture_title(const struct pd_settings *settings, const pd_operands *operands);

/* Fails if the picture would pour into a terminal. `example` is a file name for the message. */
PD_MUST_CHECK bool pd_check_picture_destination(const struct pd_settings *settings, const pd_operands *operands,
                                                const char *example, struct pd_error *error);

#endif
