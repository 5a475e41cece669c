#include "cli/loading_options.h"

#include "base/number.h"

static bool parse_grouping(const struct pd_option *option, const char *text, void *field, struct pd_error *error) {
    struct pd_grouping_setting *grouping = field;
    struct pd_text key = pd_text_of(text);
    if (pd_text_drop_prefix(&key, "label:") && key.size) {
        *grouping = (struct pd_grouping_setting){PD_BY_LABEL, key.data};
        return true;
    }
    return pd_choice_type.parse(option, text, &grouping->by, error);
}

static bool parse_labels(const struct pd_option *option, const char *text, void *field, struct pd_error *error) {
    return pd_label_filters_add(field, text, error) || pd_fail(error, "--%s: %s", option->name, error->message);
}

static void release_labels(void *field) {
    pd_label_filters_release(field);
}

static bool parse_work(const struct pd_option *option, const char *text, void *field, struct pd_error *error) {
    struct pd_text rest = pd_text_of(text);
    for (bool has_more = true; has_more;) {
        struct pd_text item = rest;
        has_more = pd_text_split(rest, ",", &item, &rest);
        double count;
        if (!pd_parse_number(pd_text_trim(item), &count) || count < PD_LEAST_WORK) {
            return pd_fail(error, "--%s takes counts above 0, such as 5000 or 5000,4900,5100; found '%.*s'",
                           option->name, PD_SHOW(item));
        }
        PD_PUSH(*(pd_doubles *)field, count);
    }
    return true;
}

static void release_work(void *field) {
    PD_RELEASE(*(pd_doubles *)field);
}

static const struct pd_option_type GROUPING_TYPE = {parse_grouping};
static const struct pd_option_type LABELS_TYPE = {parse_labels, release_labels, .collects = true};
static const struct pd_option_type WORK_TYPE = {parse_work, release_work};

#define LABELS(member) PD_BIND(LABELS_TYPE, member, pd_label_filters)
#define WORK(member) PD_BIND(WORK_TYPE, member, pd_doubles)
// NOLINTNEXTLINE(bugprone-macro-parentheses): a member cannot be put in parentheses.
#define FROM(side) PD_MOMENT(side.stretch.from_ns), PD_GIVEN(side.stretch.has_from)

const struct pd_option pd_input_options[] = {
    {"input-format", 0, "NAME", "Read the inputs as this format, whatever they look like", PD_FORMAT(input.format)},
    {"select-run", 0, "N", "If a file holds several runs, read only the Nth, counting from 1",
     PD_COUNT(input.selected_run, 1, UINT_MAX)},
    {"time", 0, "TIME", "How long each run really took, such as 701ms; adds the metric 'time', scaled to that",
     PD_DURATION(input.both.length_ns)},
    {"binary", 0, "PATH", "A binary, or a directory of them, for naming addresses; may be repeated",
     PD_TEXTS(input.both.binaries)},
    {"source", 0, "DIR", "A directory with the source, or with source maps; may be repeated",
     PD_TEXTS(input.both.sources)},
    {"no-source-maps", 0, NULL, "Do not apply source maps to JavaScript", PD_FLAG(input.ignores_source_maps)},
    {0},
};

const struct pd_option pd_side_options[] = {
    {"base-time", 0, "TIME", "--time for the base alone", PD_DURATION(input.sides[PD_BASE].length_ns)},
    {"head-time", 0, "TIME", "--time for the head alone", PD_DURATION(input.sides[PD_HEAD].length_ns)},
    {"base-binary", 0, "PATH", "--binary for the base alone", PD_TEXTS(input.sides[PD_BASE].binaries)},
    {"head-binary", 0, "PATH", "--binary for the head alone", PD_TEXTS(input.sides[PD_HEAD].binaries)},
    {"base-source", 0, "DIR", "--source for the base alone", PD_TEXTS(input.sides[PD_BASE].sources)},
    {"head-source", 0, "DIR", "--source for the head alone", PD_TEXTS(input.sides[PD_HEAD].sources)},
    {0},
};

