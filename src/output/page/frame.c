#include "output/page/frame.h"

#include "base/escape.h"

void pd_write_page_head(FILE *out, const char *title, enum pd_asset style) {
    pd_buffer escaped = {0};
    pd_escape_for_markup(&escaped, pd_text_of(title));
    fprintf(out,
            "<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n"
            "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
            "<meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; script-src 'unsafe-inline'; "
            "style-src 'unsafe-inline'; img-src data:\">\n<link rel=\"icon\" href=\"data:,\">\n"
            "<title>%s</title>\n<style>\n",
            pd_buffer_string(&escaped));
    PD_RELEASE(escaped);
    pd_write_asset(out, style);
}

void pd_write_page_opening(FILE *out, const char *without_scripts) {
    fprintf(out, "</style>\n</head>\n<body>\n<noscript>This report needs JavaScript. %s</noscript>\n", without_scripts);
}

void pd_write_page_ending(FILE *out, enum pd_asset script) {
    fputs("<script>\n", out);
    pd_write_asset(out, script);
    fputs("</script>\n</body>\n</html>\n", out);
}
