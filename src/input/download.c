#include "input/download.h"

#include <pthread.h>
#include <strings.h>

#include "base/number.h"
#include "base/string_list.h"
#include "input/http.h"

enum { MOST_REDIRECTS = 5, DEFAULT_SECONDS = 60, DEFAULT_BYTES = 256 << 20 };

bool pd_is_web_address(const char *operand) {
    return strncasecmp(operand, "http://", 7) == 0 || strncasecmp(operand, "https://", 8) == 0;
}

struct pd_text pd_address_server(const char *address) {
    const char *slashes = strstr(address, "://");
    const char *start = slashes ? slashes + 3 : address;
    return (struct pd_text){start, strcspn(start, "/?#")};
}

bool pd_check_address(const char *address, struct pd_error *error) {
    struct pd_text start = pd_address_server(address);
    struct pd_text port = {0};
    /* A slash in a password ends the host name early, so the start of the password looks like an invalid port. */
    bool has_user = pd_text_split_last(start, "@", &start, NULL);
    bool has_colon = pd_text_split_last(start, ":", NULL, &port) && !pd_text_ends(start, "]");
    return !has_colon || (!has_user && pd_text_is_digits(port)) ||
           pd_fail(error,
                   "an address holds a password, or a port that is not a number; a password would show in results, "
                   "so put it in ~/.netrc");
}

/* Go refuses a second CPU profile while it is taking one. */
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t became_idle = PTHREAD_COND_INITIALIZER;
static PD_ARRAY(struct pd_text) busy_servers;

static struct pd_text *find_busy(struct pd_text server) {
    PD_EACH (busy, busy_servers) {
        if (pd_text_equal(*busy, server)) {
            return busy;
        }
    }
    return NULL;
}

static void wait_for_turn(struct pd_text server) {
    pthread_mutex_lock(&lock);
    while (find_busy(server)) {
        pthread_cond_wait(&became_idle, &lock);
    }
    PD_PUSH(busy_servers, server);
    pthread_mutex_unlock(&lock);
}

static void end_turn(struct pd_text server) {
    pthread_mutex_lock(&lock);
    *find_busy(server) = PD_LAST(busy_servers);
    busy_servers.count--;
    pthread_cond_broadcast(&became_idle);
    pthread_mutex_unlock(&lock);
}

struct download {
    pd_buffer *body;
    double most_bytes;
};

static bool receive(void *context, struct pd_text piece, struct pd_error *error) {
    struct download *download = context;
    if ((double)(download->body->count + piece.size) > download->most_bytes) {
        return pd_fail(error, "the answer is larger than %.0f bytes; --fetch-limit allows more", download->most_bytes);
    }
    pd_buffer_add(download->body, piece);
    return true;
}

/* Go's server profiles for this many seconds before it responds. */
static double seconds_asked_for(const char *address) {
    struct pd_text rest;
    if (!pd_text_split(pd_text_of(address), "?seconds=", NULL, &rest) &&
        !pd_text_split(pd_text_of(address), "&seconds=", NULL, &rest)) {
        return 0;
    }
    pd_text_split(rest, "&", &rest, NULL);
    double seconds;
    return pd_parse_number(rest, &seconds) ? fmax(seconds, 0) : 0;
}

static struct pd_text origin_of(const char *address) {
    return pd_text_between(address, pd_text_end(pd_address_server(address)));
}

static bool follow(struct pd_http_request request, struct pd_error *error) {
    const char *address = request.url;
    pd_string_list locations = {0};
    struct pd_http_answer answer;
    bool done = pd_http_send(&request, &answer, error);
    while (done && answer.location) {
        PD_PUSH(locations, answer.location);
        request.url = answer.location;
        if (!pd_text_equal(origin_of(request.url), origin_of(address))) {
            struct pd_text server = pd_address_server(request.url);
            pd_text_split_last(server, "@", NULL, &server);
            done = pd_fail(error, "it redirects to %.*s://%.*s, and profdiff contacts only servers that you name",
                           (int)strcspn(request.url, ":"), request.url, PD_SHOW(server));
        } else if (locations.count > MOST_REDIRECTS) {
            done = pd_fail(error, "it redirects more than %d times", MOST_REDIRECTS);
        } else {
            done = pd_http_send(&request, &answer, error);
        }
    }
    pd_string_list_release(&locations);
    return done && (answer.status == 200 || pd_fail(error, "the server answers with status %ld%s%.160s", answer.status,
                                                    answer.excerpt[0] ? ": " : "", answer.excerpt));
}

bool pd_download(const char *address, struct pd_download_limits limits, pd_buffer *body, struct pd_error *error) {
    struct download download = {body, limits.bytes > 0 ? limits.bytes : DEFAULT_BYTES};
    double timeout_ns =
        limits.timeout_ns > 0 ? limits.timeout_ns : (DEFAULT_SECONDS + seconds_asked_for(address)) * 1e9;
    wait_for_turn(pd_address_server(address));
    bool done = follow(
        (struct pd_http_request){.url = address, .timeout_ns = timeout_ns, .receive = receive, .context = &download},
        error);
    end_turn(pd_address_server(address));
    return done || pd_fail(error, "%s: %s", address, error->message);
}
