#include "formats/oparchive/session.h"

#include "formats/oparchive/sample_file.h"
#include "formats/opreport/listing.h"
#include "model/graph.h"
#include "symbols/binary_search.h"

/* Samples at one place, or on one arc. */
struct tally {
    pd_id metric;
    pd_id thread;
    pd_id caller; /* an address, or PD_NONE */
    struct pd_address place;
    pd_id place_id;
    uint32_t samples;
};

struct session {
    struct pd_reading *reading;
    struct pd_addresses addresses;
    struct pd_table metrics; /* by setting */
    PD_ARRAY(struct tally) tallies;
};

/* One event may be counted twice, with other unit masks or counts; those must not add up. */
static pd_id metric_of(struct session *session, const struct pd_sample_file_name *name) {
    struct pd_profile *profile = session->reading->profile;
    pd_id metric = pd_table_find(&session->metrics, pd_key_of_text(name->setting));
    if (metric == PD_NONE) {
        bool is_taken = pd_profile_find_metric(profile, name->event) != PD_NONE;
        metric =
            pd_reading_metric(session->reading, is_taken ? name->setting : name->event, PD_UNIT_COUNT, PD_KIND_SAMPLED);
    }
    if (metric != PD_NONE) {
        pd_table_set(&session->metrics, pd_key_of_text(name->setting), metric);
        profile->metrics.items[metric].period = (double)name->period;
        profile->metrics.items[metric].counts_periods = name->period > 0;
    }
    return metric;
}

static pd_id thread_of(struct pd_profile *profile, const struct pd_sample_file_name *name) {
    if (!pd_text_is_digits(name->thread)) {
        return PD_EMPTY_CONTEXT;
    }
    char *id = pd_format("%.*s/%.*s", PD_SHOW(name->process), PD_SHOW(name->thread));
    pd_id thread = pd_profile_thread(profile, pd_text_of(""), pd_text_of(id));
    free(id);
    return thread;
}

static pd_id module_of(struct session *session, struct pd_text image, bool is_kernel) {
    struct pd_module module = {.kind = is_kernel ? PD_MODULE_TEXT : PD_MODULE_FILE};
    if (!pd_text_drop_prefix(&image, "{root}")) {
        module.kind = PD_MODULE_NAMELESS;
        if (!pd_text_drop_prefix(&image, "{kern}/")) {
            /* The process id and the addresses after `{anon:NAME}` differ from run to run. */
            pd_text_split(image, "}", &image, NULL);
            pd_text_drop_prefix(&image, "{");
            pd_text_drop_prefix(&image, "anon:");
        }
    }
    return pd_addresses_module(&session->addresses, image, pd_text_of(""), module);
}

static bool read_sample_file(struct session *session, const struct pd_member *member) {
    struct pd_sample_file_name name;
    struct pd_sample_file file;
    struct pd_error cause;
    pd_parse_sample_file_name(pd_text_of(member->path), &name);
    if (!pd_sample_file_open(member->bytes, &file, &cause)) {
        return pd_reading_fail_file(session->reading, "%s: %s", member->path + name.session.size, cause.message);
    }
    struct tally tally = {metric_of(session, &name), thread_of(session->reading->profile, &name), PD_NONE};
    if (tally.metric == PD_NONE) {
        return false;
    }
    pd_id image = module_of(session, name.image, file.is_kernel);
    pd_id callee = name.callee.size ? module_of(session, name.callee, file.callee_is_kernel) : PD_NONE;
    if (callee == PD_NONE) {
        session->addresses.modules.items[image].modified = file.image_modified;
    }
    uint64_t key;
    while (pd_sample_file_take(&file, &key, &tally.samples)) {
        tally.place = (struct pd_address){key, image};
        if (callee != PD_NONE) {
            /* Code that the kernel interrupted made no call. */
            bool is_return = file.is_kernel == file.callee_is_kernel;
            tally.caller = pd_addresses_add(&session->addresses, (struct pd_address){key >> 32, image, is_return});
            tally.place = (struct pd_address){(uint32_t)key, callee};
        }
        PD_PUSH(session->tallies, tally);
    }
    return true;
}

