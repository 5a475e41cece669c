/* Warnings: problems that the user should know of, although there is a result. The codes are part of the JSON
 * interface. */
#ifndef PD_WARNINGS_H
#define PD_WARNINGS_H

#include <stdint.h>

#include "base/array.h"
#include "base/error.h"
#include "base/text.h"

enum pd_warning_code {
    PD_WARNING_STRAY_LINES,          /* lines that are not part of the format were skipped */
    PD_WARNING_CUT_SHORT,            /* the input ends early */
    PD_WARNING_DAMAGED,              /* some data was unreadable, or contradicts the file's own totals */
    PD_WARNING_PARTIAL_LISTING,      /* a report lists only some of its rows */
    PD_WARNING_LOST_SAMPLES,         /* the profiler says that it dropped data */
    PD_WARNING_TWO_COLUMNS,          /* folded stacks that look like difffolded's output */
    PD_WARNING_DOUBTFUL_LINE,        /* a line that may be a title was counted as a stack */
    PD_WARNING_UNRESOLVED_ADDRESSES, /* addresses without names, for lack of the right binary */
    PD_WARNING_UNVERIFIED_BINARY,    /* names come from a binary that may not be the one that ran */
    PD_WARNING_EXTERNAL_READER,      /* another program did the reading */
    PD_WARNING_SKIPPED_INPUT,        /* a file in a directory, or a run in a file, holds no profile */
    PD_WARNING_NOT_COMPARABLE,       /* runs differ in event, period, host, command or URL */
    PD_WARNING_BROKEN_STACKS,        /* a recording's stacks seem to lack their callers */
    PD_WARNING_HIGH_OVERHEAD,        /* the profiler slowed the program down a lot */
    PD_WARNING_UNSEEN_WAITING,       /* the sides differ in time spent blocked, which their profiles do not hold */
    PD_WARNING_SAME_PROGRAM,         /* both revisions ran one program from the user's checkout */
    PD_WARNING_IGNORED_OPTION,       /* an option has no effect with these operands or other options */
    PD_WARNING_DUPLICATE_RUN,        /* a file is a copy of another of its side */
    PD_WARNING_BROKEN_SOURCE_MAP,    /* a script's source map is unreadable */
    PD_WARNING_STALE_SOURCE_MAP,     /* a source map belongs to another build than the profile */
    PD_WARNING_UNEVEN_SOURCE_MAPS,   /* a script is mapped in some runs only */
    PD_WARNING_IDLE_RUN,             /* a run among others holds no cost */
    PD_WARNING_UNEQUAL_LENGTHS,      /* profiles of a steady load differ in length */
    PD_WARNING_MISSING_SOURCE,       /* a file that the profile names was not found */
    PD_WARNING_STALE_SOURCE,         /* source does not fit the profile */
    PD_WARNING_UNPAIRED_LINES,       /* lines that may have moved get no verdict */
    PD_WARNING_VERSION_ORDER,        /* a history's operands seem not to be oldest first */
    PD_WARNING_MIXED_THREADS,        /* cProfile took the calls of several threads for those of one */
    PD_WARNING_UNMARKED_PEAK,        /* massif did not record the stacks of its highest snapshot */
    PD_WARNING_UNSEEN_ALLOCATIONS,   /* heaptrack missed a child program, or the end of a program */
    PD_WARNING_EARLIER_ALLOCATIONS,  /* JFR's first samples carry what was allocated before the recording */
    PD_WARNING_UNTIMED_WORK,         /* a benchmark's profile holds work that its timer leaves out */
    PD_WARNING_HIDDEN_BENCHMARK,     /* a benchmark is too quick to show in the sum of several */
};

struct pd_warning {
    enum pd_warning_code code;
    char *message;
    char *file;    /* NULL if it concerns no single file */
    uint64_t line; /* 0 if it concerns no line */
};

/* A zeroed list is empty. */
typedef PD_ARRAY(struct pd_warning) pd_warnings;

/* Copies `file`, which may be NULL. */
PD_PRINTF(5)
void pd_warn(pd_warnings *warnings, enum pd_warning_code code, const char *file, uint64_t line, const char *format,
             ...);

bool pd_has_warning(const pd_warnings *warnings, enum pd_warning_code code);

/* Moves all of `from` to the end of `into`. */
void pd_warnings_take(pd_warnings *into, pd_warnings *from);
void pd_warnings_release(pd_warnings *warnings);

const char *pd_warning_name(enum pd_warning_code code);

/* Leaves `code` alone if no warning has that name. */
void pd_warning_named(struct pd_text name, enum pd_warning_code *code);

/* Whether the warning means that cost may be missing from the input, which could look like a speed-up. */
bool pd_warning_means_lost_cost(enum pd_warning_code code);

#endif
