/* Applies the rules of name_rules.h. Any thread may call these functions. */
#ifndef PD_REWRITING_H
#define PD_REWRITING_H

#include "identity/name_rules.h"
#include "model/profile.h"

/* Set `function`, and zero the rest. The rules rewrite `function.name`, so a path to be rewritten goes there too. */
struct pd_rewriting {
    struct pd_function_text function; /* after a change, it points into the buffers */
    bool varies_between_runs;
    pd_buffer name;
    pd_buffer file;
    pd_buffer spare;
};

/* Tries each rule of the stage once, and says whether anything changed. */
bool pd_apply_rules(enum pd_rule_stage stage, struct pd_rewriting *rewriting);

/* Applies one row of the table, without checking its cues. */
bool pd_apply_rule(size_t row, struct pd_rewriting *rewriting);

void pd_rewriting_release(struct pd_rewriting *rewriting);

#endif
