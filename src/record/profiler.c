#include "record/profiler.h"

#include "record/shell.h"

/* Within a language, the preferred one comes first. */
static const struct pd_profiler *const PROFILERS[] = {
    &pd_profiler_perf,      &pd_profiler_callgrind, &pd_profiler_gperftools, &pd_profiler_py_spy,
    &pd_profiler_cprofile,  &pd_profiler_yappi,     &pd_profiler_node,       &pd_profiler_xdebug,
    &pd_profiler_heaptrack, &pd_profiler_go,        &pd_profiler_jfr,
};

static const char *const INTERPRETERS[] = {[PD_PYTHON] = "python", [PD_JAVASCRIPT] = "node", [PD_PHP] = "php"};

bool pd_is_template(const char *choice) {
    return pd_text_contains(pd_text_of(choice), "{output}") || pd_text_contains(pd_text_of(choice), "PROFDIFF_OUTPUT");
}

const char *pd_profiler_name_at(size_t index) {
    return index < PD_COUNT_OF(PROFILERS) ? PROFILERS[index]->name : NULL;
}

const struct pd_profiler *pd_profiler_named(const char *name) {
    for (size_t i = 0; name && i < PD_COUNT_OF(PROFILERS); i++) {
        if (strcasecmp(PROFILERS[i]->name, name) == 0) {
            return PROFILERS[i];
        }
    }
    return NULL;
}

static const struct pd_profiler *find_profiler(const char *choice) {
    return pd_is_template(choice) ? &pd_profiler_template : pd_profiler_named(choice);
}

static bool asks_for_dwarf(const struct pd_profiler_settings *settings) {
    return settings->unwinding != PD_UNWIND_FRAME_POINTERS || settings->stack_bytes;
}

static bool takes_settings(const struct pd_profiler *profiler, const struct pd_profiler_settings *settings,
                           struct pd_error *error) {
    if (settings->rate_hz && !profiler->rate_hz) {
        return pd_fail(error, "--rate does not apply to the profiler %s", profiler->name);
    }
    if (settings->has_clock && settings->clock != profiler->clock && !profiler->has_both_clocks) {
        return pd_fail(error, "--clock %s does not apply to the profiler %s", pd_clock_names[settings->clock],
                       profiler->name);
    }
    if (settings->has_work_pattern && profiler->read_report) {
        return pd_fail(error, "--work-pattern does not apply to the profiler %s, which counts the work itself",
                       profiler->name);
    }
    return !asks_for_dwarf(settings) || profiler->can_unwind_dwarf ||
           pd_fail(error, "--%s does not apply to the profiler %s", settings->stack_bytes ? "stack-size" : "call-graph",
                   profiler->name);
}

static struct pd_profiler_settings with_defaults(const struct pd_profiler *profiler,
                                                 struct pd_profiler_settings settings) {
    settings.rate_hz = settings.rate_hz ? settings.rate_hz : profiler->rate_hz;
    settings.clock = settings.has_clock ? settings.clock : profiler->clock;
    if (profiler->can_unwind_dwarf && !settings.has_unwinding) {
        settings.unwinding = PD_UNWIND_DWARF;
        settings.has_unwinding = settings.stack_bytes != 0;
    }
    if (settings.unwinding == PD_UNWIND_DWARF && !settings.stack_bytes) {
        settings.stack_bytes = PD_DEFAULT_STACK_BYTES;
    }
    return settings;
}

bool pd_profiler_check_settings(const struct pd_profiler_settings *settings, struct pd_error *error) {
    if (settings->stack_bytes && settings->has_unwinding && settings->unwinding == PD_UNWIND_FRAME_POINTERS) {
        return pd_fail(error, "--stack-size goes with --call-graph dwarf");
    }
    if (!settings->choice) {
        return true;
    }
    const struct pd_profiler *profiler = find_profiler(settings->choice);
    if (profiler) {
        return takes_settings(profiler, settings, error) && pd_shell_check(settings->choice, error);
    }
    pd_buffer names = {0};
    for (size_t i = 0; i < PD_COUNT_OF(PROFILERS); i++) {
        pd_buffer_format(&names, "%s, ", PROFILERS[i]->name);
    }
    pd_error_set(error, "--profiler takes %sor a command with {output} in it, not '%s'", pd_buffer_string(&names),
                 settings->choice);
    PD_RELEASE(names);
    return false;
}

