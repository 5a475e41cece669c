/* HTTP requests, through libcurl. A request goes to the server that its URL names and nowhere else: through no proxy,
 * and after no redirect. Passwords come from the request or from ~/.netrc. Any thread may make one. */
#ifndef PD_HTTP_H
#define PD_HTTP_H

#include "base/buffer.h"

struct pd_http_request {
    const char *url;
    struct pd_text body; /* one that has a body is a POST */
    const char *user;    /* either may be NULL */
    const char *password;
    double timeout_ns; /* for all of it */

    /* Gets the body of an answer with status 200, piece by piece. */
    bool (*receive)(void *context, struct pd_text piece, struct pd_error *error);
    void *context;
};

struct pd_http_answer {
    long status;
    char excerpt[512]; /* with any status but 200, the body's first line */
    char *location;    /* where a redirect leads, or NULL; the caller frees it */
};

/* Succeeds if a whole answer came, whatever its status. Errors do not name the URL. */
PD_MUST_CHECK bool pd_http_send(const struct pd_http_request *request, struct pd_http_answer *answer,
                                struct pd_error *error);

#endif
