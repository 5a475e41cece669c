#include "record/profilers/python_interpreter.h"

bool pd_find_python(const struct pd_profiling *profiling, const char *module, struct pd_error *error) {
    char **interpreter = &profiling->target->launch.words.items[0];
    struct pd_launch trial = {0};
    PD_ADD_STRINGS(&trial.words, *interpreter, "-c");
    PD_PUSH(trial.words, pd_format("import sys; sys.path = [p for p in sys.path if p]; import %s; "
                                   "print('', sys.executable, '', sep='\\f')",
                                   module));
    char *answer = pd_try_launch(profiling, *interpreter, &trial, error);
    if (!answer) {
        return false;
    }
    /* The user's sitecustomize.py may print too. */
    struct pd_text executable = pd_text_of(answer);
    pd_text_split_last(executable, "\f", &executable, NULL);
    if (pd_text_split_last(executable, "\f", NULL, &executable)) {
        free(*interpreter);
        *interpreter = pd_text_copy(executable);
    }
    free(answer);
    return true;
}
