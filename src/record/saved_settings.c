#include "record/saved_settings.h"

#include "base/number.h"

char *pd_profiler_describe_settings(const struct pd_profiler *profiler, const struct pd_profiler_settings *settings) {
    if (profiler == &pd_profiler_template) {
        return pd_format("%s, %s clock", settings->choice, pd_clock_names[settings->clock]);
    }
    pd_buffer text = {0};
    if (settings->rate_hz) {
        pd_buffer_format(&text, ", %u Hz", settings->rate_hz);
    }
    if (profiler->can_unwind_dwarf) {
        pd_buffer_format(&text, ", %s", settings->unwinding == PD_UNWIND_FRAME_POINTERS ? "fp" : "dwarf");
    }
    if (settings->unwinding == PD_UNWIND_DWARF) {
        pd_buffer_format(&text, ", %u bytes", settings->stack_bytes);
    }
    if (settings->clock != profiler->clock) {
        pd_buffer_format(&text, ", %s clock", pd_clock_names[settings->clock]);
    }
    char *described = text.count ? pd_text_copy(pd_text_after(pd_buffer_text(&text), strlen(", "))) : NULL;
    PD_RELEASE(text);
    return described;
}

static struct pd_profiler_settings parse_settings(struct pd_text rest) {
    struct pd_profiler_settings saved = {0};
    while (rest.size) {
        struct pd_text part = rest;
        if (!pd_text_split(rest, ", ", &part, &rest)) {
            rest.size = 0;
        }
        if (pd_text_drop_suffix(&part, " Hz")) {
            pd_parse_u32(part, &saved.rate_hz);
        } else if (pd_text_drop_suffix(&part, " bytes") && pd_parse_u32(part, &saved.stack_bytes)) {
            saved.unwinding = PD_UNWIND_DWARF;
        } else if (pd_text_is(part, "fp") || pd_text_is(part, "dwarf")) {
            saved.has_unwinding = true;
            saved.unwinding = pd_text_is(part, "fp") ? PD_UNWIND_FRAME_POINTERS : PD_UNWIND_PERFS_OWN_DWARF;
        } else if (pd_text_drop_suffix(&part, " clock")) {
            saved.has_clock = true;
            saved.clock = pd_text_is(part, "wall") ? PD_CLOCK_WALL : PD_CLOCK_CPU;
        }
    }
    return saved;
}

static void adopt_unwinding(struct pd_profiler_settings *settings, const struct pd_profiler_settings *saved) {
    bool is_of_same_kind =
        (settings->unwinding == PD_UNWIND_FRAME_POINTERS) == (saved->unwinding == PD_UNWIND_FRAME_POINTERS);
    if (saved->has_unwinding && !settings->stack_bytes && (!settings->has_unwinding || is_of_same_kind)) {
        settings->has_unwinding = true;
        settings->unwinding = saved->unwinding;
        settings->stack_bytes = saved->stack_bytes;
    }
}

void pd_adopt_saved_settings(struct pd_profiler_settings *settings, const struct pd_manifest *manifest,
                             const char *command) {
    /* A profiler's command template is never taken from the manifest, since that would run a command from a file. */
    const struct pd_profiler *profiler = pd_profiler_named(manifest->traits[PD_TRAIT_PROFILER]);
    bool is_template = pd_text_is(pd_text_of(manifest->traits[PD_TRAIT_PROFILER]), pd_profiler_template.name);
    bool is_same_profiler = is_template
                                ? pd_is_template(settings->choice)
                                : profiler && (!settings->choice || pd_profiler_named(settings->choice) == profiler);
    if (!manifest->runs.count || !is_same_profiler ||
        !pd_text_is(pd_text_of(manifest->traits[PD_TRAIT_COMMAND]), command)) {
        return;
    }
    struct pd_text text = pd_text_of(manifest->traits[PD_TRAIT_SETTINGS]);
    if (is_template) {
        pd_text_split_last(text, ", ", NULL, &text);
    } else {
        settings->choice = profiler->name;
    }
    struct pd_profiler_settings saved = parse_settings(text);
    settings->rate_hz = settings->rate_hz ? settings->rate_hz : saved.rate_hz;
    adopt_unwinding(settings, &saved);
    if (saved.has_clock && !settings->has_clock) {
        settings->has_clock = true;
        settings->clock = saved.clock;
    }
}