/* An arc's target is either the sampled address or a return address. It is taken as a return address if it is also the
 * source of some arc. */
static void add_places(struct session *session) {
    PD_EACH (tally, session->tallies) {
        struct pd_address as_caller = {tally->place.offset, tally->place.module, true};
        tally->place_id =
            tally->caller != PD_NONE ? pd_table_find(&session->addresses.index, pd_key_of_address(as_caller)) : PD_NONE;
        if (tally->place_id == PD_NONE) {
            tally->place_id = pd_addresses_add(&session->addresses, tally->place);
        }
    }
}

/* oparchive copies whatever is at each path when it runs, which may be a later build. The recorded modification time
 * reveals that, unless the archive was copied without its times. One binary with the right time proves that the times
 * were kept. */
static void check_times(const struct session *session, struct pd_symbol_search *search) {
    const char *mismatch = NULL;
    PD_EACH (module, session->addresses.modules) {
        struct pd_binary *copy = module->modified ? pd_archived_binary(search, module->path) : NULL;
        if (copy && copy->status.st_mtime == module->modified) {
            search->archive_keeps_times = true;
        } else if (copy) {
            mismatch = module->path;
        }
        pd_binary_free(copy);
    }
    if (mismatch && !search->archive_keeps_times) {
        pd_reading_warn(session->reading, PD_WARNING_UNVERIFIED_BINARY, 0,
                        "the archive's %s does not have the recorded modification time; either the archive was copied "
                        "without its times, or the file was rebuilt before oparchive ran",
                        mismatch);
    }
}

static struct pd_frame frame_of(const struct pd_profile *profile, const struct pd_frame_lists *named, pd_id address) {
    return profile->frames.items[named->frames.items[named->ranges.items[address].first]];
}

static void build_graph(const struct session *session, const struct pd_frame_lists *named) {
    struct pd_profile *profile = session->reading->profile;
    PD_EACH (tally, session->tallies) {
        struct pd_frame frame = frame_of(profile, named, tally->place_id);
        pd_id vertex = pd_graph_vertex(profile, frame.function, tally->thread);
        if (tally->caller == PD_NONE) {
            pd_id sample = pd_graph_line_sample(profile, vertex, frame.file, frame.line);
            pd_profile_add_cost(profile, sample, tally->metric, tally->samples);
        } else {
            pd_id caller = pd_graph_vertex(profile, frame_of(profile, named, tally->caller).function, tally->thread);
            pd_graph_add_edge_cost(profile, pd_graph_edge(profile, caller, vertex), tally->metric,
                                   (struct pd_edge_cost){PD_UNKNOWN, tally->samples, tally->samples});
        }
    }
    pd_graph_derive_totals(profile);
}

bool pd_oprofile_read_session(struct pd_reading *reading, const pd_members *files, struct pd_symbol_search search) {
    struct session session = {.reading = reading};
    bool done = true;
    search.has_stray_callers = true;
    search.recorded = (struct timespec){0};
    for (size_t i = 0; done && i < files->count; i++) {
        done = read_sample_file(&session, &files->items[i]);
        if (files->items[i].modified > search.recorded.tv_sec) {
            search.recorded.tv_sec = files->items[i].modified;
        }
    }
    if (done) {
        struct pd_frame_lists named = {0};
        add_places(&session);
        check_times(&session, &search);
        pd_reading_symbolise(reading, &session.addresses, &search, PD_NAME_WITH_PARAMETERS, &named);
        build_graph(&session, &named);
        pd_opreport_add_samples_metric(reading->profile);
        pd_frame_lists_release(&named);
    }
    pd_addresses_release(&session.addresses);
    pd_table_release(&session.metrics);
    PD_RELEASE(session.tallies);
    return done;
}
