/* Xdebug's tracer for PHP. */
#include "record/profiler.h"

static bool prepare(const struct pd_profiling *profiling, struct pd_error *error) {
    const char *interpreter = profiling->target->launch.words.items[0];
    struct pd_launch trial = {0};
    PD_ADD_STRINGS(&trial.words, interpreter, "-r",
                   "exit(version_compare((string) phpversion('xdebug'), '3') < 0 ? 1 : 0);");
    char *answer = pd_try_launch(profiling, interpreter, &trial, error);
    bool is_loaded = answer != NULL;
    free(answer);
    return is_loaded ||
           pd_fail(error, "%s does not load Xdebug 3; install php-xdebug (Debian), or use 'pecl install xdebug'",
                   interpreter);
}

static void launch(const struct pd_profiling *profiling, struct pd_launch *launch) {
    const pd_string_list *words = &profiling->target->launch.words;
    /* XDEBUG_CONFIG would overrule the settings below. */
    PD_ADD_STRINGS(&launch->environment, "XDEBUG_MODE=profile", "XDEBUG_CONFIG");
    /* PHP parses a setting's text, but not the value of a variable in it. */
    PD_PUSH(launch->environment, pd_format("PROFDIFF_FOLDER=%s", profiling->folder));
    PD_ADD_STRINGS(&launch->words, words->items[0], "-dxdebug.output_dir=${PROFDIFF_FOLDER}",
                   "-dxdebug.profiler_output_name=profile.%p", "-dxdebug.start_with_request=yes",
                   "-dxdebug.use_compression=0", "-dxdebug.profiler_append=0");
    pd_string_list_add_from(&launch->words, words, 1);
}

const struct pd_profiler pd_profiler_xdebug = {
    .name = "xdebug",
    .language = PD_PHP,
    .clock = PD_CLOCK_WALL,
    .plain_variable = "XDEBUG_MODE=off", /* its default mode slows every call too */
    .prepare = prepare,
    .launch = launch,
};
