/* Every row of the table: text that it must change, and a near miss that it must leave. */
#include "unit.h"

#include "identity/names.h"
#include "identity/rewriting.h"

struct example {
    const char *form;
    const char *text;
    const char *expected; /* from the whole stage; a place follows as `|file|line|column` */
    const char *near_miss;
};

// clang-format off
static const struct example EXAMPLES[] = {
    {"frame-type", "shop/Cart.sum_[j]", "shop/Cart.sum", "items_[2]"},
    {"frame-type", "shop/Cart.sum_[0]", "shop/Cart.sum", "operator_[i]x"},
    {"v8-wasm", "JS:fib-12-liftoff", "fib||0|12", "JS:fib-liftoff"},
    {"v8-function", "JS:*sum /srv/cart.js:12:13", "sum|/srv/cart.js|12|13", "JS::Call(a, b) a.cpp:12"},
    {"v8-function", "JS:+'get size /my app/a.js:1:19", "get size|/my app/a.js|1|19", "Function::run a.cpp:3"},
    {"v8-function", "JS:o*a b file:///a.mjs:3:16", "a b|file:///a.mjs|3|16", "MyJS:*f a.js:1:2"},
    {"v8-function", "JS:^ /srv/a.js:4:74", "(anonymous)|/srv/a.js|4|74", "Script: a.js"},
    {"v8-function", "JS:~set node:internal/x:116:8", "set|node:internal/x|116|8", "RegExp:a b:1"},
    {"v8-function", "JS:open /srv/a.js:4:7", "open|/srv/a.js|4|7", "Builtin:Add"},
    {"v8-function", "Eval:~ :1:20", "(anonymous)||1|20", "Eval:x"},
    {"v8-function", "LazyCompile:~join native array.js:39", "join|native array.js|39|0", "LazyCompile"},
    {"v8-function", "LazyCompile: *get x events.js:5:1", "get x|events.js|5|1", "Function: parse"},
    {"v8-function", "Function:^f C:\\my app\\a.js:5:1", "f|C:\\my app\\a.js|5|1", "Function:f"},
    {"v8-without-line", "LazyCompile:*sum", "sum", "Function::*sum"},
    {"v8-without-line", "Script:~ /srv/a.js", "(anonymous)|/srv/a.js|0|0", "Script:load"},
    {"python-trampoline", "py::K.m.<locals>.f:/srv/p.py", "K.m.<locals>.f|/srv/p.py|0|0", "py::object::ptr"},
    {"python-trampoline", "py::<module>:<frozen os>", "<module>|<frozen os>|0|0", "py::cast"},
    {"php-jit", "TRACE-12$K::m$34", "K::m", "TRACE-12"},
    {"php-jit", "JIT$K::m", "K::m", "JIT$$interrupt_handler"},
    {"dotnet-tier", "int32 [App] Cart::Sum(int32[])[OptimizedTier1OSR]", "int32 [App] Cart::Sum(int32[])", "f(int (*)[3])"},
    {"dotnet-tier", "App![QuickJitted]Cart.Sum()", "App!Cart.Sum()", "void [Tier] Cart::Sum()"},
    {"unknown-jit-code", "[perf-700.map]", "[JIT]", "[perf]"},
    {"php-include-place", "require_once::/srv/a b.php", "require_once::/srv/a b.php|/srv/a b.php|0|0", "load::table"},
    {"php-closure-place", "K->{closure:/srv/a.php:3-5}", "K->{closure:/srv/a.php:3-5}|/srv/a.php|3|0", "{closure}"},
    {"php-closure-place", "{closure:C:\\a.php(12)}", "{closure:C:\\a.php(12)}|C:\\a.php|12|0", "{closure:K::m():3}"},

    {"symbol-version", "pthread_once@@GLIBC_2.34", "pthread_once", "memcpy@plt"},
    {"symbol-version", "memcpy@GLIBC_2.2.5", "memcpy", "_WinMain@16"},
    {"gnu-demangled-clone", "f(int) [clone .isra.0] [clone .cold]", "f(int)", "f(int) [clone ._omp_fn.1]"},
    {"llvm-demangled-clone", "pack(int) (.__uniq.1234.llvm.777)", "pack(int)", "printf (...)"},
    {"numbered-clone", "mix.part.0.lto_priv.1", "mix", "main.part"},
    {"numbered-clone", "mix.constprop.0.isra.0.cold", "mix", "Object.clone"},
    {"numbered-clone", "mix.cold.llvm.12.warm", "mix", "main.init.0"},
    {"numbered-clone", "ns::mix.__uniq.12.specialized.3.argelim", "ns::mix", "mix.isra.0x"},
    {"unnumbered-clone", "main.cold", "main", "shop.Cache.cold"},
    {"unnumbered-clone", "db::read_page.warm", "db::read_page", "page_cache.warm"},
    {"unnumbered-clone", "_GLOBAL__sub_I_a.cpp.cold", "_GLOBAL__sub_I_a.cpp", "shop/Cache.cold"},
    {"unnumbered-clone", "mix.localalias.cfi", "mix", "Thread.resume"},
    {"target-clone", "dot.avx2", "dot", "zip.archive"},
    {"target-clone", "dot.arch_haswell.1", "dot", "cpu.avxSupported"},
    {"rust-hash", "shop::grow::h0a1b2c3d4e5f6071", "shop::grow", "shop::h0a1b2c3d"},
    {"rust-hash", "shop::grow::h0a1b2c3d4e5f6071.llvm.12", "shop::grow", "shop::handle_0123456789"},
    {"rust-escapes", "_$LT$r..S$LT$T$GT$$u20$as$u20$core..Drop$GT$::drop", "<r::S<T> as core::Drop>::drop", "Op$LT$.apply"},
    {"rust-escapes", "r::grow::_$u7b$$u7b$closure$u7d$$u7d$::h6106d2f33735d3ee", "r::grow::{{closure}}", "a::$_1"},
    {"rust-crate", "core[c1f1a4ba060b9bfa]::drop::<r[4dd80272b5a2d1f]::S>", "core::drop::<r::S>", "a[10]::size"},
    {"rust-constant-type", "r::grow::<[u8; 16: usize], 4: usize>", "r::grow::<[u8; 16], 4>", "grow<4u>"},
    {"rust-constant-type", "r::grow::<4usize, true: bool>", "r::grow::<4, true>", "grow<vec4u8>"},

    {"deleted-module", "/opt/app (deleted)", "/opt/app", "/opt/a (deleted)/app"},
    {"jit-module", "/tmp/perf-700.map", "[JIT]", "/opt/libperf-700.map"},
    {"jit-module", "/srv/jitted-20440-2203.so", "[JIT]", "/srv/jitted-1.so"},
    {"jit-module", "[JIT] tid 700", "[JIT]", "[vdso]"},

    {"jvm-lambda", "shop/Cart$$Lambda$874.0x0000000800629f6f.apply", "shop/Cart$$Lambda.apply", "Cart$$Lambda.add"},
    {"jvm-lambda", "A$$Lambda/0x00007fece4000a08.accept", "A$$Lambda.accept", "A$Lambda.accept"},
    {"jvm-lambda", "A$$Lambda$12+0x00007f8177090218/543846639.run", "A$$Lambda.run", "A.Lambda/1"},
    {"jvm-lambda", "A$$Lambda$10462.775835262.apply", "A$$Lambda.apply", "A$$Lambdas.apply"},
    {"jvm-hidden-class", "LambdaForm$MH/0x00007fece4004000.invoke", "LambdaForm$MH.invoke", "app+0x124997"},
    {"jvm-hidden-class", "LambdaForm$DMH.1338668845.invoke", "LambdaForm$DMH.invoke", "LambdaForm$MH.invoke"},
    {"jvm-accessor", "GeneratedMethodAccessor198.invoke", "GeneratedMethodAccessor.invoke", "FieldAccessor2.get"},
    {"jdk-proxy", "jdk.proxy2.$Proxy41.run", "jdk.proxy.$Proxy.run", "Socks$HttpProxy2.run"},
    {"cglib-proxy", "Cart$$EnhancerBySpringCGLIB$$8f3a2b1c.sum", "Cart$$EnhancerBySpringCGLIB$$.sum", "Cart$$add$$face"},
    {"cglib-proxy", "Cart$$SpringCGLIB$$FastClass$$1.invoke", "Cart$$SpringCGLIB$$FastClass$$.invoke", "A$$sortByKey$$by"},
    {"bytebuddy-class", "Team$HibernateProxy$mFw53v4i.name", "Team$HibernateProxy.name", "Like$Accessor$classes"},
    {"bytebuddy-class", "R$MockitoMock$177180350$auxiliary$YqMOTZ7g.call", "R$MockitoMock$auxiliary.call", "R$auxiliary$Key"},
    {"bytebuddy-class", "R$ByteBuddy$PcD0QpnW.all$accessor$70QhBDNL", "R$ByteBuddy.all$accessor", "ByteBuddy$Builders"},
    {"javassist-proxy", "Team_$$_jvst5a2_1f.name", "Team_$$_jvst.name", "Team_jvst5.name"},
    {"dotnet-dynamic-method", "lambda_method123(Closure)", "lambda_method(Closure)", "my_lambda_method2"},
    {"rails-template", "block in _app_views_a_html_erb___4390712345_70260", "block in _app_views_a_html_erb", "conv__3_3"},
    {"tilt-template", "__tilt_1340", "__tilt_", "tilt_45"},
    {"thread-frame", "Thread (4101)", "Thread ()", "Thread (main)"},
    {"thread-frame", "Process64 app (4101) Args: -n 3", "Process64 app () Args: -n 3", "Process (3)"},
    {"thread-frame", "process 12:\"python a.py\"", "process :\"python a.py\"", "process 12 items"},
    {"thread-frame", "[worker-1 tid=56]", "[worker-1 tid=]", "f[tid=56]"},
    {"uuid", "snappy-3f2b8c1d-9e7a-4b6c-8d5e-0a1b2c3d4e5f-lib.so", "snappy-lib.so", "snappy-3f2b8c1d-9e7a"},
    {"temporary-library", "libpack-jni-2.1.0-3553260803050964941.so.inflate", "libpack-jni.so.inflate", "libx264.so"},
    {"temporary-library", "librocksdbjni8213467712.so", "librocksdbjni.so", "a12345678.sort"},
    {"bare-address", "0x00007f12ab34c5d6", "0x5d6", "0x1c5d6"},
    {"address", "#<Class:0x000055d0c0ffee00>#call", "#<Class:0x>#call", "mask<0xff>"},

    {"go-shape", "shop.Sum[go.shape.struct { Tags []string \"a]b\" },go.shape.int]", "shop.Sum[...]", "shop.Sum[int]"},
    {"go-shape", "shop.(*Box[go.shape.[]uint8]).Get", "shop.(*Box[...]).Get", "shop.Sum[go.shapes]"},
    {"go-closure", "main.wrap.func1", "wrap.func", "main.func1"},
    {"go-closure", "main.main.wrap.func2", "wrap.func", "github.com/a/b.func1"},
    {"go-closure", "hash/crc32.init.OnceFunc.func4.1", "OnceFunc.func.inner", "crypto/sha1.block"},
    {"go-closure", "main.main.(*T).M.func5", "(*T).M.func", "main.T.function1"},
    {"go-closure", "main.main.func1.wrap.func2.deferwrap1", "wrap.func.inner", "main.T.func1x"},
    {"go-closure", "main.init.0.func1", "init.func", "main.init.func"},
    {"go-closure", "fmt.glob..func1", "glob.func", "fmt.glob"},
    {"go-closure", "main.main-range2", "main-range", "main.range2"},
    {"go-closure", "main.Sum[...].gowrap3", "Sum[...].gowrap", "main.gowrap3"},
    {"go-init", "main.init.1", "main.init", "main.init1"},
    {"php-include", "require::/srv/base/boot.php", "require::boot.php", "Loader::require::a/b"},
    {"php-include", "run_init::base/boot.php", "run_init::boot.php", "load::table"},
    {"php-closure-directory", "{closure:/srv/base/app.php:3-5}", "{closure:app.php}", "{closure:App\\K::m()}"},
    {"php-closure-directory", "{anonymous-class:C:\\srv\\app.php:8-9}->go", "{anonymous-class:app.php}->go", "App\\{closure}"},
    {"php-closure-directory", "php::call_user_func:{/srv/a.php:4}", "php::call_user_func:{a.php}", "a::{impl}::b/c"},
    {"php-closure-lines", "{closure:{closure:App\\K::m():3}:4}", "{closure:{closure:App\\K::m()}}", "f<{1:2}>"},
    {"php-closure-lines", "class@anonymous/srv/a.php:3$1f::go", "class@anonymousa.php::go", "a.php:3"},
    {"rust-legacy-closure", "r::grow::{{closure}}", "r::grow::{closure}", "call_once{{vtable.shim}}"},
    {"hash-sign-number", "main::{lambda(int)#2}::operator()", "main::{lambda(int)}::operator()", "Channel#2"},
    {"hash-sign-number", "r::{impl#3}::grow::{closure#0}", "r::{impl}::grow::{closure}", "Cart#sum"},
    {"hash-sign-number", "closure #1 in Cart.sum()", "closure  in Cart.sum()", "step #1"},
    {"clang-lambda", "main::'lambda0'(int)::operator()", "main::'lambda'(int)::operator()", "main::lambda0"},
    {"msvc-lambda", "main::<lambda_1f0e>::operator()", "main::<lambda_>::operator()", "run<lambda_base>"},
    {"block", "__main_block_invoke_2", "__main_block_invoke", "invoke_2"},
    {"outlined", "main._omp_fn.3", "main._omp_fn", "omp_fn3"},
    {"outlined", ".omp_outlined..12", ".omp_outlined", "MY_OUTLINED_FUNCTION_1"},
    {"renamed-local", "helper.1234", "helper", "libc.so.6x"},
    {"csharp-display-class", "Cart+<>c__DisplayClass12_0.<Sum>b__0", "Cart+<>c.<Sum>b__", "DisplayClass12"},
    {"csharp-member", "Cart+<SumAsync>d__12.MoveNext()", "Cart+<SumAsync>d__.MoveNext()", "Cart.d__12"},
    {"csharp-member", "Cart.<Sum>g__Sha1|12_0()", "Cart.<Sum>g__Sha1|()", "Cart.<Sum>k__Field1"},
    {"fsharp-closure", "Program+test@69-5.Invoke(Int64)", "Program+test@.Invoke(Int64)", "_WinMain@16"},
    {"jvm-language-closure", "CartKt.sum$lambda-3", "CartKt.sum$lambda-", "lambda-3"},
    {"jvm-language-closure", "shop.core$sum$fn__1234.invoke", "shop.core$sum$fn__.invoke", "shop.core$sha__256"},
    {"dollar-number", "A$1.lambda$main$2", "A$.lambda$main$", "A$Sha256.digest"},
    {"dollar-number", "main::$_3::operator()", "main::$_::operator()", "$1"},
    {"erlang-fun", "broker:-worker/2-fun-0-/1", "broker:-worker/2-fun--/1", "broker:worker/2"},
    {"erlang-fun", "broker:-run/0-lc$^0/1-0-/1", "broker:-run/0-lc$^/1--/1", "lists:map_1/2"},
    {"vtune-loop", "[Loop@0x402310 at line 144 in sum]", "[Loop in sum]", "func@0x402310"},
    {"bpf-tag", "bpf_prog_2b956549c660136a_balance", "bpf_prog_balance", "bpf_prog_2b956549c660136a"},
    {"semicolon", "Lshop/Cart;::sum", "Lshop/Cart:::sum", "shop::Cart::sum"},
    {"tab", "ovl_read\t[overlay]", "ovl_read\\x09[overlay]", "ovl_read [overlay]"},

    {"query", "https://shop.test/src/App.vue?t=17&lang.js", "https://shop.test/src/App.vue", "\\\\?\\C:\\a.js"},
    {"next-build", "/_next/static/Xk3_a-9PqLmN7rStUvWxY/_ssg.js", "/_next/static//_ssg.js", "/_next/static/chunks/a.js"},
    {"hex-content-hash", "assets/app-1a2b3c4d.js", "assets/app.js", "assets/app-facade.js"},
    {"hex-content-hash", "main.8e0d62a1b2c3d4e5f607.chunk.js", "main.chunk.js", "hash-sha256.js"},
    {"base64-content-hash", "assets/index-BxK3_a-9.js", "assets/index.js", "assets/app-settings.js"},
    {"base64-content-hash", "assets/app-9z8y7x6w.js", "assets/app.js", "assets/hash-ripemd16.js"},
    {"base64-content-hash", "chunk-QWJXZTRM.mjs", "chunk.mjs", "icon-Settings.js"},
    {"long-hash", "build/codec-aa11bb22cc33dd44/out/mix.c", "build/codec/out/mix.c", "build/codec-aa11/mix.c"},
    {"store-hash", "/nix/store/0c7c96gikmzv87i7lv3vq5s1cmfjd6zf-z/a.c", "/nix/store/-z/a.c", "/nix/store/z/a.c"},
    {"temporary-directory", "/ci/.tmpAb12/src/main.rs", "/ci/.tmp/src/main.rs", "/ci/tmpl/main.rs"},
    {"temporary-directory", "/tmp/tmpk3_x9qzw/a.py", "/tmp/tmp/a.py", "/tmp/work/a.py"},
    {"wheel-library", "libgfortran-040039e1.so.5.0.0", "libgfortran.so", "libgfortran-static.so"},
    {"wheel-library", "_json.cpython-311-darwin.so", "_json.cpython--darwin.so", "_sha256.so"},
    {"library-version", "/lib/libpython3.11.so.1.0", "/lib/libpython.so", "/lib/libsha256.so"},
    {"library-version", "guava-31.1-jre.jar", "guava-jre.jar", "log4j2.jar"},
    {"library-version", "libz.1.2.13.dylib", "libz.dylib", "kernel32.dll"},
    {"directory-version", "/usr/lib/python3.11/day1.py", "/usr/lib/python/day1.py", "/aoc/day1/main.py"},
    {"directory-version", "/go/x@v0.0.0-20240101120000-0a1b2c3d4e5f/a.go", "/go/x@v/a.go", "/src/v1.2.py"},
    {"directory-version", "/tmp/go-build123456/java-17-a/a.go", "/tmp/go-build/java--a/a.go", "/src/sha256/a.go"},
};
// clang-format on

