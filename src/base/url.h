/* URLs as profiles and source maps hold them. A plain path counts as a URL without a scheme, and is never decoded. */
#ifndef PD_URL_H
#define PD_URL_H

#include "base/buffer.h"

bool pd_url_has_scheme(struct pd_text url);

/* Whether it names a JavaScript file, by its extension. */
bool pd_url_is_script(struct pd_text url);

/* Appends the text, with percent escapes such as `%20` decoded. */
void pd_add_percent_decoded(pd_buffer *into, struct pd_text text);

/* The path alone: decoded, with slashes, and without `.` and inner `..` components. The caller frees it. */
__attribute__((returns_nonnull)) char *pd_url_path(struct pd_text url);

/* Resolves `reference` relative to the file `base`. A `file:` URL is returned as a path. The caller frees it. */
__attribute__((returns_nonnull)) char *pd_url_resolve(struct pd_text base, struct pd_text reference);

#endif
