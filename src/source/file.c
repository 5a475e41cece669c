#include "source/file.h"

enum { MOST_BYTES = 64 << 20 };

/* The quotes of strings that may span lines, by the file's extension; or NULL. */
static const char *long_quote_of(struct pd_text path) {
    static const char *const QUOTES[][2] = {{".py", "\"\"\""}, {".java", "\"\"\""}, {".kt", "\"\"\""}, {".go", "`"},
                                            {".js", "`"},      {".mjs", "`"},       {".cjs", "`"},     {".ts", "`"}};
    for (size_t i = 0; i < PD_COUNT_OF(QUOTES); i++) {
        if (pd_text_ends(path, QUOTES[i][0])) {
            return QUOTES[i][1];
        }
    }
    return NULL;
}

/* The quote that is open after the line, or NULL. Short strings and comments are passed over. */
static const char *quote_open_after(struct pd_text line, const char *open, const char *long_quote, bool is_python) {
    char short_quote = 0;
    while (line.size) {
        const char *opening = is_python && pd_text_starts(line, "'''") ? "'''" : long_quote;
        if (!short_quote && pd_text_drop_prefix(&line, open ? open : opening)) {
            open = open ? NULL : opening;
            continue;
        }
        char c = line.data[0];
        if (!open && !short_quote && pd_text_starts(line, is_python ? "#" : "//")) {
            break;
        }
        if (!open && (c == '"' || c == '\'') && (!short_quote || c == short_quote)) {
            short_quote = (char)(short_quote ? 0 : c);
        }
        line = pd_text_after(line, c == '\\' && short_quote ? 2 : 1);
    }
    return open;
}

static void find_long_strings(struct pd_source_file *file) {
    const char *long_quote = long_quote_of(pd_text_of(file->path));
    const char *open = NULL;
    for (uint32_t line = 1; long_quote && pd_has_line(file, line); line++) {
        if (open) {
            pd_bits_add(&file->in_strings, line);
        }
        open =
            quote_open_after(pd_line_text(file, line), open, long_quote, pd_text_ends(pd_text_of(file->path), ".py"));
    }
    /* If a string never ends, the scan went wrong, so discard its result. */
    file->in_strings.count = open ? 0 : file->in_strings.count;
}

void pd_source_file_read(struct pd_source_file *file, struct pd_source *input) {
    file->is_text = true;
    for (struct pd_text line; file->is_text && pd_source_line(input, &line);) {
        file->is_text = file->text.count + line.size < MOST_BYTES && !memchr(line.data, 0, line.size);
        pd_buffer_add(&file->text, line);
        PD_PUSH(file->line_ends, (pd_id)file->text.count);
        PD_PUSH(file->text, '\n');
    }
    file->is_text &= !input->failed;
    pd_source_free(input);
    find_long_strings(file);
}

void pd_source_file_release(struct pd_source_file *file) {
    free(file->path);
    free(file->address);
    PD_RELEASE(file->text);
    PD_RELEASE(file->line_ends);
    PD_RELEASE(file->in_strings);
}

struct pd_text pd_line_text(const struct pd_source_file *file, uint32_t line) {
    if (!pd_has_line(file, line)) {
        return pd_text_of("");
    }
    const pd_id *ends = file->line_ends.items;
    return pd_text_between(file->text.items + (line > 1 ? ends[line - 2] + 1 : 0), file->text.items + ends[line - 1]);
}
