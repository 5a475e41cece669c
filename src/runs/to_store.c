#include "runs/to_store.h"

#include <limits.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#include "base/parallel.h"
#include "runs/input_facts.h"
#include "runs/intake.h"
#include "source/mapping.h"
#include "store/encode.h"
#include "store/times.h"

enum { MOST_PENDING_BYTES = 32 << 20 };

/* One input, as read without lines and with them. */
struct reading {
    enum pd_read_outcome outcome;
    pd_profiles runs[2];
    pd_warnings warnings[2];
    char *error;
};

struct adding {
    struct pd_store *store;
    const struct pd_adding_plan *plan;
    struct reading *readings; /* by input */
    struct pd_mapping *mapping;
    struct pd_work_list work;
    pd_buffer tags;
    const char *tagged_host; /* or NULL */
    char own_host[HOST_NAME_MAX + 1];
    uint64_t batch;

    struct pd_table ids; /* of all entries so far */
    PD_ARRAY(struct pd_new_entry) pending;
    PD_ARRAY(char *) pending_bytes; /* which those borrow */
    size_t pending_size;

    struct pd_added_runs *counts;
    pd_warnings *warnings;
    struct pd_error *error;
};

static void read_input(void *context, size_t index) {
    const struct adding *adding = context;
    struct pd_set_source *source = adding->plan->source;
    struct pd_input *input = &source->inputs.items[index];
    struct reading *reading = &adding->readings[index];
    struct pd_read_options options = source->options;
    options.jobs = source->inputs.count == 1 ? adding->plan->jobs : 1;
    struct pd_error error;
    reading->outcome = pd_input_hold(input, &error) ? PD_READ_DONE : PD_READ_FAILED;
    for (int lines = 0; lines < 2 && reading->outcome == PD_READ_DONE; lines++) {
        options.detail = (struct pd_detail){.lines = lines, .times = true, .labels = true};
        reading->outcome = pd_input_read(input, &options, &reading->runs[lines], &reading->warnings[lines], &error);
    }
    if (reading->outcome != PD_READ_DONE) {
        reading->error = pd_format("%s", error.message);
    } else if (reading->runs[0].count != reading->runs[1].count) {
        reading->outcome = PD_READ_FAILED;
        reading->error = pd_format("%s: it changed while it was read", pd_input_name(input));
    }
    PD_RELEASE(input->content);
}

static void release_reading(struct reading *reading) {
    for (int lines = 0; lines < 2; lines++) {
        PD_EACH (run, reading->runs[lines]) {
            pd_profile_free(*run);
        }
        PD_RELEASE(reading->runs[lines]);
        pd_warnings_release(&reading->warnings[lines]);
    }
    free(reading->error);
    reading->error = NULL;
}

/* Takes over the buffer until the next flush. */
static struct pd_text keep(struct adding *adding, pd_buffer *buffer) {
    struct pd_text text = pd_buffer_text(buffer);
    PD_PUSH(adding->pending_bytes, buffer->items);
    adding->pending_size += buffer->count;
    *buffer = (pd_buffer){0};
    return text;
}

static struct pd_text keep_copy(struct adding *adding, struct pd_text text) {
    pd_buffer copy = {0};
    pd_buffer_add(&copy, text);
    return keep(adding, &copy);
}

static void drop_pending(struct adding *adding) {
    PD_EACH (bytes, adding->pending_bytes) {
        free(*bytes);
    }
    PD_RELEASE(adding->pending_bytes);
    PD_RELEASE(adding->pending);
    adding->pending_size = 0;
}

static bool flush(struct adding *adding) {
    bool done = pd_store_add(adding->store, adding->pending.items, adding->pending.count, adding->error);
    for (size_t i = 0; done && i < adding->pending.count; i++) {
        ++*(adding->pending.items[i].was_added ? &adding->counts->added : &adding->counts->known);
    }
    drop_pending(adding);
    return done;
}

