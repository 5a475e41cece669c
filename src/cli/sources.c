#include "cli/sources.h"

#include <sys/stat.h>

#include "base/git.h"

const struct pd_option pd_git_source_options[] = {
    {"git", 0, "A..B", "The commits that hold the base's and the head's source; for one profile, one revision",
     PD_TEXT(input.source_range)},
    {0},
};

static const struct pd_source_directories HERE = {(const char *const[]){"."}, 1};

static time_t time_of_first_run(const pd_inputs *inputs) {
    time_t first = 0;
    PD_EACH (input, *inputs) {
        struct stat status;
        if (!input->is_optional || !pd_is_script_or_map(input->path)) {
            bool is_known = stat(input->path, &status) == 0 && S_ISREG(status.st_mode);
            first = is_known && (!first || status.st_mtime < first) ? status.st_mtime : first;
        }
    }
    return first;
}

/* The commit in which all runs were recorded, if this repository has it. The caller frees it. */
static char *recorded_commit(const pd_inputs *inputs, bool *is_clean) {
    *is_clean = true;
    PD_EACH (input, *inputs) {
        *is_clean &= input->is_clean;
    }
    const char *commit = pd_common_commit(inputs);
    struct pd_error unused;
    return commit ? pd_git_commit(pd_text_of(commit), &unused) : NULL;
}

static bool use_named_commits(const struct pd_settings *settings, size_t side_count, struct pd_source_choice *choice,
                              struct pd_error *error) {
    const char *range = settings->input.source_range;
    if (!range) {
        for (size_t side = 0; side < side_count; side++) {
            choice->commits[side] = pd_text_copy(pd_text_of(settings->input.source_commits[side]));
        }
        return true;
    }
    if (side_count == 2) {
        return pd_git_range(range, choice->commits, error);
    }
    return strstr(range, "..") ? pd_fail(error, "--git %s names two commits, but there is one profile", range)
                               : (choice->commits[0] = pd_git_commit(pd_text_of(range), error)) != NULL;
}

/* A recording notes the commit that was checked out, but the program may have been built from another. So unless the
 * user asks for source, those commits are used only if the checkout changed between the two recordings. */
static void use_recorded_commits(const struct pd_set_source *sides, enum pd_source_use use,
                                 struct pd_source_choice *choice) {
    struct pd_source_plan *plan = &choice->plan;
    bool is_clean[] = {false, false};
    for (size_t side = 0; side < plan->side_count; side++) {
        if (!sides[side].directories.count) {
            choice->commits[side] = recorded_commit(&sides[side].inputs, &is_clean[side]);
            plan->places[side].directories = HERE;
            plan->places[side].commit = is_clean[side] ? choice->commits[side] : NULL;
            plan->places[side].is_below_here = true;
        }
    }
    char *const *commits = choice->commits;
    bool has_changed = commits[PD_BASE] && commits[PD_HEAD] && is_clean[PD_BASE] &&
                       (!is_clean[PD_HEAD] || strcmp(commits[PD_BASE], commits[PD_HEAD]) != 0);
    bool is_named = sides[0].directories.count || sides[plan->side_count - 1].directories.count;
    plan->need = use == PD_SHOWN_SOURCE ? PD_SOURCE_WANTED : is_named ? PD_SOURCE_OR_MAPS : PD_SOURCE_IF_AT_HAND;
    plan->side_count = use == PD_SHOWN_SOURCE || is_named || has_changed ? plan->side_count : 0;
}

bool pd_choose_source(const struct pd_settings *settings, enum pd_source_use use, const struct pd_set_source *sides,
                      size_t side_count, struct pd_source_choice *choice, struct pd_error *error) {
    enum pd_grouping grouping = settings->query.grouping.by;
    bool pairs_lines = grouping == PD_BY_LINE && side_count == 2;
    bool quotes =
        grouping == PD_BY_FUNCTION && (use == PD_QUOTED_SOURCE || (use == PD_OPTIONAL_SOURCE && side_count == 2));
    if (!pairs_lines && !quotes && use != PD_SHOWN_SOURCE) {
        return !settings->input.source_range ||
               pd_fail(error, "--git supplies source for a comparison by function or by line, so it has no use here");
    }
    struct pd_source_plan *plan = &choice->plan;
    plan->side_count = side_count;
    for (size_t side = 0; side < side_count; side++) {
        const pd_inputs *inputs = &sides[sides[side].inputs.count ? side : 0].inputs;
        plan->places[side] = (struct pd_source_place){sides[side].directories, .recorded = time_of_first_run(inputs)};
    }
    if (!settings->input.source_range && !settings->input.source_commits[PD_BASE]) {
        use_recorded_commits(sides, use, choice);
        return true;
    }
    bool done = use_named_commits(settings, side_count, choice, error);
    plan->need = settings->input.source_range ? PD_SOURCE_WANTED : PD_SOURCE_IF_AT_HAND;
    for (size_t side = 0; side < side_count; side++) {
        plan->places[side].commit = sides[side].directories.own_count ? NULL : choice->commits[side];
    }
    return done;
}

void pd_source_choice_release(struct pd_source_choice *choice) {
    free(choice->commits[PD_BASE]);
    free(choice->commits[PD_HEAD]);
}
