#include "causes/sites.h"

#include "base/parallel.h"
#include "identity/names.h"

enum { BLOCK_ROWS = 4096 };

struct role_search {
    const struct pd_study *study;
    const struct pd_figures *figures;
    const struct pd_regex *own;
    double least_cost;
    struct pd_platform *platforms[2];
    struct pd_role *roles;
};

bool pd_matches_any_part(const struct pd_regex *regex, struct pd_function_text text) {
    return pd_regex_matches(regex, text.name) || (text.file.size && pd_regex_matches(regex, text.file)) ||
           (text.module.size && pd_regex_matches(regex, text.module));
}

static enum pd_origin origin_of_row(const struct role_search *search, pd_id row) {
    const pd_function_id *functions = search->study->rows.items[row].functions;
    int side = functions[PD_HEAD] != PD_NONE ? PD_HEAD : PD_BASE;
    enum pd_origin origin = pd_origin_of(search->platforms[side], functions[side]);
    if (!search->own) {
        return origin;
    }
    if (pd_matches_any_part(search->own, pd_row_text(search->study, row))) {
        return PD_OWN;
    }
    return origin == PD_OWN ? PD_LIBRARY : origin;
}

static bool is_large(const struct role_search *search, pd_id row) {
    const struct pd_cost *sides = search->figures[row].sides;
    return !(fabs(sides[PD_BASE].total) < search->least_cost && fabs(sides[PD_HEAD].total) < search->least_cost);
}

static struct pd_role role_of(const struct role_search *search, pd_id row, enum pd_origin origin) {
    bool is_one_sided = pd_row_is_one_sided(search->study, row);
    struct pd_role role = {origin, is_large(search, row)};
    role.is_kept = origin == PD_OWN && role.is_large && !is_one_sided;
    role.is_newcomer = origin == PD_OWN && is_one_sided && !pd_name_is_anonymous(pd_row_text(search->study, row).name);
    return role;
}

static void find_roles_of_block(void *context, size_t block) {
    const struct role_search *search = context;
    for (size_t row = block * BLOCK_ROWS; row < (block + 1) * BLOCK_ROWS && row < search->study->rows.count; row++) {
        search->roles[row] = role_of(search, (pd_id)row, origin_of_row(search, (pd_id)row));
    }
}

static void find_platform(void *context, size_t side) {
    struct role_search *search = context;
    search->platforms[side] = pd_platform_of(search->study->sides[side].sum);
}

bool *pd_find_own_rows(const struct pd_study *study, const struct pd_regex *own) {
    struct role_search search = {study, .own = own};
    bool *is_own = PD_NEW(bool, study->rows.count);
    bool rows_are_code = study->query.grouping == PD_BY_FUNCTION || study->query.grouping == PD_BY_LINE;
    pd_parallel_for(study->side_count, study->jobs, find_platform, NULL, &search);
    for (pd_id row = 0; row < study->rows.count; row++) {
        is_own[row] = !rows_are_code || origin_of_row(&search, row) == PD_OWN;
    }
    for (size_t side = 0; side < study->side_count; side++) {
        pd_platform_free(search.platforms[side]);
    }
    return is_own;
}

struct pd_sites pd_sites_new(struct pd_selection selection, const struct pd_regex *own, double least_cost) {
    const struct pd_study *study = selection.study;
    struct pd_sites sites = {.roles = PD_NEW(struct pd_role, study->rows.count), .row_count = study->rows.count};
    struct role_search search = {study, pd_row_figures(selection), own, least_cost, .roles = sites.roles};
    pd_stacks_init(&sites.tree);
    /* With --by line, the rows of a call graph have no callers that could take a library's cost. */
    bool has_lines_of_stacks = study->query.grouping == PD_BY_LINE && study->sides[PD_HEAD].outermost;
    if (study->query.grouping == PD_BY_FUNCTION || has_lines_of_stacks) {
        pd_parallel_for(2, study->jobs, find_platform, NULL, &search);
        pd_parallel_for(study->rows.count / BLOCK_ROWS + 1, study->jobs, find_roles_of_block, NULL, &search);
        pd_platform_free(search.platforms[PD_BASE]);
        pd_platform_free(search.platforms[PD_HEAD]);
    }
    bool has_own = false;
    for (pd_id row = 0; row < study->rows.count; row++) {
        has_own |= sites.roles[row].origin == PD_OWN && sites.roles[row].is_large;
    }
    sites.has_no_own_code = !has_own;
    /* If the profile has only the platform's code, the user is probably working on the platform. */
    for (pd_id row = 0; !has_own && row < study->rows.count; row++) {
        sites.roles[row] = role_of(&search, row, sites.roles[row].origin == PD_IDLE ? PD_IDLE : PD_OWN);
    }
    return sites;
}

void pd_sites_release(struct pd_sites *sites) {
    pd_stacks_release(&sites->tree);
    free(sites->roles);
}

struct pd_site pd_site_of_call(struct pd_sites *sites, struct pd_site caller, pd_id row) {
    struct pd_site site = pd_site_in_callee(caller, sites->roles[row], row);
    site.node = sites->roles[row].is_kept ? pd_node_of_call(sites, caller.node, row) : caller.node;
    return site;
}

static enum pd_stand_in stand_in_for(const struct pd_sites *sites, struct pd_site site, pd_id leaf) {
    if (site.newcomer != PD_NONE) {
        return PD_IN_ONE_SIDED_CODE;
    }
    if (site.collects) {
        return PD_IN_COLLECTOR;
    }
    return site.library == PD_NONE || sites->roles[leaf].origin == PD_IDLE ? PD_IN_NO_PLACE : PD_IN_LIBRARY;
}

pd_stack_id pd_site_node(struct pd_sites *sites, struct pd_site site, pd_id leaf) {
    if (site.node != PD_ROOT) {
        return site.node;
    }
    enum pd_stand_in stand_in = stand_in_for(sites, site, leaf);
    pd_stack_id node = pd_stacks_push(&sites->tree, PD_ROOT, pd_stand_in_frame(sites, stand_in));
    pd_id row = stand_in == PD_IN_LIBRARY ? leaf : site.newcomer;
    return row != PD_NONE && sites->roles[row].is_large ? pd_stacks_push(&sites->tree, node, row) : node;
}

pd_id *pd_adjacent_frames(const struct pd_sites *sites, pd_id frame, bool are_callers) {
    pd_id *neighbours = pd_ids_new(sites->tree.nodes.count);
    for (pd_stack_id node = 1; node < sites->tree.nodes.count; node++) {
        pd_stack_id parent = pd_node_parent(sites, node);
        if (pd_node_frame(sites, node) == frame) {
            neighbours[node] = are_callers ? pd_node_frame(sites, parent) : PD_NONE;
        } else {
            bool is_callee = !are_callers && pd_node_frame(sites, parent) == frame;
            neighbours[node] = is_callee ? pd_node_frame(sites, node) : neighbours[parent];
        }
    }
    return neighbours;
}
