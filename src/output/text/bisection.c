/* A bisection as text: the cost that was followed, the commit or the reason why none can be named, and the causes. */
#include "output/bisection.h"
#include "output/text/phrases.h"

enum { MOST_SUSPECTS_SHOWN = 12, MOST_FILES_SHOWN = 5 };

struct page {
    struct pd_grid grid;
    const struct pd_bisection *bisection;
    const struct pd_study *study;
    enum pd_unit unit;
};

static void say_range(struct pd_grid *grid, const char *before, const char *after) {
    pd_grid_say(grid, "%.12s..%.12s", before, after);
}

static void say_change(struct page *page, struct pd_test change) {
    pd_grid_say(&page->grid, "%s", pd_change(change.estimate, page->unit).text);
    if (change.margin > 0 && isfinite(change.margin)) {
        pd_grid_say(&page->grid, " (%s)",
                    pd_interval(change.estimate - change.margin, change.estimate + change.margin, page->unit).text);
    }
}

static const char MORE_POWER[] = "Give the command more work or a longer --max-time, or use --profiler callgrind.";

static void suggest_self_costs(struct page *page, const struct pd_findings *findings) {
    PD_EACH (row, findings->listed) {
        if (pd_shown_verdict(findings->comparison, *row) == PD_REGRESSED) {
            pd_grid_say(&page->grid, "The self cost of ");
            pd_say_distinct_row(&page->grid, page->study, *row);
            pd_grid_say(&page->grid, " did rise; to bisect that, name it with --function.");
            pd_grid_end_paragraph(&page->grid, PD_TONE_PLAIN);
            return;
        }
    }
}

static void write_no_regression(struct page *page, const struct pd_findings *findings) {
    const struct pd_bisection *bisection = page->bisection;
    struct pd_grid *grid = &page->grid;
    bool is_ruled_out = bisection->outcome == PD_BISECT_NO_REGRESSION;
    bool is_noisy = findings->comparison->has_intervals;
    pd_grid_say(grid, !is_ruled_out ? "No regression could be confirmed"
                      : is_noisy    ? "No regression was found"
                                    : "There is no regression");
    if (bisection->wanted) {
        pd_grid_say(grid, " of --function ");
        pd_grid_name(grid, pd_text_of(bisection->wanted));
    }
    pd_grid_say(grid, " in ");
    say_range(grid, bisection->good, bisection->bad);
    pd_grid_say(grid, "%s, so nothing was bisected.", bisection->excused ? " beyond --threshold and --allow" : "");
    pd_grid_end_paragraph(grid, is_ruled_out ? PD_TONE_STRONG : PD_TONE_DOUBTFUL);
    if (is_noisy && bisection->could_hide > 0) {
        pd_grid_say(grid, "Noise could still hide a regression of up to %s of the run. ",
                    pd_share(bisection->could_hide / bisection->good_total).text);
    }
    if (is_noisy || !is_ruled_out) {
        pd_grid_say(grid, "%s", is_ruled_out ? "A lower --threshold looks for smaller ones." : MORE_POWER);
        pd_grid_end_paragraph(grid, PD_TONE_PLAIN);
    }
    if (!bisection->wanted && !bisection->excused) {
        suggest_self_costs(page, findings);
    }
}

static void write_regression(struct page *page) {
    const struct pd_bisection *bisection = page->bisection;
    struct pd_grid *grid = &page->grid;
    pd_grid_say(grid, "In ");
    say_range(grid, bisection->good, bisection->bad);
    pd_grid_say(grid, " (%zu commit%s), ", bisection->commit_count, pd_plural(bisection->commit_count));
    if (bisection->followed) {
        pd_say_name(grid, pd_text_of(bisection->followed));
        pd_grid_say(grid, "%s", bisection->cost == PD_FOLLOW_TOTAL ? " with its callees" : "");
    } else {
        pd_grid_say(grid, "the run as a whole");
    }
    pd_grid_say(grid, " regressed by ");
    say_change(page, bisection->change);
    pd_grid_say(grid, " in ");
    pd_grid_name(grid, pd_text_of(pd_selected_metric(pd_study_chosen(page->study))->name));
    pd_grid_say(grid, "%s, %s of the run.", pd_per_phrase(page->study),
                pd_share(bisection->change.estimate / bisection->good_total).text);
    if (bisection->skipped.count) {
        pd_grid_say(grid, " The search skipped %zu commit%s.", bisection->skipped.count,
                    pd_plural(bisection->skipped.count));
    }
    pd_grid_end_paragraph(grid, PD_TONE_PLAIN);
}

