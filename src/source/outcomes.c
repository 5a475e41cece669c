#include "source/outcomes.h"

#include "identity/names.h"

struct pd_script_outcome {
    struct pd_text url;
    struct pd_key stem;       /* of the file's name only, so two builds in different directories share it */
    const char *mapped_by[2]; /* by side: the path of a map that was used, or of a run that was saved mapped; or NULL */
    const struct pd_map_file *map; /* one of those maps, or NULL */
    bool is_recorded;              /* some run was saved mapped, which cannot be undone */
    bool is_unmapped[2];           /* by side: in some run */
    const struct pd_map_file *refused;
    char *reason;
    bool is_retracted;
};

static struct pd_key stem_of(struct pd_text url) {
    pd_buffer scratch = {0};
    struct pd_key stem = pd_key_of_text(pd_text_basename(pd_path_stem(url, &scratch)));
    PD_RELEASE(scratch);
    return stem;
}

static struct pd_script_outcome *outcome_of(struct pd_map_outcomes *outcomes, struct pd_text url) {
    pd_id id = pd_strings_intern(&outcomes->urls, url);
    if (id > outcomes->scripts.count) {
        PD_PUSH(outcomes->scripts, (struct pd_script_outcome){pd_strings_text(&outcomes->urls, id), stem_of(url)});
    }
    return &outcomes->scripts.items[id - 1];
}

void pd_note_mapped(struct pd_map_outcomes *outcomes, struct pd_text url, size_t side, const struct pd_map_file *map) {
    struct pd_script_outcome *script = outcome_of(outcomes, url);
    script->mapped_by[side] = map->path;
    script->map = map;
}

void pd_note_recorded(struct pd_map_outcomes *outcomes, struct pd_text url, size_t side, const char *run_path) {
    struct pd_script_outcome *script = outcome_of(outcomes, url);
    script->mapped_by[side] = run_path;
    script->is_recorded = true;
}

void pd_list_mapped(const struct pd_map_outcomes *outcomes, pd_string_list *urls) {
    PD_EACH (script, outcomes->scripts) {
        if (script->map) {
            PD_PUSH(*urls, pd_text_copy(script->url));
        }
    }
}

void pd_note_without_map(struct pd_map_outcomes *outcomes, struct pd_text url, size_t side) {
    outcome_of(outcomes, url)->is_unmapped[side] = true;
}

void pd_note_refused(struct pd_map_outcomes *outcomes, struct pd_text url, size_t side, const struct pd_map_file *map,
                     const char *reason) {
    struct pd_script_outcome *script = outcome_of(outcomes, url);
    script->is_unmapped[side] = true;
    if (!script->refused) {
        script->refused = map;
        script->reason = pd_text_copy(pd_text_of(reason));
    }
}

bool pd_retract_uneven(struct pd_map_outcomes *outcomes) {
    bool any = false;
    PD_EACH (script, outcomes->scripts) {
        if (script->refused && script->map && !script->is_recorded) {
            script->mapped_by[0] = script->mapped_by[1] = NULL;
            script->is_retracted = any = true;
        }
    }
    return any;
}

bool pd_is_retracted(struct pd_map_outcomes *outcomes, struct pd_text url) {
    return outcome_of(outcomes, url)->is_retracted;
}

static bool has_source_like(const struct pd_map_file *map, const struct pd_script_outcome *script) {
    PD_EACH (source, map->map.sources) {
        if (pd_text_equal(pd_text_basename(source->url), pd_text_basename(script->url))) {
            return true;
        }
    }
    return false;
}

/* For a script that is mapped on `side`, returns the other side's build of it if that is not mapped; otherwise NULL. A
 * script that may be one of the map's original sources does not count. */
static const struct pd_script_outcome *unmapped_twin(const struct pd_map_outcomes *outcomes,
                                                     const struct pd_script_outcome *script, size_t side) {
    const struct pd_script_outcome *twin = NULL;
    PD_EACH (other, outcomes->scripts) {
        if (other->stem.low != script->stem.low || other->stem.high != script->stem.high) {
            continue;
        }
        if (other->mapped_by[!side]) {
            return NULL;
        }
        if (other->is_unmapped[!side] && !other->is_unmapped[side] &&
            (other->refused || !script->map || !has_source_like(script->map, other))) {
            twin = other;
        }
    }
    return twin;
}

static void warn_if_uneven(const struct pd_map_outcomes *outcomes, const struct pd_script_outcome *script, size_t side,
                           pd_warnings *warnings) {
    static const char *const SIDES[] = {"base", "head"};
    const char *map = script->mapped_by[side];
    const struct pd_script_outcome *twin =
        script->is_unmapped[!side] && !script->mapped_by[!side] ? script : unmapped_twin(outcomes, script, side);
    if (twin) {
        pd_warn(warnings, PD_WARNING_UNEVEN_SOURCE_MAPS, map, 0,
                "the %s is read through a source map, but none was used for the %s's %.*s, so their functions may not "
                "match; use --%s-source or --no-source-maps",
                SIDES[side], SIDES[!side], PD_SHOW(twin->url), SIDES[!side]);
    } else if (script->is_unmapped[side]) {
        pd_warn(warnings, PD_WARNING_UNEVEN_SOURCE_MAPS, map, 0,
                "only some runs of %.*s are read through a source map, so its functions may be listed twice; use "
                "--source or --no-source-maps",
                PD_SHOW(script->url));
    }
}

void pd_warn_of_outcomes(const struct pd_map_outcomes *outcomes, pd_warnings *warnings) {
    PD_EACH (script, outcomes->scripts) {
        if (script->refused) {
            bool is_broken = script->refused->fault != NULL;
            pd_warn(warnings, is_broken ? PD_WARNING_BROKEN_SOURCE_MAP : PD_WARNING_STALE_SOURCE_MAP,
                    script->refused->path, 0, "the source map is not used: %s; %.*s keeps its generated names%s",
                    script->reason, PD_SHOW(script->url),
                    script->is_retracted ? " in all runs, even those whose map is correct" : "");
        }
        for (size_t side = 0; side < 2; side++) {
            if (script->mapped_by[side]) {
                warn_if_uneven(outcomes, script, side, warnings);
            }
        }
    }
}

void pd_map_outcomes_release(struct pd_map_outcomes *outcomes) {
    PD_EACH (script, outcomes->scripts) {
        free(script->reason);
    }
    PD_RELEASE(outcomes->scripts);
    pd_strings_release(&outcomes->urls);
}
