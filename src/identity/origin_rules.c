#include "identity/origin_rules.h"

const struct pd_sign_rule PD_SIGN_RULES[] = {
    {PD_SHOWS_LIBC, "__libc_* __GI_* _start start_thread _int_malloc _IO_* entry_SYSCALL* system_call_fastpath"},
    {PD_SHOWS_RUST,
     "std::rt::lang_start* std::sys::* __rust_* __rustc::* core::ptr::drop_in_place* core::ops::function::* "
     "core::iter::adapters::* core::slice::sort::* alloc::raw_vec::* <core::* <alloc::* <std::*"},
    {PD_SHOWS_GO,
     "runtime.main runtime.goexit* runtime.mallocgc* runtime.systemstack* runtime.mcall* runtime.gcBgMarkWorker* "
     "runtime.memmove runtime.(* runtime.schedule runtime.morestack* runtime.futex*"},
    {PD_SHOWS_JVM, "java.* java/* Ljava/* JavaCalls::* JavaThread::* JavaMain thread_native_entry java_start"},
    {PD_SHOWS_CPYTHON, "_PyEval_EvalFrame* PyEval_EvalFrameEx"},
    {PD_SHOWS_V8, "v8::* node::Start* Builtins_JSEntry* Builtins_InterpreterEntryTrampoline"},
    {PD_SHOWS_CRUBY, "vm_exec_core rb_vm_exec"},
    {PD_SHOWS_ZEND, "execute_ex zend_execute"},
    {PD_SHOWS_ERLANG, "erlang:* fprof:* proc_lib:*"},
    {0},
};

