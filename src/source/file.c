#include "source/file.h"

enum { MOST_BYTES = 64 << 20 };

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
}

void pd_source_file_release(struct pd_source_file *file) {
    free(file->path);
    free(file->address);
    PD_RELEASE(file->text);
    PD_RELEASE(file->line_ends);
}

struct pd_text pd_line_text(const struct pd_source_file *file, uint32_t line) {
    if (!pd_has_line(file, line)) {
        return pd_text_of("");
    }
    const pd_id *ends = file->line_ends.items;
    return pd_text_between(file->text.items + (line > 1 ? ends[line - 2] + 1 : 0), file->text.items + ends[line - 1]);
}