/* A source map will not be available when the run is read from the store, so it is applied now. */
static void apply_source_maps(struct adding *adding, struct pd_input *input, struct pd_profile **profile) {
    struct pd_run_origin origin = {0, pd_input_file(input), adding->plan->source->directories};
    PD_EACH (url, input->mapped_scripts) {
        pd_mapping_add_recorded(adding->mapping, *url, origin);
    }
    struct pd_profile *mapped = pd_map_profile(adding->mapping, *profile, origin);
    if (mapped) {
        pd_profile_free(*profile);
        *profile = mapped;
        pd_string_list_release(&input->mapped_scripts);
        pd_mapping_list_scripts(adding->mapping, &input->mapped_scripts);
    }
}

/* Gives the class of its rows. */
static uint64_t encode(struct adding *adding, const struct reading *reading, size_t run, struct pd_new_entry *added) {
    pd_buffer rows[PD_PART_COUNT] = {0};
    uint64_t class =
        pd_encode_run(reading->runs[0].items[run], &reading->warnings[0], &rows[PD_PART_COSTS], &rows[PD_PART_TIMES]);
    pd_encode_run(reading->runs[1].items[run], &reading->warnings[1], &rows[PD_PART_LINE_COSTS],
                  &rows[PD_PART_LINE_TIMES]);
    if (pd_text_equal(pd_buffer_text(&rows[PD_PART_COSTS]), pd_buffer_text(&rows[PD_PART_LINE_COSTS]))) {
        PD_RELEASE(rows[PD_PART_LINE_COSTS]);
        PD_RELEASE(rows[PD_PART_LINE_TIMES]);
    }
    for (size_t part = 0; part < PD_PART_COUNT; part++) {
        added->rows[part] = keep(adding, &rows[part]);
    }
    return class;
}

static uint64_t take_hash(pd_buffer *bytes) {
    uint64_t hash = pd_wire_hash(pd_buffer_text(bytes)) >> 1;
    PD_RELEASE(*bytes);
    return hash;
}

/* Computes a run's id. Two runs are the same if they have the same content and commit, and the same host and time where
 * the user gives those. If a new run could have identical content, the file name must match too. If nothing else tells
 * versions apart, that file must also not have been rewritten. */
static uint64_t identify(const struct adding *adding, const struct pd_input *input, const struct pd_profile *profile,
                         size_t run, const struct pd_new_entry *added) {
    bool is_exact = profile->metrics.items[pd_profile_default_metric(profile)].kind == PD_KIND_EXACT;
    bool may_repeat = pd_run_fingerprint(profile, run, is_exact).may_repeat;
    pd_buffer bytes = {0};
    pd_wire_put_u64(&bytes, pd_wire_hash(added->rows[PD_PART_COSTS]));
    pd_wire_put_u64(&bytes, pd_wire_hash(added->rows[PD_PART_TIMES]));
    pd_wire_put_count(&bytes, run);
    pd_wire_put_text(&bytes, may_repeat ? added->entry.name : pd_text_of(""));
    pd_wire_put_text(&bytes, added->entry.commit);
    pd_wire_put_text(&bytes, pd_text_of(adding->tagged_host));
    pd_wire_put_double(&bytes, input->plain.wall_ns);
    pd_wire_put_count(&bytes, adding->plan->has_time || input->origin == PD_FROM_ADDRESS ? adding->batch : 0);
    struct stat status;
    if (may_repeat && !added->entry.commit.size && !adding->plan->has_time && !input->is_recorded &&
        pd_input_file(input) && stat(input->path, &status) == 0) {
        pd_wire_put_u64(&bytes, (uint64_t)status.st_mtim.tv_sec);
        pd_wire_put_u64(&bytes, (uint64_t)status.st_mtim.tv_nsec);
    }
    return take_hash(&bytes);
}

/* The part of a URL after `?` may be a secret. */
static struct pd_text name_of(const struct pd_input *input) {
    struct pd_text name = pd_text_of(pd_input_name(input));
    if (input->origin == PD_FROM_ADDRESS) {
        name = pd_text_of(pd_text_end(pd_address_server(input->path)));
        pd_text_split(name, "?", &name, NULL);
        return name;
    }
    while (name.size > 1 && pd_text_drop_suffix(&name, "/")) {
    }
    return pd_text_basename(name);
}

