#include "output/diff_rows.h"

enum { MOST_VERDICTS_IN_COMMENT = 10, MOST_UNCONFIRMED = 10, MOST_RAW = 15, MOST_MOVED = 10 };

void pd_keep_telling_rows(struct pd_diff *diff, bool is_comment, bool lists_unchanged) {
    enum { VERDICTS, MOVED, OTHERS };
    bool can_confirm = diff->comparison->noise.can_confirm;
    size_t room[] = {[VERDICTS] = is_comment ? MOST_VERDICTS_IN_COMMENT : PD_MOST_VERDICTS_SHOWN,
                     [MOVED] = MOST_MOVED,
                     [OTHERS] = can_confirm ? MOST_UNCONFIRMED : MOST_RAW};
    size_t kept = 0;
    PD_EACH (row, diff->shown) {
        enum pd_standing standing = pd_row_standing(diff->comparison, *row);
        int group = diff->comparison->changes[*row].move != PD_NONE ? MOVED : standing > PD_CHANGED ? VERDICTS : OTHERS;
        bool is_dull =
            standing == PD_UNCHANGED || (standing == PD_CHANGED_BELOW && kept &&
                                         pd_row_standing(diff->comparison, diff->shown.items[0]) != standing);
        bool is_padding = is_comment && group == OTHERS && kept >= (can_confirm ? 3 : 5);
        if (room[group] && (lists_unchanged || !is_dull) && !is_padding) {
            room[group]--;
            diff->shown.items[kept++] = *row;
        }
    }
    diff->shown.count = kept;
}