const struct pd_origin_rule PD_ORIGIN_RULES[] = {
    /* Frames that profilers make up */
    {PD_ANY_NAME, PD_ALWAYS, PD_IDLE, "(idle) [idle] <idle>"},
    {PD_ANY_NAME, PD_ALWAYS, PD_COLLECTOR,
     "(garbage~collector) (garbage~collection) (marking) (sweeping) <GC> [GC_active] GC_active"},
    {PD_ANY_NAME, PD_ALWAYS, PD_LIBRARY,
     "(root) (program) (below~main) (unresolved~function) (no~symbols) <spontaneous> <unknown> (unknown) "
     "unknown~function ? ?? ???* func@0x* [Import~thunk* [unknown* [truncated] [not_walkable* [no_Java_frame] "
     "[deopt] [vdso]"},

    /* Operating systems */
    {PD_MODULE_NAME, PD_ALWAYS, PD_LIBRARY,
     "[kernel* [guest.kernel* [vdso* [vsyscall] [vectors] linux-vdso* linux-gate* vmlinux* no-vmlinux kallsyms "
     "mach_kernel genunix ld.so* ld-linux* ld-musl* ld-2.* ld64.so* ld-elf.so* libc libc.* libc-2.* libm libm.* "
     "libm-2.* libmvec.* libpthread* libthr.* libdl.* libdl-2.* librt.* librt-2.* libresolv.* libresolv-2.* libnss_* "
     "libutil.so.1 libgcc_s* libatomic.* libstdc++* libc++* libgomp* libomp.* libgfortran* libasan.* libtsan.* "
     "libubsan.* vgpreload_* libprofiler.so* libheaptrack_* dyld libdyld.dylib libsystem_* libSystem.* "
     "libdispatch.dylib libobjc.* ntdll ntdll.dll ntoskrnl* user32.dll USER32.dll win32u.dll kernel32* KERNEL32* "
     "kernelbase* KernelBase* KERNELBASE* ucrtbase* msvcr* MSVCR* msvcp* MSVCP* vcruntime* VCRUNTIME* wow64*"},
    {PD_MODULE_PATH, PD_ALWAYS, PD_LIBRARY, "kernel unix /boot/* /System/Library/*"},
    {PD_ENTRY_NAME, PD_ALWAYS, PD_LIBRARY,
     "__x64_sys_* __arm64_sys_* sys_syscall sys_syscall32 _sys_sysenter_post_swapgs entry_SYSCALL* entry_SYSENTER* "
     "do_syscall_64 system_call_fastpath tracesys ret_from_intr asm_exc_* asm_sysvec_* asm_common_interrupt "
     "async_page_fault el0_sync* el0t_64_* el1h_64_* xen_hypervisor_callback _dl_runtime_resolve* _dl_fixup"},
    {PD_ENTRY_NAME, PD_SHOWS_LIBC, PD_LIBRARY, "page_fault apic_timer_interrupt vfs_read vfs_write"},
    {PD_PLACELESS_NAME, PD_ALWAYS, PD_LIBRARY, "ret_from_fork* secondary_startup_64* cpu_startup_entry"},

    /* C */
    {PD_COMPILED_NAME, PD_ALWAYS, PD_LIBRARY,
     "_start _init _fini _dl_* __libc_* __GI_* _IO_* __pthread_* __lll_* __futex_* __isoc99_* __isoc23_* __ieee754_* "
     "__ctype_* __errno_location __tls_get_addr __stack_chk_* __run_exit_handlers __restore_rt __clone* __vdso_* "
     "__memcpy* __memmove* __memset* __memcmp* __memchr* __memrchr* __mempcpy* __rawmemchr* __strlen* __strnlen* "
     "__strcmp* __strncmp* __strcasecmp* __strchr* __strrchr* __strcpy* __strncpy* __stpcpy* __strcat* __strstr* "
     "__strto* ____strto* __printf* __vfprintf* __vfscanf* __vsnprintf* __mpn_* __sin_* __cos_* __exp_* __log_* "
     "__pow_* __glibc_* __fopen_* __gettimeofday __call_tls_dtors __aeabi_* __divti3 __udivti3 __modti3 __umodti3 "
     "__popcountdi2 __do_global_* __asan_* __tsan_* __gmon_start__ _mcount mcount __mcount_internal frame_dummy "
     "register_tm_clones deregister_tm_clones mainCRTStartup __scrt_* __tmainCRTStartup"},
    {PD_SOURCELESS_NAME, PD_ALWAYS, PD_LIBRARY,
     "memcpy memmove memset memcmp memchr bcmp strlen strnlen strcmp strncmp strcasecmp strncasecmp strcoll strchr "
     "strrchr strstr strcpy strncpy strcat strdup strndup strspn strcspn strtok strtod strtol strtoul strtoll "
     "strtoull atoi atof printf fprintf sprintf snprintf vfprintf vsnprintf sscanf fscanf fopen fclose fread fwrite "
     "fflush fgets fputs fputc qsort qsort_r msort_with_tmp bsearch pthread_* clock_gettime gettimeofday nanosleep "
     "clock_nanosleep epoll_wait mmap mmap64 munmap madvise sbrk"},
    {PD_PLACELESS_NAME, PD_SHOWS_LIBC, PD_LIBRARY,
     "start_thread clone clone3 syscall read write pread pread64 pwrite pwrite64 readv writev open open64 close "
     "lseek stat fstat poll select ioctl fcntl fsync recv recvfrom recvmsg send sendto sendmsg sched_yield usleep "
     "exit _exit brk puts putchar getc putc rand random isalpha isdigit isspace tolower toupper sin cos tan exp pow "
     "sqrt"},
    {PD_COMPILED_NAME, PD_ALWAYS, PD_ALLOCATOR,
     "malloc calloc realloc reallocarray cfree memalign posix_memalign aligned_alloc _int_malloc _int_free* "
     "_int_realloc _int_memalign malloc_consolidate sysmalloc __libc_malloc* __libc_calloc __libc_realloc "
     "__libc_free __libc_memalign __GI___libc_malloc __GI___libc_calloc __GI___libc_realloc __GI___libc_free "
     "je_malloc je_calloc je_realloc je_free je_mallocx je_sdallocx _rjem_* tc_malloc tc_calloc tc_realloc tc_free "
     "tc_new* tc_delete* tcmalloc::* mi_malloc* mi_calloc mi_realloc mi_zalloc* mi_free"},
    {PD_SOURCELESS_NAME, PD_ALWAYS, PD_ALLOCATOR, "free unlink_chunk tcache_get tcache_put"},
    {PD_LIBRARY_NAME, PD_ALWAYS, PD_ALLOCATOR,
     "free unlink_chunk* tcache_* valloc malloc_zone_* szone_* nanov2_* free_tiny free_small RtlAllocateHeap "
     "RtlReAllocateHeap RtlFreeHeap"},
    {PD_MODULE_NAME, PD_ALWAYS, PD_ALLOCATOR, "libjemalloc* libtcmalloc* libmimalloc* libtbbmalloc* libsystem_malloc*"},

    /* C++ */
    {PD_COMPILED_NAME, PD_ALWAYS, PD_LIBRARY,
     "std::* __gnu_cxx::* __gnu_debug::* __cxxabiv1::* __pstl::* __cxa_* __gxx_personality* __dynamic_cast _Unwind_*"},
    {PD_COMPILED_NAME, PD_ALWAYS, PD_ALLOCATOR, "operator~new* operator~delete*"},
    {PD_LIBRARY_NAME, PD_ALWAYS, PD_ALLOCATOR,
     "std::allocator<* std::allocator_traits<* std::__new_allocator<* __gnu_cxx::new_allocator<*"},

    /* Rust. `core` and `alloc` are likely namespaces in C++. */
    {PD_COMPILED_NAME, PD_SHOWS_RUST, PD_LIBRARY,
     "core::* alloc::* hashbrown::* std_detect::* compiler_builtins::* panic_unwind::* __rustc::* __rust_* "
     "rust_begin_unwind rust_panic"},
    {PD_COMPILED_NAME, PD_SHOWS_RUST, PD_ALLOCATOR,
     "__rust_alloc* __rust_dealloc __rust_realloc __rdl_* __rg_* __rustc::__rust_alloc* __rustc::__rust_dealloc "
     "__rustc::__rust_realloc __rustc::__rdl_* __rustc::__rust_no_alloc_shim* alloc::alloc::* std::alloc::* "
     "std::sys::alloc::*"},

    /* Go */
    {PD_GO_PACKAGE, PD_SHOWS_GO, PD_LIBRARY,
     "archive/tar archive/zip bufio bytes cmp compress/bzip2 compress/flate compress/gzip compress/lzw compress/zlib "
     "container/heap container/list container/ring context crypto crypto/* database/sql database/sql/* "
     "debug/buildinfo debug/dwarf debug/elf debug/gosym debug/macho debug/pe embed encoding encoding/* errors expvar "
     "flag fmt go/ast go/build go/build/* go/constant go/doc go/doc/* go/format go/importer go/internal/* go/parser "
     "go/printer go/scanner go/token go/types go/version hash hash/adler32 hash/crc32 hash/crc64 hash/fnv "
     "hash/maphash html html/template image image/color image/draw image/gif image/internal/* image/jpeg image/png "
     "index/suffixarray internal/* io io/fs io/ioutil iter log log/internal log/slog log/slog/* log/syslog maps math "
     "math/big math/bits math/cmplx math/rand math/rand/* mime mime/* net net/http net/http/* net/mail net/netip "
     "net/rpc net/rpc/* net/smtp net/textproto net/url os os/exec os/signal os/user path path/filepath plugin "
     "reflect regexp regexp/syntax runtime runtime/* slices sort strconv strings sync sync/atomic syscall testing "
     "testing/* text/scanner text/tabwriter text/template text/template/parse time unicode unicode/utf16 "
     "unicode/utf8 unique vendor/golang.org/x/* weak"},
    {PD_COMPILED_NAME, PD_SHOWS_GO, PD_LIBRARY,
     "type:.* type..* go:* aeshashbody memeqbody cmpbody indexbody indexbytebody countbody gogo "
     "gosave_systemstack_switch setg_gcc callRet crosscall* x_cgo_* _rt0_* p256MulInternal p256SqrInternal"},
    {PD_COMPILED_NAME, PD_SHOWS_GO, PD_COLLECTOR, "gcWriteBarrier*"},
    {PD_LIBRARY_NAME, PD_SHOWS_GO, PD_ALLOCATOR,
     "runtime.malloc* runtime.newobject runtime.newarray runtime.makeslice* runtime.growslice runtime.makemap* "
     "runtime.makechan runtime.rawstring* runtime.rawbyteslice runtime.nextFreeFast runtime.(*mcache).* "
     "runtime.(*mcentral).* runtime.(*mheap).alloc*"},
    {PD_LIBRARY_NAME, PD_SHOWS_GO, PD_COLLECTOR,
     "runtime.GC runtime._GC runtime.gc* runtime.(*gc* runtime.bgsweep runtime.bgscavenge runtime.sweepone "
     "runtime.(*sweepLocked).* runtime.(*mspan).sweep runtime.markroot* runtime.scanobject runtime.scanObject* "
     "runtime.scanSpan runtime.scanblock runtime.scanstack runtime.scanframeworker runtime.greyobject "
     "runtime.findObject runtime.wbBufFlush* runtime.bulkBarrier*"},

    /* Python. Modules whose names a script is likely to have, such as `test` and `profile`, are left out. */
    {PD_MODULE_NAME, PD_ALWAYS, PD_LIBRARY,
     "python Python python.exe python2* python3* libpython2* libpython3* pypy pypy3* libpypy*"},
    {PD_FILE_PATH, PD_ALWAYS, PD_LIBRARY, "<frozen~*"},
    {PD_ANY_NAME, PD_ALWAYS, PD_COLLECTOR, "<built-in~method~gc.collect>"},
    {PD_PYTHON_MODULE, PD_ALWAYS, PD_LIBRARY,
     "__future__ _abc _asyncio _bisect _blake2 _bz2 _codecs _collections _collections_abc _compression _contextvars "
     "_csv _ctypes _datetime _decimal _elementtree _functools _hashlib _heapq _imp _io _json _locale _lsprof _lzma "
     "_markupbase _md5 _multiprocessing _operator _pickle _posixsubprocess _py_abc _pydatetime _pydecimal _queue "
     "_random _sha1 _sha2 _sha256 _sha512 _signal _sitebuiltins _socket _sqlite3 _sre _ssl _stat _string _strptime "
     "_struct _thread _threading_local _typing _warnings _weakref _weakrefset abc argparse array ast atexit base64 "
     "binascii bisect builtins bz2 cProfile cmath codecs configparser contextlib contextvars copy copyreg csv "
     "dataclasses datetime decimal difflib dis enum fcntl fnmatch fractions functools gc genericpath gettext glob "
     "gzip hashlib heapq hmac inspect io ipaddress itertools keyword linecache locale lzma marshal math mimetypes "
     "mmap nt ntpath numbers opcode operator optparse os pathlib pickle pkgutil platform posix posixpath pprint "
     "pyexpat queue quopri random re reprlib runpy sched select selectors shlex shutil signal site socket "
     "socketserver sre_compile sre_constants sre_parse ssl stat statistics string struct subprocess sys sysconfig "
     "tarfile tempfile textwrap threading time timeit tokenize traceback types typing unicodedata uuid warnings "
     "weakref zipfile zipimport zlib"},
    {PD_PYTHON_PACKAGE, PD_ALWAYS, PD_LIBRARY,
     "asyncio collections concurrent ctypes email encodings html http importlib json logging multiprocessing pathlib "
     "re sqlite3 string sysconfig tomllib unittest urllib wsgiref xml xmlrpc zipfile zoneinfo"},
    {PD_PLACELESS_NAME, PD_SHOWS_CPYTHON, PD_LIBRARY,
     "_Py* Py_* PyBytes_* PyCFunction_* PyDict_* PyErr_* PyEval_* PyFloat_* PyImport_* PyIter_* PyList_* PyLong_* "
     "PyMem_* PyNumber_* PyObject_* PyRun_* PySequence_* PyTuple_* PyType_* PyUnicode_* PyVectorcall_* pymain_* "
     "pyrun_* run_mod run_eval_code_obj cfunction_* method_vectorcall* slot_tp_* type_call builtin_* gc_collect*"},
    {PD_LIBRARY_NAME, PD_ALWAYS, PD_ALLOCATOR,
     "PyMem_* _PyMem_* PyObject_Malloc PyObject_Realloc PyObject_Free _PyObject_Malloc _PyObject_Realloc "
     "_PyObject_Free pymalloc_*"},
    {PD_LIBRARY_NAME, PD_ALWAYS, PD_COLLECTOR,
     "gc_collect* _PyGC_Collect* PyGC_Collect deduce_unreachable move_unreachable visit_decref visit_reachable"},

    /* JavaScript */
    {PD_MODULE_NAME, PD_SHOWS_V8, PD_LIBRARY, "node node.exe node-v* nodejs libnode.* libv8* d8 deno"},
    {PD_FILE_PATH, PD_ALWAYS, PD_LIBRARY,
     "node:* native~* bootstrap_node.js extensions::* self-hosted ext:deno_* ext:core/*"},
    {PD_FILE_PATH, PD_SHOWS_V8, PD_LIBRARY, "internal/*"},
    {PD_ANY_NAME, PD_ALWAYS, PD_LIBRARY,
     "RegExp:~* Builtin:* Builtins_* BytecodeHandler:* Stub:* Handler:* LoadIC:* StoreIC:* KeyedLoadIC:* "
     "KeyedStoreIC:* CallIC:*"},
    {PD_ANY_NAME, PD_SHOWS_V8, PD_LIBRARY, "RegExp:*"},
    {PD_ANY_NAME, PD_ALWAYS, PD_OWN, "RegExp::* Builtin::* BytecodeHandler::* Stub::* Handler::*"},
    {PD_COMPILED_NAME, PD_ALWAYS, PD_LIBRARY, "v8::*"},
    {PD_PLACELESS_NAME, PD_SHOWS_V8, PD_LIBRARY, "node node::* uv_* uv__*"},
    {PD_LIBRARY_NAME, PD_ALWAYS, PD_COLLECTOR,
     "v8::internal::Heap::CollectGarbage* v8::internal::Heap::PerformGarbageCollection v8::internal::Heap::Scavenge "
     "v8::internal::Scaveng* v8::internal::MarkCompact* v8::internal::MinorMark* v8::internal::ConcurrentMarking* "
     "v8::internal::IncrementalMarking* v8::internal::Sweeper*"},

    /* PHP. XHProf does not mark built-in functions, but a program cannot take their names. */
    {PD_MODULE_NAME, PD_ALWAYS, PD_LIBRARY,
     "php php.exe php5* php7* php8* php-fpm* php-cgi* libphp* opcache.so xdebug.so xhprof.so"},
    {PD_ANY_NAME, PD_ALWAYS, PD_LIBRARY, "php::*"},
    {PD_FILE_PATH, PD_ALWAYS, PD_LIBRARY, "php:internal"},
    {PD_ANY_NAME, PD_ALWAYS, PD_COLLECTOR, "php::gc_collect_cycles"},
    {PD_PLACELESS_NAME, PD_SHOWS_XHPROF, PD_LIBRARY,
     "xhprof_disable tideways_xhprof_disable array_chunk array_column array_combine array_diff array_diff_key "
     "array_fill array_fill_keys array_filter array_flip array_intersect array_intersect_key array_key_exists "
     "array_keys array_map array_merge array_pop array_push array_reduce array_replace array_reverse array_search "
     "array_shift array_slice array_splice array_sum array_unique array_unshift array_values array_walk in_array "
     "count range sort rsort asort arsort ksort krsort usort uasort uksort implode explode min max abs round floor "
     "ceil sqrt intdiv mt_rand str_contains str_ends_with str_pad str_repeat str_replace str_split str_starts_with "
     "strpos stripos strrpos strtolower strtoupper strtr strrev substr substr_count trim ltrim rtrim ucfirst ord chr "
     "htmlspecialchars number_format preg_match preg_match_all preg_quote preg_replace preg_replace_callback "
     "preg_split mb_strlen mb_strpos mb_strtolower mb_substr json_decode json_encode serialize unserialize "
     "base64_decode base64_encode md5 sha1 crc32 hash is_array is_callable is_dir is_file is_int is_numeric "
     "is_object is_string file_exists file_get_contents file_put_contents dirname basename realpath call_user_func "
     "call_user_func_array func_get_args class_exists function_exists method_exists get_class define defined "
     "spl_autoload_call date time microtime hrtime strtotime sleep usleep curl_exec addslashes stripslashes "
     "urlencode urldecode rawurlencode parse_url ini_get ini_set func_num_args spl_autoload_register ob_start "
     "ob_get_clean ob_end_flush mysqli_* PDO::* PDOStatement::* mysqli::* DateTime::* DateTimeImmutable::* "
     "ReflectionClass::* ReflectionMethod::*"},
    {PD_PLACELESS_NAME, PD_SHOWS_ZEND, PD_LIBRARY,
     "execute_ex zend_* _zend_* ZEND_* php_* _emalloc* _erealloc* _efree*"},
    {PD_LIBRARY_NAME, PD_ALWAYS, PD_ALLOCATOR, "_emalloc* _ecalloc _erealloc* _efree* zend_mm_*"},
    {PD_LIBRARY_NAME, PD_ALWAYS, PD_COLLECTOR, "zend_gc_collect_cycles"},

    /* The JVM. Other packages under `javax` and `com.sun` are third parties'. */
    {PD_MODULE_NAME, PD_ALWAYS, PD_LIBRARY,
     "[JVM] java java.exe javaw.exe jvm.dll libjvm.* libjava.* libjli.* libjimage.* libnio.* libasyncProfiler.*"},
    {PD_MODULE_NAME, PD_SHOWS_JVM, PD_LIBRARY,
     "libnet.* libzip.* libverify.* libart.so libart-* libandroid_runtime.so"},
    {PD_JAVA_CLASS, PD_SHOWS_JVM, PD_LIBRARY,
     "java.* jdk.* sun.* javax.crypto.* javax.imageio.* javax.management.* javax.naming.* javax.net.* "
     "javax.security.auth.* javax.swing.* javax.xml.parsers.* javax.xml.transform.* com.sun.crypto.* com.sun.jmx.* "
     "com.sun.management.* com.sun.net.httpserver.* com.sun.org.apache.* com.sun.proxy.* android.* dalvik.* "
     "libcore.* com.android.internal.* kotlin.* scala.* groovy.lang.* org.codehaus.groovy.* clojure.lang.* "
     "clojure.core$* com.sun.tools.* com.sun.source.* com.sun.jndi.* com.sun.imageio.* com.sun.xml.internal.* "
     "javax.lang.model.* javax.script.* javax.sql.* javax.tools.* javax.xml.stream.* javax.xml.xpath.* org.w3c.dom.* "
     "org.xml.sax.*"},
    {PD_COMPILED_NAME, PD_SHOWS_JVM, PD_LIBRARY,
     "Interpreter call_stub StubRoutines* itable~stub vtable~stub I2C/C2I* JVM_* Java_java_* Java_jdk_* Java_sun_* "
     "jbyte_* jshort_* jint_* jlong_* oop_arraycopy* oop_disjoint_arraycopy* checkcast_arraycopy* byte[] char[] "
     "short[] int[] long[] float[] double[] boolean[]"},
    {PD_PLACELESS_NAME, PD_SHOWS_JVM, PD_LIBRARY,
     "java vtable~chunks java_start(* thread_entry(* thread_native_entry(* JavaMain ThreadJavaMain JavaCalls::* "
     "JavaThread::* Thread::call_run thread_native_entry thread_entry java_start jni_* InterpreterRuntime::* "
     "SharedRuntime::* OptoRuntime::* Runtime1::* Unsafe_* Parker::* ObjectMonitor::* ObjectSynchronizer::* "
     "SafepointSynchronize::* os::*"},
    {PD_ENTRY_NAME, PD_SHOWS_JVM, PD_LIBRARY, "CompileBroker::* VMThread::* WatcherThread::*"},
    {PD_ENTRY_NAME, PD_SHOWS_JVM, PD_COLLECTOR,
     "GCTaskThread::* GangWorker::* WorkerThread::run ConcurrentGCThread::* GC~Thread#* G1~Conc#* G1~Refine#* "
     "G1~Main~Marker G1~Service GC_Thread#* G1_Conc#* G1_Refine#*"},
    {PD_ENTRY_NAME, PD_SHOWS_JVM, PD_ALLOCATOR,
     "MemAllocator::* OptoRuntime::new_* InterpreterRuntime::_new InterpreterRuntime::newarray "
     "InterpreterRuntime::anewarray Runtime1::new_*"},
    {PD_LIBRARY_NAME, PD_SHOWS_JVM, PD_COLLECTOR,
     "G1* VM_G1* VM_ParallelGC* VM_GenCollect* PSScavenge* PSParallelCompact* PSPromotionManager* DefNewGeneration* "
     "GenMarkSweep* Shenandoah* ZDriver* ZMark* ZRelocate*"},

    /* Ruby */
    {PD_MODULE_NAME, PD_ALWAYS, PD_LIBRARY, "ruby ruby.exe ruby2* ruby3* ruby4* libruby*"},
    {PD_FILE_PATH, PD_ALWAYS, PD_LIBRARY, "<internal:* <cfunc>"},
    {PD_PLACELESS_NAME, PD_ALWAYS, PD_LIBRARY,
     "Array#* BasicObject#* Class#new Comparable#* Enumerable#* Enumerator#* Float#* Hash#* IO#* Integer#* Kernel#* "
     "Module#* Proc#* Range#* Regexp#* String#* Symbol#*"},
    {PD_PLACELESS_NAME, PD_SHOWS_CRUBY, PD_LIBRARY,
     "rb_* ruby_* vm_* invoke_block_from_c* gc_start gc_mark* gc_sweep* newobj_*"},
    {PD_LIBRARY_NAME, PD_SHOWS_CRUBY, PD_ALLOCATOR,
     "ruby_xmalloc* ruby_xcalloc ruby_xrealloc* ruby_xfree objspace_xmalloc* newobj_*"},
    {PD_LIBRARY_NAME, PD_SHOWS_CRUBY, PD_COLLECTOR, "garbage_collect* gc_start gc_mark* gc_sweep*"},

    /* Erlang and Elixir */
    {PD_MODULE_NAME, PD_ALWAYS, PD_LIBRARY, "beam.smp beam.*.smp erl_child_setup"},
    {PD_ANY_NAME, PD_ALWAYS, PD_LIBRARY, "$global::*"},
    {PD_PLACELESS_NAME, PD_SHOWS_ERLANG, PD_LIBRARY, "undefined"},
    {PD_PLACELESS_NAME, PD_SHOWS_ERLANG, PD_COLLECTOR, "garbage_collect"},
    {PD_PLACELESS_NAME, PD_SHOWS_ERLANG, PD_IDLE, "suspend"},
    {PD_LIBRARY_NAME, PD_ALWAYS, PD_COLLECTOR, "erlang:garbage_collect/* erts_garbage_collect*"},
    {PD_LIBRARY_NAME, PD_ALWAYS, PD_ALLOCATOR, "erts_alloc erts_realloc erts_free erts_alcu_*"},
    {PD_ERLANG_MODULE, PD_ALWAYS, PD_LIBRARY,
     "application application_controller application_master array atomics base64 beam_lib binary calendar code "
     "code_server counters crypto dbg dets dict digraph digraph_utils epp erl_anno erl_error erl_eval erl_features "
     "erl_internal erl_lint erl_parse erl_pp erl_prim_loader erl_scan erlang error_handler error_logger erts_* ets "
     "file file_io_server file_server filelib filename fprof gb_sets gb_trees gen gen_event gen_server gen_statem "
     "gen_tcp gen_udp global group inet inet_db inet_tcp init io io_lib io_lib_format io_lib_fread io_lib_pretty "
     "lists logger logger_backend logger_config logger_formatter logger_h_common logger_olp logger_server "
     "logger_std_h maps math mnesia net_kernel orddict ordsets os persistent_term prim_buffer prim_eval prim_file "
     "prim_inet prim_socket proc_lib proplists queue rand raw_file_io* re rpc sets shell socket sofs ssl string "
     "supervisor sys timer unicode unicode_util uri_string zlib Elixir.Access Elixir.Agent Elixir.Enum "
     "Elixir.Enumerable Elixir.Enumerable.List Elixir.Enumerable.Map Elixir.Enumerable.Range Elixir.File "
     "Elixir.GenServer Elixir.IO Elixir.Integer Elixir.Kernel Elixir.Keyword Elixir.List Elixir.Map Elixir.MapSet "
     "Elixir.Process Elixir.Range Elixir.Regex Elixir.Stream Elixir.String Elixir.Task Elixir.Task.Supervised"},
    {0},
};
