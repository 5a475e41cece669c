/* Applies the rows of name_rules.h. Any thread may call these. */
#ifndef PD_REWRITING_H
#define PD_REWRITING_H

#include "identity/name_rules.h"
#include "model/profile.h"

/* Start with `function` alone. Its name is the text that is rewritten, even where that is a path. */
struct pd_rewriting {
    struct pd_function_text function; /* comes to point into the buffers */
    bool varies_between_runs;
    pd_buffer name;
    pd_buffer file;
    pd_buffer spare;
};

/* Tries each rule of the stage once, and says whether anything changed. */
bool pd_apply_rules(enum pd_rule_stage stage, struct pd_rewriting *rewriting);

/* One row of the table, whatever its cues. */
bool pd_apply_rule(size_t row, struct pd_rewriting *rewriting);

void pd_rewriting_release(struct pd_rewriting *rewriting);

#endif
