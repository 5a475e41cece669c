/* Most names match no rule. So one pass over a name first finds the cues (see name_rules.h) that it contains. Only the
 * patterns of those cues' rules are compiled and run. */
#include "identity/rewriting.h"

#include <assert.h>
#include <pthread.h>
#include <stdatomic.h>

#define PCRE2_CODE_UNIT_WIDTH 8
#include <pcre2.h>

#include "base/number.h"

enum { CUES_PER_WORD = 64, CUE_WORDS = 2 };

/* One bit for each cue of a stage. As a vector, all of them advance in one instruction. */
typedef uint64_t cue_bits __attribute__((vector_size(CUE_WORDS * sizeof(uint64_t))));

/* A cue's bit is set in `accepts[byte][i]` if the cue, padded in front, may have that byte at index i. */
struct stage {
    cue_bits accepts[UINT8_MAX + 1][PD_LONGEST_CUE];
    cue_bits padding[PD_LONGEST_CUE];
    uint8_t rows[CUE_WORDS * CUES_PER_WORD]; /* by cue, ascending */
    size_t cue_count;
};

static struct stage stages[PD_RULE_STAGE_COUNT];
static pthread_once_t stages_are_ready = PTHREAD_ONCE_INIT;
static _Atomic(pcre2_code *) compiled[PD_MOST_NAME_RULES];

static void add_cue(struct stage *stage, struct pd_text cue, size_t row) {
    assert(cue.size <= PD_LONGEST_CUE && stage->cue_count < PD_COUNT_OF(stage->rows));
    size_t index = stage->cue_count++;
    cue_bits bit = {0};
    bit[index / CUES_PER_WORD] = (uint64_t)1 << index % CUES_PER_WORD;
    stage->rows[index] = (uint8_t)row;
    size_t padding = PD_LONGEST_CUE - cue.size;
    for (size_t i = 0; i < padding; i++) {
        stage->padding[i] |= bit;
    }
    for (size_t i = 0; i < cue.size; i++) {
        uint8_t first = (uint8_t)cue.data[i];
        for (unsigned byte = first; byte <= (first == '0' ? '9' : first); byte++) {
            stage->accepts[byte][padding + i] |= bit;
        }
    }
}

static void prepare_stages(void) {
    for (unsigned stage = 0; stage < PD_RULE_STAGE_COUNT; stage++) {
        for (size_t row = 0; row < pd_name_rule_count; row++) {
            const struct pd_name_rule *rule = &pd_name_rules[row];
            for (size_t i = 0; (rule->stages & 1U << stage) && i < PD_MOST_CUES && rule->cues[i]; i++) {
                add_cue(&stages[stage], pd_text_of(rule->cues[i]), row);
            }
        }
    }
}

/* Returns a bit for each cue that the text contains. `one` has the cues whose first byte has just been matched, and so
 * on. */
static cue_bits find_cues(const struct stage *stage, struct pd_text text) {
    _Static_assert(PD_LONGEST_CUE == 4, "the loop is written out for four bytes");
    const cue_bits padding[] = {stage->padding[0], stage->padding[1], stage->padding[2]};
    const cue_bits *start = stage->accepts['^'];
    cue_bits one = start[0] | padding[0];
    cue_bits two = (padding[0] & start[1]) | padding[1];
    cue_bits three = (padding[1] & start[2]) | padding[2];
    cue_bits found = {0};
    for (size_t i = 0; i < text.size; i++) {
        const cue_bits *accepts = stage->accepts[(uint8_t)text.data[i]];
        found |= three & accepts[3];
        three = (two & accepts[2]) | padding[2];
        two = (one & accepts[1]) | padding[1];
        one = accepts[0] | padding[0];
    }
    return found;
}

static const pcre2_code *code_of(size_t row) {
    pcre2_code *known = atomic_load(&compiled[row]);
    if (known) {
        return known;
    }
    int cause;
    PCRE2_SIZE offset;
    pcre2_code *code = pcre2_compile((PCRE2_SPTR)pd_name_rules[row].pattern, PCRE2_ZERO_TERMINATED,
                                     PCRE2_DOTALL | PCRE2_DOLLAR_ENDONLY, &cause, &offset, NULL);
    if (!code) {
        pd_out_of_memory(); /* the tests compile every row */
    }
    pcre2_jit_compile(code, PCRE2_JIT_COMPLETE);
    if (atomic_compare_exchange_strong(&compiled[row], &known, code)) {
        return code;
    }
    pcre2_code_free(code);
    return known;
}

struct match {
    const pcre2_code *code;
    pcre2_match_data *data;
    struct pd_text subject;
};

static bool find_group(const struct match *match, const char *name, struct pd_text *text) {
    int number = pcre2_substring_number_from_name(match->code, (PCRE2_SPTR)name);
    if (number < 0 || pcre2_substring_length_bynumber(match->data, (uint32_t)number, &text->size) != 0) {
        return false;
    }
    text->data = match->subject.data + pcre2_get_ovector_pointer(match->data)[(size_t)number * 2];
    return true;
}

