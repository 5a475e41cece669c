/* `generate TEMPLATE` prints the template, with each line that ends in a marker replaced by that part. */
#include <stdio.h>

#include "base/memory.h"
#include "base/text.h"
#include "parts.h"

static const struct {
    const char *marker;
    void (*write)(void);
} PARTS[] = {
    {"@commands@", pd_write_page_commands}, {"@options@", pd_write_page_options},
    {"@formats@", pd_write_page_formats},   {"@bash-tables@", pd_write_bash_tables},
    {"@zsh-tables@", pd_write_zsh_tables},  {"@fish-tables@", pd_write_fish_tables},
};

static void write_line(const char *line) {
    for (size_t i = 0; i < PD_COUNT_OF(PARTS); i++) {
        if (pd_text_ends(pd_text_trim_end(pd_text_of(line)), PARTS[i].marker)) {
            PARTS[i].write();
            return;
        }
    }
    fputs(line, stdout);
}

int main(int count, char **words) {
    if (count != 2) {
        fputs("usage: generate TEMPLATE\n", stderr);
        return EXIT_FAILURE;
    }
    FILE *template = fopen(words[1], "r");
    if (!template) {
        perror(words[1]);
        return EXIT_FAILURE;
    }
    char *line = NULL;
    for (size_t capacity = 0; getline(&line, &capacity, template) > 0;) {
        write_line(line);
    }
    bool failed = ferror(template) || fflush(stdout) != 0 || ferror(stdout);
    free(line);
    fclose(template);
    return failed ? EXIT_FAILURE : EXIT_SUCCESS;
}
