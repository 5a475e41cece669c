/* A bisection as JSON, which includes the comparison for its leading step, or as CSV, which has only the steps. */
#include "output/bisection.h"
#include "output/data/diff.h"

static const char *const OUTCOMES[] = {
    [PD_BISECT_COMMIT] = "commit",          [PD_BISECT_SKIPPED] = "skipped",
    [PD_BISECT_MASKED] = "masked",          [PD_BISECT_UNSURE] = "unsure",
    [PD_BISECT_SPREAD] = "spread",          [PD_BISECT_NO_REGRESSION] = "no-regression",
    [PD_BISECT_UNCONFIRMED] = "unconfirmed"};

static void write_change(struct pd_fields *fields, struct pd_test change) {
    change.estimate = pd_rounded(change.estimate);
    pd_fields_number(fields, "estimate", change.estimate);
    pd_document_interval(fields, change);
}

static void write_followed(struct pd_fields *fields, const struct pd_bisection *bisection) {
    static const char *const COSTS[] = {[PD_FOLLOW_CHARGED] = "charged",
                                        [PD_FOLLOW_SUBTREE] = "subtree",
                                        [PD_FOLLOW_SELF] = "self",
                                        [PD_FOLLOW_TOTAL] = "total",
                                        [PD_FOLLOW_RUN] = "run"};
    if (!pd_bisection_has_regression(bisection)) {
        pd_fields_string(fields, "followed", NULL);
        return;
    }
    pd_fields_open(fields, "followed");
    pd_fields_string(fields, "name", bisection->followed);
    pd_fields_string(fields, "cost", COSTS[bisection->cost]);
    write_change(fields, bisection->change);
    pd_fields_close(fields);
}

static void write_suspects(struct pd_fields *fields, const pd_commits *suspects) {
    pd_fields_open_list(fields, "suspects");
    PD_EACH (commit, *suspects) {
        pd_fields_open(fields, NULL);
        pd_fields_string(fields, "commit", commit->id);
        pd_fields_string(fields, "subject", commit->subject);
        pd_fields_string(fields, "author", commit->author);
        pd_fields_string(fields, "date", commit->date);
        pd_fields_close(fields);
    }
    pd_fields_close_list(fields);
}

static void write_step(struct pd_fields *fields, const struct pd_bisection *bisection,
                       const struct pd_bisection_step *step) {
    bool is_named = step->outcome == PD_BISECT_COMMIT && step->suspects.count;
    pd_fields_open_row(fields);
    pd_fields_string(fields, "outcome", OUTCOMES[step->outcome]);
    pd_fields_string(fields, "commit", is_named ? step->suspects.items->id : NULL);
    pd_fields_string(fields, "subject", is_named ? step->suspects.items->subject : NULL);
    pd_fields_string(fields, "before", step->before);
    pd_fields_string(fields, "after", step->after);
    write_change(fields, step->change);
    pd_fields_number(fields, "share", pd_rounded(step->change.estimate / bisection->change.estimate));
    if (pd_fields_are_json(fields)) {
        write_suspects(fields, &step->suspects);
    }
    pd_fields_close_row(fields);
}

static void write_steps(struct pd_fields *fields, const struct pd_bisection *bisection) {
    PD_EACH (step, bisection->steps) {
        write_step(fields, bisection, step);
    }
}

void pd_write_bisection_data(const struct pd_listing *listing, const struct pd_bisection *bisection,
                             const struct pd_findings *findings) {
    struct pd_fields fields = pd_document_start(listing, findings->comparison->study);
    if (!pd_fields_are_json(&fields)) {
        write_step(&fields, bisection, &(struct pd_bisection_step){0});
        write_steps(&fields, bisection);
        pd_document_finish(&fields);
        return;
    }
    pd_fields_string(&fields, "outcome", OUTCOMES[bisection->outcome]);
    pd_fields_string(&fields, "commit", bisection->outcome == PD_BISECT_COMMIT ? bisection->steps.items->after : NULL);
    pd_fields_string(&fields, "good", bisection->good);
    pd_fields_string(&fields, "bad", bisection->bad);
    write_followed(&fields, bisection);
    pd_fields_open_list(&fields, "steps");
    write_steps(&fields, bisection);
    pd_fields_close_list(&fields);
    pd_fields_open_list(&fields, "files");
    PD_EACH (file, bisection->files) {
        pd_fields_string(&fields, NULL, *file);
    }
    pd_fields_close_list(&fields);
    pd_fields_open_list(&fields, "skipped");
    PD_EACH (skipped, bisection->skipped) {
        pd_fields_open_row(&fields);
        pd_fields_string(&fields, "commit", skipped->id);
        pd_fields_string(&fields, "reason", skipped->reason);
        pd_fields_close_row(&fields);
    }
    pd_fields_close_list(&fields);
    pd_document_findings(&fields, listing, findings);
}
