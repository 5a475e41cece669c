#include "record/profilers/perf_inlines.h"

#include <errno.h>
#include <stdio.h>

#include "base/number.h"
#include "base/table.h"
#include "formats/perf_script/syntax.h"
#include "input/source.h"
#include "symbols/demangle.h"
#include "symbols/elf_symbols.h"
#include "symbols/source_places.h"

struct module {
    struct pd_binary *binary; /* NULL unless it has debug information */
    struct pd_symbol_table symbols;
    struct pd_source_places places;
};

/* A distinct line of a stack. */
struct frame {
    pd_id module; /* PD_NONE if its code was not found */
    uint64_t offset;
    uint64_t address;
    pd_buffer inlined_lines;
};

struct expansion {
    PD_ARRAY(struct module) modules;
    PD_ARRAY(struct frame) frames;
    struct pd_table module_ids;
    struct pd_table frame_ids;
};

static struct module open_module(struct pd_text name) {
    char *path = pd_text_copy(name);
    struct module module = {.binary = pd_text_starts(name, "/") ? pd_binary_open(path) : NULL};
    free(path);
    GElf_Shdr header;
    if (module.binary && pd_binary_section(module.binary, ".debug_info", &header)) {
        pd_list_elf_symbols(module.binary, &module.symbols);
    } else if (module.binary) {
        pd_binary_free(module.binary);
        module.binary = NULL;
    }
    return module;
}

/* The line's `+0x1c` proves that its address is an offset in this very file. */
static bool agrees_with_symbol(const struct module *module, uint64_t address, struct pd_text after_symbol) {
    const struct pd_symbol *symbol = pd_symbol_table_find(&module->symbols, address);
    uint64_t distance;
    return symbol && pd_text_drop_prefix(&after_symbol, "+") &&
           pd_parse_hex(pd_text_take_word(&after_symbol), &distance) && address - symbol->start == distance;
}

static struct frame locate(struct expansion *expansion, struct pd_text line) {
    struct frame frame = {.module = PD_NONE};
    struct pd_perf_frame text;
    if (!pd_perf_parse_frame(line, &text) || !text.symbol.size || !pd_parse_hex(text.address, &frame.offset)) {
        return frame;
    }
    pd_id id = pd_table_intern(&expansion->module_ids, pd_key_of_text(text.module), expansion->modules.count);
    if (id == expansion->modules.count) {
        PD_PUSH(expansion->modules, open_module(text.module));
    }
    struct module *module = &expansion->modules.items[id];
    if (module->binary && pd_binary_address_of_offset(module->binary, frame.offset, &frame.address) &&
        agrees_with_symbol(module, frame.address, pd_text_between(pd_text_end(text.symbol), pd_text_end(line)))) {
        frame.module = id;
        pd_source_places_add(&module->places, frame.address);
    }
    return frame;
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
        if (pd_text_starts(line, "\t") && pd_table_intern(&expansion->frame_ids, pd_key_of_text(line), next) == next) {
            struct frame frame = locate(expansion, line);
            PD_PUSH(expansion->frames, frame);
        }
    }
    return finish_reading(source, error);
}

/* The text has no place for a function's file, so these would pass for the program's own code. */
static bool is_in_system_header(const struct pd_scope *scope) {
    struct pd_text file = pd_text_of(scope->file);
    return pd_text_contains(file, "/usr/include/") || pd_text_contains(file, "/include/c++/") ||
           pd_text_starts(file, "/usr/lib/") || pd_text_starts(file, "/rustc/");
}

static void name_inlined_functions(const struct module *module, struct frame *frame, pd_buffer *scratch) {
    const struct pd_scope *scopes = module->places.scopes.items;
    pd_id id = pd_source_places_find(&module->places, frame->address)->scope;
    for (; id != PD_NONE && scopes[id].outer != PD_NONE; id = scopes[id].outer) {
        if (scopes[id].name && !is_in_system_header(&scopes[id])) {
            struct pd_text name =
                pd_demangle((struct pd_function_text){pd_text_of(scopes[id].name)}, false, scratch).name;
            pd_buffer_format(&frame->inlined_lines, "\t%16llx %.*s (inlined)\n", (unsigned long long)frame->offset,
                             (int)name.size, name.data);
        }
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
            name_inlined_functions(&expansion->modules.items[frame->module], frame, &scratch);
        }
    }
    PD_RELEASE(scratch);
}

static bool write_stacks(const struct expansion *expansion, const char *from, const char *to, struct pd_error *error) {
    FILE *out = fopen(to, "wxe");
    if (!out) {
        return pd_fail(error, "cannot write to %s: %s", to, strerror(errno));
    }
    struct pd_source *source = pd_source_open(from);
    for (struct pd_text line; pd_source_line(source, &line);) {
        pd_id id = pd_table_find(&expansion->frame_ids, pd_key_of_text(line));
        if (id != PD_NONE) {
            fputs(pd_buffer_string(&expansion->frames.items[id].inlined_lines), out);
        }
        fprintf(out, "%.*s\n", (int)line.size, line.data);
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
        PD_RELEASE(frame->inlined_lines);
    }
    PD_RELEASE(expansion->modules);
    PD_RELEASE(expansion->frames);
    pd_table_release(&expansion->module_ids);
    pd_table_release(&expansion->frame_ids);
}

bool pd_add_inlined_frames(const char *from, const char *to, struct pd_error *error) {
    struct expansion expansion = {0};
    bool done = find_frames(&expansion, from, error);
    if (done) {
        name_frames(&expansion);
        done = write_stacks(&expansion, from, to, error);
    }
    release(&expansion);
    return done;
}
