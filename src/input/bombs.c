#include "input/bombs.h"

#include "base/bounds.h"

bool pd_bomb_guard_admit(struct pd_bomb_guard *guard, const struct pd_stream *stream, struct pd_text block,
                         struct pd_error *error) {
    guard->unpacked_bytes += block.size;
    guard->blank_bytes = pd_text_trim_start(block).size ? 0 : guard->blank_bytes + block.size;
    if (guard->blank_bytes > PD_MAX_UNPACKED_BLANKS) {
        return pd_fail(error, "unpacks to more blank space in a row than the limit of %zu MiB",
                       PD_MAX_UNPACKED_BLANKS >> 20);
    }
    if (guard->unpacked_bytes > PD_ANY_EXPANSION_BYTES &&
        guard->unpacked_bytes / PD_MAX_EXPANSION > stream->packed_size) {
        return pd_fail(
            error, "unpacks to more than %d times its size, which is the limit for data above %d MiB; unpack it first",
            PD_MAX_EXPANSION, (int)(PD_ANY_EXPANSION_BYTES >> 20));
    }
    size_t memory = guard->memory_used ? guard->memory_used(guard->context) : 0;
    if (memory > PD_ANY_MEMORY_RATIO_BYTES && memory / PD_MAX_MEMORY_RATIO > stream->packed_size) {
        return pd_fail(error,
                       "takes more than %d times its size in memory, which is the limit above %zu MiB; unpack it first",
                       PD_MAX_MEMORY_RATIO, PD_ANY_MEMORY_RATIO_BYTES >> 20);
    }
    return true;
}
