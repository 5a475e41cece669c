/* The tokens of Erlang terms, as `io:format` prints them. No token spans lines. */
#ifndef PD_FPROF_TERMS_H
#define PD_FPROF_TERMS_H

#include "input/source.h"

/* Any other token is one of `{ } [ ] ,` and has that character as its kind. */
enum { PD_TERM_END = 0, PD_TERM_WORD = 'w', PD_TERM_QUOTED = 'q', PD_TERM_STRING = 's' };

/* Ready for use once `source` is set and the rest zeroed. The owner releases `unescaped`. */
struct pd_terms {
    struct pd_source *source;
    struct pd_text rest; /* of the line, after the token */
    char kind;
    struct pd_text text; /* without quotes and escapes; lasts until the next token */
    pd_buffer unescaped;
};

/* Moves to the next token, past blanks and comments. Atoms and numbers are words, as is the closing full stop. */
void pd_terms_advance(struct pd_terms *terms);

#endif
