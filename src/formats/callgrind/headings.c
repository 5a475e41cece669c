#include "formats/callgrind/headings.h"

#include "base/number.h"
#include "formats/callgrind/dialect.h"
#include "read/units.h"

enum { MOST_POSITIONS = 3 };

void pd_callgrind_headings_init(struct pd_callgrind_headings *headings) {
    *headings = (struct pd_callgrind_headings){.position_count = 1, .last_position_is_line = true};
}

bool pd_callgrind_parse_cost(struct pd_text cell, double *cost) {
    uint64_t whole = 0;
    if (pd_parse_u64(cell, &whole) || pd_text_is(cell, ".") ||
        (pd_text_starts(cell, "0x") && pd_parse_hex(cell, &whole))) {
        *cost = (double)whole;
        return true;
    }
    return pd_parse_number(cell, cost);
}

/* Only the events that Valgrind simulates are exact. Other tools write noisy measurements in this format, and a change
 * in those is not certain. */
static bool is_simulated(struct pd_text event) {
    static const char *const names[] = {"Ir",      "Dr",      "Dw",      "I1mr", "D1mr", "D1mw",     "ILmr",
                                        "DLmr",    "DLmw",    "I2mr",    "D2mr", "D2mw", "ILdmr",    "DLdmr",
                                        "DLdmw",   "Bc",      "Bcm",     "Bi",   "Bim",  "sysCount", "AcCost1",
                                        "AcCost2", "SpLoss1", "SpLoss2", "Ge"};
    for (size_t i = 0; i < PD_COUNT_OF(names); i++) {
        if (pd_text_is(event, names[i])) {
            return true;
        }
    }
    return false;
}

/* `ms`, `Milliseconds`, `cpu(ms)`, `Time_(10ns)`, `sysTime (elapsed ms)` or `cpu in nanoseconds`. */
static struct pd_file_unit unit_in(struct pd_text name) {
    if (pd_text_drop_suffix(&name, ")") && pd_text_split_last(name, "(", NULL, &name)) {
        name = pd_text_take_last_word(&name);
    }
    pd_text_split_last(name, " in ", NULL, &name);
    return pd_unit_spelled(name);
}

/* Units for events whose names state none. ruby-prof writes no `creator:` line, so it is PD_CALLGRIND_OTHER. */
static const struct {
    enum pd_callgrind_producer producer;
    const char *event;
    const char *unit;
} IMPLIED_UNITS[] = {
    {PD_CALLGRIND_XDEBUG, "Time", "us"},     {PD_CALLGRIND_XDEBUG, "Memory", "bytes"},
    {PD_CALLGRIND_OTHER, "wall_time", "us"}, {PD_CALLGRIND_OTHER, "process_time", "us"},
    {PD_CALLGRIND_OTHER, "gc_time", "us"},
};

static struct pd_file_unit unit_of_event(const struct pd_profile *profile, const struct pd_callgrind_headings *headings,
                                         struct pd_text name) {
    pd_id long_name = pd_table_find(&headings->long_names, pd_key_of_text(name));
    struct pd_file_unit stated = long_name == PD_NONE ? PD_PLAIN_COUNT : unit_in(pd_profile_text(profile, long_name));
    if (stated.unit != PD_UNIT_COUNT) {
        return stated;
    }
    for (size_t i = 0; i < PD_COUNT_OF(IMPLIED_UNITS); i++) {
        if (headings->producer == IMPLIED_UNITS[i].producer && pd_text_is(name, IMPLIED_UNITS[i].event)) {
            return pd_unit_spelled(pd_text_of(IMPLIED_UNITS[i].unit));
        }
    }
    /* A name of one letter, such as `s`, is not taken as a unit. */
    return name.size > 1 ? unit_in(name) : PD_PLAIN_COUNT;
}

static struct pd_callgrind_event event_named(struct pd_reading *reading, const struct pd_callgrind_headings *headings,
                                             struct pd_text name) {
    struct pd_file_unit written = unit_of_event(reading->profile, headings, name);
    enum pd_kind kind = is_simulated(name) ? PD_KIND_EXACT : PD_KIND_TRACED;
    return (struct pd_callgrind_event){.metric = pd_reading_metric(reading, name, written.unit, kind),
                                       .scale = written.scale};
}

