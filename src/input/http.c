#include "input/http.h"

#include <curl/curl.h>
#include <math.h>
#include <pthread.h>

#include "base/library.h"

#define FUNCTIONS(X) X(init) X(reset) X(setopt) X(perform) X(getinfo) X(strerror)
// NOLINTNEXTLINE(bugprone-macro-parentheses): a declared name cannot be put in parentheses.
#define DECLARE(name) __typeof__(curl_easy_##name) *name;
#define LIST(name) {"curl_easy_" #name, &curl.name},

static struct { FUNCTIONS(DECLARE) } curl;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static bool is_loaded;
static PD_ARRAY(CURL *) idle_handles; /* each keeps its connections open for the next request */

static CURL *take_handle(struct pd_error *error) {
    static const struct pd_library_function WANTED[] = {FUNCTIONS(LIST)};
    pthread_mutex_lock(&lock);
    is_loaded = is_loaded || pd_library_load("libcurl.so.4", "libcurl4", WANTED, PD_COUNT_OF(WANTED), error);
    CURL *handle = idle_handles.count ? idle_handles.items[--idle_handles.count] : is_loaded ? curl.init() : NULL;
    if (is_loaded && !handle) {
        pd_error_set(error, "libcurl could not start");
    }
    pthread_mutex_unlock(&lock);
    return handle;
}

static void return_handle(CURL *handle) {
    curl.reset(handle);
    pthread_mutex_lock(&lock);
    PD_PUSH(idle_handles, handle);
    pthread_mutex_unlock(&lock);
}

struct transfer {
    CURL *handle;
    const struct pd_http_request *request;
    struct pd_http_answer *answer;
    struct pd_error *error;
    size_t excerpt_size;
    bool was_refused; /* by the receiver, which left its own error */
};

// NOLINTNEXTLINE(readability-non-const-parameter): libcurl gives the type.
static size_t receive(char *bytes, size_t size, size_t count, void *context) {
    struct transfer *transfer = context;
    struct pd_http_answer *answer = transfer->answer;
    struct pd_text piece = {bytes, size * count};
    curl.getinfo(transfer->handle, CURLINFO_RESPONSE_CODE, &answer->status);
    if (answer->status == 200) {
        transfer->was_refused = !transfer->request->receive(transfer->request->context, piece, transfer->error);
        return transfer->was_refused ? 0 : piece.size;
    }
    struct pd_text kept = pd_text_first(piece, sizeof answer->excerpt - 1 - transfer->excerpt_size);
    memcpy(answer->excerpt + transfer->excerpt_size, kept.data, kept.size);
    transfer->excerpt_size += kept.size;
    return kept.size;
}

static void prepare(struct transfer *transfer, char *cause) {
    const struct pd_http_request *request = transfer->request;
    CURL *handle = transfer->handle;
    curl.setopt(handle, CURLOPT_URL, request->url);
    curl.setopt(handle, CURLOPT_PROXY, "");
    curl.setopt(handle, CURLOPT_NOSIGNAL, 1L);
    curl.setopt(handle, CURLOPT_USERAGENT, "profdiff/" PD_VERSION);
    curl.setopt(handle, CURLOPT_TIMEOUT_MS, (long)fmin(ceil(request->timeout_ns / 1e6), INT32_MAX));
    curl.setopt(handle, CURLOPT_NETRC, (long)(request->password ? CURL_NETRC_IGNORED : CURL_NETRC_OPTIONAL));
    curl.setopt(handle, CURLOPT_USERNAME, request->user);
    curl.setopt(handle, CURLOPT_PASSWORD, request->password);
    curl.setopt(handle, CURLOPT_ERRORBUFFER, cause);
    curl.setopt(handle, CURLOPT_WRITEFUNCTION, receive);
    curl.setopt(handle, CURLOPT_WRITEDATA, transfer);
    const char *authorities = getenv("SSL_CERT_FILE");
    if (authorities && authorities[0]) {
        curl.setopt(handle, CURLOPT_CAINFO, authorities);
    }
    if (request->body.size) {
        curl.setopt(handle, CURLOPT_POSTFIELDSIZE_LARGE, (curl_off_t)request->body.size);
        curl.setopt(handle, CURLOPT_POSTFIELDS, request->body.data);
    }
}

bool pd_http_send(const struct pd_http_request *request, struct pd_http_answer *answer, struct pd_error *error) {
    *answer = (struct pd_http_answer){0};
    struct transfer transfer = {take_handle(error), request, answer, error};
    if (!transfer.handle) {
        return false;
    }
    char cause[CURL_ERROR_SIZE] = "";
    prepare(&transfer, cause);
    CURLcode code = curl.perform(transfer.handle);
    const char *location = NULL;
    curl.getinfo(transfer.handle, CURLINFO_RESPONSE_CODE, &answer->status);
    curl.getinfo(transfer.handle, CURLINFO_REDIRECT_URL, &location);
    answer->excerpt[strcspn(answer->excerpt, "\r\n")] = '\0';
    /* The rest of a long error response is not needed. */
    bool is_whole = code == CURLE_OK || (code == CURLE_WRITE_ERROR && answer->status != 200);
    if (is_whole) {
        answer->location = location ? pd_format("%s", location) : NULL;
    } else if (code == CURLE_OPERATION_TIMEDOUT) {
        pd_error_set(error, "no complete response arrived within %g s; --fetch-timeout allows more",
                     request->timeout_ns / 1e9);
    } else if (!transfer.was_refused) {
        pd_error_set(error, "%s%s", code == CURLE_PARTIAL_FILE ? "the answer is cut short: " : "",
                     cause[0] ? cause : curl.strerror(code));
    }
    return_handle(transfer.handle);
    return is_whole;
}
