/* Recognises files that profdiff cannot read but that users mistake for profiles, so that the error can give a hint. */
#ifndef PD_FOREIGN_FILES_H
#define PD_FOREIGN_FILES_H

#include "base/text.h"

struct pd_foreign_file {
    const char *start; /* what it starts with, after any blanks */
    const char *piece; /* what it holds near its start */
    const char *hint;  /* what it is, and what to give instead */
    bool is_certain;   /* no reader should try it, since a lenient one might accept it */
};

/* The kind of file that starts like this, or NULL. */
const struct pd_foreign_file *pd_foreign_file_of(struct pd_text start);

#endif
