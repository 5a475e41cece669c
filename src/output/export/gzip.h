/* Writing gzip. The same bytes in give the same bytes out: there is no name or time in the header. */
#ifndef PD_GZIP_H
#define PD_GZIP_H

#include <stdio.h>

#include "base/text.h"

struct pd_gzip;

/* A failed write shows in ferror(out). */
__attribute__((returns_nonnull)) struct pd_gzip *pd_gzip_start(FILE *out);
void pd_gzip_write(struct pd_gzip *gzip, struct pd_text bytes);

/* Ends the stream and frees `gzip`. */
void pd_gzip_finish(struct pd_gzip *gzip);

#endif
