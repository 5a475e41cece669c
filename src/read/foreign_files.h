/* Files that are no profile that we read, but that people take for one. */
#ifndef PD_FOREIGN_FILES_H
#define PD_FOREIGN_FILES_H

#include "base/text.h"

struct pd_foreign_file {
    const char *start; /* what it starts with, after any blanks */
    const char *piece; /* what it holds near its start */
    const char *hint;  /* what it is, and what to give instead */
    bool is_certain;   /* so no format need try it; a lenient one might make a profile of it */
};

/* What the start of an input shows it to be, or NULL. */
const struct pd_foreign_file *pd_foreign_file_of(struct pd_text start);

#endif