static bool prepare(const struct pd_profiler *profiler, const struct pd_profiler_settings *wanted,
                    struct pd_profiling *profilings, size_t count, struct pd_error *error) {
    profilings->supervisor->blames_last_job = false;
    for (size_t i = 0; i < count; i++) {
        const struct pd_target *target = profilings[i].target;
        if (profiler->language != PD_NATIVE && !profiler->follows_children && profiler->language != target->language) {
            return pd_fail(error, "%s needs a simple command that starts with %s or with a script for it, not: %s",
                           profiler->name, INTERPRETERS[profiler->language], target->text);
        }
        profilings[i].settings = with_defaults(profiler, *wanted);
        if (!takes_settings(profiler, wanted, error) ||
            (profiler->prepare && !profiler->prepare(&profilings[i], error))) {
            return false;
        }
    }
    return !profiler->prepare_sides || profiler->prepare_sides(profilings, count, error);
}

static bool is_made_for_all(const struct pd_profiler *profiler, const struct pd_profiling *profilings, size_t count) {
    return profiler->is_made_for && profiler->is_made_for(profilings) &&
           profiler->is_made_for(&profilings[count - 1]) &&
           takes_settings(profiler, &profilings->settings, &(struct pd_error){""});
}

const struct pd_profiler *pd_profiler_choose(struct pd_profiling *profilings, size_t count,
                                             struct pd_error *passed_over, struct pd_error *error) {
    passed_over->message[0] = 0;
    const struct pd_profiler_settings wanted = profilings->settings;
    if (wanted.choice) {
        const struct pd_profiler *profiler = find_profiler(wanted.choice);
        return prepare(profiler, &wanted, profilings, count, error) ? profiler : NULL;
    }
    /* A profiler that is made for these commands, such as go for `go test -bench`, has no fallback. */
    for (size_t i = 0; i < PD_COUNT_OF(PROFILERS); i++) {
        if (is_made_for_all(PROFILERS[i], profilings, count)) {
            return prepare(PROFILERS[i], &wanted, profilings, count, error) ? PROFILERS[i] : NULL;
        }
    }
    enum pd_language language = profilings[0].target->language;
    if (language != profilings[count - 1].target->language || asks_for_dwarf(&wanted)) {
        language = PD_NATIVE;
    }
    for (size_t i = 0; i < PD_COUNT_OF(PROFILERS) && !profilings->supervisor->stop_signal; i++) {
        if (PROFILERS[i]->language != language || PROFILERS[i]->never_stands_in) {
            continue;
        }
        if (prepare(PROFILERS[i], &wanted, profilings, count, error)) {
            return PROFILERS[i];
        }
        if (passed_over->message[0]) {
            profilings->supervisor->blames_last_job = false;
        } else {
            *passed_over = *error;
        }
    }
    *error = *passed_over;
    return NULL;
}

bool pd_require_program(const struct pd_profiling *profiling, const char *program, const char *remedy,
                        struct pd_error *error) {
    char *path = pd_target_find_program(&(struct pd_target){.directory = profiling->target->directory}, program);
    bool exists = path != NULL;
    free(path);
    return exists || pd_fail(error, "%s is not installed; %s", program, remedy);
}

void pd_fix_python_hashes(const struct pd_profiling *profiling, struct pd_launch *launch) {
    if (!pd_target_variable(profiling->target, "PYTHONHASHSEED")) {
        pd_string_list_add(&launch->environment, "PYTHONHASHSEED=0");
    }
}

char *pd_try_launch(const struct pd_profiling *profiling, const char *name, struct pd_launch *launch,
                    struct pd_error *error) {
    char *answer =
        pd_supervise_for_answer(profiling->supervisor, pd_target_job(profiling->target, name, launch), error);
    pd_launch_release(launch);
    return answer;
}
