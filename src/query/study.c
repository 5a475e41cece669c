#include "query/study.h"

#include "base/parallel.h"
#include "identity/match.h"

struct pd_function_text pd_row_text(const struct pd_study *study, pd_id row) {
    const pd_id *functions = study->rows.items[row].functions;
    int side = functions[PD_HEAD] == PD_NONE ? PD_BASE : PD_HEAD;
    return pd_profile_function_text(study->sides[side].sum, functions[side]);
}

int pd_row_compare(const struct pd_study *study, pd_id left, pd_id right) {
    int order = pd_function_compare(pd_row_text(study, left), pd_row_text(study, right));
    return order ? order : PD_ORDER(left, right);
}

bool pd_row_is_one_sided(const struct pd_study *study, pd_id row) {
    const pd_id *functions = study->rows.items[row].functions;
    return functions[PD_BASE] == PD_NONE || functions[PD_HEAD] == PD_NONE;
}

const char *pd_row_presence(const struct pd_study *study, pd_id row) {
    const pd_id *functions = study->rows.items[row].functions;
    if (functions[PD_BASE] == PD_NONE) {
        return "added";
    }
    return functions[PD_HEAD] == PD_NONE ? "removed" : "both";
}

bool pd_study_is_estimated(const struct pd_study *study) {
    return study->sides[0].sum->is_estimated || study->sides[study->side_count - 1].sum->is_estimated;
}

static void mark_namesakes(struct pd_study *study) {
    struct pd_table names = {0};
    struct pd_table places = {0};
    pd_table_reserve(&names, study->rows.count);
    for (pd_id row = 0; row < study->rows.count; row++) {
        pd_id first = pd_table_intern(&names, pd_key_of_text(pd_row_text(study, row).name), row);
        if (first == row) {
            continue;
        }
        const pd_id pair[] = {first, row};
        for (size_t i = 0; i < PD_COUNT_OF(pair); i++) {
            struct pd_function_text function = pd_row_text(study, pair[i]);
            struct pd_key key = pd_key_of_text(pd_text_basename(function.file.size ? function.file : function.module));
            key.low += (uint64_t)first << 32 | function.line;
            pd_id twin = pd_table_intern(&places, key, pair[i]);
            study->rows.items[pair[i]].has_namesake = true;
            study->rows.items[pair[i]].has_twin |= twin != pair[i];
            study->rows.items[twin].has_twin |= twin != pair[i];
        }
    }
    pd_table_release(&names);
    pd_table_release(&places);
}

/* Three things that pairing needs, which can be found side by side. */
struct groundwork {
    struct pd_study *study;
    pd_id *partners; /* by function of the head */
    bool *present[2];
};

static void lay_groundwork(void *context, size_t task) {
    struct groundwork *work = context;
    struct pd_study *study = work->study;
    if (task == 0 && study->side_count == 2) {
        work->partners =
            pd_match_functions(study->sides[PD_BASE].sum, study->sides[PD_HEAD].sum, PD_OTHER_BUILD, study->grouping);
    } else if (task > 0) {
        struct pd_side *side = &study->sides[task - 1];
        work->present[task - 1] = pd_present_functions(side->sum);
        if (!side->outermost && study->side_count == 2 && side->sum->shape == PD_SHAPE_STACKS) {
            side->outermost = pd_outermost_stacks(side->sum);
        }
    }
}

void pd_study_pair_rows(struct pd_study *study) {
    struct groundwork work = {.study = study};
    pd_parallel_for(study->side_count + 1, study->side_count == 2 ? study->jobs : 1, lay_groundwork, NULL, &work);
    for (size_t side = 0; side < study->side_count; side++) {
        const struct pd_profile *sum = study->sides[side].sum;
        const pd_id *partners = side == PD_HEAD ? work.partners : NULL;
        bool *present = work.present[side];
        study->sides[side].row_of = pd_ids_new(sum->functions.count);
        for (pd_id function = 0; function < sum->functions.count; function++) {
            if (!present[function]) {
                continue;
            }
            bool has_partner = partners && partners[function] != PD_NONE;
            pd_id row = has_partner ? study->sides[PD_BASE].row_of[partners[function]] : PD_NONE;
            if (row == PD_NONE) {
                row = (pd_id)study->rows.count;
                PD_PUSH(study->rows, (struct pd_row){.functions = {PD_NONE, PD_NONE}});
            }
            study->rows.items[row].functions[side] = function;
            study->sides[side].row_of[function] = row;
        }
        free(present);
    }
    free(work.partners);
    mark_namesakes(study);
}

void pd_study_metric_release(struct pd_study_metric *metric) {
    for (int side = 0; side < 2; side++) {
        PD_EACH (run, metric->runs[side]) {
            free(run->functions);
        }
        PD_RELEASE(metric->runs[side]);
    }
}

void pd_study_release(struct pd_study *study) {
    for (int side = 0; side < 2; side++) {
        pd_profile_free(study->sides[side].sum);
        free(study->sides[side].row_of);
        free(study->sides[side].outermost);
    }
    PD_EACH (metric, study->metrics) {
        pd_study_metric_release(metric);
    }
    PD_RELEASE(study->metrics);
    PD_RELEASE(study->rows);
    pd_warnings_release(&study->warnings);
    *study = (struct pd_study){0};
}
