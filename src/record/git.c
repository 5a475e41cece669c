#include "record/git.h"

#include <unistd.h>

#include "base/git.h"
#include "base/process.h"
#include "record/files.h"

bool pd_repository_open(struct pd_repository *repository, struct pd_error *error) {
    repository->git_directory = pd_git_answer(PD_GIT("rev-parse", "--absolute-git-dir"), error);
    repository->prefix = repository->git_directory ? pd_git_answer(PD_GIT("rev-parse", "--show-prefix"), error) : NULL;
    return repository->prefix != NULL;
}

bool pd_worktree_add(struct pd_worktree *worktree, const struct pd_repository *repository,
                     struct pd_supervisor *supervisor, const char *commit, const char *root, struct pd_error *error) {
    /* git sets these for a hook. They would point the checkout and the build at the user's own index and files. */
    unsetenv("GIT_DIR");
    unsetenv("GIT_INDEX_FILE");
    unsetenv("GIT_WORK_TREE");
    worktree->root = pd_text_copy(pd_text_of(root));
    struct pd_job job = {.name = "git worktree add",
                         .arguments = PD_GIT("--git-dir", repository->git_directory, "-c", "core.hooksPath=/dev/null",
                                             "worktree", "add", "--quiet", "--detach", root, commit)};
    if (!pd_supervise_to_success(supervisor, &job, error)) {
        return false;
    }
    char *directory = pd_path_in(root, repository->prefix);
    worktree->directory = realpath(directory, NULL);
    free(directory);
    return worktree->directory ||
           pd_fail(error, "commit %.12s lacks the current directory, %s", commit, repository->prefix);
}

/* This avoids `git worktree prune`, which would also drop the user's own worktrees on disks that are not mounted. */
void pd_worktree_remove(struct pd_worktree *worktree, const struct pd_repository *repository) {
    if (!worktree->root) {
        return;
    }
    pd_remove_tree(worktree->root);
    struct pd_process_plan plan = {.arguments = PD_GIT("--git-dir", repository->git_directory, "worktree", "remove",
                                                       "--force", "--force", worktree->root),
                                   .own_group = true};
    struct pd_error ignored;
    pid_t child;
    if (pd_process_start(&plan, &child, &ignored)) {
        pd_process_wait(child);
    }
    free(worktree->root);
    free(worktree->directory);
    *worktree = (struct pd_worktree){0};
}

bool pd_is_in_checkout(const struct pd_repository *repository, const char *path) {
    char *here = realpath(".", NULL);
    char *real = path[0] == '/' ? realpath(path, NULL) : NULL;
    bool is_inside = false;
    if (here && real && strlen(here) >= strlen(repository->prefix)) {
        /* The prefix ends in a slash and `here` does not, so subtracting it also drops the slash after the root. */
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
