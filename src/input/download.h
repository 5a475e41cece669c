/* Profiles that are named by an http:// or https:// address. */
#ifndef PD_DOWNLOAD_H
#define PD_DOWNLOAD_H

#include "base/buffer.h"

/* Either is 0 for its default. */
struct pd_download_limits {
    double timeout_ns;
    double bytes;
};

bool pd_is_web_address(const char *operand);

/* The host and port, with any `user@` before them. */
struct pd_text pd_address_server(const char *address);

/* Refuses an address that contains a password. The message does not repeat the address. */
PD_MUST_CHECK bool pd_check_address(const char *address, struct pd_error *error);

/* Appends the whole response body. Follows redirects only within the server, and sends each server one request at a
 * time. */
PD_MUST_CHECK bool pd_download(const char *address, struct pd_download_limits limits, pd_buffer *body,
                               struct pd_error *error);

#endif
