#include "record/profilers/perf_places.h"

#include <errno.h>
#include <stdio.h>

#include "base/number.h"
#include "base/table.h"
#include "base/url.h"
#include "formats/perf_script/syntax.h"
#include "input/source.h"
#include "symbols/binary_search.h"
#include "symbols/call_sites.h"
#include "symbols/demangle.h"
#include "symbols/elf_symbols.h"
#include "symbols/source_places.h"

struct module {
    struct pd_binary *binary; /* NULL unless it has debug information */
    struct pd_symbol_table symbols;
    struct pd_source_places places;
};

/* One distinct frame line in the output of perf script. */
struct frame {
    pd_id module; /* PD_NONE if its code was not found */
    uint64_t offset;
    uint64_t address;
    pd_buffer before; /* the text to add */
    pd_buffer after;
};

struct expansion {
    const struct pd_profiler_settings *settings;
    bool expects_return; /* the next line of the text holds a return address */
    PD_ARRAY(struct module) modules;
    PD_ARRAY(struct frame) frames;
    struct pd_table module_ids;
    struct pd_table frame_ids;
};

static bool has_debug_information(const struct pd_binary *binary) {
    GElf_Shdr header;
    return pd_binary_section(binary->debug ? binary->debug : binary, ".debug_info", &header);
}

static struct module open_module(struct pd_text name, const struct pd_profiler_settings *settings) {
    char *path = pd_text_copy(name);
    struct module module = {.binary = pd_text_starts(name, "/") ? pd_binary_open(path) : NULL};
    free(path);
    /* The system's debug files would make the stacks depend on which packages are installed. */
    if (module.binary && !settings->omits_lines && !pd_text_starts(name, "/usr/lib") && !pd_text_starts(name, "/lib")) {
        pd_attach_debug_file(module.binary);
    }
    if (module.binary && has_debug_information(module.binary)) {
        pd_list_elf_symbols(module.binary, &module.symbols);
    } else if (module.binary) {
        pd_binary_free(module.binary);
        module.binary = NULL;
    }
    return module;
}

/* Checks the line's `symbol+0x1c` against the symbol table, to confirm that its address is an offset in this file. */
static bool agrees_with_symbol(const struct module *module, uint64_t address, struct pd_text after_symbol) {
    const struct pd_symbol *symbol = pd_symbol_table_find(&module->symbols, address);
    uint64_t distance;
    return symbol && pd_text_drop_prefix(&after_symbol, "+") &&
           pd_parse_hex(pd_text_take_word(&after_symbol), &distance) && address - symbol->start == distance;
}

static struct frame locate(struct expansion *expansion, struct pd_text line, bool is_return) {
    struct frame frame = {.module = PD_NONE};
    struct pd_perf_frame text;
    if (!pd_perf_parse_frame(line, &text) || !text.symbol.size || !pd_parse_hex(text.address, &frame.offset)) {
        return frame;
    }
    pd_id id = pd_table_intern(&expansion->module_ids, pd_key_of_text(text.module), expansion->modules.count);
    if (id == expansion->modules.count) {
        PD_PUSH(expansion->modules, open_module(text.module, expansion->settings));
    }
    struct module *module = &expansion->modules.items[id];
    if (module->binary && pd_binary_address_of_offset(module->binary, frame.offset, &frame.address) &&
        agrees_with_symbol(module, frame.address, pd_text_between(pd_text_end(text.symbol), pd_text_end(line)))) {
        frame.module = id;
        frame.address -= is_return && pd_follows_call(module->binary, frame.address);
        pd_source_places_add(&module->places, frame.address);
    }
    return frame;
}

/* Returns the line's key, and notes whether the next line holds a return address. With frame pointers, perf prints a
 * caller's return address, which may belong to the source line after the call. The innermost frame outside the kernel
 * is the exception. The DWARF unwinder already steps back into the call. */
static struct pd_key take_line(struct expansion *expansion, struct pd_text line) {
    struct pd_key key = pd_key_of_text(line);
    key.high += expansion->expects_return;
    expansion->expects_return = expansion->settings->unwinding == PD_UNWIND_FRAME_POINTERS &&
                                pd_text_starts(line, "\t") && !pd_text_starts(line, "\tffff");
    return key;
}

static bool finish_reading(struct pd_source *source, struct pd_error *error) {
    bool done = !source->failed || pd_fail(error, "the output of perf script: %s", source->error.message);
    pd_source_free(source);
    return done;
}

static bool find_frames(struct expansion *expansion, const char *path, struct pd_error *error) {
    struct pd_source *source = pd_source_open(path);
    for (struct pd_text line; pd_source_line(source, &line);) {
        size_t next = expansion->frames.count;
        bool is_return = expansion->expects_return;
        struct pd_key key = take_line(expansion, line);
        if (pd_text_starts(line, "\t") && pd_table_intern(&expansion->frame_ids, key, next) == next) {
            struct frame frame = locate(expansion, line, is_return);
            PD_PUSH(expansion->frames, frame);
        }
    }
    return finish_reading(source, error);
}

