#include "read/foreign_files.h"

#include "base/memory.h"

enum { EXAMINED_BYTES = 2048 };

static const struct pd_foreign_file FILES[] = {
    /* Profiles that need converting */
    {"gmon\1", "", "gprof's raw data: run 'gprof PROGRAM FILE > OUT'"},
    {"Nettrace", "", "a .NET trace: run 'dotnet-trace convert --format speedscope FILE'"},
    {"MOJ", "", "Austin's binary format: run 'mojo2austin FILE OUT'"},
    {"go 1.", " trace",
     "a Go execution trace: run 'go tool trace -pprof=sched FILE > OUT', or record with -cpuprofile"},
    {"v8-version,", "", "the log of 'node --prof': record with 'node --cpu-prof' instead", true},
    {"\4\"M\30", "", "compressed with LZ4: unpack it with 'lz4 -d'"},
    {"PK\3\4", "", "a zip or jar file: unpack it, and give the profiles in it"},
    {"7z\xbc\xaf", "", "a 7-Zip archive: unpack it, and give the profiles in it"},
    {"version https://git-lfs", "", "a pointer of Git LFS: run 'git lfs pull'", true},

    /* Reports made from a profile that profdiff can read */
    {"jdk.", " {", "the text of 'jfr print': give the .jfr file itself"},
    {"{", "\"recording\": {", "the JSON of 'jfr print': give the .jfr file itself"},
    {"=====", "  Mode: ", "stackprof's report: give the dump itself"},
    {"-----", "\nMassif arguments:", "the report of ms_print: give the massif.out file itself", true},
    {"reading file \"", "\nDebuggee command was:", "the report of heaptrack_print: give heaptrack's own file", true},
    {"-----", "\nEvents recorded:", "the report of callgrind_annotate or cg_annotate: give the .out file itself", true},
    {"#", "# Samples: ", "the text of 'perf report': give perf.data itself, or the text of 'perf script'"},
    {"", " function calls ", "cProfile's report: record with 'python -m cProfile -o FILE'"},
    {"", "Showing nodes accounting for ", "pprof's report: give the profile itself"},
    {"{\"schema\":", "", "a result of profdiff: give the profiles themselves"},
    {"<", "<svg", "a picture: give the profile or the folded stacks that it was drawn from"},
    {"<!DOCTYPE html", "", "a web page: give the profile that it was made from, or check the download"},
    {"<!doctype html", "", "a web page: give the profile that it was made from, or check the download"},

    /* Other measurements */
    {"JAVA PROFILE 1.", "", "a Java heap dump: for allocations, record with JFR and use --metric alloc_space"},
    {"", "Full thread dump ", "a Java thread dump: record with 'profdiff record -- java ...'"},
    {"{\"snapshot\":{\"meta\"", "", "a V8 heap snapshot: record with 'node --heap-prof' instead", true},
    {"", " Performance counter stats for ", "the totals of 'perf stat': record with 'perf record -g' instead"},
    {"goos: ", "", "the text of 'go test -bench': give that command to 'profdiff run', or add -cpuprofile"},
    {"SQLite format 3", "", "a database: if it is a store, name it with --store and choose runs with 'store:'"},
    {"\177ELF", "", "a program: 'profdiff run' records programs, and --binary names one for symbols"},
};

const struct pd_foreign_file *pd_foreign_file_of(struct pd_text start) {
    start = pd_text_first(start, EXAMINED_BYTES);
    for (size_t i = 0; i < PD_COUNT_OF(FILES); i++) {
        if (pd_text_starts(pd_text_trim_start(start), FILES[i].start) &&
            (!FILES[i].piece[0] || pd_text_contains(start, FILES[i].piece))) {
            return &FILES[i];
        }
    }
    return NULL;
}