static size_t row_of(const char *form) {
    size_t row = 0;
    while (row < pd_name_rule_count && strcmp(pd_name_rules[row].form, form) != 0) {
        row++;
    }
    assert_true(row < pd_name_rule_count);
    return row;
}

static bool changes(size_t row, const char *text) {
    struct pd_rewriting rewriting = {.function.name = pd_text_of(text)};
    bool changed = pd_apply_rule(row, &rewriting);
    pd_rewriting_release(&rewriting);
    return changed;
}

static struct pd_function_text through(enum pd_rule_stage stage, struct pd_text text, pd_buffer *scratch) {
    struct pd_function_text function = {.name = text};
    if (stage == PD_CANONICAL_NAME) {
        return pd_function_canonical(function, scratch);
    }
    if (stage == PD_CANONICAL_MODULE) {
        function.name = pd_function_canonical((struct pd_function_text){.module = text}, scratch).module;
    } else {
        function.name = stage == PD_NAME_STEM ? pd_name_stem(text, scratch).text : pd_path_stem(text, scratch);
    }
    return function;
}

static bool gives_expected(const struct example *example, enum pd_rule_stage stage) {
    pd_buffer scratch = {0};
    pd_buffer got = {0};
    struct pd_function_text function = through(stage, pd_text_of(example->text), &scratch);
    pd_buffer_add(&got, function.name);
    if (function.file.size || function.line || function.variant) {
        pd_buffer_format(&got, "|%.*s|%u|%u", PD_SHOW(function.file), function.line, function.variant);
    }
    bool is_right = pd_text_is(pd_buffer_text(&got), example->expected);
    if (!is_right) {
        print_error("%s: '%s' became '%s'\n", example->form, example->text, pd_buffer_string(&got));
    }
    PD_RELEASE(scratch);
    PD_RELEASE(got);
    return is_right;
}

