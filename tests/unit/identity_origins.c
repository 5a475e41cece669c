#include "model_builder.h"

#include "identity/origins.h"

struct example {
    enum pd_origin origin;
    const char *name;
    const char *file;
    const char *module;
    uint32_t line;
};

static pd_function_id add_example(struct pd_profile *profile, struct example example) {
    return pd_profile_function(profile, (struct pd_function_text){pd_text_of(example.name), pd_text_of(example.file),
                                                                  pd_text_of(example.module), example.line});
}

/* The examples are all the functions of the profile, which this frees. */
static void check_examples(struct pd_profile *profile, const struct example *examples) {
    for (const struct example *example = examples; example->name; example++) {
        add_example(profile, *example);
    }
    struct pd_platform *platform = pd_platform_of(profile);
    size_t wrong = 0;
    for (const struct example *example = examples; example->name; example++) {
        enum pd_origin origin = pd_origin_of(platform, add_example(profile, *example));
        if (origin != example->origin) {
            print_error("%s has origin %d, not %d\n", example->name, origin, example->origin);
            wrong++;
        }
    }
    pd_platform_free(platform);
    pd_profile_free(profile);
    assert_int_equal(wrong, 0);
}

static struct pd_profile *profile_of(const char *format) {
    struct pd_profile *profile = new_profile((struct pd_detail){0});
    profile->format = format;
    return profile;
}

#define CHECK_IN(profile, ...) check_examples(profile, (const struct example[]){__VA_ARGS__, {0}})
#define CHECK(...) CHECK_IN(profile_of("test"), __VA_ARGS__)

#define APP "/srv/shop"
#define LIBC "/usr/lib/x86_64-linux-gnu/libc.so.6"

TEST(the_system_is_library_and_other_modules_are_own) {
    CHECK({PD_OWN, "main", "", APP}, {PD_OWN, "deflate", "", "/usr/lib/x86_64-linux-gnu/libz.so.1"},
          {PD_OWN, "SHA256", "", "/usr/lib/libcrypto.so.3"}, {PD_OWN, "step", "", "/srv/kernel"},
          {PD_OWN, "gossip", "", "/srv/node"}, {PD_OWN, "hot", "", "[JIT]"}, {PD_OWN, "qsort", "", APP},
          {PD_LIBRARY, "qsort", "", LIBC}, {PD_LIBRARY, "exp", "", "/lib/libm-2.31.so"},
          {PD_LIBRARY, "schedule", "", "[kernel.kallsyms]"}, {PD_LIBRARY, "ext4_map_blocks", "", "[ext4]"},
          {PD_LIBRARY, "_start", "", APP}, {PD_LIBRARY, "memcpy@plt", "", APP});
}

TEST(frames_without_a_name_are_library) {
    CHECK({PD_LIBRARY, ""}, {PD_LIBRARY, "[unknown]", "", APP}, {PD_LIBRARY, "0x00007f12ab34"},
          {PD_LIBRARY, "[libz.so.1]"}, {PD_LIBRARY, "shop+0x11c9", "", APP}, {PD_OWN, "shop_open", "", APP},
          {PD_OWN, "deadbeef"});
}

TEST(allocators_are_told_from_their_namesakes) {
    CHECK({PD_ALLOCATOR, "malloc", "", LIBC}, {PD_ALLOCATOR, "free", "./malloc/malloc.c", LIBC},
          {PD_ALLOCATOR, "cfree@GLIBC_2.2.5", "", LIBC}, {PD_ALLOCATOR, "_int_malloc"},
          {PD_ALLOCATOR, "operator new(unsigned long)"}, {PD_ALLOCATOR, "operator delete[]", "", APP},
          {PD_ALLOCATOR, "arena_bin_malloc_hard", "", "/usr/lib/libjemalloc.so.2"}, {PD_OWN, "xmalloc", "", APP},
          {PD_OWN, "free", "pool.h", APP}, {PD_OWN, "Pool::operator new(unsigned long)"},
          {PD_OWN, "malloc", "heap.py"});
}

TEST(a_static_program_holds_libc) {
    CHECK({PD_LIBRARY, "strlen", "", APP}, {PD_LIBRARY, "__memmove_avx_unaligned_erms", "", APP},
          {PD_ALLOCATOR, "free", "", APP}, {PD_OWN, "__shop_MOD_sum", "", APP});
}

TEST(cpp_goes_by_the_namespace_of_the_function_itself) {
    CHECK({PD_LIBRARY, "std::vector<shop::Item>::push_back", "", APP},
          {PD_LIBRARY, "void std::sort<shop::Item*>(shop::Item*, shop::Item*)"},
          {PD_LIBRARY, "shop::Item* std::copy<shop::Item*>(shop::Item*)"},
          {PD_LIBRARY, "bool __gnu_cxx::operator< <int*>(int*, int*)"},
          {PD_LIBRARY, "push_back", "/usr/include/c++/12/bits/stl_vector.h", APP},
          {PD_OWN, "std::vector<int, std::allocator<int> > shop::make<int>(int)"},
          {PD_OWN, "std::string (anonymous namespace)::show<int>(int)"},
          {PD_OWN, "std::ostream& operator<< <int>(std::ostream&, Box<int> const&)"},
          {PD_OWN, "shop::sum(std::vector<int> const&)", "/usr/include/c++/12/bits/stl_vector.h", APP},
          {PD_OWN, "core::Engine::run"}, {PD_OWN, "Handler::run"});
}

