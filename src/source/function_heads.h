/* Just enough of the syntax of JavaScript and TypeScript to recognise the head of a function (the part before its
 * body), and to find its name. `at` must point into `text`, and so do the results. */
#ifndef PD_FUNCTION_HEADS_H
#define PD_FUNCTION_HEADS_H

#include "base/text.h"

enum pd_naming {
    PD_UNNAMED,
    PD_NAMED_ITSELF,   /* `function f(`, a method `f(`, `class F` */
    PD_NAMED_VARIABLE, /* `const f = (` */
    PD_NAMED_CLASS,    /* a constructor */
    PD_NAMED_LOOSELY,  /* `f = (` or `f: (`, where the word may also be a type or an operand */
};

struct pd_function_head {
    bool exists;
    enum pd_naming naming;
    struct pd_text name;
};

/* The head that `at` lies in: at a keyword, the name, the parameter list, or an arrow's only parameter. */
struct pd_function_head pd_function_head_at(struct pd_text text, const char *at);

/* The same, but `at` may also be the first parameter in a list. */
struct pd_function_head pd_function_head_around(struct pd_text text, const char *at);

bool pd_is_inside_word(struct pd_text text, const char *at);

/* The identifier or keyword that starts at `at`; else empty. */
struct pd_text pd_word_at(struct pd_text text, const char *at);

/* The last word of `name`, as in `get size` or `Shape.draw`; empty if it ends otherwise. */
struct pd_text pd_last_word(struct pd_text name);

/* Extends the word backwards over any `a.b.` before it. */
struct pd_text pd_word_with_owners(struct pd_text text, struct pd_text word);

/* Whether the word is a keyword that can appear in or near a function's head. */
bool pd_is_keyword(struct pd_text word);

#endif
