/* The bundles that the build makes from web/. */
#ifndef PD_ASSETS_H
#define PD_ASSETS_H

#include <stdio.h>

enum pd_asset {
    PD_FLAME_SCRIPT,
    PD_TIMELINE_SCRIPT,
    PD_SVG_STYLE,
    PD_REPORT_SCRIPT,
    PD_REPORT_STYLE,
    PD_HISTORY_SCRIPT,
    PD_HISTORY_STYLE
};

void pd_write_asset(FILE *out, enum pd_asset asset);

#endif
