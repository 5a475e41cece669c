/* A pattern must take linear time on any text. So it must be anchored, have bounded repeats, or be unable to restart
 * inside text that it has scanned. A lookbehind, (*SKIP) or (*COMMIT) prevents such a restart. */
#include "identity/name_rules.h"

#include "symbols/demangle.h"

enum {
    NAME = 1 << PD_CANONICAL_NAME,
    MODULE = 1 << PD_CANONICAL_MODULE,
    STEM = 1 << PD_NAME_STEM,
    PATH = 1 << PD_PATH_STEM,
};

// clang-format off
#define HEX "[0-9a-f]"
#define V8_CUES {"^JS:", "^Laz", "^Int", "^Fun", "^Scr", "^Eva"}
#define V8_KIND "^(?:JS|LazyCompile|(?:Interpreted)?Function|Script|Eval):(?!:)"
#define V8_TIER "(?: ?(?:o?[*+]'?|[~^]))"
#define JIT_MODULE "(?:perf-\\d++\\.map|jitted-\\d++-\\d++\\.so|jit-\\d++\\.dump)"
#define UNNUMBERED_CLONE "localalias|cfi_jt|cfi|argprom|argelim|internalized|llvm\\.merged"
#define GO_CLOSURE "\\.func|\\.gowrap|\\.deferwrap|-range"
#define PHP_INCLUDE_CUES {"^req", "^inc", "^run", "^loa"}
#define PHP_INCLUDE "^(?:(?:require|include)(?:_once)?|run_init|load)::"
#define PHP_PLACE "(?:\\{(?:closure|anonymous-class):|:\\{|@anonymous(?:\\x00|\\\\x00)?)"
#define BUNDLE_END "(?=(?:\\.(?:chunk|bundle|min|async|esm|module|worker)){0,3}\\.(?:[cm]?js|wasm)$)"
#define LIBRARY_END "\\.(?:so|dylib|jnilib|dll|node|tmp)\\b"

