#include "source/mapping.h"

#include "base/url.h"
#include "identity/names.h"
#include "source/outcomes.h"
#include "source/rewriting.h"

struct pd_mapping {
    struct pd_map_search search;
    struct pd_table searched; /* by side, profile's directory and URL: the index in `candidates` */
    PD_ARRAY(pd_map_candidates) candidates;
    struct pd_map_outcomes outcomes;
};

struct run {
    struct pd_mapping *mapping;
    const struct pd_profile *profile;
    struct pd_run_origin origin;
    struct pd_strings urls; /* id - 1 is the index in `scripts` */
    struct pd_strings names;
    pd_run_scripts scripts;
    pd_buffer scratch;
};

struct pd_mapping *pd_mapping_new(void) {
    return PD_NEW(struct pd_mapping, 1);
}

void pd_mapping_free(struct pd_mapping *mapping) {
    PD_EACH (candidates, mapping->candidates) {
        PD_RELEASE(*candidates);
    }
    PD_RELEASE(mapping->candidates);
    pd_table_release(&mapping->searched);
    pd_map_search_release(&mapping->search);
    pd_map_outcomes_release(&mapping->outcomes);
    free(mapping);
}

static bool is_format(const struct run *run, const char *name) {
    return strcmp(run->profile->format, name) == 0;
}

/* In a perf map, the position is part of the name: `JS:*parse /srv/app.js:1:480`. */
static bool may_hold_place(struct pd_text name) {
    return name.size && pd_is_digit(name.data[name.size - 1]) && pd_text_contains(name, "js:");
}

static void gather_scripts(struct run *run) {
    /* Other formats have columns only if profdiff converted them, and then they are already mapped. */
    bool has_columns = is_format(run, "cpuprofile") || is_format(run, "heapprofile") || is_format(run, "trace-event") ||
                       is_format(run, "firefox") || is_format(run, "speedscope");
    for (pd_function_id id = 0; id < run->profile->functions.count; id++) {
        struct pd_function_text function = pd_profile_function_text(run->profile, id);
        if (!has_columns || !function.variant) {
            if (!may_hold_place(function.name)) {
                continue;
            }
            function = pd_function_canonical(function, &run->scratch);
        }
        if (!function.line || !function.variant || !pd_url_is_script(function.file)) {
            continue;
        }
        pd_id url = pd_strings_intern(&run->urls, function.file);
        PD_EXTEND(run->scripts, url);
        struct pd_run_script *script = &run->scripts.items[url - 1];
        script->url = pd_strings_text(&run->urls, url);
        pd_id name = pd_text_is(function.name, PD_ANONYMOUS) ? 0 : pd_strings_intern(&run->names, function.name);
        PD_PUSH(script->functions, (struct pd_generated_function){pd_strings_text(&run->names, name),
                                                                  {function.line - 1, function.variant - 1}});
        PD_PUSH(script->ids, id);
    }
}

static pd_map_candidates find_candidates(struct run *run, struct pd_text url) {
    struct pd_mapping *mapping = run->mapping;
    struct pd_text path = pd_text_of(run->origin.path);
    char *directory = pd_format("%.*s", (int)pd_path_directory(path).size, path.size ? path.data : "");
    run->scratch.count = 0;
    pd_buffer_format(&run->scratch, "%zu %d %s%c", run->origin.side, path.size > 0, directory, '\0');
    pd_buffer_add(&run->scratch, url);
    pd_id id =
        pd_table_intern(&mapping->searched, pd_key_of_text(pd_buffer_text(&run->scratch)), mapping->candidates.count);
    if (id == mapping->candidates.count) {
        const char *beside = directory[0] ? directory : ".";
        PD_PUSH(mapping->candidates,
                pd_find_maps(&mapping->search, url, run->origin.directories, path.size ? beside : NULL));
    }
    free(directory);
    return mapping->candidates.items[id];
}