static bool read_events(struct pd_reading *reading, struct pd_callgrind_headings *headings, struct pd_text names) {
    pd_callgrind_check_ending(reading, headings);
    headings->has_summary = headings->has_totals = false;
    headings->names_end_in_place = pd_text_is(names, "Ticks") && headings->producer != PD_CALLGRIND_PROFDIFF;
    if (!names.size) {
        return pd_reading_fail(reading, "expected the names of events after 'events:'");
    }
    for (headings->event_count = 0; names.size; headings->event_count++) {
        struct pd_text name = pd_text_take_word(&names);
        struct pd_callgrind_event event = event_named(reading, headings, name);
        if (event.metric == PD_NONE) {
            return false;
        }
        for (size_t i = 0; i < headings->event_count; i++) {
            if (headings->events[i].metric == event.metric) {
                return pd_reading_fail(reading, "the event '%.*s' is listed twice", PD_SHOW(name));
            }
        }
        headings->events[headings->event_count] = event;
    }
    reading->profile->default_metric =
        reading->profile->default_metric == PD_NONE ? headings->events[0].metric : reading->profile->default_metric;
    return true;
}

static bool read_positions(struct pd_reading *reading, struct pd_callgrind_headings *headings, struct pd_text names) {
    headings->position_count = 0;
    do {
        struct pd_text name = pd_text_take_word(&names);
        headings->last_position_is_line = pd_text_is(name, "line");
        if (!name.size || ++headings->position_count > MOST_POSITIONS) {
            return pd_reading_fail(reading, "expected one to three of 'instr', 'bb' and 'line' after 'positions:'");
        }
    } while (names.size);
    return true;
}

static void check_totals(struct pd_reading *reading, const struct pd_callgrind_headings *headings,
                         struct pd_text costs) {
    for (size_t i = 0; i < headings->event_count && costs.size; i++) {
        struct pd_callgrind_event event = headings->events[i];
        double stated;
        if (!pd_callgrind_parse_cost(pd_text_take_word(&costs), &stated)) {
            pd_reading_skip_damaged(reading);
            return;
        }
        /* Sums of fractions, and those past 2^53, are rounded. */
        if (fabs(stated - event.part_sum) > 0.5 + fabs(stated) * 1e-12) {
            pd_reading_warn(reading, reading->source->line_is_open ? PD_WARNING_CUT_SHORT : PD_WARNING_DAMAGED,
                            reading->source->line_number,
                            "the file gives a total of %.0f %s, but its cost lines add up to %.0f", stated,
                            reading->profile->metrics.items[event.metric].name, event.part_sum);
        }
    }
}

/* Cachegrind writes no `creator:` line, so it is recognised by the headings that it has and lacks. */
static bool is_from_cachegrind(const struct pd_reading *reading, const struct pd_callgrind_headings *headings) {
    return headings->has_command && !headings->has_version && !headings->has_format_mark && headings->event_count &&
           strcmp(reading->profile->metrics.items[headings->events[0].metric].name, "Ir") == 0;
}

/* Cachegrind writes `summary:` last, as the sum of the cost lines. Other producers' summaries may differ from it. */
static void read_summary(struct pd_reading *reading, struct pd_callgrind_headings *headings, struct pd_text costs) {
    if (is_from_cachegrind(reading, headings) && headings->events[0].part_sum != 0) {
        check_totals(reading, headings, costs);
    }
    headings->has_summary = pd_callgrind_parse_cost(pd_text_take_word(&costs), &headings->summary);
}

void pd_callgrind_check_ending(struct pd_reading *reading, const struct pd_callgrind_headings *headings) {
    if (!headings->event_count || headings->has_totals) {
        return;
    }
    const char *missing = NULL;
    if (headings->producer == PD_CALLGRIND_XDEBUG || is_from_cachegrind(reading, headings)) {
        missing = headings->has_summary ? NULL : "summary:";
    } else if (headings->producer == PD_CALLGRIND_VALGRIND || headings->producer == PD_CALLGRIND_PROFDIFF ||
               (headings->has_format_mark && headings->has_summary &&
                headings->events[0].part_sum < headings->summary)) {
        missing = "totals:";
    }
    if (missing) {
        pd_reading_warn(reading, PD_WARNING_CUT_SHORT, reading->source->line_number,
                        "the closing '%s' line is missing, so the profile seems cut short", missing);
    }
}

