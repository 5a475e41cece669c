#include "output/svg/palette.h"

#include <stdio.h>

const struct pd_color PD_COLORS[PD_COLOR_COUNT] = {
    {"#4f9be0", "#1968c6"}, {"#7fb8ea", "#2261a6"}, {"#a8d0f2", "#28537f"}, {"#cde4f8", "#2d4761"},
    {"#dbdee3", "#3a404a"}, {"#fde0bd", "#5c4530"}, {"#fcc585", "#7d4f25"}, {"#f9a452", "#9f541a"},
    {"#f0802e", "#b44c0a"}, {"#c5e6d0", "#2c5440"}, {"#fbd9a0", "#6b5226"}, {"#f9c784", "#7a5123"},
    {"#f7b777", "#85491f"}, {"#f6c3a0", "#7a4630"}, {"#f3d98c", "#665a22"}, {"#f5ab8a", "#86402c"},
};

unsigned pd_color_of_name(struct pd_text name) {
    return PD_FIRST_NAME_COLOR + pd_key_of_text(name).high % (PD_COLOR_COUNT - PD_FIRST_NAME_COLOR);
}

unsigned pd_box_color(const struct pd_flames *flames, pd_id node, enum pd_extent extent) {
    if (flames->comparison && pd_flames_verdict(flames, node) == PD_MOVED) {
        return PD_MOVED_COLOR;
    }
    if (flames->comparison) {
        return (unsigned)(PD_STRONGEST_SHADE + pd_flames_shade(flames, node, extent));
    }
    if (node == 0) {
        return PD_STRONGEST_SHADE;
    }
    return pd_color_of_name(pd_row_text(flames->study, flames->tree.nodes.items[node].row).name);
}

struct pd_label pd_legend_label(const struct pd_comparison *comparison, unsigned color) {
    int shade = (int)color - PD_STRONGEST_SHADE;
    struct pd_label label;
    if (color == PD_MOVED_COLOR) {
        snprintf(label.text, sizeof label.text, "moved");
    } else if (abs(shade) > 1) {
        snprintf(label.text, sizeof label.text, "%+g%%", copysign(100 * PD_SHADE_SHARES[abs(shade)], shade));
    } else {
        bool has_noise = comparison && comparison->can_confirm && !comparison->is_exact;
        const char *const words[] = {"less", has_noise ? "noise" : "alike", "more"};
        snprintf(label.text, sizeof label.text, "%s", words[shade + 1]);
    }
    return label;
}