static void write_steps(struct page *page) {
    const struct pd_bisection *bisection = page->bisection;
    struct pd_grid *grid = &page->grid;
    pd_grid_column(grid, "commit", PD_COLUMN_WORDS);
    pd_grid_column(grid, "change", PD_COLUMN_FIGURES);
    pd_grid_column(grid, "share", PD_COLUMN_FIGURES);
    pd_grid_column(grid, "subject", PD_COLUMN_NAMES);
    PD_EACH (step, bisection->steps) {
        bool is_one = step->suspects.count == 1;
        bool is_unsure = step->outcome == PD_BISECT_UNSURE;
        if (is_one) {
            pd_grid_say(grid, "%.12s", step->after);
        } else {
            say_range(grid, step->before, step->after);
        }
        pd_grid_end_cell(grid, PD_TONE_PLAIN);
        say_change(page, step->change);
        pd_grid_end_cell(grid, PD_TONE_PLAIN);
        pd_grid_cell(grid, pd_share(step->change.estimate / bisection->change.estimate).text);
        if (is_one) {
            pd_grid_say(grid, "%s", is_unsure ? "(unconfirmed) " : "");
            pd_say_name(grid, pd_text_of(step->suspects.items->subject));
        } else {
            pd_grid_say(grid, "(one of %zu commits; not narrowed down because of %s)", step->suspects.count,
                        is_unsure                           ? "noise"
                        : step->outcome == PD_BISECT_MASKED ? "a larger rise among them"
                                                            : "skipped commits");
        }
        pd_grid_end_cell(grid, PD_TONE_PLAIN);
    }
    pd_grid_end_table(grid);
}

static void write_rest(struct page *page) {
    double rest = page->bisection->rest;
    pd_grid_say(&page->grid, rest > 0 ? "Smaller changes in other commits add the other %s." : "Other commits save %s.",
                pd_amount(fabs(rest), page->unit).text);
    pd_grid_end_paragraph(&page->grid, PD_TONE_PLAIN);
}

static void write_commit(struct page *page, const struct pd_bisection_step *step) {
    const struct pd_bisection *bisection = page->bisection;
    const struct pd_commit *commit = step->suspects.items;
    struct pd_grid *grid = &page->grid;
    bool is_alone = bisection->steps.count == 1 && bisection->rest <= 0;
    pd_grid_say(grid, "%s %s  ", is_alone ? "The commit is" : "The largest step is", commit->id);
    pd_say_name(grid, pd_text_of(commit->subject));
    pd_grid_end_paragraph(grid, PD_TONE_STRONG);
    pd_grid_say(grid, "By ");
    pd_say_name(grid, pd_text_of(commit->author));
    pd_grid_say(grid, ", ");
    pd_say_name(grid, pd_text_of(commit->date));
    pd_grid_say(grid, ". It adds ");
    say_change(page, step->change);
    pd_grid_say(grid, "%s, %s of the regression, and changes %s",
                commit->is_merge ? " on top of what its merged branch adds" : "",
                pd_share(step->change.estimate / bisection->change.estimate).text,
                bisection->files.count ? "" : "no file");
    for (size_t i = 0; i < bisection->files.count && i < MOST_FILES_SHOWN; i++) {
        pd_grid_say(grid, "%s", i ? ", " : "");
        pd_say_name(grid, pd_text_of(bisection->files.items[i]));
    }
    if (bisection->files.count > MOST_FILES_SHOWN) {
        pd_grid_say(grid, " and %zu more", bisection->files.count - MOST_FILES_SHOWN);
    }
    pd_grid_say(grid, ".");
    pd_grid_end_paragraph(grid, PD_TONE_PLAIN);
}