static void read_creator(struct pd_callgrind_headings *headings, struct pd_text creator) {
    if (pd_text_starts(creator, "callgrind-")) {
        headings->producer = PD_CALLGRIND_VALGRIND;
    } else if (pd_text_starts(creator, "xdebug")) {
        headings->producer = PD_CALLGRIND_XDEBUG;
    } else if (pd_text_starts(creator, PD_CALLGRIND_CREATOR)) {
        headings->producer = PD_CALLGRIND_PROFDIFF;
    }
    headings->has_version = true;
}

/* Valgrind numbers threads in the order of their start, so the number also serves to match them across runs. */
static pd_id thread_numbered(struct pd_profile *profile, struct pd_text number) {
    char *name = pd_format("thread %.*s", PD_SHOW(number));
    pd_id thread = pd_profile_thread(profile, pd_text_of(name), number);
    free(name);
    return thread;
}

/* `NAME [= FORMULA] [: LONG NAME]` */
static void read_event(struct pd_reading *reading, struct pd_callgrind_headings *headings, struct pd_text event) {
    struct pd_text long_name = {0};
    pd_text_split(event, ":", &event, &long_name);
    if (pd_text_contains(event, "=")) {
        PD_PUSH(headings->formulas, (struct pd_callgrind_formula){pd_profile_string(reading->profile, event),
                                                                  reading->source->line_number});
    } else if (!pd_text_equal(pd_text_trim(event), pd_text_trim(long_name))) {
        pd_table_set(&headings->long_names, pd_key_of_text(pd_text_trim(event)),
                     pd_profile_string(reading->profile, pd_text_trim(long_name)));
    }
}

static void read_description(struct pd_callgrind_headings *headings, struct pd_text description) {
    headings->is_from_stacks |= pd_text_is(description, PD_CALLGRIND_FROM_STACKS);
    headings->calls_unknown |= pd_text_is(description, PD_CALLGRIND_CALLS_UNKNOWN);
    headings->call_costs_unknown |= pd_text_is(description, PD_CALLGRIND_CALL_COSTS_UNKNOWN);
}

bool pd_callgrind_read_heading(struct pd_reading *reading, struct pd_callgrind_headings *headings,
                               struct pd_text line) {
    if (pd_text_starts(line, "#")) {
        headings->has_format_mark |= pd_text_is(line, "# callgrind format");
        return true;
    }
    struct pd_text key = {0};
    struct pd_text value = {0};
    pd_text_split(line, ":", &key, &value);
    value = pd_text_trim(value);
    if (pd_text_is(key, "events")) {
        return read_events(reading, headings, value);
    }
    if (pd_text_is(key, "positions")) {
        headings->has_version = true;
        return read_positions(reading, headings, value);
    }
    if (pd_text_is(key, "version")) {
        headings->has_version = true;
        /* Before 2.1, Xdebug has no `creator:` line. */
        headings->producer = pd_text_is(value, "0.9.6") ? PD_CALLGRIND_XDEBUG : headings->producer;
    } else if (pd_text_is(key, "creator")) {
        read_creator(headings, value);
    } else if (pd_text_is(key, "cmd")) {
        headings->has_command = true;
        pd_metadata_set(&reading->profile->metadata, PD_KEY_COMMAND, value);
    } else if (pd_text_is(key, "thread")) {
        headings->thread = thread_numbered(reading->profile, value);
    } else if (pd_text_is(key, "event")) {
        read_event(reading, headings, value);
    } else if (pd_text_is(key, "desc")) {
        read_description(headings, value);
    } else if (pd_text_is(key, "summary")) {
        read_summary(reading, headings, value);
    } else if (pd_text_is(key, "totals")) {
        headings->has_totals = true;
        check_totals(reading, headings, value);
    } else if (!pd_text_is(key, "pid") && !pd_text_is(key, "part")) {
        pd_reading_skip_stray(reading, line);
    }
    return true;
}
