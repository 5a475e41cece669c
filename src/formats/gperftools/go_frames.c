#include "formats/gperftools/go_frames.h"

#include "base/number.h"
#include "read/frame_text.h"

static bool take_address(struct pd_text *line, uint64_t *address) {
    return pd_text_is(pd_text_take_word(line), "#") && pd_text_starts(*line, "0x") &&
           pd_parse_hex(pd_text_take_word(line), address);
}

bool pd_has_go_frames(struct pd_text lines) {
    uint64_t address;
    for (struct pd_text line; pd_text_take_line(&lines, &line);) {
        if (take_address(&line, &address)) {
            return true;
        }
    }
    return false;
}

pd_frame_id pd_go_frame(struct pd_profile *profile, struct pd_text line) {
    uint64_t address;
    if (!take_address(&line, &address)) {
        return PD_NONE;
    }
    struct pd_function_text function = {.name = pd_text_of("[unknown]")};
    if (pd_text_split(line, "+0x", &function.name, &function.file)) {
        pd_text_take_word(&function.file);
        pd_take_line_and_column(&function);
    }
    uint32_t running_line = function.line;
    function.line = function.variant = 0;
    return pd_profile_frame(profile, (struct pd_frame){pd_profile_function(profile, function), .line = running_line});
}
