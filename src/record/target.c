#include "record/target.h"

#include <ctype.h>
#include <sys/stat.h>
#include <unistd.h>

#include "record/files.h"
#include "record/shell.h"

/* The entry that sets or unsets the variable, or NULL. */
static const char *find_variable(const pd_string_list *environment, struct pd_text name) {
    PD_EACH (entry, *environment) {
        if (pd_text_equal((struct pd_text){*entry, strcspn(*entry, "=")}, name)) {
            return *entry;
        }
    }
    return NULL;
}

const char *pd_target_variable(const struct pd_target *target, const char *name) {
    const char *entry = find_variable(&target->launch.environment, pd_text_of(name));
    return entry ? entry + strlen(name) + 1 : getenv(name);
}

/* Resolves `path` against the command's directory. NULL unless it is a regular file. */
static char *find_file(const struct pd_target *target, const char *path) {
    char *found = target->directory && path[0] != '/' ? pd_path_in(target->directory, path) : pd_format("%s", path);
    struct stat status;
    if (stat(found, &status) != 0 || !S_ISREG(status.st_mode)) {
        free(found);
        return NULL;
    }
    return found;
}

char *pd_target_find_program(const struct pd_target *target, const char *name) {
    if (strchr(name, '/')) {
        return find_file(target, name);
    }
    const char *search_path = pd_target_variable(target, "PATH");
    char *folders = pd_format("%s", search_path ? search_path : "/usr/bin:/bin");
    char *found = NULL;
    for (char *rest = folders; rest && !found;) {
        const char *folder = strsep(&rest, ":");
        char *candidate = pd_path_in(folder[0] ? folder : ".", name);
        found = find_file(target, candidate);
        if (found && access(found, X_OK) != 0) {
            free(found);
            found = NULL;
        }
        free(candidate);
    }
    free(folders);
    return found;
}

static enum pd_language language_of(struct pd_text interpreter) {
    struct pd_text name = pd_text_basename(interpreter);
    while (name.size && (pd_is_digit(name.data[name.size - 1]) || name.data[name.size - 1] == '.')) {
        name.size--;
    }
    if (pd_text_is(name, "python")) {
        return PD_PYTHON;
    }
    if (pd_text_is(name, "node") || pd_text_is(name, "nodejs")) {
        return PD_JAVASCRIPT;
    }
    if (pd_text_is(name, "java")) {
        return PD_JAVA;
    }
    return pd_text_is(name, "php") ? PD_PHP : PD_NATIVE;
}

/* If the program is a script in a known language, puts the interpreter from its `#!` line before it. */
static void name_interpreter(struct pd_target *target, const char *program) {
    char start[256];
    FILE *file = fopen(program, "rbe");
    struct pd_text content = {start, file ? fread(start, 1, sizeof start, file) : 0};
    if (file) {
        fclose(file);
    }
    struct pd_text line;
    if (!pd_text_drop_prefix(&content, "#!") || !pd_text_take_line(&content, &line)) {
        return;
    }
    struct pd_text word = pd_text_take_word(&line);
    while (pd_text_is(pd_text_basename(word), "env") || pd_text_is(word, "-S")) {
        word = pd_text_take_word(&line);
    }
    target->language = language_of(word);
    if (target->language == PD_NATIVE) {
        return;
    }
    pd_string_list words = {0};
    for (; word.size; word = pd_text_take_word(&line)) {
        PD_PUSH(words, pd_text_copy(word));
    }
    pd_string_list_add(&words, program);
    pd_string_list_add_from(&words, &target->launch.words, 1);
    pd_string_list_release(&target->launch.words);
    target->launch.words = words;
}

/* An interpreter's first argument that is a file is taken for its script. */
static char *hash_program(const struct pd_target *target, const char *program) {
    char *script = NULL;
    for (size_t i = 1; target->language != PD_NATIVE && !script && i < target->launch.words.count; i++) {
        if (strcmp(target->launch.words.items[i], "-m") == 0 || strcmp(target->launch.words.items[i], "-c") == 0) {
            break;
        }
        script = find_file(target, target->launch.words.items[i]);
        if (!script && target->language == PD_PYTHON) {
            char *entry = pd_path_in(target->launch.words.items[i], "__main__.py");
            script = find_file(target, entry);
            free(entry);
        }
    }
    char *hash = pd_hash_file(script ? script : program);
    free(script);
    return hash;
}