/* NULL if the candidate fits, and `script->bundle` is then ready. Otherwise the reason, which the caller frees. */
static char *try_candidate(struct run *run, struct pd_run_script *script, const struct pd_map_candidate *candidate) {
    if (candidate->map->fault) {
        return pd_format("%s", candidate->map->fault);
    }
    /* A map without its bundle may be older than the file now at the script's path, so that file need not fit. */
    struct pd_script_file *file =
        candidate->script ? candidate->script : pd_find_script(&run->mapping->search, script->url);
    const struct pd_generated_function *misfit = file ? pd_script_misfit(&file->script, &script->functions) : NULL;
    const char *fault = "the bundle beside it does not have";
    if (!misfit || !candidate->script) {
        script->bundle = (struct pd_bundle){&candidate->map->map, file && !misfit ? &file->script : NULL};
        misfit = pd_map_misfit(script->bundle, &script->functions);
        fault = "it does not match";
    }
    if (!misfit) {
        return NULL;
    }
    return pd_format("it is from another build, since %s the profile's %.*s at line %u, column %u", fault,
                     PD_SHOW(misfit->name.size ? misfit->name : pd_text_of(PD_ANONYMOUS)), misfit->position.line + 1,
                     misfit->position.column + 1);
}

static void shift_columns(struct pd_run_script *script, int shift) {
    PD_EACH (function, script->functions) {
        function->position.column += pd_is_top_level(*function) ? 0 : (uint32_t)shift;
    }
}

static void choose_map(struct run *run, struct pd_run_script *script) {
    /* Older Firefoxes, and some writers of speedscope's format, count columns from 0. */
    bool may_count_from_zero = is_format(run, "firefox") || is_format(run, "speedscope");
    pd_map_candidates candidates = find_candidates(run, script->url);
    PD_EACH (candidate, candidates) {
        char *reason = try_candidate(run, script, candidate);
        bool fits = !reason;
        if (!fits && may_count_from_zero && candidate->script) {
            shift_columns(script, 1);
            char *shifted_reason = try_candidate(run, script, candidate);
            fits = !shifted_reason;
            shift_columns(script, fits ? 0 : -1);
            free(shifted_reason);
        }
        if (reason && !script->reason && !candidate->may_be_original) {
            script->refused = *candidate;
            script->reason = reason;
        } else {
            free(reason);
        }
        if (fits) {
            script->chosen = candidate;
            return;
        }
    }
}

/* A map that was found by file name alone may belong to another script of the same name. */
static bool is_chosen_by_any(const struct run *run, const struct pd_map_file *map) {
    PD_EACH (script, run->scripts) {
        if (script->chosen && script->chosen->map == map) {
            return true;
        }
    }
    return false;
}

static void note_outcome(struct run *run, const struct pd_run_script *script) {
    struct pd_map_outcomes *outcomes = &run->mapping->outcomes;
    if (script->chosen) {
        pd_note_mapped(outcomes, script->url, run->origin.side, script->chosen->map);
    } else if (script->reason && !is_chosen_by_any(run, script->refused.map)) {
        pd_note_refused(outcomes, script->url, run->origin.side, script->refused.map, script->reason);
    } else {
        pd_note_without_map(outcomes, script->url, run->origin.side);
    }
}

struct pd_profile *pd_map_profile(struct pd_mapping *mapping, const struct pd_profile *profile,
                                  struct pd_run_origin origin) {
    struct run run = {mapping, profile, origin};
    gather_scripts(&run);
    bool has_map = false;
    PD_EACH (script, run.scripts) {
        if (!pd_is_retracted(&mapping->outcomes, script->url)) {
            choose_map(&run, script);
        }
        has_map |= script->chosen != NULL;
    }
    PD_EACH (script, run.scripts) {
        note_outcome(&run, script);
    }
    struct pd_profile *mapped = has_map ? pd_rewrite_scripts(profile, run.scripts) : NULL;
    PD_EACH (script, run.scripts) {
        PD_RELEASE(script->functions);
        PD_RELEASE(script->ids);
        PD_RELEASE(script->files);
        free(script->reason);
    }
    PD_RELEASE(run.scripts);
    PD_RELEASE(run.scratch);
    pd_strings_release(&run.urls);
    pd_strings_release(&run.names);
    return mapped;
}

void pd_mapping_add_recorded(struct pd_mapping *mapping, const char *url, struct pd_run_origin origin) {
    pd_note_recorded(&mapping->outcomes, pd_text_of(url), origin.side, origin.path);
}

void pd_mapping_list_scripts(const struct pd_mapping *mapping, pd_string_list *urls) {
    pd_list_mapped(&mapping->outcomes, urls);
}

bool pd_mapping_retract(struct pd_mapping *mapping) {
    return pd_retract_uneven(&mapping->outcomes);
}

void pd_mapping_warn(const struct pd_mapping *mapping, pd_warnings *warnings) {
    pd_warn_of_outcomes(&mapping->outcomes, warnings);
}
