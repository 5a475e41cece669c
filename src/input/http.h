/* HTTP requests, through libcurl. A request goes only to the server in its URL: no proxy is used, and no redirect is
 * followed. Passwords come from the request or from ~/.netrc. Any thread may make a request. */
#ifndef PD_HTTP_H
#define PD_HTTP_H

#include "base/buffer.h"

struct pd_http_request {
    const char *url;
    struct pd_text body; /* a request with a body is a POST */
    const char *user;    /* either may be NULL */
    const char *password;
    double timeout_ns; /* for the whole request */

    /* Gets the body of an answer with status 200, piece by piece. */
    bool (*receive)(void *context, struct pd_text piece, struct pd_error *error);
    void *context;
};

struct pd_http_answer {
    long status;
    char excerpt[512]; /* with any status but 200, the body's first line */
    char *location;    /* where a redirect leads, or NULL; the caller frees it */
};

/* Succeeds if a complete response arrived, whatever its status. Errors do not name the URL. */
PD_MUST_CHECK bool pd_http_send(const struct pd_http_request *request, struct pd_http_answer *answer,
                                struct pd_error *error);

#endif
