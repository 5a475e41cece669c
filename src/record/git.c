#include "record/git.h"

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

bool pd_resolve_range(struct pd_supervisor *supervisor, const char *range, char *commits[2], struct pd_error *error) {
    struct pd_text revisions[2] = {pd_text_of(range), {0}};
    bool from_merge_base = pd_text_split(pd_text_of(range), "...", &revisions[0], &revisions[1]);
    if (!from_merge_base) {
        pd_text_split(pd_text_of(range), "..", &revisions[0], &revisions[1]);
    }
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

bool pd_repository_open(struct pd_repository *repository, struct pd_supervisor *supervisor, struct pd_error *error) {
    repository->git_directory = ask_git(supervisor, GIT("rev-parse", "--absolute-git-dir"), error);
    if (!repository->git_directory) {
        return pd_fail(error, "--git needs a git repository here: %s", error->message);
    }
    repository->prefix = ask_git(supervisor, GIT("rev-parse", "--show-prefix"), error);
    if (!repository->prefix) {
        return false;
    }
    struct pd_error ignored;
    char *changes =
        ask_git(supervisor, GIT("--no-optional-locks", "status", "--porcelain", "--untracked-files=no"), &ignored);
    repository->has_uncommitted_changes = changes && changes[0];
    free(changes);
    return true;
}

bool pd_worktree_add(struct pd_worktree *worktree, const struct pd_repository *repository,
                     struct pd_supervisor *supervisor, const char *commit, const char *root, struct pd_error *error) {
    /* Inside a hook these are set, and would point the checkout and the build at the user's own index and files. */
    unsetenv("GIT_DIR");
    unsetenv("GIT_INDEX_FILE");
    unsetenv("GIT_WORK_TREE");
    worktree->root = pd_text_copy(pd_text_of(root));
    struct pd_job job = {.name = "git worktree add",
                         .arguments = GIT("--git-dir", repository->git_directory, "-c", "core.hooksPath=/dev/null",
                                          "worktree", "add", "--quiet", "--detach", root, commit)};
    if (!pd_supervise_to_success(supervisor, &job, error)) {
        return false;
    }
    char *directory = pd_path_in(root, repository->prefix);
    worktree->directory = realpath(directory, NULL);
    free(directory);
    return worktree->directory ||
           pd_fail(error, "--git: commit %.12s lacks the current directory, %s", commit, repository->prefix);
}

/* `git worktree prune` would also drop the user's own worktrees on disks that are not mounted. */
void pd_worktree_remove(struct pd_worktree *worktree, const struct pd_repository *repository) {
    if (!worktree->root) {
        return;
    }
    pd_remove_tree(worktree->root);
    struct pd_process_plan plan = {.arguments = GIT("--git-dir", repository->git_directory, "worktree", "remove",
                                                    "--force", "--force", worktree->root),
                                   .own_group = true};
    struct pd_error ignored;
    pid_t child;
    if (pd_process_start(&plan, &child, &ignored)) {
        pd_process_wait(child);
    }
    free(worktree->root);
    free(worktree->directory);
}

bool pd_is_in_checkout(const struct pd_repository *repository, const char *path) {
    char *here = realpath(".", NULL);
    char *real = path[0] == '/' ? realpath(path, NULL) : NULL;
    bool is_inside = false;
    if (here && real && strlen(here) >= strlen(repository->prefix)) {
        /* The prefix has a slash at its end, where `here` has one before it. */
        size_t root_size = strlen(here) - strlen(repository->prefix);
        is_inside = strncmp(real, here, root_size) == 0 && real[root_size] == '/';
    }
    free(here);
    free(real);
    return is_inside;
}

void pd_repository_release(struct pd_repository *repository) {
    free(repository->git_directory);
    free(repository->prefix);
}
