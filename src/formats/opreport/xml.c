/* opreport --xml (doc/opreport.xsd):
 *
 *     <profile>
 *       <setup> <eventsetup eventname setupcount/>... </setup>    <classes> <class name event/>... </classes>
 *       <binary name> or <process pid name> <thread tid>, and perhaps <module name> in them, around
 *         <symbol idref> <callers> <symbol idref> <count>... </callers> <callees>... <count class>929</count>
 *       <symboltable> <symboldata id name file line/>... </symboltable>
 *
 * The symbol table comes last, so counts are kept until it has been read. Counts outside symbols are subtotals. */
#include <expat.h>

#include "base/bounds.h"
#include "base/number.h"
#include "formats/opreport/listing.h"
#include "formats/opreport/opreport.h"
#include "model/graph.h"

enum { PIECE_SIZE = 64 << 10, PROBED_BYTES = 16 << 10 };

/* What an element inherits from those around it. */
struct scope {
    pd_id module; /* strings */
    pd_id process_name;
    pd_id process_id;
    pd_id thread;
    pd_id symbol; /* PD_NONE outside one */
    pd_id other;  /* the symbol at an arc's far end, or PD_NONE */
    pd_id metric; /* PD_NONE outside a <count> that matters */
    enum pd_opreport_side side;
    bool repeats_self;
};

struct count {
    struct scope scope;
    double samples;
};

struct symbol {
    struct pd_function function;
    pd_id id; /* a string */
};

struct parser {
    struct pd_reading *reading;
    XML_Parser xml;
    uint64_t lines_before;
    bool failed;
    bool is_complete;
    PD_ARRAY(struct scope) scopes;
    PD_ARRAY(struct symbol) symbols;
    PD_ARRAY(struct count) counts;
    struct pd_table symbol_index;
    struct pd_table class_metrics;
    pd_buffer text;
};

static uint64_t current_line(const struct parser *parser) {
    return parser->lines_before + XML_GetCurrentLineNumber(parser->xml);
}

static void stop(struct parser *parser) {
    parser->failed = true;
    XML_StopParser(parser->xml, XML_FALSE);
}

static void refuse(struct parser *parser, const char *expected, struct pd_text found) {
    pd_reading_set_error(parser->reading, PD_AT_LINE, current_line(parser), "expected %s, found '%.*s'", expected,
                         PD_SHOW(found));
    stop(parser);
}

/* Empty if it is missing. */
static struct pd_text attribute(const char **attributes, const char *name) {
    for (; *attributes; attributes += 2) {
        if (strcmp(attributes[0], name) == 0) {
            return pd_text_of(attributes[1]);
        }
    }
    return pd_text_of("");
}

static pd_id attribute_string(struct parser *parser, const char **attributes, const char *name) {
    return pd_profile_string(parser->reading->profile, attribute(attributes, name));
}

static pd_id symbol_of(struct parser *parser, pd_id id) {
    pd_id symbol = pd_table_intern(&parser->symbol_index, pd_key_of_ids(id, 0, 0), parser->symbols.count);
    if (symbol == parser->symbols.count) {
        PD_PUSH(parser->symbols, (struct symbol){.id = id});
    }
    return symbol;
}

static void enter_symbol(struct parser *parser, struct scope *scope, const char **attributes) {
    pd_id index = symbol_of(parser, attribute_string(parser, attributes, "idref"));
    if (scope->symbol != PD_NONE) {
        scope->other = index;
        scope->repeats_self = pd_text_is(attribute(attributes, "self"), "true");
        return;
    }
    scope->symbol = index;
    parser->symbols.items[index].function.module = scope->module;
}

static void read_symbol_data(struct parser *parser, const char **attributes) {
    pd_id index = symbol_of(parser, attribute_string(parser, attributes, "id"));
    struct pd_function *function = &parser->symbols.items[index].function;
    function->name = attribute_string(parser, attributes, "name");
    function->file = attribute_string(parser, attributes, "file");
    pd_parse_u32(attribute(attributes, "line"), &function->line);
}

static void add_event(struct parser *parser, struct pd_text name, struct pd_text count) {
    uint64_t period;
    if (pd_opreport_add_event(parser->reading, name, pd_parse_u64(count, &period) ? (double)period : 0) == PD_NONE) {
        stop(parser);
    }
}

