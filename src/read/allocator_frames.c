#include "read/allocator_frames.h"

#include "base/wildcards.h"
#include "model/samples.h"

enum role {
    /* Belongs to the allocator, and so does everything that it calls. */
    ENTRY,
    /* Belongs to the allocator only at the leaf end of a stack, since it may also call the program, as Go's
     * `runtime.main` does. */
    AT_LEAF,
};

static const char ENTRY_NAMES[] =
    "malloc calloc realloc reallocarray memalign posix_memalign aligned_alloc valloc pvalloc "
    "operator~new operator~new[] _Znw* _Zna* __builtin_new __builtin_vec_new "
    "__libc_malloc __libc_calloc __libc_realloc __libc_reallocarray __libc_memalign __posix_memalign "
    "__GI___libc_malloc __GI___libc_realloc "
    "malloc_zone_malloc malloc_zone_calloc malloc_zone_realloc malloc_zone_memalign malloc_zone_valloc "
    "tcmalloc::* TCMalloc* tc_malloc* tc_calloc tc_realloc tc_memalign tc_posix_memalign tc_valloc tc_pvalloc tc_new "
    "tc_new_nothrow tc_new_aligned* tc_newarray* "
    "je_malloc je_calloc je_realloc je_mallocx je_rallocx je_posix_memalign je_aligned_alloc _rjem_* "
    "mi_malloc* mi_calloc mi_realloc mi_zalloc* "
    "__rust_alloc __rust_alloc_zeroed __rust_realloc __rdl_* __rg_* __rustc::__rust_alloc* __rustc::__rust_realloc "
    "__rustc::__rdl_* <dhat::Alloc~as~*";

/* tcmalloc's entry points may end in a tail call, so these can appear without an ENTRY function above them. */
static const char LEAF_NAMES[] = "runtime.* internal/runtime/* do_malloc do_malloc_pages do_malloc_small do_memalign "
                                 "do_memalign_pages do_calloc DoSampledAllocation";

static const char LEAF_MODULES[] = "vgpreload_* libheaptrack_* libtcmalloc* libjemalloc* libmimalloc*";

static struct pd_text without_parameters(struct pd_text name) {
    pd_text_drop_prefix(&name, "(anonymous namespace)::");
    pd_text_split(name, "(", &name, NULL);
    return name;
}

/* By function: its role, or PD_NONE. NULL if none has one. The caller frees the array. */
static pd_id *find_roles(const struct pd_profile *profile) {
    struct pd_wildcards names = {0};
    struct pd_wildcards modules = {0};
    pd_wildcards_add(&names, ENTRY_NAMES, ENTRY);
    pd_wildcards_add(&names, LEAF_NAMES, AT_LEAF);
    pd_wildcards_add(&modules, LEAF_MODULES, AT_LEAF);
    pd_id *roles = pd_ids_new(profile->functions.count);
    bool has_any = false;
    for (pd_function_id id = 0; id < profile->functions.count; id++) {
        struct pd_function_text function = pd_profile_function_text(profile, id);
        roles[id] = pd_wildcards_find(&names, without_parameters(function.name));
        roles[id] = roles[id] != PD_NONE ? roles[id] : pd_wildcards_find(&modules, pd_text_basename(function.module));
        has_any |= roles[id] != PD_NONE;
    }
    pd_wildcards_release(&names);
    pd_wildcards_release(&modules);
    if (!has_any) {
        free(roles);
    }
    return has_any ? roles : NULL;
}

/* By stack: the part of it that stays. The caller frees the array. */
static pd_stack_id *find_kept_parts(const struct pd_profile *profile, const pd_id *roles) {
    size_t count = profile->stacks.nodes.count;
    pd_stack_id *kept = PD_NEW(pd_stack_id, count);
    bool *is_inside = PD_NEW(bool, count);
    for (pd_stack_id stack = 1; stack < count; stack++) {
        pd_stack_id parent = profile->stacks.nodes.items[stack].parent;
        pd_id role = roles[pd_profile_leaf_function(profile, stack)];
        is_inside[stack] = is_inside[parent] || (role == ENTRY && kept[parent] != PD_ROOT);
        kept[stack] = is_inside[stack] || role != PD_NONE ? kept[parent] : stack;
    }
    for (pd_stack_id stack = 1; stack < count; stack++) {
        kept[stack] = kept[stack] == PD_ROOT ? stack : kept[stack];
    }
    free(is_inside);
    return kept;
}

/* Rebuilds the stack tree from the shortened stacks, so that no dropped frame remains in it. */
static void shorten_stacks(struct pd_profile *profile, pd_stack_id *kept) {
    struct pd_stacks old = pd_profile_take_stacks(profile);
    pd_stack_id *rebuilt = PD_NEW(pd_stack_id, old.nodes.count); /* first 1 for a stack that is needed */
    PD_EACH (sample, profile->samples) {
        rebuilt[kept[sample->stack]] = 1;
    }
    for (size_t stack = old.nodes.count - 1; stack > 0; stack--) {
        rebuilt[old.nodes.items[stack].parent] |= rebuilt[stack];
    }
    rebuilt[PD_ROOT] = PD_ROOT;
    for (size_t stack = 1; stack < old.nodes.count; stack++) {
        struct pd_stack node = old.nodes.items[stack];
        rebuilt[stack] = rebuilt[stack] ? pd_stacks_push(&profile->stacks, rebuilt[node.parent], node.frame) : PD_ROOT;
        kept[stack] = rebuilt[kept[stack]];
    }
    pd_profile_move_samples(profile, kept);
    free(rebuilt);
    pd_stacks_release(&old);
}

void pd_drop_allocator_frames(struct pd_profile *profile) {
    pd_id *roles = find_roles(profile);
    if (roles) {
        pd_stack_id *kept = find_kept_parts(profile, roles);
        shorten_stacks(profile, kept);
        free(kept);
        free(roles);
    }
}
