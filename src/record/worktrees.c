#include "record/worktrees.h"

#include <unistd.h>

#include "base/process.h"
#include "record/files.h"

#define GIT(...) ((const char *const[]){"git", __VA_ARGS__, NULL})

static char *ask_git(struct pd_supervisor *supervisor, const char *const *arguments, struct pd_error *error) {
    return pd_supervise_for_answer(supervisor, (struct pd_job){.name = "git", .arguments = arguments}, error);
}

static char *find_commit(struct pd_supervisor *supervisor, struct pd_text revision, struct pd_error *error) {
    char *name = pd_text_copy(revision.size ? revision : pd_text_of("HEAD"));
    /* In two steps, since a suffix would become part of a search such as :/text. */
    char *object = ask_git(supervisor, GIT("rev-parse", "--quiet", "--verify", "--end-of-options", name), error);
    char *peeled = pd_format("%s^{commit}", object ? object : "");
    char *commit = object ? ask_git(supervisor, GIT("rev-parse", "--quiet", "--verify", peeled), error) : NULL;
    if (commit && !pd_text_is_hex_digits(pd_text_of(commit))) {
        free(commit);
        commit = NULL;
    }
    if (!commit) {
        pd_error_set(error, "--git: this repository has no commit '%s'", name);
    }
    free(name);
    free(object);
    free(peeled);
    return commit;
}

static bool find_commits(struct pd_worktrees *worktrees, struct pd_supervisor *supervisor, const char *range,
                         struct pd_error *error) {
    struct pd_text revisions[2] = {pd_text_of(range), {0}};
    bool from_merge_base = pd_text_split(pd_text_of(range), "...", &revisions[0], &revisions[1]);
    if (!from_merge_base) {
        pd_text_split(pd_text_of(range), "..", &revisions[0], &revisions[1]);
    }
    char **commits = worktrees->commits;
    for (size_t side = 0; side < 2; side++) {
        commits[side] = find_commit(supervisor, revisions[side], error);
        if (!commits[side]) {
            return false;
        }
    }
    if (from_merge_base) {
        char *merge_base = ask_git(supervisor, GIT("merge-base", commits[0], commits[1]), error);
        free(commits[0]);
        commits[0] = merge_base;
    }
    return commits[0] || pd_fail(error, "--git: the revisions in '%s' have no common ancestor", range);
}

bool pd_worktrees_resolve(struct pd_worktrees *worktrees, struct pd_supervisor *supervisor, const char *range,
                          struct pd_error *error) {
    worktrees->git_directory = ask_git(supervisor, GIT("rev-parse", "--absolute-git-dir"), error);
    if (!worktrees->git_directory) {
        return pd_fail(error, "--git needs a git repository here: %s", error->message);
    }
    worktrees->prefix = ask_git(supervisor, GIT("rev-parse", "--show-prefix"), error);
    if (!worktrees->prefix || !find_commits(worktrees, supervisor, range, error)) {
        return false;
    }
    struct pd_error ignored;
    char *changes =
        ask_git(supervisor, GIT("--no-optional-locks", "status", "--porcelain", "--untracked-files=no"), &ignored);
    worktrees->has_uncommitted_changes = changes && changes[0];
    free(changes);
    /* Inside a hook these are set, and would point the checkout and the build at the user's own index and files. */
    unsetenv("GIT_DIR");
    unsetenv("GIT_INDEX_FILE");
    unsetenv("GIT_WORK_TREE");
    return true;
}

bool pd_worktrees_add(struct pd_worktrees *worktrees, struct pd_supervisor *supervisor, size_t side, const char *root,
                      struct pd_error *error) {
    worktrees->roots[side] = pd_text_copy(pd_text_of(root));
    struct pd_job job = {.name = "git worktree add",
                         .arguments = GIT("--git-dir", worktrees->git_directory, "-c", "core.hooksPath=/dev/null",
                                          "worktree", "add", "--quiet", "--detach", root, worktrees->commits[side])};
    if (!pd_supervise_to_success(supervisor, &job, error)) {
        return false;
    }
    char *directory = pd_path_in(root, worktrees->prefix);
    worktrees->directories[side] = realpath(directory, NULL);
    free(directory);
    return worktrees->directories[side] || pd_fail(error, "--git: commit %.12s lacks the current directory, %s",
                                                   worktrees->commits[side], worktrees->prefix);
}

/* `git worktree prune` would also drop the user's own worktrees on disks that are not mounted. */
static void remove_worktree(const char *git_directory, const char *root) {
    pd_remove_tree(root);
    struct pd_process_plan plan = {
        .arguments = GIT("--git-dir", git_directory, "worktree", "remove", "--force", "--force", root),
        .own_group = true};
    struct pd_error ignored;
    pid_t child;
    if (pd_process_start(&plan, &child, &ignored)) {
        pd_process_wait(child);
    }
}

bool pd_worktrees_is_in_checkout(const struct pd_worktrees *worktrees, const char *path) {
    char *here = realpath(".", NULL);
    char *real = path[0] == '/' ? realpath(path, NULL) : NULL;
    bool is_inside = false;
    if (here && real && strlen(here) >= strlen(worktrees->prefix)) {
        /* The prefix has a slash at its end, where `here` has one before it. */
        size_t root_size = strlen(here) - strlen(worktrees->prefix);
        is_inside = strncmp(real, here, root_size) == 0 && real[root_size] == '/';
    }
    free(here);
    free(real);
    return is_inside;
}

void pd_worktrees_release(struct pd_worktrees *worktrees) {
    for (size_t side = 0; side < 2; side++) {
        if (worktrees->roots[side]) {
            remove_worktree(worktrees->git_directory, worktrees->roots[side]);
        }
        free(worktrees->commits[side]);
        free(worktrees->roots[side]);
        free(worktrees->directories[side]);
    }
    free(worktrees->git_directory);
    free(worktrees->prefix);
    *worktrees = (struct pd_worktrees){0};
}