static struct pd_text host_of(const struct adding *adding, const struct pd_input *input,
                              const struct pd_profile *profile) {
    struct pd_text host =
        adding->tagged_host ? pd_text_of(adding->tagged_host) : pd_metadata_get(&profile->metadata, PD_KEY_HOST);
    if (!host.size && input->origin == PD_FROM_ADDRESS) {
        host = pd_address_server(input->path);
        pd_text_split_last(host, "@", NULL, &host);
    }
    return host.size ? host : pd_text_of(adding->own_host);
}

static void describe(struct adding *adding, const struct pd_input *input, const struct pd_profile *profile,
                     struct pd_entry *entry) {
    const struct pd_adding_plan *plan = adding->plan;
    int64_t started;
    struct pd_error unused;
    bool has_start = !plan->has_time && input->started && pd_parse_time(pd_text_of(input->started), &started, &unused);
    pd_buffer facts = {0};
    pd_write_input_facts(&facts, input);
    *entry = (struct pd_entry){.time = has_start ? (uint64_t)started : adding->batch / 1000000,
                               .batch = adding->batch,
                               .has_edits = !plan->commit && input->commit && !input->is_clean,
                               .commit = pd_text_of(plan->commit ? plan->commit : input->commit),
                               .host = keep_copy(adding, host_of(adding, input, profile)),
                               .tags = pd_buffer_text(&adding->tags),
                               .name = name_of(input),
                               .format = pd_text_of(profile->format),
                               .facts = keep(adding, &facts)};
}

static void add_run(struct adding *adding, struct pd_input *input, struct reading *reading, size_t run) {
    for (int lines = 0; lines < 2 && !adding->plan->ignores_source_maps; lines++) {
        apply_source_maps(adding, input, &reading->runs[lines].items[run]);
    }
    const struct pd_profile *profile = reading->runs[0].items[run];
    struct pd_new_entry added = {0};
    describe(adding, input, profile, &added.entry);
    pd_buffer bytes = {0};
    if (reading->runs[0].count > 1) {
        pd_buffer_format(&bytes, "%.*s, run %zu", (int)added.entry.name.size, added.entry.name.data, run + 1);
        added.entry.name = keep(adding, &bytes);
    }
    pd_wire_put_u64(&bytes, encode(adding, reading, run, &added));
    pd_write_input_class(&bytes, input);
    added.entry.class = take_hash(&bytes);
    added.entry.run = identify(adding, input, profile, run, &added);
    pd_wire_put_u64(&bytes, added.entry.run);
    pd_wire_put_text(&bytes, added.entry.tags);
    added.entry.id = take_hash(&bytes);
    size_t count = adding->ids.count;
    if (pd_table_intern(&adding->ids, pd_key_of_number(added.entry.id, 0), count) == count) {
        PD_PUSH(adding->pending, added);
    } else {
        adding->counts->known++;
    }
}

/* A file's warnings are stored with its first run. Warnings of lost cost are stored with every run, so that no run
 * passes a gate by itself. */
static void keep_warnings_of_loss(pd_warnings *warnings) {
    pd_warnings all = *warnings;
    *warnings = (pd_warnings){0};
    PD_EACH (warning, all) {
        if (pd_warning_means_lost_cost(warning->code)) {
            pd_warn(warnings, warning->code, warning->file, warning->line, "%s", warning->message);
        }
    }
    pd_warnings_release(&all);
}

static bool add_runs(struct adding *adding, struct pd_input *input, struct reading *reading) {
    const struct pd_adding_plan *plan = adding->plan;
    const pd_profiles *runs = &reading->runs[0];
    if (!pd_check_selected_run(pd_input_name(input), runs, plan->selected_run, adding->error)) {
        return false;
    }
    for (int lines = 0; lines < 2 && !plan->selected_run; lines++) {
        pd_warn_of_empty_runs(pd_input_name(input), runs, &reading->warnings[lines]);
    }
    PD_EACH (warning, reading->warnings[0]) {
        pd_warn(adding->warnings, warning->code, warning->file, warning->line, "%s", warning->message);
    }
    input->length_ns = plan->source->length_ns > 0 ? plan->source->length_ns : input->length_ns;
    for (size_t run = 0; run < runs->count; run++) {
        if (plan->selected_run && plan->selected_run != run + 1) {
            continue;
        }
        if (adding->work.counts.count) {
            input->plain.work = input->profiled.work = pd_work_list_next(&adding->work);
        }
        if (pd_profile_has_cost(runs->items[run])) {
            add_run(adding, input, reading, run);
            keep_warnings_of_loss(&reading->warnings[0]);
            keep_warnings_of_loss(&reading->warnings[1]);
        }
    }
    return true;
}

