#include "output/assets.h"

/* web/meson.build defines these, through xxd. */
extern unsigned char pd_flame_js[], pd_timeline_js[], pd_svg_css[], pd_report_js[], pd_report_css[], pd_history_js[],
    pd_history_css[];
extern unsigned pd_flame_js_len, pd_timeline_js_len, pd_svg_css_len, pd_report_js_len, pd_report_css_len,
    pd_history_js_len, pd_history_css_len;

void pd_write_asset(FILE *out, enum pd_asset asset) {
    const unsigned char *const bytes[] = {pd_flame_js,   pd_timeline_js, pd_svg_css,    pd_report_js,
                                          pd_report_css, pd_history_js,  pd_history_css};
    const unsigned sizes[] = {pd_flame_js_len,   pd_timeline_js_len, pd_svg_css_len,    pd_report_js_len,
                              pd_report_css_len, pd_history_js_len,  pd_history_css_len};
    fwrite(bytes[asset], 1, sizes[asset], out);
}
