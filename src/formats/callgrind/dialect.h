/* What profdiff's own callgrind files say beyond the format, for reading and writing. Other readers show it as text.
 * An event's long name also gives its unit: `event: cpu : cpu in nanoseconds`. */
#ifndef PD_CALLGRIND_DIALECT_H
#define PD_CALLGRIND_DIALECT_H

/* The `creator:` line has profdiff's version after this. */
#define PD_CALLGRIND_CREATOR "profdiff-"

/* `desc:` lines. */
#define PD_CALLGRIND_FROM_STACKS "Source: stacks; a function that runs inside itself is marked '2"
#define PD_CALLGRIND_CALLS_UNKNOWN "Calls: not counted; each stands as 1"
#define PD_CALLGRIND_CALL_COSTS_UNKNOWN "Costs of calls: not all known; those stand as 0"

#endif