/* Events are numbered in order. With only one, classes do not name it. */
static void read_class(struct parser *parser, const char **attributes) {
    struct pd_text event = attribute(attributes, "event");
    uint32_t metric = 0;
    if (event.size && (!pd_parse_u32(event, &metric) || metric >= parser->reading->profile->metrics.count)) {
        refuse(parser, "the id of an <eventsetup>", event);
        return;
    }
    pd_table_set(&parser->class_metrics, pd_key_of_text(attribute(attributes, "name")), metric);
}

static void enter_count(struct parser *parser, struct scope *scope, const char **attributes) {
    struct pd_text class = attribute(attributes, "class");
    bool has_classes = class.size && parser->class_metrics.count;
    scope->metric = has_classes ? pd_table_find(&parser->class_metrics, pd_key_of_text(class)) : 0;
    parser->text.count = 0;
    if (scope->metric >= parser->reading->profile->metrics.count) {
        refuse(parser, "a count of an event or class that was declared", class);
    }
}

static void enter_thread(struct parser *parser, struct scope *scope, const char **attributes) {
    struct pd_profile *profile = parser->reading->profile;
    char *id = pd_format("%s/%s", pd_profile_text(profile, scope->process_id).data, attribute(attributes, "tid").data);
    struct pd_text name = pd_text_basename(pd_profile_text(profile, scope->process_name));
    scope->thread = pd_profile_thread(profile, name, pd_text_of(id));
    free(id);
}

static void start_element(void *data, const char *name, const char **attributes) {
    struct parser *parser = data;
    struct scope scope = PD_LAST(parser->scopes);
    scope.metric = PD_NONE;
    if (parser->scopes.count > PD_MAX_NESTING) {
        refuse(parser, "no more nested elements than the limit allows", pd_text_of(name));
    } else if (strcmp(name, "count") == 0 && scope.symbol != PD_NONE && !scope.repeats_self) {
        enter_count(parser, &scope, attributes);
    } else if (strcmp(name, "symbol") == 0) {
        enter_symbol(parser, &scope, attributes);
    } else if (strcmp(name, "callers") == 0) {
        scope.side = PD_OPREPORT_CALLERS;
    } else if (strcmp(name, "callees") == 0) {
        scope.side = PD_OPREPORT_CALLEES;
    } else if (strcmp(name, "symboldata") == 0) {
        read_symbol_data(parser, attributes);
    } else if (strcmp(name, "binary") == 0 || strcmp(name, "module") == 0) {
        scope.module = attribute_string(parser, attributes, "name");
    } else if (strcmp(name, "process") == 0) {
        scope.module = scope.process_name = attribute_string(parser, attributes, "name");
        scope.process_id = attribute_string(parser, attributes, "pid");
    } else if (strcmp(name, "thread") == 0) {
        enter_thread(parser, &scope, attributes);
    } else if (strcmp(name, "eventsetup") == 0) {
        add_event(parser, attribute(attributes, "eventname"), attribute(attributes, "setupcount"));
    } else if (strcmp(name, "timersetup") == 0) {
        add_event(parser, pd_text_of("samples"), pd_text_of(""));
    } else if (strcmp(name, "class") == 0) {
        read_class(parser, attributes);
    }
    PD_PUSH(parser->scopes, scope);
}

static void add_text(void *data, const char *text, int size) {
    struct parser *parser = data;
    if (PD_LAST(parser->scopes).metric != PD_NONE && parser->text.count < PD_MAX_LINE_BYTES) {
        pd_buffer_add(&parser->text, (struct pd_text){text, (size_t)size});
    }
}

static void end_element(void *data, const char *name) {
    (void)name;
    struct parser *parser = data;
    struct scope scope = parser->scopes.items[--parser->scopes.count];
    struct pd_text text = pd_text_trim(pd_buffer_text(&parser->text));
    uint64_t samples;
    if (parser->scopes.count == 1) {
        parser->is_complete = true;
        XML_StopParser(parser->xml, XML_FALSE); /* a shell's prompt or a log line may follow */
    } else if (scope.metric == PD_NONE || parser->failed) {
        return;
    } else if (pd_parse_u64(text, &samples)) {
        PD_PUSH(parser->counts, (struct count){scope, (double)samples});
    } else {
        refuse(parser, "a whole number of samples below 2^64", text);
    }
}