static bool collect(void *context, size_t index) {
    struct adding *adding = context;
    struct pd_input *input = &adding->plan->source->inputs.items[index];
    struct reading *reading = &adding->readings[index];
    bool done = true;
    if (reading->outcome == PD_READ_DONE) {
        done = add_runs(adding, input, reading);
    } else if (reading->outcome == PD_READ_UNKNOWN_FORMAT && input->is_optional) {
        pd_warn(adding->warnings, PD_WARNING_SKIPPED_INPUT, input->path, 0, "skipped, as it is no known profile");
    } else if (reading->outcome == PD_READ_NO_COST && adding->plan->source->inputs.count > 1) {
        pd_work_list_next(&adding->work);
        pd_warn(adding->warnings, PD_WARNING_IDLE_RUN, NULL, 0, "%s; left out as an idle run", reading->error);
    } else {
        done = pd_fail(adding->error, "%s", reading->error);
    }
    release_reading(reading);
    /* Whether a list of counts fits, and whether there are warnings, is known only after the last input. */
    bool may_flush = adding->work.counts.count < 2 && !adding->plan->is_strict;
    return done && (adding->pending_size < MOST_PENDING_BYTES || !may_flush || flush(adding));
}

static int by_text(const void *left, const void *right, void *unused) {
    (void)unused;
    return strcmp(*(const char *const *)left, *(const char *const *)right);
}

static void take_tags(struct adding *adding, pd_words tags) {
    pd_sort(tags.items, tags.count, sizeof *tags.items, by_text, NULL);
    pd_buffer_format(&adding->tags, "\n");
    for (size_t i = 0; i < tags.count; i++) {
        struct pd_text value = pd_text_of(tags.items[i]);
        if (pd_text_drop_prefix(&value, "host=")) {
            adding->tagged_host = value.data;
        } else if (!i || strcmp(tags.items[i], tags.items[i - 1]) != 0) {
            pd_buffer_format(&adding->tags, "%s\n", tags.items[i]);
        }
    }
}

static uint64_t batch_of(const struct pd_adding_plan *plan) {
    struct timespec now = {plan->time};
    if (!plan->has_time) {
        clock_gettime(CLOCK_REALTIME, &now);
    }
    uint64_t microseconds = (uint64_t)now.tv_sec * 1000000 + (uint64_t)now.tv_nsec / 1000;
    return microseconds ? microseconds : 1;
}

bool pd_add_to_store(struct pd_store *store, const struct pd_adding_plan *plan, struct pd_added_runs *counts,
                     pd_warnings *warnings, struct pd_error *error) {
    const pd_inputs *inputs = &plan->source->inputs;
    struct adding adding = {store,
                            plan,
                            PD_NEW(struct reading, inputs->count),
                            pd_mapping_new(),
                            plan->source->work,
                            .batch = batch_of(plan),
                            .counts = counts,
                            .warnings = warnings,
                            .error = error};
    gethostname(adding.own_host, sizeof adding.own_host - 1);
    take_tags(&adding, plan->tags);
    bool done = pd_parallel_for(inputs->count, plan->jobs, read_input, collect, &adding) &&
                pd_work_list_check(&adding.work, error) &&
                (adding.ids.count || pd_fail(error, "%s: there is no run with any cost to add, here or beside it",
                                             pd_input_name(&PD_LAST(*inputs))));
    pd_mapping_warn(adding.mapping, warnings);
    done = done && ((plan->is_strict && warnings->count) || flush(&adding));
    for (size_t i = 0; i < inputs->count; i++) {
        release_reading(&adding.readings[i]);
    }
    drop_pending(&adding);
    pd_table_release(&adding.ids);
    PD_RELEASE(adding.tags);
    pd_mapping_free(adding.mapping);
    free(adding.readings);
    return done;
}
