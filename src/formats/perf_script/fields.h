/* The fields of `perf script` that say nothing of cost or code, and have to be told from those that do. process_event
 * in tools/perf/builtin-script.c prints, after the event:
 *
 *     flags trace addr data_src weight ins_lat retire_lat cgroup                    the leading fields
 *     FRAME, or a line for each frame of a stack
 *     iregs uregs brstack bpf-output insnlen insn disasm phys_addr page sizes ipc   the trailing fields
 *     srccode, metric                                                               lines of their own
 *
 * After a stack, the trailing fields fill the line that is otherwise blank. Addresses and weights are columns: numbers
 * that stand right-aligned in 16 places. */
#ifndef PD_PERF_SCRIPT_FIELDS_H
#define PD_PERF_SCRIPT_FIELDS_H

#include "base/text.h"

enum { PD_PERF_COLUMN_WIDTH = 16 };

/* The width of a word of `text`, including the spaces before it. */
size_t pd_perf_width_of(struct pd_text word, struct pd_text text);

/* The text from its first column on, or empty if it has none. The first word must be wider than a column, because perf
 * pads the command to the same width. */
struct pd_text pd_perf_from_first_column(struct pd_text text);

struct pd_text pd_perf_without_trailing_fields(struct pd_text text);

/* Of the fields after the event, the part that may be the frame. Empty if there is none. */
struct pd_text pd_perf_frame_among_fields(struct pd_text fields);

/* Whether a line has nothing but trailing fields. */
bool pd_perf_is_trailing_fields(struct pd_text line);

/* Whether a line shows source code, instructions or namespaces. */
bool pd_perf_is_listing(struct pd_text line);

#endif