const struct pd_option pd_recorded_source_options[] = {
    {"source", 0, "DIR", "A directory with source maps, or with the source if there is no --git; may be repeated",
     PD_TEXTS(input.both.sources)},
    {"base-source", 0, "DIR", "--source for the base command alone", PD_TEXTS(input.sides[PD_BASE].sources)},
    {"head-source", 0, "DIR", "--source for the head command alone", PD_TEXTS(input.sides[PD_HEAD].sources)},
    {0},
};

const struct pd_option pd_view_options[] = {
    {"metric", 'm', "NAME", "The metric to use; 'profdiff info' lists a profile's own", PD_TEXT(query.metric)},
    {"kind", 0, "exact|sampled|traced", "How the metric was measured, which decides how changes are tested",
     PD_CHOICE(query.kind), PD_GIVEN(query.has_kind)},
    {"by", 0, "function|line|file|module|thread|package|label:KEY", "Group costs by this, with one row for each",
     PD_BIND(GROUPING_TYPE, query.grouping, struct pd_grouping_setting)},
    {"thread", 0, "REGEX", "Keep only threads whose name or id matches", PD_REGEX(query.thread)},
    {"label", 0, "KEY=REGEX", "Keep only samples with such a label; may be repeated", LABELS(input.both.labels)},
    {"from", 0, "TIME", "Keep only what ran from this time on, measured from each run's start", FROM(input.both)},
    {"to", 0, "TIME", "Keep only what ran before this time", PD_DURATION(input.both.stretch.to_ns)},
    {"focus", 0, "REGEX", "Keep only stacks through a matching function", PD_REGEX(query.focus)},
    {"ignore", 0, "REGEX", "Drop stacks through a matching function", PD_REGEX(query.ignore)},
    {"hide", 0, "REGEX", "Charge matching functions to their callers", PD_REGEX(query.hide)},
    {"rename", 0, "REGEX=REPLACEMENT", "Rewrite functions' names before they are matched; may be repeated",
     PD_REPLACEMENTS(query.renames)},
    {"split", 0, "proportional|equal", "How stacks estimated from a call graph divide a shared callee",
     PD_CHOICE(query.split)},
    {0},
};

const struct pd_option pd_part_options[] = {
    {"base-label", 0, "KEY=REGEX", "--label for the base alone; lets you compare two parts of one profile",
     LABELS(input.sides[PD_BASE].labels)},
    {"head-label", 0, "KEY=REGEX", "--label for the head alone", LABELS(input.sides[PD_HEAD].labels)},
    {"base-from", 0, "TIME", "--from for the base alone; lets you compare two time ranges of one profile",
     FROM(input.sides[PD_BASE])},
    {"base-to", 0, "TIME", "--to for the base alone", PD_DURATION(input.sides[PD_BASE].stretch.to_ns)},
    {"head-from", 0, "TIME", "--from for the head alone", FROM(input.sides[PD_HEAD])},
    {"head-to", 0, "TIME", "--to for the head alone", PD_DURATION(input.sides[PD_HEAD].stretch.to_ns)},
    {0},
};

const struct pd_option pd_work_options[] = {
    {"work", 0, "N[,N...]",
     "How many requests, iterations or items each run handled: one count for all runs, or one for each run in order",
     WORK(input.both.work)},
    {"per", 0, "run|second|work", "What each run's figures are divided by (default: work if all runs have a count)",
     PD_CHOICE(query.per), PD_GIVEN(query.has_per)},
    {0},
};

const struct pd_option pd_stored_work_options[] = {
    {"work", 0, "N[,N...]", "add: how many requests, iterations or items each run handled; stored with the run",
     WORK(input.both.work)},
    {0},
};

const struct pd_option pd_side_work_options[] = {
    {"base-work", 0, "N[,N...]", "--work for the base alone", WORK(input.sides[PD_BASE].work)},
    {"head-work", 0, "N[,N...]", "--work for the head alone", WORK(input.sides[PD_HEAD].work)},
    {0},
};

const struct pd_option pd_reading_options[] = {
    {"jobs", 'j', "N", "Threads to use (default: one per processor)", PD_COUNT(jobs, 1, UINT_MAX)},
    {"strict", 0, NULL, "Turn warnings into errors", PD_FLAG(is_strict)},
    {0},
};
