#include "bisect/commits.h"

#include "base/git.h"
#include "base/process.h"

static bool ask_git(struct pd_process_plan plan, pd_buffer *answer, struct pd_error *error) {
    return pd_process_capture(plan, answer, error) == 0 ||
           pd_fail(error, "git %s failed: %s", plan.arguments[1], error->message);
}

static struct pd_text take_field(struct pd_text *rest) {
    struct pd_text field = pd_text_first(*rest, rest->size ? strnlen(rest->data, rest->size) : 0);
    *rest = pd_text_after(*rest, field.size + 1);
    return field;
}

/* The first word of each line. */
static bool list_ids(const char *const *arguments, pd_string_list *commits, struct pd_error *error) {
    pd_buffer answer = {0};
    bool done = ask_git((struct pd_process_plan){arguments}, &answer, error);
    for (struct pd_text rest = pd_buffer_text(&answer), line; pd_text_take_line(&rest, &line);) {
        PD_PUSH(*commits, pd_text_copy(pd_text_take_word(&line)));
    }
    PD_RELEASE(answer);
    return done;
}

bool pd_list_range(const char *good, const char *bad, pd_string_list *commits, struct pd_error *error) {
    return list_ids(PD_GIT("rev-list", "--topo-order", bad, "--not", good, "--"), commits, error);
}

bool pd_list_ancestry_path(const char *good, const char *bad, pd_string_list *commits, struct pd_error *error) {
    return list_ids(PD_GIT("rev-list", "--topo-order", "--ancestry-path", bad, "--not", good, "--"), commits, error);
}

bool pd_list_midpoints(const char *good, const char *bad, pd_string_list *commits, struct pd_error *error) {
    return list_ids(PD_GIT("rev-list", "--bisect-all", "--ancestry-path", bad, "--not", good, "--"), commits, error);
}

bool pd_is_listed(const pd_string_list *list, const char *text) {
    PD_EACH (each, *list) {
        if (strcmp(*each, text) == 0) {
            return true;
        }
    }
    return false;
}

bool pd_list_merged_tips(const char *good, const char *bad, pd_string_list *tips, struct pd_error *error) {
    pd_buffer merges = {0};
    bool done = ask_git((struct pd_process_plan){PD_GIT("rev-list", "--merges", "--parents", "--ancestry-path", bad,
                                                        "--not", good, "--")},
                        &merges, error);
    for (struct pd_text rest = pd_buffer_text(&merges), line; pd_text_take_line(&rest, &line);) {
        pd_text_take_word(&line);
        for (struct pd_text word; (word = pd_text_take_word(&line)).size;) {
            char *parent = pd_text_copy(word);
            if (!pd_is_listed(tips, parent) && !pd_is_ancestor(good, parent) && !pd_is_ancestor(parent, good)) {
                pd_string_list_add(tips, parent);
            }
            free(parent);
        }
    }
    PD_RELEASE(merges);
    return done;
}

bool pd_list_changed_files(const char *commit, pd_string_list *files, struct pd_error *error) {
    char *parent = pd_format("%s^", commit);
    pd_buffer answer = {0};
    bool done = ask_git((struct pd_process_plan){PD_GIT("diff-tree", "-r", "-z", "--name-only", parent, commit, "--")},
                        &answer, error);
    for (struct pd_text rest = pd_buffer_text(&answer); rest.size;) {
        PD_PUSH(*files, pd_text_copy(take_field(&rest)));
    }
    PD_RELEASE(answer);
    free(parent);
    return done;
}

bool pd_describe_commits(const pd_string_list *ids, pd_commits *commits, struct pd_error *error) {
    pd_buffer input = {0};
    pd_buffer answer = {0};
    PD_EACH (id, *ids) {
        pd_buffer_format(&input, "%s\n", *id);
    }
    struct pd_process_plan plan = {PD_GIT("rev-list", "--no-walk=unsorted", "--encoding=UTF-8",
                                          "--format=%x00%H%x00%s%x00%aN%x00%as%x00%P%x00", "--stdin"),
                                   .input = pd_buffer_text(&input)};
    bool done = ask_git(plan, &answer, error);
    /* git prints a header line before each commit's fields; the loop's condition skips it. */
    for (struct pd_text rest = pd_buffer_text(&answer); take_field(&rest), rest.size;) {
        struct pd_commit commit = {.id = pd_text_copy(take_field(&rest))};
        commit.subject = pd_text_copy(take_field(&rest));
        commit.author = pd_text_copy(take_field(&rest));
        commit.date = pd_text_copy(take_field(&rest));
        commit.is_merge = pd_text_contains(take_field(&rest), " ");
        PD_PUSH(*commits, commit);
    }
    PD_RELEASE(input);
    PD_RELEASE(answer);
    return done;
}

void pd_commits_release(pd_commits *commits) {
    PD_EACH (commit, *commits) {
        free(commit->id);
        free(commit->subject);
        free(commit->author);
        free(commit->date);
    }
    PD_RELEASE(*commits);
}
