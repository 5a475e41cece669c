#include "output/page/functions.h"

#include "causes/sites.h"

void pd_page_functions_start(struct pd_page_functions *functions) {
    *functions = (struct pd_page_functions){0};
    pd_fields_open_list(pd_block_start(&functions->block), "functions");
}

static struct pd_key key_of(struct pd_function_text function, size_t side) {
    struct pd_key key = pd_function_key(function);
    key.high += (uint32_t)side;
    return key;
}

static void write_function(struct pd_fields *fields, struct pd_function_text function, bool is_own) {
    pd_fields_open(fields, NULL);
    pd_block_text(fields, "name", function.name);
    pd_block_text(fields, "file", function.file);
    pd_block_text(fields, "module", function.module);
    pd_fields_number(fields, "line", function.line);
    pd_fields_bool(fields, "is_own", is_own);
    pd_fields_close(fields);
}

pd_id *pd_page_function_ids(struct pd_page_functions *functions, const struct pd_study *study, size_t lone_side,
                            const struct pd_regex *own) {
    pd_id *ids = pd_ids_new(study->rows.count);
    bool *is_taken = PD_NEW(bool, functions->count + study->rows.count);
    bool *is_own = NULL;
    for (pd_id row = 0; row < study->rows.count; row++) {
        const struct pd_row *sides = &study->rows.items[row];
        size_t side = study->side_count == 1 ? lone_side : sides->functions[PD_HEAD] != PD_NONE;
        pd_id id = pd_table_intern(&functions->index, key_of(pd_row_text(study, row), side), functions->count);
        /* Two rows of a subset may be one in the whole study. */
        ids[row] = is_taken[id] ? (pd_id)functions->count : id;
        is_taken[ids[row]] = true;
        if (ids[row] == functions->count) {
            is_own = is_own ? is_own : pd_find_own_rows(study, own);
            write_function(&functions->block.fields, pd_row_text(study, row), is_own[row]);
            functions->count++;
        }
        if (!pd_row_is_one_sided(study, row) && !sides->is_renamed) {
            pd_table_intern(&functions->index, key_of(pd_former_text(study, row), PD_BASE), ids[row]);
        }
    }
    free(is_own);
    free(is_taken);
    return ids;
}

void pd_page_functions_write(struct pd_page_functions *functions, FILE *out) {
    pd_fields_close_list(&functions->block.fields);
    pd_block_write(&functions->block, out, "functions");
    pd_table_release(&functions->index);
}