/* Inlined functions from system headers get no frame. Their cost is more useful at the user's line that calls them. */
static bool is_in_system_header(const struct pd_dwarf_scope *scope) {
    struct pd_text file = pd_text_of(scope->file);
    return pd_text_contains(file, "/usr/include/") || pd_text_contains(file, "/include/c++/") ||
           pd_text_starts(file, "/usr/lib/") || pd_text_starts(file, "/rustc/");
}

/* `FILE:LINE`, with a whole path, since a relative one may fit several files of a project. */
static void add_place(pd_buffer *text, const char *directory, const char *file, uint32_t line) {
    bool is_relative = file[0] != '/' && pd_text_starts(pd_text_of(directory), "/");
    char *joined = is_relative ? pd_path_in(directory, file) : pd_format("%s", file);
    char *path = pd_url_path(pd_text_of(joined));
    for (char *line_end = path; (line_end = strpbrk(line_end, "\r\n"));) {
        *line_end = ' ';
    }
    pd_buffer_format(text, "%s:%u", path, line);
    free(joined);
    free(path);
}

/* `scope` is NULL for code in no known function, such as assembly. */
static void add_source_line(pd_buffer *text, struct pd_address_source place, const struct pd_dwarf_scope *scope) {
    const char *defining_file = scope ? scope->file : NULL;
    const char *file = place.file ? place.file : defining_file;
    if (!file) {
        return;
    }
    pd_buffer_add(text, pd_text_of("  "));
    add_place(text, place.directory, file, place.line);
    if (defining_file) {
        pd_buffer_add(text, pd_text_of(PD_PERF_DEFINITION));
        add_place(text, place.directory, defining_file, scope->line);
        PD_PUSH(*text, ']');
    }
    PD_PUSH(*text, '\n');
}

static void describe_frame(const struct expansion *expansion, struct frame *frame, pd_buffer *scratch) {
    const struct pd_source_places *places = &expansion->modules.items[frame->module].places;
    bool has_lines = !expansion->settings->omits_lines;
    struct pd_address_source place = *pd_source_places_find(places, frame->address);
    const struct pd_dwarf_scope *scope = place.scope == PD_NONE ? NULL : &places->scopes.items[place.scope];
    for (; scope && scope->outer != PD_NONE; scope = &places->scopes.items[scope->outer]) {
        if (scope->name && !is_in_system_header(scope)) {
            struct pd_text name = pd_demangle((struct pd_function_text){pd_text_of(scope->name)}, false, scratch).name;
            pd_buffer_format(&frame->before, "\t%16llx %.*s (inlined)\n", (unsigned long long)frame->offset,
                             (int)name.size, name.data);
            if (has_lines) {
                add_source_line(&frame->before, place, scope);
            }
        }
        place.file = scope->call_file;
        place.line = scope->call_line;
    }
    if (has_lines) {
        add_source_line(&frame->after, place, scope);
    }
}

static void name_frames(struct expansion *expansion) {
    PD_EACH (module, expansion->modules) {
        if (module->places.places.count) {
            pd_source_places_read(&module->places, module->binary);
        }
    }
    pd_buffer scratch = {0};
    PD_EACH (frame, expansion->frames) {
        if (frame->module != PD_NONE) {
            describe_frame(expansion, frame, &scratch);
        }
    }
    PD_RELEASE(scratch);
}

static bool write_stacks(struct expansion *expansion, const char *from, const char *to, struct pd_error *error) {
    FILE *out = fopen(to, "wxe");
    if (!out) {
        return pd_fail(error, "cannot write to %s: %s", to, strerror(errno));
    }
    struct pd_source *source = pd_source_open(from);
    for (struct pd_text line; pd_source_line(source, &line);) {
        pd_id id = pd_table_find(&expansion->frame_ids, take_line(expansion, line));
        struct frame *frame = id == PD_NONE ? NULL : &expansion->frames.items[id];
        fprintf(out, "%s%.*s\n%s", frame ? pd_buffer_string(&frame->before) : "", (int)line.size, line.data,
                frame ? pd_buffer_string(&frame->after) : "");
    }
    bool written = !ferror(out);
    written &= fclose(out) == 0;
    written = written || pd_fail(error, "cannot write to %s: %s", to, strerror(errno));
    return finish_reading(source, error) && written;
}

static void release(struct expansion *expansion) {
    PD_EACH (module, expansion->modules) {
        if (module->binary) {
            pd_source_places_release(&module->places);
            pd_symbol_table_release(&module->symbols);
            pd_binary_free(module->binary);
        }
    }
    PD_EACH (frame, expansion->frames) {
        PD_RELEASE(frame->before);
        PD_RELEASE(frame->after);
    }
    PD_RELEASE(expansion->modules);
    PD_RELEASE(expansion->frames);
    pd_table_release(&expansion->module_ids);
    pd_table_release(&expansion->frame_ids);
}

bool pd_add_source_places(const char *from, const char *to, const struct pd_profiler_settings *settings,
                          struct pd_error *error) {
    struct expansion expansion = {settings};
    bool done = find_frames(&expansion, from, error);
    if (done) {
        name_frames(&expansion);
        done = write_stacks(&expansion, from, to, error);
    }
    release(&expansion);
    return done;
}