/* XML allows nothing above its declaration. */
static void skip_lines_above(struct pd_reading *reading) {
    struct pd_text start = pd_source_peek(reading->source);
    struct pd_text above = {0};
    if (!pd_text_split(pd_text_first(start, PROBED_BYTES), "<?xml", &above, NULL)) {
        pd_text_split(start, "<profile", &above, NULL);
    }
    uint64_t begin = pd_source_offset(reading->source) + above.size;
    struct pd_text line;
    while (pd_text_split(above, "\n", NULL, &above) && pd_source_line(reading->source, &line)) {
        if (line.size) {
            pd_reading_skip_stray(reading, line);
        }
    }
    pd_source_take(reading->source, begin - pd_source_offset(reading->source));
}

static bool parse(struct parser *parser) {
    struct pd_reading *reading = parser->reading;
    struct pd_text piece;
    do {
        piece = pd_source_take(reading->source, PIECE_SIZE);
    } while (XML_Parse(parser->xml, piece.data, (int)piece.size, !piece.size) == XML_STATUS_OK && piece.size);
    if (parser->failed || parser->is_complete) {
        return !parser->failed;
    }
    if (!piece.size) {
        return pd_reading_fail_at_line(reading, current_line(parser), "the file ends early; expected '</profile>'");
    }
    return pd_reading_fail_at_line(reading, current_line(parser), "expected well-formed XML: %s",
                                   XML_ErrorString(XML_GetErrorCode(parser->xml)));
}

static pd_id vertex_of(struct parser *parser, pd_id symbol, pd_id thread) {
    struct pd_profile *profile = parser->reading->profile;
    return pd_graph_vertex(profile, pd_profile_function_of_ids(profile, parser->symbols.items[symbol].function),
                           thread);
}

static bool build_profile(struct parser *parser) {
    struct pd_profile *profile = parser->reading->profile;
    PD_EACH (symbol, parser->symbols) {
        if (!symbol->function.name) {
            return pd_reading_fail_file(parser->reading, "expected a <symboldata> that names the symbol '%.*s'",
                                        PD_SHOW(pd_profile_text(profile, symbol->id)));
        }
    }
    struct pd_opreport_listing listing = {0};
    PD_EACH (count, parser->counts) {
        struct scope scope = count->scope;
        pd_id vertex = vertex_of(parser, scope.symbol, scope.thread);
        pd_opreport_mark_listed(&listing, profile->vertices.items[vertex].function);
        if (scope.other == PD_NONE) {
            pd_graph_add_self(profile, vertex, scope.metric, count->samples);
        } else {
            pd_opreport_add_arc(&listing, profile, vertex, scope.side, vertex_of(parser, scope.other, scope.thread),
                                scope.metric, count->samples);
        }
    }
    pd_opreport_finish(&listing, profile);
    pd_opreport_listing_release(&listing);
    return true;
}

bool pd_opreport_read_xml(struct pd_reading *reading) {
    skip_lines_above(reading);
    /* The source has decoded the text already, whatever its declaration says. */
    struct parser parser = {
        .reading = reading, .xml = XML_ParserCreate("UTF-8"), .lines_before = reading->source->line_number};
    if (!parser.xml) {
        pd_out_of_memory();
    }
    PD_PUSH(parser.scopes, (struct scope){.symbol = PD_NONE, .other = PD_NONE, .metric = PD_NONE});
    XML_SetUserData(parser.xml, &parser);
    XML_SetElementHandler(parser.xml, start_element, end_element);
    XML_SetCharacterDataHandler(parser.xml, add_text);
    bool done = parse(&parser) && build_profile(&parser);
    XML_ParserFree(parser.xml);
    PD_RELEASE(parser.scopes);
    PD_RELEASE(parser.symbols);
    PD_RELEASE(parser.counts);
    pd_table_release(&parser.symbol_index);
    pd_table_release(&parser.class_metrics);
    PD_RELEASE(parser.text);
    return done;
}

bool pd_opreport_probe_xml(struct pd_text start) {
    struct pd_text root;
    if (!pd_text_split(pd_text_first(start, PROBED_BYTES), "<profile ", NULL, &root)) {
        return false;
    }
    pd_text_split(root, ">", &root, NULL);
    return pd_text_contains(root, "schemaversion=");
}
