/* The HTML around the data blocks of any page. */
#ifndef PD_PAGE_FRAME_H
#define PD_PAGE_FRAME_H

#include "output/assets.h"

/* Writes the start of the page, and the asset `style`. The style element stays open for more rules. */
void pd_write_page_head(FILE *out, const char *title, enum pd_asset style);

/* Closes the head, and opens the body. `without_scripts` says what to use if JavaScript is off; it is not escaped. */
void pd_write_page_opening(FILE *out, const char *without_scripts);

void pd_write_page_ending(FILE *out, enum pd_asset script);

#endif