TEST(a_rust_method_is_own_if_its_type_or_trait_is) {
    CHECK({PD_LIBRARY, "std::rt::lang_start::{{closure}}"}, {PD_LIBRARY, "core::ptr::drop_in_place<shop::Cart>"},
          {PD_LIBRARY, "<alloc::vec::Vec<shop::Item> as core::ops::drop::Drop>::drop"},
          {PD_LIBRARY, "<usize as core::fmt::Display>::fmt"}, {PD_LIBRARY, "<&T as core::fmt::Debug>::fmt"},
          {PD_LIBRARY, "_$LT$std..fs..File$u20$as$u20$std..io..Read$GT$::read::h0a1b2c3d4e5f6071"},
          {PD_LIBRARY, "hashbrown::raw::RawTable<T,A>::reserve_rehash"}, {PD_ALLOCATOR, "__rustc::__rust_alloc"},
          {PD_OWN, "<shop::Cart as core::fmt::Display>::fmt"}, {PD_OWN, "<&mut shop::Cart as std::io::Write>::write"},
          {PD_OWN, "<alloc::vec::Vec<fn() -> u8> as shop::Sum>::sum"}, {PD_OWN, "<shop::Cart>::sum"},
          {PD_OWN, "<Cart>::sum"}, {PD_OWN, "<&'a shop::Cart as core::fmt::Debug>::fmt"},
          {PD_OWN, "serde_json::de::from_str"});
}

TEST(go_goes_by_the_whole_import_path) {
    CHECK({PD_LIBRARY, "runtime.main"}, {PD_LIBRARY, "go/parser.(*parser).next"}, {PD_LIBRARY, "aeshashbody"},
          {PD_LIBRARY, "slices.SortFunc[go.shape.[]example.com/shop.Item]"}, {PD_ALLOCATOR, "runtime.mallocgc"},
          {PD_ALLOCATOR, "runtime.(*mcache).refill"}, {PD_COLLECTOR, "runtime.gcBgMarkWorker.func2"},
          {PD_OWN, "bench/parser.(*parser).next"}, {PD_OWN, "main.main"}, {PD_OWN, "github.com/pkg/errors.New"},
          {PD_OWN, "go.uber.org/zap.New"}, {PD_OWN, "shop/internal/sort.Sort"}, {PD_OWN, "index/store.Open"});
    CHECK({PD_OWN, "sort.Sort"});
}

TEST(python_packages_are_own_wherever_they_are_installed) {
    CHECK({PD_LIBRARY, "sub", "/usr/lib/python3.11/re/__init__.py"},
          {PD_LIBRARY, "_load", "<frozen importlib._bootstrap>"},
          {PD_LIBRARY, "loads", "C:\\Python312\\Lib\\json\\__init__.py"},
          {PD_LIBRARY, "<built-in method builtins.len>"}, {PD_LIBRARY, "<method 'sub' of 're.Pattern' objects>"},
          {PD_LIBRARY, "<method 'join' of 'str' objects>"}, {PD_LIBRARY, "list_sort_impl", "", "/usr/bin/python3.11"},
          {PD_COLLECTOR, "gc_collect_main", "", "/usr/bin/python3.11"},
          {PD_OWN, "py::sum:/srv/cart.py", "", "/tmp/perf-7.map"},
          {PD_OWN, "load", "/usr/lib/python3/dist-packages/yaml/__init__.py"},
          {PD_OWN, "speedup", "", "/v/lib/python3.11/site-packages/shop/_fast.so"},
          {PD_OWN, "<built-in method shop._fast.sum>"}, {PD_OWN, "<module>", "queue.py"});
}

TEST(short_python_paths_go_by_their_first_part) {
    CHECK({PD_LIBRARY, "parse", "re/_parser.py"}, {PD_LIBRARY, "get", "queue.py"}, {PD_OWN, "run", "queue/worker.py"},
          {PD_OWN, "send", "email.py"}, {PD_OWN, "dump", "shop/json/encoder.py"}, {PD_OWN, "<module>", "test.py"});
}

