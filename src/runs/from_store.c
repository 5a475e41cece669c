#include "runs/from_store.h"

#include <inttypes.h>

#include "runs/input_facts.h"
#include "store/decode.h"
#include "store/own_query.h"
#include "store/pools.h"
#include "store/times.h"

static char *name_pool(const char *operand, const struct pd_entry *first, const struct pd_entry *last, size_t count) {
    if (count == 1) {
        return pd_format(PD_SELECTOR_PREFIX "run=%016" PRIx64 " (%s)", first->run, first->name.data);
    }
    bool has_one_host = pd_text_equal(first->host, last->host);
    return pd_format("%s (%zu runs of %s%s%s from %s, the first %016" PRIx64 ")", operand, count, first->host.data,
                     has_one_host ? "" : " to ", has_one_host ? "" : last->host.data,
                     pd_spell_time((int64_t)first->time).text, first->run);
}

static struct pd_input input_of_pool(struct pd_store *store, const char *operand, const struct pd_entry *entries,
                                     const pd_id *members, size_t count) {
    const struct pd_entry *first = &entries[members[0]];
    struct pd_stored_input *stored = PD_NEW(struct pd_stored_input, 1);
    *stored = (struct pd_stored_input){
        store, count, {PD_NEW(struct pd_part_address, count), PD_NEW(struct pd_part_address, count)}};
    stored->times[0] = pd_part_address(first, PD_PART_TIMES);
    stored->times[1] = first->parts[PD_PART_LINE_COSTS] ? pd_part_address(first, PD_PART_LINE_TIMES) : stored->times[0];
    struct pd_input input = {PD_FROM_STORE, name_pool(operand, first, &entries[members[count - 1]], count),
                             .stored = stored, .is_clean = true};
    bool has_one_commit = first->commit.size;
    for (size_t i = 0; i < count; i++) {
        const struct pd_entry *entry = &entries[members[i]];
        stored->costs[0][i] = pd_part_address(entry, PD_PART_COSTS);
        stored->costs[1][i] =
            pd_part_address(entry, entry->parts[PD_PART_LINE_COSTS] ? PD_PART_LINE_COSTS : PD_PART_COSTS);
        pd_add_input_facts(&input, entry->facts, count);
        has_one_commit &= pd_text_equal(entry->commit, first->commit);
        input.is_clean &= !entry->has_edits;
    }
    stored->ticket = count == 1 ? pd_store_expect(store, *stored->costs[0], *stored->costs[1]) : 0;
    input.commit = has_one_commit ? pd_text_copy(first->commit) : NULL;
    return input;
}

void pd_add_stored_versions(pd_inputs *inputs, struct pd_store *store, const struct pd_catalog *catalog,
                            const char *operand, size_t most_runs) {
    struct pd_pools pools = pd_pool_runs(catalog, most_runs);
    pd_id first = 0;
    PD_EACH (end, pools.ends) {
        PD_PUSH(*inputs,
                input_of_pool(store, operand, catalog->entries.items, pools.entries.items + first, *end - first));
        first = *end;
    }
    pd_pools_release(&pools);
}

static bool add_queried_runs(pd_inputs *inputs, const char *operand, const struct pd_store_settings *settings,
                             struct pd_error *error) {
    pd_queried_runs runs = {0};
    bool done = pd_run_own_query(settings, operand, &runs, error);
    PD_EACH (run, runs) {
        PD_PUSH(*inputs,
                (struct pd_input){PD_FROM_QUERY, pd_format("%s (run %s)", operand, run->name), .content = run->folded});
        free(run->name);
    }
    PD_RELEASE(runs);
    return done;
}

bool pd_add_stored_inputs(pd_inputs *inputs, const char *operand, const struct pd_store_settings *settings,
                          struct pd_error *error) {
    if (settings->query) {
        return add_queried_runs(inputs, operand, settings, error);
    }
    struct pd_selector selector;
    struct pd_catalog catalog = {0};
    bool done = pd_selector_parse(&selector, operand, error);
    struct pd_store *store = done ? pd_store_shared(settings, PD_STORE_TO_READ, error) : NULL;
    done = store && pd_catalog_select(&catalog, store, &selector, error) &&
           (catalog.entries.count || pd_fail(error, "%s: no run in %s matches; 'profdiff store list' shows what it has",
                                             operand, pd_store_name(store)));
    if (done) {
        pd_add_stored_versions(inputs, store, &catalog, operand, pd_most_stored_runs(settings));
    }
    pd_catalog_release(&catalog);
    pd_selector_release(&selector);
    return done;
}

void pd_stored_input_free(struct pd_stored_input *stored) {
    if (stored) {
        free(stored->costs[0]);
        free(stored->costs[1]);
        free(stored);
    }
}

static bool decode_row(void *decoder, struct pd_stored_row row, struct pd_error *error) {
    return pd_decoder_add(decoder, row, error);
}

bool pd_read_stored_input(const struct pd_input *input, struct pd_detail detail, pd_profiles *runs,
                          pd_warnings *warnings, struct pd_error *error) {
    const struct pd_stored_input *stored = input->stored;
    const struct pd_part_address *times = &stored->times[detail.lines];
    bool reads_times = detail.times && times->part;
    if (reads_times && stored->runs > 1) {
        return pd_fail(error, "%s: stored runs that are averaged have no times; select fewer, or raise --store-runs",
                       input->path);
    }
    struct pd_decoder *decoder = pd_decoder_new(detail, stored->runs, stored->runs + reads_times);
    bool done =
        (stored->runs == 1
             ? pd_store_read_expected(stored->store, stored->ticket, detail.lines, decode_row, decoder, error)
             : pd_store_read(stored->store, stored->costs[detail.lines], stored->runs, decode_row, decoder, error)) &&
        pd_store_read(stored->store, times, reads_times, decode_row, decoder, error);
    struct pd_profile *profile = done ? pd_decoder_finish(decoder, input->path, warnings, error) : NULL;
    pd_decoder_free(decoder);
    if (profile) {
        PD_PUSH(*runs, profile);
    }
    return profile || pd_fail(error, "%s: %s", input->path, error->message);
}
