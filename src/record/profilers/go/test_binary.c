#include "record/profilers/go/test_binary.h"

#include "record/files.h"

/* With -exec, the go command runs this script in place of each test binary. The script saves the binary, its arguments
 * and its environment. This way we need not parse go's flags, and the user's command can be any shell line. */
static const char KEEPER[] = "#!/bin/sh\n"
                             "case $1 in *.test) ;; *) exec \"$@\" ;; esac\n"
                             "kept=$(mktemp -d \"$PROFDIFF_GO_BINARIES/XXXXXX\") && cp \"$1\" \"$kept/binary\" &&\n"
                             "    printf '%s\\0' \"$PWD\" \"$@\" >\"$kept/words\" &&\n"
                             "    env -0 >\"$kept/variables\"\n";

/* Flags of the binary that profdiff sets itself, or that name files which are gone once the go command ends. */
static const struct {
    const char *name;
    bool takes_value;
    const char *why_ignored; /* NULL if nobody would miss it */
} REPLACED_FLAGS[] = {
    {"benchtime", true},
    {"benchmem", false},
    {"v", false},
    {"run", true},
    {"gocoverdir", true},
    {"coverprofile", true, "no coverage is written"},
    {"count", true, "--runs sets the number of runs"},
    {"cpuprofile", true, "profdiff saves the profiles"},
    {"memprofile", true, "profdiff saves the profiles"},
    {"memprofilerate", true, "profdiff counts every allocation"},
};

/* The name in -name, --name or -name=value; else empty. */
static struct pd_text flag_name(struct pd_text word) {
    if (!pd_text_drop_prefix(&word, "--") && !pd_text_drop_prefix(&word, "-")) {
        return (struct pd_text){0};
    }
    pd_text_split(word, "=", &word, NULL);
    return word;
}

bool pd_is_go_benchmark(const char *command) {
    bool has_go = false;
    bool has_test = false;
    for (struct pd_text rest = pd_text_of(command), word; (word = pd_text_take_word(&rest)).size;) {
        pd_text_drop_prefix(&word, "'");
        if (has_test && pd_text_is(flag_name(word), "bench")) {
            return true;
        }
        has_test |= has_go && pd_text_is(word, "test");
        has_go |= pd_text_is(pd_text_basename(word), "go");
    }
    return false;
}

static void take_words(struct pd_go_binary *binary, const pd_string_list *words, size_t first, pd_warnings *warnings) {
    for (size_t i = first; i < words->count; i++) {
        struct pd_text name = flag_name(pd_text_of(words->items[i]));
        size_t flag = pd_text_drop_prefix(&name, "test.") ? 0 : PD_COUNT_OF(REPLACED_FLAGS);
        while (flag < PD_COUNT_OF(REPLACED_FLAGS) && !pd_text_is(name, REPLACED_FLAGS[flag].name)) {
            flag++;
        }
        if (flag == PD_COUNT_OF(REPLACED_FLAGS)) {
            pd_string_list_add(&binary->launch.words, words->items[i]);
            continue;
        }
        struct pd_text value = {0};
        if (!pd_text_split(pd_text_of(words->items[i]), "=", NULL, &value) && REPLACED_FLAGS[flag].takes_value &&
            i + 1 < words->count) {
            value = pd_text_of(words->items[++i]);
        }
        if (pd_text_is(name, "benchtime")) {
            free(binary->benchtime);
            binary->benchtime = pd_text_copy(value);
        }
        if (warnings && REPLACED_FLAGS[flag].why_ignored && !pd_text_is(value, "1")) {
            pd_warn(warnings, PD_WARNING_IGNORED_OPTION, NULL, 0, "Go's -%s has no effect here; %s",
                    REPLACED_FLAGS[flag].name, REPLACED_FLAGS[flag].why_ignored);
        }
    }
}

static pd_string_list read_strings(const char *folder, const char *name) {
    char *path = pd_path_in(folder, name);
    pd_buffer bytes = {0};
    pd_read_small_file(path, &bytes);
    pd_string_list strings = {0};
    size_t size = bytes.count;
    for (const char *start = pd_buffer_string(&bytes), *at = start; at < start + size; at += strlen(at) + 1) {
        pd_string_list_add(&strings, at);
    }
    PD_RELEASE(bytes);
    free(path);
    return strings;
}

