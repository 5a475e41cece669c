/* What stands around the data blocks of any page. */
#ifndef PD_PAGE_FRAME_H
#define PD_PAGE_FRAME_H

#include "output/assets.h"

/* Up to the inside of the style element, after that asset. */
void pd_write_page_head(FILE *out, const char *title, enum pd_asset style);

/* From there to the inside of the body. `without_scripts` is what to use where they are off, in our own words. */
void pd_write_page_opening(FILE *out, const char *without_scripts);

void pd_write_page_ending(FILE *out, enum pd_asset script);

#endif
