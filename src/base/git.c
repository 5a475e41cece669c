#include "base/git.h"

#include "base/process.h"
#include "base/table.h"

char *pd_git_answer(const char *const *arguments, struct pd_error *error) {
    pd_buffer output = {0};
    char *answer = NULL;
    if (pd_process_capture((struct pd_process_plan){arguments}, &output, error) == 0) {
        struct pd_text text = pd_buffer_text(&output);
        pd_text_drop_suffix(&text, "\n");
        answer = pd_text_copy(text);
    }
    PD_RELEASE(output);
    return answer;
}

static const char *hint_on_fetching(void) {
    struct pd_error ignored;
    char *answer = pd_git_answer(PD_GIT("rev-parse", "--is-shallow-repository"), &ignored);
    bool is_shallow = pd_text_is(pd_text_of(answer), "true");
    free(answer);
    return is_shallow ? "; this is a shallow clone, so fetch the rest with: git fetch --unshallow origin "
                        "'+refs/heads/*:refs/remotes/origin/*' (in GitHub Actions, set fetch-depth: 0; in GitLab, "
                        "GIT_DEPTH: 0)"
                      : "";
}

static void explain_missing_commit(const char *name, struct pd_error *error) {
    char *directory = pd_git_answer(PD_GIT("rev-parse", "--git-dir"), error);
    if (directory) {
        pd_error_set(error, "this repository has no commit '%s'%s", name, hint_on_fetching());
    } else {
        pd_error_set(error, "there is no git repository here: %s", error->message);
    }
    free(directory);
}

char *pd_git_commit(struct pd_text revision, struct pd_error *error) {
    char *name = pd_text_copy(revision.size ? revision : pd_text_of("HEAD"));
    /* In two steps, since a suffix would become part of a search such as :/text. */
    char *object = pd_git_answer(PD_GIT("rev-parse", "--quiet", "--verify", "--end-of-options", name), error);
    char *peeled = pd_format("%s^{commit}", object ? object : "");
    char *commit = object ? pd_git_answer(PD_GIT("rev-parse", "--quiet", "--verify", peeled), error) : NULL;
    if (!pd_text_is_hex_digits(pd_text_of(commit))) {
        free(commit);
        commit = NULL;
        explain_missing_commit(name, error);
    }
    free(name);
    free(object);
    free(peeled);
    return commit;
}

char *pd_merge_base(const char *one, const char *other) {
    struct pd_error ignored;
    return pd_git_answer(PD_GIT("merge-base", one, other), &ignored);
}

bool pd_is_ancestor(const char *ancestor, const char *commit) {
    struct pd_error ignored;
    char *answer = pd_git_answer(PD_GIT("merge-base", "--is-ancestor", ancestor, commit), &ignored);
    bool is_ancestor = answer != NULL;
    free(answer);
    return is_ancestor;
}

bool pd_git_range(const char *range, char *commits[2], struct pd_error *error) {
    struct pd_text revisions[2] = {pd_text_of(range), {0}};
    bool from_merge_base = pd_text_split(pd_text_of(range), "...", &revisions[0], &revisions[1]);
    if (!from_merge_base) {
        pd_text_split(pd_text_of(range), "..", &revisions[0], &revisions[1]);
    }
    for (size_t side = 0; side < 2; side++) {
        commits[side] = pd_git_commit(revisions[side], error);
        if (!commits[side]) {
            return false;
        }
    }
    if (from_merge_base) {
        char *merge_base = pd_merge_base(commits[0], commits[1]);
        free(commits[0]);
        commits[0] = merge_base;
    }
    return commits[0] || pd_fail(error, "the revisions in '%s' have no common ancestor%s", range, hint_on_fetching());
}

bool pd_is_whole_commit_id(struct pd_text text) {
    return (text.size == 40 || text.size == 64) && pd_text_is_hex_digits(text);
}

pd_ids pd_git_order(const char *const *commits, size_t count) {
    struct pd_table places = {0};
    pd_buffer ids = {0};
    for (pd_id place = 0; place < count; place++) {
        if (pd_is_whole_commit_id(pd_text_of(commits[place]))) {
            pd_table_set(&places, pd_key_of_text(pd_text_of(commits[place])), place);
            pd_buffer_format(&ids, "%s\n", commits[place]);
        }
    }
    struct pd_process_plan plan = {PD_GIT("rev-list", "--date-order", "--reverse", "--ignore-missing", "--stdin"),
                                   .input = pd_buffer_text(&ids)};
    pd_buffer history = {0};
    pd_ids known = {0};
    struct pd_error unused;
    if (places.count > 1 && pd_process_capture(plan, &history, &unused) == 0) {
        struct pd_text rest = pd_buffer_text(&history);
        for (struct pd_text commit; pd_text_take_line(&rest, &commit);) {
            pd_id place = pd_table_find(&places, pd_key_of_text(commit));
            if (place != PD_NONE) {
                PD_PUSH(known, place);
            }
        }
    }
    PD_RELEASE(history);
    PD_RELEASE(ids);
    pd_table_release(&places);
    return known;
}