TEST(every_row_has_an_example_and_a_producer) {
    bool has_example[PD_MOST_NAME_RULES] = {0};
    for (size_t i = 0; i < PD_COUNT_OF(EXAMPLES); i++) {
        has_example[row_of(EXAMPLES[i].form)] = true;
    }
    for (size_t row = 0; row < pd_name_rule_count; row++) {
        if (!has_example[row] || !*pd_name_rules[row].producer) {
            fail_msg("%s lacks an example or a producer", pd_name_rules[row].form);
        }
    }
}

TEST(a_row_changes_its_examples_and_leaves_their_near_misses) {
    int faults = 0;
    for (size_t i = 0; i < PD_COUNT_OF(EXAMPLES); i++) {
        size_t row = row_of(EXAMPLES[i].form);
        if (!changes(row, EXAMPLES[i].text) || changes(row, EXAMPLES[i].near_miss)) {
            print_error("%s: '%s' against '%s'\n", EXAMPLES[i].form, EXAMPLES[i].text, EXAMPLES[i].near_miss);
            faults++;
        }
    }
    assert_int_equal(faults, 0);
}

TEST(the_whole_table_gives_what_is_expected) {
    int faults = 0;
    for (size_t i = 0; i < PD_COUNT_OF(EXAMPLES); i++) {
        for (unsigned stage = 0; stage < PD_RULE_STAGE_COUNT; stage++) {
            bool applies = pd_name_rules[row_of(EXAMPLES[i].form)].stages & 1U << stage;
            faults += applies && !gives_expected(&EXAMPLES[i], stage);
        }
    }
    assert_int_equal(faults, 0);
}