const struct pd_name_rule pd_name_rules[] = {
    /* JIT tiers, and places inside names */
    {"frame-type", "async-profiler, stackcollapse-perf", NAME, {"_["},
     "_\\[[01ijkw]\\]$", ""},
    {"v8-wasm", "V8", NAME, {"-lif", "-tur"},
     V8_KIND "(?<name>.+?)-(?<column>\\d++)-(?:liftoff|turbofan)$", "$name"},
    /* Both the name and the path may hold blanks, so the path is first sought by its start. */
    {"v8-function", "V8", NAME, V8_CUES,
     V8_KIND V8_TIER "?+(?>(?|(?<name>.+?)?? (?=/|[A-Za-z][\\w+.-]{0,30}+:\\D)|(?<name>(?:[gs]et )?\\S++)? ))"
     "(?<file>.*?):(?<line>\\d++)(?::(?<column>\\d++))?$", "${name:-(anonymous)}"},
    {"v8-without-line", "V8", NAME, V8_CUES,
     V8_KIND V8_TIER "(?<name>\\S++)?(?: (?<file>.*))?$", "${name:-(anonymous)}"},
    {"python-trampoline", "Python's -X perf", NAME, {"^py:"},
     "^py::(?<name>[^: ]++):(?!:)(?<file>.+)$", "$name"},
    {"php-jit", "PHP's opcache", NAME, {"^JIT", "^TRA"},
     "^(?|JIT\\$(?<name>[^$].*)|TRACE-\\d++\\$(?<name>.+)\\$\\d++)$", "$name"},
    {"dotnet-tier", ".NET, PerfView", NAME, {")[", "!["},
     "(?<=[)!])\\[(?:PreJIT|ReadyToRun|(?:MinOpt|Quick)Jitted|Optimized|Unknown|[\\w ]{0,20}Tier[\\w -]{0,20})\\]", ""},
    {"unknown-jit-code", "stackcollapse-perf", NAME, {"[per", "[jit"},
     "^\\[" JIT_MODULE "\\]$", "[JIT]"},
    {"php-include-place", "Xdebug, XHProf", NAME, PHP_INCLUDE_CUES,
     PHP_INCLUDE "(?<file>.*[/\\\\].*+)"},
    {"php-closure-place", "PHP, Xdebug, Excimer", NAME, {"{clo", "{ano", "@ano"},
     PHP_PLACE "(?<file>(?:/|[A-Za-z]:\\\\|phar:)(*COMMIT).*?)[:(](?<line>\\d++)[-})$]"},

    /* Copies and pieces of native functions */
    {"symbol-version", "ELF", NAME, {"@"},
     "@(?:@[\\w.]++|[A-Z][A-Z0-9_]{0,30}_(?:\\d[\\w.]*+|PRIVATE))$", ""},
    /* An OpenMP region is a function of its own. */
    {"gnu-demangled-clone", "c++filt, Valgrind", NAME, {" [cl"},
     " \\[clone \\.(?!_omp_)[\\w.]++\\]", "", .is_clone = true},
    {"llvm-demangled-clone", "llvm-cxxfilt", NAME, {" (."},
     " \\(\\.(?!_?omp_)[a-z_][\\w.]*+\\)$", "", .is_clone = true},
    {"numbered-clone", "GCC, LLVM, BOLT", NAME, {".0"},
     "(?:\\.(?:isra|part|constprop|cold|warm|lto_priv|clone|simdclone|artificial_thunk|default|llvm|__uniq|__part|"
     "specialized|memprof|content|org|" UNNUMBERED_CLONE ")\\.\\d++"
     "(?:\\.\\d++|\\.(?:cold|warm|" UNNUMBERED_CLONE ")){0,8}+){1,16}+$", "", .is_clone = true},
    /* `page_cache.warm` and `shop.Cache.cold` are methods. */
    {"unnumbered-clone", "GCC, LLVM, BOLT", NAME, {".col", ".war", ".loc", ".cfi", ".ar", ".int", ".llv"},
     "^(?:[^./:]++(?!\\.warm)|[^./]*:(*COMMIT)[^./]*+)(?:\\.(?:cc|cpp))?\\K"
     "(?:\\.(?:cold|warm|" UNNUMBERED_CLONE ")){1,8}+$", "", .is_clone = true},
    {"target-clone", "GCC, LLVM", NAME, {".avx", ".sse", ".arc"},
     "^\\w++\\K\\.(?:avx(?:\\d\\w*+)?|sse\\d(?:[._]\\d)?|arch_\\w++)(?:\\.\\d++)?$", "", .is_clone = true},

    /* Rust */
    {"rust-hash", "rustc's legacy mangling", NAME, {"::h"},
     "::h" HEX "{16}(?:\\.[\\w.]++)?(?=@|$)", ""},
    {"rust-escapes", "C++ demanglers on rustc's legacy mangling", NAME, {"$LT$", "$u7b"},
     "^(?=.*?(?:::|\\.\\.))[\\w$.:]*?\\$(?:LT|u7b)\\$(*COMMIT)[\\w$.:]*+$", .rewrite = pd_unescape_rust},
    {"rust-crate", "c++filt and rustc-demangle on v0 mangling", NAME, {"]::"},
     "(?<=\\w)\\[" HEX "{8,16}\\](?=::)", ""},
    {"rust-constant-type", "c++filt and rustc-demangle on v0 mangling", NAME, {": u", ": i", ": b", "0u", "0i"},
     "[< ](?:-?\\d++|true|false)\\K(?:: )?(?:[iu](?:8|16|32|64|128|size)|bool)(?=[\\],>])", ""},

    /* Modules */
    {"deleted-module", "Linux", MODULE, {" (de"},
     " \\(deleted\\)$", ""},
    {"jit-module", "perf, perf inject -j", MODULE, {".map", "ed-0", ".dum", "tid "},
     "^(?:(?:.*/)?" JIT_MODULE "|\\[JIT\\] tid \\d++)$", "[JIT]"},

    /* Parts that change from run to run */
    {"jvm-lambda", "HotSpot, JFR, async-profiler", STEM, {"$$La"},
     "\\$\\$Lambda\\K(?:[$/.+_](?:0x" HEX "++|\\d++)){1,4}", "", .varies_between_runs = true},
    {"jvm-hidden-class", "HotSpot, JFR, async-profiler", STEM, {"0x", "MH/0", "MH.0"},
     "(?<=\\w)[/.+]0x" HEX "{16}(?:[/.]\\d++)?|\\$[BD]?MH\\K[/.]\\d++\\b", "", .varies_between_runs = true},
    {"jvm-accessor", "the JDK's reflection", STEM, {"sor0"},
     "Generated(?:Method|(?:Serialization)?Constructor)Accessor\\K\\d++", "", .varies_between_runs = true},
    {"jdk-proxy", "java.lang.reflect.Proxy", STEM, {"oxy0"},
     "(?:\\bjdk[./]proxy|\\$Proxy)\\K\\d++", "", .varies_between_runs = true},
    {"cglib-proxy", "Spring, CGLIB, Guice", STEM, {"$$"},
     "\\$\\$(?:\\w{1,20}By\\w{1,30}|SpringCGLIB(?:\\$\\$FastClass)?)\\$\\$\\K-?" HEX "++(?:_\\d++)?\\b", "",
     .varies_between_runs = true},
    {"bytebuddy-class", "Byte Buddy, Hibernate, Mockito", STEM, {"$Byt", "$Hib", "$Moc", "$aux", "$acc", "$ori"},
     "\\$(?:ByteBuddy|Hibernate[A-Za-z]{1,20}|MockitoMock|auxiliary|accessor|original)\\K\\$[A-Za-z0-9]{7,16}\\b", "",
     .varies_between_runs = true},
    {"javassist-proxy", "Javassist, Hibernate", STEM, {"$$_j"},
     "_\\$\\$_(?:jvst|javassist)\\K[0-9a-f_]++", "", .varies_between_runs = true},
    {"dotnet-dynamic-method", ".NET's expression trees", STEM, {"hod0"},
     "\\blambda_method\\K\\d++", "", .varies_between_runs = true},
    {"rails-template", "Action View", STEM, {"__0"},
     "(?<=[a-z])_{2,3}\\d{6,}+_\\d++(?:_{1,2}\\d++)?\\b", "", .varies_between_runs = true},
    {"tilt-template", "Tilt", STEM, {"__ti"},
     "__tilt_\\K\\w++", "", .varies_between_runs = true},
    {"thread-frame", "dotnet-trace, py-spy, async-profiler", STEM, {"ad (", "ess0", "ss 0", "tid="},
     "^(?:(?:[Tt]hread|Process\\d\\d \\S++) \\(\\K(?:0x)?[0-9A-Fa-f]++(?=\\))|process \\K\\d++(?=:)|"
     "\\[.*\\btid=\\K\\d++(?=\\]$))", "", .varies_between_runs = true},
    {"uuid", "snappy-java, sqlite-jdbc", STEM | PATH, {"-0"},
     "-?\\b" HEX "{8}(?:-" HEX "{4}){3}-" HEX "{12}\\b", "", .varies_between_runs = true},
    {"temporary-library", "JNI loaders, JNA", STEM | PATH, {"0000"},
     "-{0,2}(?<!\\d)\\d{7,}+(?=" LIBRARY_END ")", "", .varies_between_runs = true},
    /* Code is loaded at whole pages, so a bare address keeps its last three digits. */
    {"bare-address", "any profiler", STEM, {"0x"},
     "^0x\\K[0-9A-Fa-f]{3,13}(?=[0-9A-Fa-f]{3}$)", "", .varies_between_runs = true},
    {"address", "Ruby, Python and others", STEM, {"0x"},
     "(?<=\\W)0x\\K[0-9A-Fa-f]{8,}+", "", .varies_between_runs = true},

    /* Parts that change from build to build */
    {"go-shape", "Go", STEM, {"[go."},
     "\\[go\\.shape\\.(*COMMIT).*?\\](?=\\)?(?:$|[.-]))", "[...]"},
    /* A closure of an inlined function is named after the caller, in the caller's package. */
    {"go-closure", "Go", STEM, {"unc0", "rap0", "nge0"},
     "^.*\\.(?<!\\)\\.)(?!(?:func|gowrap|deferwrap)?\\d)"
     "(?<parent>(?:\\(\\*[^()]{1,200}\\)\\.)?[\\w\\x80-\\xff]++(?:\\[\\.\\.\\.\\])?)(?:\\.|\\.\\d++)??"
     "(?<kind>" GO_CLOSURE ")\\d++(?<inner>(?:" GO_CLOSURE "|\\.)\\d++){0,16}+$", "$parent$kind${inner:+.inner}"},
    {"go-init", "Go", STEM, {"it.0"},
     "\\.init\\K\\.\\d++$", ""},
    {"php-include", "Xdebug, XHProf", STEM, PHP_INCLUDE_CUES,
     PHP_INCLUDE "\\K.*[/\\\\]", ""},
    {"php-closure-directory", "PHP, Xdebug, Excimer", STEM, {"{clo", "{ano", "@ano", ":{"},
     PHP_PLACE "\\K(?=/|[A-Za-z]:\\\\|phar:)[^{}]{0,1024}[/\\\\]", ""},
    {"php-closure-lines", "PHP, Xdebug, Excimer", STEM, {"0}", "0)}", "@ano"},
     "(?<=[a-z)}])(?::\\d++(?:-\\d++)?|\\(\\d++\\))(?=\\})|\\.php\\K:\\d++\\$" HEX "++", ""},
    {"rust-legacy-closure", "rustc's legacy mangling", STEM, {"{{cl"},
     "\\{\\{closure\\}\\}", "{closure}"},
    {"hash-sign-number", "GCC, rustc, Swift", STEM, {"#0"},
     "#\\d++(?=\\}| in )", ""},
    {"clang-lambda", "llvm-cxxfilt", STEM, {"'lam", "'unn"},
     "'(?:lambda|unnamed)\\K\\d++(?=')", ""},
    {"msvc-lambda", "MSVC", STEM, {"<lam"},
     "<lambda_\\K" HEX "++(?=>)", ""},
    {"block", "Clang", STEM, {"ke_0", "ke.0"},
     "_block_invoke\\K(?:[_.]\\d++){1,2}$", ""},
    {"outlined", "GCC, LLVM", STEM, {"_omp", ".omp", "ON_0"},
     "(?:\\._omp_(?:cpy)?fn|\\.omp_outlined(?:_debug__)?|^OUTLINED_FUNCTION)\\K[._]{1,2}\\d++", ""},
    {"renamed-local", "GCC, LLVM", STEM, {".0"},
     "^[A-Za-z_][\\w:]*+\\K\\.\\d++$", ""},
    {"csharp-display-class", "Roslyn", STEM, {"<>c_"},
     "<>c\\K__DisplayClass\\d++(?:_\\d++)?", ""},
    {"csharp-member", "Roslyn", STEM, {"__0", ">g__", ">f__"},
     ">(?:[bdno]__|g__\\w{1,200}\\||f__Anonymous[A-Za-z]{1,10})\\K\\d++(?:_\\d++)?", ""},
    {"fsharp-closure", "F#", STEM, {"@0"},
     "(?<=\\w)@\\K\\d++(?:-\\d++)?(?=\\.|::)", ""},
    {"jvm-language-closure", "Kotlin, Groovy, Clojure, R8", STEM, {"da-0", "bda0", "ure0", "__0"},
     "(?:\\$lambda-|SyntheticLambda|_closure|\\$(?:fn|reify|iter)__)\\K\\d++", ""},
    {"dollar-number", "javac, scalac, kotlinc, Clang, Rollup", STEM, {"$0", "$_0"},
     "(?<=.)\\$_?\\K\\d++", ""},
    {"erlang-fun", "Erlang", STEM, {"un-0", "c$^0", "0-0-"},
     "(?:-fun-|\\$\\^|/\\d-)\\K\\d++(?=[-/])", ""},
    {"vtune-loop", "VTune", STEM, {"[Loo"},
     "^\\[Loop\\K(?:@0x" HEX "++)? at line \\d++", ""},
    {"bpf-tag", "Linux", STEM, {"bpf_"},
     "^bpf_prog\\K_" HEX "{16}(?=_)", ""},

    /* What a format cannot hold */
    {"semicolon", "folded stacks", STEM, {";"},
     ";", ":"},
    {"tab", "folded and callgrind from profdiff", STEM, {"\t"},
     "\t", "\\\\x09"},

    /* Paths */
    {"query", "web servers, Vite", PATH, {"?"},
     "\\.\\w{1,8}+\\K\\?.*", ""},
    {"next-build", "Next.js", PATH, {"/_ne"},
     "/_next/static/\\K[\\w-]{21}(?=/)", ""},
    {"hex-content-hash", "webpack, Next.js, Parcel, Rollup 2 and 3", PATH, {".js", ".mjs", ".cjs", ".was"},
     "[-._~](?=[a-f]*+\\d|[a-f]{8})" HEX "{6,64}+" BUNDLE_END, ""},
    /* Eight characters that do not read as a word. */
    {"base64-content-hash", "Vite, Rollup 4, esbuild", PATH, {".js", ".mjs", ".cjs", ".was"},
     "[-.](?![A-Z]?[a-z_-]{1,8}+\\d{0,3}\\.)[\\w-]{8}" BUNDLE_END, ""},
    {"long-hash", "Cargo, rustc, Bazel", PATH, {"0"},
     "-?(?<![A-Za-z0-9])" HEX "{16,}+(?![A-Za-z0-9])", ""},
    {"store-hash", "Nix", PATH, {"/nix"},
     "/nix/store/\\K[a-z0-9]{32}", ""},
    {"temporary-directory", "mktemp, Python, Rust's tempfile", PATH, {"tmp"},
     "/(?:\\.tmp|tmp\\.|tmp(?=\\w{8}/))\\K\\w{4,12}(?=/)", ""},
    {"wheel-library", "auditwheel, CPython", PATH, {".so"},
     "-" HEX "{8}(?=(?:\\.\\w{1,8}){0,4}\\.so\\b)|\\.cpython-\\K\\d++", ""},
    {"library-version", "ELF, Mach-O, Maven", STEM | PATH, {".so", ".dyl", ".dll", ".jar", ".jni"},
     "\\.so\\K(?:\\.\\d++){1,4}$|(?:[-.]\\d++(?:\\.\\d++){0,4}|(?<!\\d)\\d++(?:\\.\\d++){1,4})"
     "(?=(?:-[A-Za-z]{1,10})?(?:" LIBRARY_END "|\\.jar$))", ""},
    {"directory-version", "package managers, go build", PATH, {"0"},
     "(?:(?<!\\d)\\d++(?:\\.\\d++){1,4}(?:-\\d{14}-" HEX "{12})?|(?<=[-@])v?\\d++(?=[-/])|(?<!\\d)\\d{5,}+)"
     "(?=[^/\\\\]{0,100}+[/\\\\])", ""},
};
// clang-format on

const size_t pd_name_rule_count = PD_COUNT_OF(pd_name_rules);
_Static_assert(PD_COUNT_OF(pd_name_rules) <= PD_MOST_NAME_RULES, "raise PD_MOST_NAME_RULES");