static bool inspect_program(struct pd_target *target, struct pd_error *error) {
    char **name = &target->launch.words.items[0];
    char *program = pd_target_find_program(target, *name);
    if (!program) {
        return pd_fail(error, "cannot run '%s': there is no such program%s", *name,
                       strchr(*name, '/') ? "" : " on the PATH");
    }
    bool may_run = access(program, X_OK) == 0 || pd_fail(error, "cannot run '%s': it is not executable", *name);
    target->language = language_of(pd_text_of(*name));
    /* A program is looked up on our PATH, not on the one that the child gets. So if the command sets PATH, use the path
     * that was found. */
    if (!strchr(*name, '/') && find_variable(&target->launch.environment, pd_text_of("PATH"))) {
        free(*name);
        *name = pd_format("%s", program);
    }
    if (target->language == PD_NATIVE) {
        name_interpreter(target, program);
    }
    target->program_hash = hash_program(target, program);
    free(program);
    return may_run;
}

static bool is_assignment(const char *word) {
    size_t size = 0;
    while (isalnum((unsigned char)word[size]) || word[size] == '_') {
        size++;
    }
    return size && !pd_is_digit(word[0]) && word[size] == '=';
}

/* Takes `NAME=VALUE ...` or `env NAME=VALUE ...` off the front. */
static bool take_words(struct pd_target *target, const pd_string_list *words, struct pd_error *error) {
    size_t first = words->count > 1 && strcmp(words->items[0], "env") == 0 && is_assignment(words->items[1]);
    for (; first < words->count && is_assignment(words->items[first]); first++) {
        pd_string_list_add(&target->launch.environment, words->items[first]);
    }
    pd_string_list_add_from(&target->launch.words, words, first);
    return target->launch.words.count ? inspect_program(target, error)
                                      : pd_fail(error, "the command names no program: %s", target->text);
}

bool pd_target_of_words(struct pd_target *target, const pd_string_list *words, struct pd_error *error) {
    *target = (struct pd_target){.text = pd_shell_join(words)};
    return take_words(target, words, error);
}

bool pd_target_of_line(struct pd_target *target, const char *line, const char *directory, struct pd_error *error) {
    *target = (struct pd_target){.text = pd_text_copy(pd_text_trim(pd_text_of(line))), .directory = directory};
    pd_string_list words = {0};
    if (!pd_shell_split(target->text, directory, &words, &target->redirections)) {
        PD_ADD_STRINGS(&words, "sh", "-c", target->text);
        target->redirections = NULL;
    }
    bool valid = take_words(target, &words, error);
    pd_string_list_release(&words);
    return valid;
}

static void add_operands_of_env(pd_string_list *words, const pd_string_list *environment) {
    PD_EACH (entry, *environment) {
        if (!strchr(*entry, '=')) {
            PD_ADD_STRINGS(words, "-u", *entry);
        }
    }
    PD_EACH (entry, *environment) {
        if (strchr(*entry, '=')) {
            pd_string_list_add(words, *entry);
        }
    }
}

void pd_target_redirect(const struct pd_target *target, struct pd_launch *launch) {
    if (!target->redirections || !target->redirections[0]) {
        return;
    }
    pd_string_list words = {0};
    PD_ADD_STRINGS(&words, "sh", "-c");
    PD_PUSH(words, pd_format("exec \"$@\" %s", target->redirections));
    pd_string_list_add(&words, "sh");
    /* A preloaded profiler must not start in the shell. */
    if (launch->environment.count) {
        pd_string_list_add(&words, "env");
        add_operands_of_env(&words, &launch->environment);
    }
    pd_string_list_add_from(&words, &launch->words, 0);
    pd_launch_release(launch);
    launch->words = words;
}

struct pd_job pd_target_job(const struct pd_target *target, const char *name, struct pd_launch *launch) {
    for (size_t i = target->launch.environment.count; i-- > 0;) {
        const char *entry = target->launch.environment.items[i];
        if (!find_variable(&launch->environment, (struct pd_text){entry, strcspn(entry, "=")})) {
            pd_string_list_add(&launch->environment, entry);
        }
    }
    if (target->directory) {
        PD_PUSH(launch->environment, pd_format("PWD=%s", target->directory));
    }
    return (struct pd_job){.name = name,
                           .arguments = pd_string_list_terminated(&launch->words),
                           .environment = pd_string_list_terminated(&launch->environment),
                           .directory = target->directory};
}

void pd_launch_release(struct pd_launch *launch) {
    pd_string_list_release(&launch->words);
    pd_string_list_release(&launch->environment);
}

void pd_target_release(struct pd_target *target) {
    free(target->text);
    free(target->program_hash);
    pd_launch_release(&target->launch);
}
