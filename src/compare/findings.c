#include "compare/findings.h"

enum { MOST_VERDICTS = 40, MOST_VERDICTS_IN_COMMENT = 10, MOST_UNCONFIRMED = 10, MOST_RAW = 15, MOST_MOVED = 10 };
enum { MOST_CAUSES = 8, MOST_CAUSES_IN_COMMENT = 4 }; /* of each verdict */

enum pd_verdict pd_shown_verdict(const struct pd_comparison *comparison, pd_id row) {
    const struct pd_finding *finding = &comparison->findings[row];
    return finding->category == PD_RAW_CHANGE_IN_CALLEES ? PD_NO_EVIDENCE : finding->results[finding->scope].verdict;
}

bool pd_is_told_by_cause(const struct pd_comparison *comparison, pd_id row) {
    PD_EACH (cause, comparison->causes.all) {
        if (pd_change_in_row(&cause->rows, row) / comparison->findings[row].results[PD_SELF].estimate > 0.5) {
            return true;
        }
    }
    return false;
}

static void keep_telling_rows(struct pd_findings *findings, bool is_comment, bool lists_unchanged) {
    enum { VERDICTS, MOVED, OTHERS };
    const struct pd_comparison *comparison = findings->comparison;
    size_t room[] = {[VERDICTS] = is_comment ? MOST_VERDICTS_IN_COMMENT : MOST_VERDICTS,
                     [MOVED] = MOST_MOVED,
                     [OTHERS] = comparison->can_confirm ? MOST_UNCONFIRMED : MOST_RAW};
    size_t kept = 0;
    PD_EACH (row, findings->listed) {
        const struct pd_finding *finding = &comparison->findings[*row];
        int group = pd_shown_verdict(comparison, *row) == PD_MOVED ? MOVED : finding->is_leading ? VERDICTS : OTHERS;
        bool follows_better = kept && comparison->findings[findings->listed.items[0]].category != finding->category;
        bool is_dull =
            finding->category == PD_UNCHANGED || (finding->category == PD_RAW_CHANGE_IN_CALLEES && follows_better);
        bool is_padding = is_comment && group == OTHERS && kept >= (comparison->can_confirm ? 3 : 5);
        if (room[group] && (lists_unchanged || !is_dull) && !is_padding) {
            room[group]--;
            findings->listed.items[kept++] = *row;
        }
    }
    findings->listed.count = kept;
}

static void list_rows(struct pd_findings *findings, struct pd_findings_plan plan) {
    PD_EACH (row, findings->ranking.rows) {
        if (!plan.wanted || plan.wanted[*row]) {
            PD_PUSH(findings->listed, *row);
        }
        findings->any_differs |= findings->comparison->findings[*row].category != PD_UNCHANGED;
    }
    size_t count = findings->listed.count;
    if (plan.limit) {
        findings->listed.count = count < *plan.limit ? count : *plan.limit;
    } else if (plan.audience != PD_FOR_PROGRAMS) {
        keep_telling_rows(findings, plan.audience == PD_FOR_COMMENT, plan.wanted || plan.sort);
    }
    findings->left_out = count - findings->listed.count;
}

/* Regressions do not crowd out the improvements. Suspects are listed only if there is little else to list. */
static void list_causes(struct pd_findings *findings, struct pd_findings_plan plan) {
    const struct pd_causes *causes = &findings->comparison->causes;
    size_t most = plan.audience == PD_FOR_COMMENT ? MOST_CAUSES_IN_COMMENT : MOST_CAUSES;
    size_t taken[PD_MOVED] = {0};
    for (pd_id id = 0; id < causes->all.count; id++) {
        enum pd_verdict verdict = causes->all.items[id].test.verdict;
        bool has_room = plan.limit              ? findings->causes.count < *plan.limit
                        : verdict == PD_SUSPECT ? findings->causes.count < most
                                                : taken[verdict] < most;
        if (!plan.wanted || plan.wanted[causes->all.items[id].row]) {
            taken[verdict] += has_room;
            findings->causes_left_out += !has_room;
            if (has_room) {
                PD_PUSH(findings->causes, id);
            }
        }
    }
}

/* Output for people explains the rows with verdicts. If there can be no verdicts, it explains the largest change. */
static void explain_rows(struct pd_findings *findings, enum pd_audience audience) {
    const struct pd_comparison *comparison = findings->comparison;
    pd_ids rows = {0};
    PD_EACH (row, findings->listed) {
        bool is_largest = row == findings->listed.items && !comparison->can_confirm &&
                          comparison->findings[*row].category == PD_RAW_CHANGE;
        if (audience == PD_FOR_PROGRAMS || is_largest || pd_shown_verdict(comparison, *row) != PD_NO_EVIDENCE) {
            PD_PUSH(rows, *row);
        }
    }
    findings->explanations = pd_explain(comparison, rows.items, rows.count);
    PD_RELEASE(rows);
}

struct pd_findings pd_find(const struct pd_comparison *comparison, struct pd_findings_plan plan) {
    struct pd_findings findings = {.comparison = comparison,
                                   .shows_totals = plan.sort && *plan.sort == PD_SORT_TOTAL,
                                   .has_gate = plan.gate != NULL};
    bool needs_all = plan.audience == PD_FOR_PROGRAMS || plan.limit || plan.wanted || plan.gate || plan.ranks_all;
    findings.ranking = plan.sort ? pd_rank_by_figures(comparison->study, comparison->figures, *plan.sort, SIZE_MAX)
                                 : pd_rank_changes(comparison, needs_all ? SIZE_MAX : MOST_VERDICTS);
    if (plan.gate) {
        findings.gate = pd_gate_decide(comparison, &findings.ranking, *plan.gate);
    }
    list_causes(&findings, plan);
    list_rows(&findings, plan);
    explain_rows(&findings, plan.audience);
    return findings;
}

struct pd_findings pd_find_leading_causes(const struct pd_comparison *comparison, enum pd_audience audience,
                                          const bool *wanted) {
    struct pd_findings findings = {.comparison = comparison};
    const size_t all = SIZE_MAX;
    list_causes(&findings, (struct pd_findings_plan){audience, audience == PD_FOR_PROGRAMS ? &all : NULL, wanted});
    return findings;
}

void pd_findings_release(struct pd_findings *findings) {
    if (findings->explanations) {
        pd_explanations_free(findings->comparison, findings->explanations);
    }
    pd_ranking_release(&findings->ranking);
    PD_RELEASE(findings->causes);
    PD_RELEASE(findings->listed);
    PD_RELEASE(findings->gate.reasons);
}
