/* The names, modules and packages by which origins.c recognises library code. */
#ifndef PD_ORIGIN_RULES_H
#define PD_ORIGIN_RULES_H

#include "identity/origins.h"

/* Signs of the languages, runtimes and profilers behind a profile, as bits. A rule can require a sign. */
enum pd_sign {
    PD_ALWAYS = 0,
    PD_SHOWS_LIBC = 1 << 0,
    PD_SHOWS_RUST = 1 << 1,
    PD_SHOWS_GO = 1 << 2,
    PD_SHOWS_JVM = 1 << 3,
    PD_SHOWS_CPYTHON = 1 << 4, /* the interpreter's own C functions, as for the next three */
    PD_SHOWS_V8 = 1 << 5,
    PD_SHOWS_CRUBY = 1 << 6,
    PD_SHOWS_ZEND = 1 << 7,
    PD_SHOWS_XHPROF = 1 << 8,
    PD_SHOWS_ERLANG = 1 << 9,
    PD_SHOWS_PYTHON_HOME = 1 << 10, /* the standard library under its full path */
    PD_SHOWS_SHARED_LIBC = 1 << 11, /* as a module of its own */
    PD_SHOWS_SCRIPTS = 1 << 12,
    PD_SHOWS_CPUPROFILE = 1 << 13,
};

struct pd_sign_rule {
    enum pd_sign sign;
    const char *names; /* in the notation of wildcards.h */
};

/* What a rule's patterns are matched against. */
enum pd_subject {
    PD_ANY_NAME,        /* the whole name, whatever the file and module */
    PD_COMPILED_NAME,   /* the declared name, unless the file is a script */
    PD_SOURCELESS_NAME, /* the same, if there is no file: a method or static function may share the name */
    PD_PLACELESS_NAME,  /* the same, if there is no module either */
    PD_ENTRY_NAME,      /* a function that never calls back into the user's code */
    PD_LIBRARY_NAME,    /* the declared name of a function that is known to be library code */
    PD_MODULE_NAME,     /* without its directory */
    PD_MODULE_PATH,
    PD_FILE_PATH,
    PD_GO_PACKAGE,
    PD_JAVA_CLASS,     /* the name, with dots between packages */
    PD_PYTHON_MODULE,  /* a top-level module that is a single file */
    PD_PYTHON_PACKAGE, /* a top-level module that is a directory */
    PD_ERLANG_MODULE,
    PD_SUBJECTS,
};

/* Among the patterns of one subject, the longest match wins. So a rule with PD_OWN can make an exception. */
struct pd_origin_rule {
    enum pd_subject subject;
    enum pd_sign needs;
    enum pd_origin origin;
    const char *patterns; /* in the notation of wildcards.h */
};

/* Both end with a row of zeros. */
extern const struct pd_sign_rule PD_SIGN_RULES[];
extern const struct pd_origin_rule PD_ORIGIN_RULES[];

#endif
