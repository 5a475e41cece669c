#include "symbols/call_sites.h"

#include "base/bytes.h"

enum { X86_DIRECT_CALL_SIZE = 5, X86_LONGEST_INDIRECT_CALL = 7, ARM64_INSTRUCTION_SIZE = 4 };

/* The length of `call *operand` from its opcode on, given the two bytes that follow the opcode. */
static size_t x86_indirect_call_size(unsigned mod_rm, unsigned scale_index_base) {
    unsigned mode = mod_rm >> 6;
    bool has_index = mode != 3 && (mod_rm & 7) == 4;
    unsigned base = (has_index ? scale_index_base : mod_rm) & 7;
    size_t displacement = mode == 2 || (mode == 0 && base == 5) ? 4 : mode == 1;
    return 2 + has_index + displacement;
}

static bool follows_x86_call(const struct pd_binary *binary, struct pd_text code, uint64_t address) {
    const unsigned char *end = (const unsigned char *)pd_text_end(code);
    if (code.size >= X86_DIRECT_CALL_SIZE && end[-X86_DIRECT_CALL_SIZE] == 0xe8) {
        uint64_t target = address + (uint64_t)(int32_t)pd_load_little(pd_text_end(code) - 4, 4);
        struct pd_text unused;
        if (pd_binary_code_before(binary, target, &unused)) {
            return true;
        }
    }
    for (size_t size = 2; size <= X86_LONGEST_INDIRECT_CALL && size <= code.size; size++) {
        const unsigned char *call = end - size;
        if (call[0] == 0xff && (call[1] >> 3 & 7) == 2 &&
            x86_indirect_call_size(call[1], size > 2 ? call[2] : 0) == size) {
            return true;
        }
    }
    return false;
}

static bool follows_arm64_call(struct pd_text code) {
    if (code.size < ARM64_INSTRUCTION_SIZE || code.size % ARM64_INSTRUCTION_SIZE) {
        return false;
    }
    uint64_t instruction = pd_load_little(pd_text_end(code) - ARM64_INSTRUCTION_SIZE, ARM64_INSTRUCTION_SIZE);
    /* BL, or BLR with or without pointer authentication. */
    return (instruction & 0xfc000000) == 0x94000000 || (instruction & 0xfefff000) == 0xd63f0000;
}

bool pd_follows_call(const struct pd_binary *binary, uint64_t address) {
    struct pd_text code;
    if (!pd_binary_code_before(binary, address, &code)) {
        return false;
    }
    if (code.size && (binary->machine == EM_X86_64 || binary->machine == EM_386)) {
        return follows_x86_call(binary, code, address);
    }
    return !code.size || binary->machine != EM_AARCH64 || follows_arm64_call(code);
}
