#include "source/rewriting.h"

#include "base/url.h"
#include "model/merge.h"

/* Sources are resolved from where the script ran, so that their paths do not depend on where the map was found. */
static pd_string_id original_file(struct pd_profile *mapped, struct pd_run_script *script, pd_id source) {
    PD_EXTEND(script->files, (size_t)source + 1);
    if (!script->files.items[source]) {
        struct pd_text link = script->chosen->link;
        char *map_url = pd_url_resolve(script->url, link.size ? link : pd_text_of("map"));
        char *file = pd_url_resolve(pd_text_of(map_url), script->bundle.map->sources.items[source].url);
        script->files.items[source] = pd_profile_string(mapped, pd_text_of(file));
        free(file);
        free(map_url);
    }
    return script->files.items[source];
}

/* PD_NONE if the function has no original. */
static pd_function_id map_function(const struct pd_profile *profile, struct pd_profile *mapped,
                                   struct pd_run_script *script, size_t index, pd_buffer *scratch) {
    static const struct pd_segment START_OF_ONLY_SOURCE = {0};
    const struct pd_source_map *map = script->bundle.map;
    struct pd_generated_function function = script->functions.items[index];
    const struct pd_segment *place = NULL;
    struct pd_text name = {0};
    if (!pd_is_top_level(function)) {
        place = pd_original_place(script->bundle, function);
        name = pd_original_name(script->bundle, function, scratch);
    } else if (map->sources.count == 1 && map->sources.items[0].url.size) {
        place = &START_OF_ONLY_SOURCE;
    }
    if (!place) {
        return PD_NONE;
    }
    pd_string_id module = profile->functions.items[script->ids.items[index]].module;
    struct pd_function original = {.name = pd_profile_string(mapped, name.size ? name : pd_text_of(PD_ANONYMOUS)),
                                   .line = place->original.line + 1,
                                   .variant = place->original.column + 1};
    original.file = original_file(mapped, script, place->source);
    original.module = pd_profile_string(mapped, pd_profile_text(profile, module));
    return pd_profile_function_of_ids(mapped, original);
}

/* A sample's line has no column. So it can be mapped only if the whole generated line comes from one original line. */
static void map_running_line(struct pd_profile *mapped, struct pd_run_script *script, struct pd_frame *frame) {
    const struct pd_segment *segment = frame->line ? pd_segment_of_line(script->bundle.map, frame->line - 1) : NULL;
    pd_string_id file = segment ? original_file(mapped, script, segment->source) : 0;
    frame->file = file == mapped->functions.items[frame->function].file ? 0 : file;
    frame->line = segment ? segment->original.line + 1 : 0;
}

struct pd_profile *pd_rewrite_scripts(const struct pd_profile *profile, pd_run_scripts scripts) {
    pd_buffer scratch = {0};
    struct pd_profile *mapped = pd_profile_new_like(profile);
    pd_function_id *functions = pd_ids_new(profile->functions.count);
    pd_id *script_of = pd_ids_new(profile->functions.count); /* for the functions that are mapped */
    PD_EACH (script, scripts) {
        for (size_t i = 0; script->chosen && i < script->ids.count; i++) {
            pd_function_id id = script->ids.items[i];
            functions[id] = map_function(profile, mapped, script, i, &scratch);
            script_of[id] = functions[id] == PD_NONE ? PD_NONE : (pd_id)(script - scripts.items);
        }
    }
    for (pd_function_id id = 0; id < profile->functions.count; id++) {
        if (functions[id] == PD_NONE) {
            functions[id] = pd_profile_function(mapped, pd_profile_function_text(profile, id));
        }
    }
    pd_frame_id *frames = pd_ids_new(profile->frames.count);
    for (pd_frame_id id = 0; id < profile->frames.count; id++) {
        struct pd_frame frame = profile->frames.items[id];
        pd_id script = script_of[frame.function];
        frame.function = functions[frame.function];
        frame.text = 0;
        if (script == PD_NONE || frame.file) {
            frame.file = pd_profile_string(mapped, pd_profile_text(profile, frame.file));
        } else {
            map_running_line(mapped, &scripts.items[script], &frame);
        }
        frames[id] = pd_profile_frame(mapped, frame);
    }
    pd_profile_merge(mapped, profile, &(struct pd_rewrite){.frames = frames});
    PD_RELEASE(scratch);
    free(frames);
    free(script_of);
    free(functions);
    return mapped;
}
