/* Prints each word that occurs 150 times or more in a text: wordfreq FILE */
#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_WORDS = 100000, FREQUENT = 150 };
static char *words[MAX_WORDS];
static size_t word_count;

static void add_words(char *line) {
    const char *separators = " \t\n.,;:()\"";
    for (char *word = strtok(line, separators); word; word = strtok(NULL, separators)) {
        if (word_count == MAX_WORDS || !(words[word_count++] = strdup(word))) {
            fputs("wordfreq: too many words\n", stderr);
            exit(1);
        }
    }
}

static int compare_words(const void *a, const void *b) {
    return strcmp(*(char *const *)a, *(char *const *)b);
}

static void print_frequent_words(void) {
    qsort(words, word_count, sizeof *words, compare_words);
    for (size_t first = 0, next = 1; first < word_count; next++) {
        if (next == word_count || strcmp(words[first], words[next]) != 0) {
            if (next - first >= FREQUENT) {
                printf("%zu %s\n", next - first, words[first]);
            }
            first = next;
        }
    }
}

int main(int argc, char **argv) {
    FILE *file = argc == 2 ? fopen(argv[1], "r") : NULL;
    if (!file) {
        fputs("usage: wordfreq FILE, which must be readable\n", stderr);
        return 1;
    }
    char *line = NULL;
    for (size_t size = 0; getline(&line, &size, file) > 0;) {
        add_words(line);
    }
    print_frequent_words();
    free(line);
    return fclose(file) != 0;
}