static void write_open_range(struct page *page, const struct pd_bisection_step *step) {
    struct pd_grid *grid = &page->grid;
    size_t count = step->suspects.count;
    pd_grid_say(grid, "No commit can be named: ");
    if (step->outcome == PD_BISECT_SKIPPED) {
        pd_grid_say(grid, "some commits cannot be measured, which leaves %zu candidates in ", count);
    } else if (step->outcome == PD_BISECT_MASKED) {
        pd_grid_say(grid, "a far larger rise, which did not last, hides it among the %zu commits of ", count);
    } else {
        pd_grid_say(grid, count == 1 ? "the runs are too noisy to confirm the last candidate, in "
                                     : "the runs are too noisy to narrow down ");
    }
    say_range(grid, step->before, step->after);
    pd_grid_say(grid, ", which adds ");
    say_change(page, step->change);
    pd_grid_say(grid, ".");
    pd_grid_end_paragraph(grid, PD_TONE_DOUBTFUL);
    pd_grid_column(grid, "commit", PD_COLUMN_WORDS);
    pd_grid_column(grid, "subject", PD_COLUMN_NAMES);
    for (size_t i = 0; i < count && i < MOST_SUSPECTS_SHOWN; i++) {
        const struct pd_commit *commit = &step->suspects.items[i];
        pd_grid_say(grid, "%.12s", commit->id);
        pd_grid_end_cell(grid, PD_TONE_PLAIN);
        pd_grid_say(grid, "%s", pd_is_skipped(&page->bisection->skipped, commit->id) ? "(skipped) " : "");
        pd_say_name(grid, pd_text_of(commit->subject));
        pd_grid_end_cell(grid, PD_TONE_PLAIN);
    }
    pd_grid_end_table(grid);
    if (count > MOST_SUSPECTS_SHOWN) {
        pd_grid_say(grid, "%zu more commits; --json lists them.", count - MOST_SUSPECTS_SHOWN);
        pd_grid_end_paragraph(grid, PD_TONE_FAINT);
    }
    if (step->outcome == PD_BISECT_UNSURE) {
        pd_grid_say(grid, "%s", MORE_POWER);
        pd_grid_end_paragraph(grid, PD_TONE_PLAIN);
    }
}

static void write_result(struct page *page) {
    const struct pd_bisection *bisection = page->bisection;
    write_regression(page);
    if (bisection->outcome == PD_BISECT_SPREAD) {
        pd_grid_say(&page->grid, "No commit can be named: the cost crept up in small steps over many commits.%s",
                    bisection->steps.count ? " These commits explain some of it:" : "");
        pd_grid_end_paragraph(&page->grid, PD_TONE_DOUBTFUL);
        write_steps(page);
        return;
    }
    if (bisection->steps.count > 1) {
        pd_grid_say(&page->grid, "It came in %zu steps:", bisection->steps.count);
        pd_grid_end_paragraph(&page->grid, PD_TONE_PLAIN);
        write_steps(page);
    }
    (bisection->outcome == PD_BISECT_COMMIT ? write_commit : write_open_range)(page, bisection->steps.items);
    if (bisection->rest != 0) {
        write_rest(page);
    }
}

void pd_write_bisection_table(const struct pd_listing *listing, const struct pd_bisection *bisection,
                              const struct pd_findings *findings) {
    const struct pd_study *study = findings->comparison->study;
    struct page page = {{.listing = listing}, bisection, study, pd_selected_metric(pd_study_chosen(study))->unit};
    if (pd_bisection_has_regression(bisection)) {
        write_result(&page);
    } else {
        write_no_regression(&page, findings);
    }
    const struct pd_bisection_step *step = pd_leading_step(bisection);
    pd_grid_release(&page.grid);
    fprintf(listing->out, "\n%.12s against %s%.12s:\n%s", step ? step->after : bisection->bad,
            bisection->outcome == PD_BISECT_COMMIT ? "its parent, " : "", step ? step->before : bisection->good,
            listing->style == PD_STYLE_MARKDOWN ? "\n" : "");
    /* The rows of functions would push the cause and its lines off the screen. */
    struct pd_findings brief = *findings;
    if (findings->causes.count || !step) {
        brief.listed.count = brief.left_out = 0;
    }
    pd_write_findings_table(listing, &brief);
}
