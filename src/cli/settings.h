/* What the options say. Each option binds one field; those that a command does not take keep their defaults. */
#ifndef PD_SETTINGS_H
#define PD_SETTINGS_H

#include "cli/amounts.h"
#include "compare/gate.h"
#include "compat/difffolded.h"
#include "compat/stackcollapse.h"
#include "output/listing.h"
#include "output/svg/svg.h"
#include "query/query.h"
#include "read/format.h"
#include "record/recorder.h"
#include "runs/stretch.h"
#include "store/settings.h"

enum { PD_AUTO_RUNS = 0 };

enum pd_color { PD_COLOR_AUTO, PD_COLOR_ALWAYS, PD_COLOR_NEVER };
enum pd_export { PD_TO_FOLDED, PD_TO_PPROF, PD_TO_CALLGRIND, PD_TO_SPEEDSCOPE, PD_TO_DOT };

struct pd_side_settings {
    double length_ns; /* 0 if not given */
    pd_words binaries;
    pd_words sources;
    struct pd_stretch stretch;
    pd_doubles work;
    pd_label_filters labels;
};

struct pd_grouping_setting {
    enum pd_grouping by;
    const char *label_key;
};

/* Texts and regular expressions are NULL if not given. Texts are borrowed from the command line. */
struct pd_settings {
    const struct pd_command *command;
    bool wants_help;
    bool is_strict;
    unsigned jobs; /* 0 if not given; see pd_job_count */

    struct {
        const struct pd_format *format;
        unsigned selected_run; /* from 1; 0 for all */
        bool ignores_source_maps;
        const char *source_range;      /* the commits that hold the source */
        const char *source_commits[2]; /* not an option: run and bisect set it in place of `source_range` */
        struct pd_side_settings both, sides[2];
    } input;

    struct {
        const char *metric;
        enum pd_kind kind;
        bool has_kind;
        bool per_run;
        enum pd_per per;
        bool has_per;
        struct pd_regex *thread, *focus, *ignore, *hide, *own;
        struct pd_replacements *renames;
        struct pd_grouping_setting grouping;
        enum pd_split split;
    } query;

    struct {
        struct pd_regex *function;
        enum pd_sort_key sort;
        bool has_sort;
        unsigned limit; /* 0 for all */
        bool has_limit;
    } rows;

    struct {
        const char *path;
        enum pd_style style;
        enum pd_color color;
        bool is_dot;
        const char *title;
        bool omits_source;
    } output;

    struct {
        bool is_on;
        struct pd_typed_amount threshold;
        struct pd_regex *allow;
        enum pd_gate_subject subject;
        bool has_subject;

        /* Not options: run --runs auto and bisect set them. See pd_comparison_options. */
        double false_alarm_share;
        bool is_interleaved;
    } gate;

    struct {
        unsigned context;
        bool has_context;
    } annotate;

    struct {
        bool is_reversed;
        enum pd_tree_order order;
    } tree;

    struct {
        enum pd_flame_view view;
        unsigned width; /* of a timeline too */
        bool has_width;
        struct pd_typed_amount least_box_width; /* in pixels, or as a share of the width */
        bool is_inverted;
        unsigned depth; /* 0 for all */
        bool has_depth;
    } flame;

    struct {
        bool is_drawn;
        unsigned depth; /* 0 for all */
        bool has_depth;
        const char *readings[2]; /* paths that come from operands, not options */
    } timeline;

    struct {
        enum pd_export format;
        bool has_format;
        bool omits_lines;
    } convert;

    struct {
        struct pd_record_plan plan;
        bool has_runs;
        const char *directory; /* where the runs are kept */
    } record;

    struct {
        const char *range;
        const char *build;
        const char *report;
        bool is_uncommitted;
    } run;

    struct pd_store_settings store;

    struct pd_difffolded_options difffolded;
    struct pd_collapse_options collapse;
};

#endif