TEST(v8_has_built_ins_and_frames_of_its_own) {
    CHECK_IN(profile_of("cpuprofile"), {PD_IDLE, "(idle)"}, {PD_COLLECTOR, "(garbage collector)"},
             {PD_LIBRARY, "(program)"}, {PD_LIBRARY, "RegExp: ^a+"}, {PD_LIBRARY, "readFileSync", "node:fs"},
             {PD_LIBRARY, "stringify"}, {PD_OWN, "evaluated", .line = 1},
             {PD_OWN, "map", "file:///srv/node_modules/lodash/map.js"});
    CHECK_IN(profile_of("cpuprofile"), {PD_OWN, "in_a_profile_without_files"});
    CHECK({PD_LIBRARY, "uv_run", "", "/usr/bin/node"},
          {PD_COLLECTOR, "v8::internal::Heap::Scavenge", "", "/usr/bin/node"},
          {PD_LIBRARY, "JS:*emit node:events:466:44"}, {PD_OWN, "JS:*sum /srv/cart.js:12:13"});
}

TEST(php_built_ins_are_marked_or_listed) {
    CHECK({PD_LIBRARY, "php::usort", "php:internal"}, {PD_OWN, "Cart->sum", "/srv/vendor/cart.php"}, {PD_OWN, "count"});
    CHECK_IN(profile_of("xhprof"), {PD_LIBRARY, "count"}, {PD_OWN, "main()"}, {PD_OWN, "array_get"});
}

TEST(java_goes_by_package_in_any_spelling) {
    CHECK({PD_LIBRARY, "java.util.HashMap.get"}, {PD_LIBRARY, "jdk/internal/misc/Unsafe.park"},
          {PD_LIBRARY, "Lsun/nio/ch/IOUtil;::read"}, {PD_LIBRARY, "Interpreter"},
          {PD_COLLECTOR, "G1ParScanThreadState::trim_queue", "", "/opt/jdk/lib/server/libjvm.so"},
          {PD_OWN, "javax.servlet.http.HttpServlet.service"}, {PD_OWN, "javassist.ClassPool.get"},
          {PD_OWN, "Lexer.next"});
}

TEST(ruby_gems_are_own) {
    CHECK({PD_LIBRARY, "Array#each", "<cfunc>"}, {PD_LIBRARY, "sleep [c function]"},
          {PD_LIBRARY, "Integer#times", "<internal:numeric>"}, {PD_LIBRARY, "Set#add", "/usr/lib/ruby/3.1.0/set.rb"},
          {PD_COLLECTOR, "(sweeping)"},
          {PD_OWN, "String#blank?", "/usr/lib/ruby/gems/3.1.0/gems/shop-1.0/lib/blank.rb"});
}

TEST(erlang_goes_by_module) {
    CHECK({PD_LIBRARY, "erlang:spawn/3", "erlang"}, {PD_LIBRARY, "lists:map/2", "lists"},
          {PD_COLLECTOR, "garbage_collect"}, {PD_IDLE, "suspend"}, {PD_OWN, "lists_util:map/2"},
          {PD_OWN, "queue::push/2"});
    CHECK({PD_OWN, "garbage_collect"}, {PD_OWN, "suspend"});
}

static void add_named_stack(struct pd_profile *profile, const char *names) {
    pd_stack_id stack = PD_ROOT;
    for (struct pd_text rest = pd_text_of(names); rest.size;) {
        stack = pd_stacks_push(&profile->stacks, stack, pd_profile_named_frame(profile, pd_text_take_word(&rest)));
    }
}

TEST(a_bare_name_that_only_the_kernel_calls_is_library) {
    struct pd_profile *profile = profile_of("folded");
    add_named_stack(profile, "main save write entry_SYSCALL_64 ksys_write crc32");
    add_named_stack(profile, "main crc32");
    add_named_stack(profile, "main qsort compare");
    CHECK_IN(profile, {PD_LIBRARY, "write"}, {PD_LIBRARY, "entry_SYSCALL_64"}, {PD_LIBRARY, "ksys_write"},
             {PD_OWN, "save"}, {PD_OWN, "crc32"}, {PD_OWN, "compare"});
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_system_is_library_and_other_modules_are_own),
        cmocka_unit_test(frames_without_a_name_are_library),
        cmocka_unit_test(allocators_are_told_from_their_namesakes),
        cmocka_unit_test(a_static_program_holds_libc),
        cmocka_unit_test(cpp_goes_by_the_namespace_of_the_function_itself),
        cmocka_unit_test(a_rust_method_is_own_if_its_type_or_trait_is),
        cmocka_unit_test(go_goes_by_the_whole_import_path),
        cmocka_unit_test(python_packages_are_own_wherever_they_are_installed),
        cmocka_unit_test(short_python_paths_go_by_their_first_part),
        cmocka_unit_test(v8_has_built_ins_and_frames_of_its_own),
        cmocka_unit_test(php_built_ins_are_marked_or_listed),
        cmocka_unit_test(java_goes_by_package_in_any_spelling),
        cmocka_unit_test(ruby_gems_are_own),
        cmocka_unit_test(erlang_goes_by_module),
        cmocka_unit_test(a_bare_name_that_only_the_kernel_calls_is_library),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
