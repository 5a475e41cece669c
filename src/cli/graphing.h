/* What `convert --to dot` and `diff --dot` share. */
#ifndef PD_GRAPHING_H
#define PD_GRAPHING_H

#include "cli/loading.h"

/* Writes the call graph of one side, or of a comparison. */
pd_study_action pd_show_graph;

#endif
