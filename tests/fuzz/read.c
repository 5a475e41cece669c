/* libFuzzer's target for every reader. $PD_FUZZ_FORMAT names the format; without it, detection is fuzzed too.
 * What a reader accepts also goes through the analysis, which must cope with any profile. */
#include "read/read.h"
#include "identity/match.h"
#include "model/costs.h"
#include "model/estimate.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static void analyse(const struct pd_profile *profile) {
    struct pd_slice slice = pd_slice_new(profile, 0);
    struct pd_cost *costs = pd_function_costs(slice);
    bool *is_present = pd_present_functions(profile);
    pd_function_edges edges = pd_edge_costs(slice);
    PD_RELEASE(edges);
    const struct pd_build build = {slice, costs, is_present};
    struct pd_counterparts counterparts = pd_match_functions((struct pd_build[]){build, build}, PD_BY_FUNCTION);
    free(counterparts.earlier);
    free(counterparts.is_renamed);
    free(is_present);
    free(costs);
    pd_slice_release(&slice);
    if (profile->shape == PD_SHAPE_GRAPH) {
        pd_profile_free(pd_estimate_stacks(profile, 0, PD_SPLIT_PROPORTIONAL));
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    const char *name = getenv("PD_FUZZ_FORMAT");
    struct pd_read_options options = {.format = name ? pd_format_named(name) : NULL,
                                      .detail = {.lines = size % 2, .times = size / 2 % 2, .labels = size / 4 % 2},
                                      .jobs = 1};
    struct pd_source *source = pd_source_of_stream(pd_stream_of_memory((struct pd_text){(const char *)data, size}));
    pd_profiles runs = {0};
    pd_warnings warnings = {0};
    struct pd_error error;
    pd_read_source("-", source, &options, &runs, &warnings, &error);
    PD_EACH (run, runs) {
        if (pd_profile_has_cost(*run)) {
            analyse(*run);
        }
        pd_profile_free(*run);
    }
    PD_RELEASE(runs);
    pd_warnings_release(&warnings);
    return 0;
}
