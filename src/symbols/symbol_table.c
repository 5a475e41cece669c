#include "symbols/symbol_table.h"

static int compare_symbols(const void *first, const void *second, void *unused) {
    (void)unused;
    const struct pd_symbol *a = first;
    const struct pd_symbol *b = second;
    if (a->start != b->start) {
        return PD_ORDER(a->start, b->start);
    }
    return a->rank != b->rank ? PD_ORDER(b->rank, a->rank) : pd_text_compare(a->name, b->name);
}

void pd_symbol_table_sort(struct pd_symbol_table *table) {
    struct pd_symbol *symbols = table->symbols.items;
    pd_sort(symbols, table->symbols.count, sizeof *symbols, compare_symbols, NULL);
    size_t kept = 0;
    for (size_t i = 0; i < table->symbols.count; i++) {
        if (!kept || symbols[kept - 1].start != symbols[i].start) {
            symbols[kept++] = symbols[i];
        }
    }
    table->symbols.count = kept;
}

static bool starts_by(const void *symbol, const void *address) {
    return ((const struct pd_symbol *)symbol)->start <= *(const uint64_t *)address;
}

const struct pd_symbol *pd_symbol_table_find(const struct pd_symbol_table *table, uint64_t address) {
    size_t started = PD_COUNT_BEFORE(table->symbols, starts_by, &address);
    const struct pd_symbol *symbol = started ? &table->symbols.items[started - 1] : NULL;
    return symbol && address < symbol->end && symbol->name.size ? symbol : NULL;
}

void pd_symbol_table_release(struct pd_symbol_table *table) {
    PD_EACH (block, table->storage) {
        free(*block);
    }
    PD_RELEASE(table->storage);
    PD_RELEASE(table->symbols);
}