static void take_number(const struct match *match, const char *group, uint32_t *number) {
    struct pd_text digits;
    uint32_t value;
    if (find_group(match, group, &digits) && pd_parse_u32(digits, &value)) {
        *number = value;
    }
}

static void take_place(const struct match *match, struct pd_rewriting *rewriting) {
    struct pd_text file;
    if (find_group(match, "file", &file) && file.size) {
        rewriting->file.count = 0;
        pd_buffer_add(&rewriting->file, file);
        rewriting->function.file = pd_buffer_text(&rewriting->file);
    }
    take_number(match, "line", &rewriting->function.line);
    take_number(match, "column", &rewriting->function.variant);
}

/* Leaves `into` empty if PCRE2 gives up. */
static void substitute(const struct match *match, const char *replacement, pd_buffer *into) {
    const uint32_t options = PCRE2_SUBSTITUTE_GLOBAL | PCRE2_SUBSTITUTE_EXTENDED | PCRE2_SUBSTITUTE_OVERFLOW_LENGTH;
    PCRE2_SIZE size = match->subject.size + strlen(replacement) + 1;
    int result;
    do {
        PD_RESERVE(*into, size);
        result =
            pcre2_substitute(match->code, (PCRE2_SPTR)match->subject.data, match->subject.size, 0, options, NULL, NULL,
                             (PCRE2_SPTR)replacement, PCRE2_ZERO_TERMINATED, (PCRE2_UCHAR *)into->items, &size);
    } while (result == PCRE2_ERROR_NOMEMORY && size != PCRE2_UNSET);
    into->count = result > 0 ? size : 0;
}

static bool rewrite(const struct pd_name_rule *rule, const struct match *match, struct pd_rewriting *rewriting) {
    pd_buffer *name = &rewriting->spare;
    name->count = 0;
    if (rule->becomes) {
        substitute(match, rule->becomes, name);
    } else if (rule->rewrite) {
        rule->rewrite(match->subject, name);
    } else if (!rewriting->function.file.size) {
        take_place(match, rewriting);
        return true;
    }
    if (!name->count || pd_text_equal(pd_buffer_text(name), match->subject)) {
        return false;
    }
    take_place(match, rewriting);
    pd_buffer old = rewriting->name;
    rewriting->name = *name;
    rewriting->spare = old;
    rewriting->function.name = pd_buffer_text(&rewriting->name);
    rewriting->function.variant = rule->is_clone ? 0 : rewriting->function.variant;
    rewriting->varies_between_runs |= rule->varies_between_runs;
    return true;
}

/* In these languages, a name such as `main.cold` comes from the programmer and not from the compiler. */
static bool has_dotted_names(struct pd_text file) {
    static const char *const EXTENSIONS[] = {".go", ".js", ".mjs",  ".cjs", ".ts", ".py",
                                             ".rb", ".cs", ".java", ".kt",  ".lua"};
    for (size_t i = 0; i < PD_COUNT_OF(EXTENSIONS); i++) {
        if (pd_text_ends(file, EXTENSIONS[i])) {
            return true;
        }
    }
    return false;
}

bool pd_apply_rule(size_t row, struct pd_rewriting *rewriting) {
    const struct pd_name_rule *rule = &pd_name_rules[row];
    if (rule->is_clone && has_dotted_names(rewriting->function.file)) {
        return false;
    }
    struct match match = {.code = code_of(row), .subject = rewriting->function.name};
    match.data = pcre2_match_data_create_from_pattern(match.code, NULL);
    if (!match.data) {
        pd_out_of_memory();
    }
    bool changed =
        pcre2_match(match.code, (PCRE2_SPTR)match.subject.data, match.subject.size, 0, 0, match.data, NULL) > 0 &&
        rewrite(rule, &match, rewriting);
    pcre2_match_data_free(match.data);
    return changed;
}

bool pd_apply_rules(enum pd_rule_stage stage, struct pd_rewriting *rewriting) {
    pthread_once(&stages_are_ready, prepare_stages);
    bool changed = false;
    size_t next_row = 0;
    cue_bits cues = find_cues(&stages[stage], rewriting->function.name);
    for (size_t word = 0; word < CUE_WORDS; word++) {
        for (uint64_t found = cues[word]; found; found &= found - 1) {
            size_t row = stages[stage].rows[word * CUES_PER_WORD + (size_t)__builtin_ctzll(found)];
            changed |= row >= next_row && pd_apply_rule(row, rewriting);
            next_row = row + 1;
        }
    }
    return changed;
}

void pd_rewriting_release(struct pd_rewriting *rewriting) {
    PD_RELEASE(rewriting->name);
    PD_RELEASE(rewriting->file);
    PD_RELEASE(rewriting->spare);
}