TEST(a_stem_varies_between_runs_if_its_row_says_so) {
    pd_buffer scratch = {0};
    for (size_t i = 0; i < PD_COUNT_OF(EXAMPLES); i++) {
        const struct pd_name_rule *rule = &pd_name_rules[row_of(EXAMPLES[i].form)];
        if (rule->stages & 1U << PD_NAME_STEM) {
            assert_int_equal(pd_name_stem(pd_text_of(EXAMPLES[i].text), &scratch).varies_between_runs,
                             rule->varies_between_runs);
        }
    }
    PD_RELEASE(scratch);
}

static void assert_idempotent(struct pd_text text) {
    pd_buffer scratches[2] = {{0}, {0}};
    struct pd_function_text once =
        pd_function_canonical((struct pd_function_text){.name = text, .module = text}, &scratches[0]);
    assert_true(once.name.size > 0);
    assert_int_equal(pd_function_compare(once, pd_function_canonical(once, &scratches[1])), 0);
    PD_RELEASE(scratches[0]);
    PD_RELEASE(scratches[1]);
}

TEST(the_canonical_form_of_any_two_examples_joined_is_its_own) {
    pd_buffer text = {0};
    for (size_t i = 0; i < PD_COUNT_OF(EXAMPLES); i++) {
        for (size_t j = 0; j < PD_COUNT_OF(EXAMPLES); j++) {
            text.count = 0;
            pd_buffer_format(&text, "%s%s", EXAMPLES[i].text, EXAMPLES[j].text);
            assert_idempotent(pd_buffer_text(&text));
        }
    }
    assert_idempotent(pd_text_of("f_[j]_[j]_[j]_[j]_[j]_[j]_[j]_[j]"));
    assert_idempotent(pd_text_of(".isra.0"));
    PD_RELEASE(text);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_row_has_an_example_and_a_producer),
        cmocka_unit_test(a_row_changes_its_examples_and_leaves_their_near_misses),
        cmocka_unit_test(the_whole_table_gives_what_is_expected),
        cmocka_unit_test(a_stem_varies_between_runs_if_its_row_says_so),
        cmocka_unit_test(the_canonical_form_of_any_two_examples_joined_is_its_own),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
