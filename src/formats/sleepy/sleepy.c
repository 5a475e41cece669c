#include "formats/sleepy/sleepy.h"

#include "input/archive.h"

pd_id pd_sleepy_function(struct pd_profile *profile, struct pd_text name, struct pd_text module, struct pd_text file) {
    file.size = pd_text_is(file, "[unknown]") ? 0 : file.size;
    return pd_profile_function(profile, (struct pd_function_text){.name = name, .file = file, .module = module});
}

static bool probe(struct pd_text start) {
    return pd_sleepy_is_capture(start) || pd_sleepy_is_export(start);
}

static bool read_sleepy(struct pd_reading *reading) {
    return pd_looks_like_zip(pd_source_peek(reading->source)) ? pd_sleepy_read_capture(reading)
                                                              : pd_sleepy_read_export(reading);
}

const struct pd_format pd_format_sleepy = {.name = "sleepy", .probe = probe, .read = read_sleepy};
