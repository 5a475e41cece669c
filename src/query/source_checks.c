#include "query/source_checks.h"

#include "base/url.h"
#include "query/line_pairs.h"

enum {
    MOST_NAMED = 3,
    CLOCK_SLACK_S = 2, /* some file systems round times to this */
};

/* Source is checked only for functions with at least this share of the run. */
static const double LEAST_SHARE = 0.002;

/* Files that share a fault, for one warning. */
struct faulty_files {
    struct pd_table seen;
    pd_buffer names;
};

struct checks {
    struct pd_selection selection;
    struct faulty_files missing, too_short, newer, shared;
    bool has_places;
    bool has_scripts;
};

static void add_file(struct faulty_files *files, const char *path) {
    size_t count = files->seen.count;
    pd_table_set(&files->seen, pd_key_of_text(pd_text_of(path)), 0);
    if (files->seen.count > count && count < MOST_NAMED) {
        pd_buffer_format(&files->names, "%s%s", count ? ", " : "", path);
    }
}

/* Releases `files`. */
static void warn_of(struct faulty_files *files, pd_warnings *warnings, enum pd_warning_code code, const char *before,
                    const char *after) {
    if (files->seen.count > MOST_NAMED) {
        pd_buffer_format(&files->names, " and %zu more", files->seen.count - MOST_NAMED);
    }
    if (files->seen.count && warnings) {
        pd_warn(warnings, code, NULL, 0, "%s %s%s", before, pd_buffer_string(&files->names), after);
    }
    pd_table_release(&files->seen);
    PD_RELEASE(files->names);
}

static bool is_newer(const struct pd_sources *sources, size_t side, const struct pd_source_file *file) {
    time_t recorded = sources->sides[side].tree.place.recorded;
    return recorded && file->modified > recorded + CLOCK_SLACK_S;
}

/* Giving one directory for both sides implies that nothing was edited. File times and shifted lines may show
 * otherwise. */
static void check_shared_file(struct checks *checks, pd_id row) {
    const struct pd_study *study = checks->selection.study;
    struct pd_source_file *files[] = {pd_own_file(study, PD_BASE, row), pd_own_file(study, PD_HEAD, row)};
    if (pd_is_shared_file((struct pd_file_pair){{files[0], files[1]}}) &&
        (is_newer(study->sources, PD_BASE, files[PD_BASE]) != is_newer(study->sources, PD_HEAD, files[PD_HEAD]) ||
         pd_shift_of_row(checks->selection, row).has_moved)) {
        files[PD_BASE]->is_misfit = true;
        add_file(&checks->shared, files[PD_BASE]->path);
    }
}

static void check_file(struct checks *checks, size_t side, pd_id row, struct pd_text file) {
    const struct pd_study *study = checks->selection.study;
    struct pd_text path = pd_path_of_line(study, side, row, file);
    const struct pd_named_file *named = pd_named_file(study->sources, side, path);
    const struct pd_source_file *source = pd_files_of_line(study, side, row, file).files[side];
    checks->has_places |= named != NULL;
    checks->has_scripts |= pd_url_is_script(path) || pd_row_on_side(study, side, row).variant;
    if (!source && named && !pd_is_foreign_file(named)) {
        add_file(&checks->missing, named->path);
    } else if (source && named && named->last_line > pd_line_count(source)) {
        add_file(&checks->too_short, source->path);
    } else if (source && !source->is_misfit && is_newer(study->sources, side, source)) {
        add_file(&checks->newer, source->path);
    }
}

static void check_row(struct checks *checks, pd_id row) {
    for (size_t side = 0; side < checks->selection.study->side_count; side++) {
        check_file(checks, side, row, pd_text_of(""));
        struct pd_line_range rest = pd_lines_of_row(checks->selection, side, row);
        while (rest.count) {
            check_file(checks, side, row, pd_take_lines_of_file(&rest).items->file);
        }
    }
}

static pd_ids rows_that_matter(struct pd_selection selection) {
    const struct pd_figures *figures = pd_row_figures(selection);
    size_t last = selection.study->side_count - 1;
    double least = LEAST_SHARE * fabs(pd_overall_figure(selection, last));
    pd_ids rows = {0};
    for (pd_id row = 0; row < selection.study->rows.count; row++) {
        if (fmax(fabs(pd_fullest_cost(figures[row].sides[0])), fabs(pd_fullest_cost(figures[row].sides[last]))) >=
            least) {
            PD_PUSH(rows, row);
        }
    }
    return rows;
}

/* It does not ask for an option that was given. Nor does it suggest --source beside --git, which overrides that. */
static const char *advice_on_missing_source(const struct pd_sources *sources) {
    const struct pd_source_place *place = &sources->sides[PD_BASE].tree.place;
    if (place->is_below_here) {
        return "; say where it is with --source DIR, or with --git";
    }
    return place->commit ? " in git; for source that is not committed, use --base-source and --head-source"
                         : " in the directories that you named";
}

void pd_check_sources(const struct pd_study *study, enum pd_source_need need, pd_warnings *warnings) {
    struct checks checks = {pd_study_chosen(study)};
    pd_ids rows = rows_that_matter(checks.selection);
    if (study->side_count == 2) {
        pd_pair_source_files(study);
        PD_EACH (row, rows) {
            check_shared_file(&checks, *row);
        }
    }
    PD_EACH (row, rows) {
        check_row(&checks, *row);
    }
    PD_RELEASE(rows);
    /* This warning is given even if the user did not ask for source, since wrong lines would mislead. */
    warn_of(&checks.newer, warnings, PD_WARNING_STALE_SOURCE, "the recording is older than",
            ", so lines may have moved since");
    warnings = need == PD_SOURCE_IF_AT_HAND ? NULL : warnings;
    bool is_missed = need == PD_SOURCE_WANTED || !checks.has_scripts;
    warn_of(&checks.missing, is_missed ? warnings : NULL, PD_WARNING_MISSING_SOURCE,
            "found no source file, or several that match, for", advice_on_missing_source(study->sources));
    warn_of(&checks.too_short, warnings, PD_WARNING_STALE_SOURCE, "the profile has lines past the end of",
            ", so that is not the source that ran");
    warn_of(&checks.shared, warnings, PD_WARNING_STALE_SOURCE, "the two sides did not run the same",
            "; give each its own source, with --git A..B or with --base-source and --head-source");
    if (warnings && is_missed && study->side_count == 2 && !checks.has_places) {
        pd_warn(warnings, PD_WARNING_MISSING_SOURCE, NULL, 0,
                "the profile names no files and lines; build with debug information (-g), and record with lines");
    }
    if (warnings && study->sources->diff_fault) {
        pd_warn(warnings, PD_WARNING_MISSING_SOURCE, NULL, 0, "cannot compare the sides' source: %s",
                study->sources->diff_fault);
    }
}