static void take_kept(const char *kept, const char *users_flags, pd_warnings *warnings, pd_go_binaries *binaries) {
    pd_string_list words = read_strings(kept, "words");
    pd_string_list variables = read_strings(kept, "variables");
    if (words.count >= 2) {
        struct pd_go_binary binary = {.directory = pd_format("%s", words.items[0])};
        PD_PUSH(binary.launch.words, pd_path_in(kept, "binary"));
        take_words(&binary, &words, 2, warnings);
        PD_PUSH(binary.launch.environment, pd_format("GOFLAGS=%s", users_flags));
        PD_EACH (variable, variables) {
            if (!pd_text_starts(pd_text_of(*variable), "GOFLAGS=") && !pd_text_starts(pd_text_of(*variable), "PWD=")) {
                pd_string_list_add(&binary.launch.environment, *variable);
            }
        }
        PD_PUSH(*binaries, binary);
    }
    pd_string_list_release(&words);
    pd_string_list_release(&variables);
}

/* The user's GOFLAGS. Setting that variable would otherwise hide the flags saved by `go env -w`. The caller frees
 * them. */
static char *find_users_flags(const struct pd_profiling *profiling) {
    const char *program = profiling->target->launch.words.items[0];
    struct pd_launch question = {0};
    PD_ADD_STRINGS(&question.words, pd_text_is(pd_text_basename(pd_text_of(program)), "go") ? program : "go", "env",
                   "-json=false", "GOFLAGS");
    char *flags = pd_try_launch(profiling, "go env", &question, &(struct pd_error){""});
    return flags ? flags : pd_text_copy(pd_text_of(pd_target_variable(profiling->target, "GOFLAGS")));
}

static bool build(const struct pd_profiling *profiling, const char *folder, const char *users_flags,
                  struct pd_error *error) {
    static char *keeper;
    keeper = keeper ? keeper : pd_offer_code(pd_text_of(KEEPER), error);
    if (!keeper) {
        return false;
    }
    const struct pd_target *target = profiling->target;
    struct pd_launch launch = {0};
    pd_string_list_add_from(&launch.words, &target->launch.words, 0);
    PD_PUSH(launch.environment, pd_format("GOFLAGS=%s -exec=%s", users_flags, keeper));
    PD_PUSH(launch.environment, pd_format("PROFDIFF_GO_BINARIES=%s", folder));
    pd_target_redirect(target, &launch);
    char *name = pd_format("the build of the benchmarks (%.200s)", target->text);
    struct pd_job job = pd_target_job(target, name, &launch);
    job.mixes_output = true;
    job.timeout_ns = profiling->timeout_ns;
    bool done = pd_supervise_to_success(profiling->supervisor, &job, error);
    free(name);
    pd_launch_release(&launch);
    return done;
}

static bool is_test_binary(const struct pd_target *target) {
    PD_EACH (word, target->launch.words) {
        if (pd_text_is(flag_name(pd_text_of(*word)), "test.bench")) {
            return !pd_text_is(pd_text_basename(pd_text_of(target->launch.words.items[0])), "go");
        }
    }
    return false;
}

bool pd_go_find_binaries(const struct pd_profiling *profiling, const char *folder, pd_go_binaries *binaries,
                         struct pd_error *error) {
    const struct pd_target *target = profiling->target;
    if (is_test_binary(target)) {
        struct pd_go_binary binary = {0};
        take_words(&binary, &target->launch.words, 0, profiling->warnings);
        pd_string_list_add_from(&binary.launch.environment, &target->launch.environment, 0);
        PD_PUSH(*binaries, binary);
        return true;
    }
    char *users_flags = find_users_flags(profiling);
    bool done = build(profiling, folder, users_flags, error);
    pd_string_list names = pd_list_directory(folder);
    for (size_t i = 0; done && i < names.count; i++) {
        char *kept = pd_path_in(folder, names.items[i]);
        take_kept(kept, users_flags, i ? NULL : profiling->warnings, binaries);
        free(kept);
    }
    pd_string_list_release(&names);
    free(users_flags);
    if (done && !binaries->count) {
        profiling->supervisor->blames_last_job = true;
        return pd_fail(error,
                       "the profiler go needs 'go test -bench' on a package with tests, without -exec or -c, or a test "
                       "binary with -test.bench; not: %s",
                       target->text);
    }
    return done;
}

void pd_go_binary_release(struct pd_go_binary *binary) {
    pd_launch_release(&binary->launch);
    free(binary->directory);
    free(binary->benchtime);
    *binary = (struct pd_go_binary){0};
}
