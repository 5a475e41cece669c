/* What `convert --to dot` and `diff --dot` share. */
#ifndef PD_GRAPHING_H
#define PD_GRAPHING_H

#include "cli/loading.h"

/* Loads the operands and writes their call graph; that of a comparison for PD_TWO_SIDES. */
enum pd_status pd_graph_operands(const struct pd_settings *settings, const pd_operands *operands, enum pd_sides sides,
                                 struct pd_error *error);

#endif
