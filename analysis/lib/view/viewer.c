#include "analysis/lib/view/viewer.h"

#include <math.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

#include "analysis/lib/base/alloc.h"
#include "analysis/lib/base/now.h"
#include "analysis/lib/view/answers.h"
#include "analysis/lib/view/assets.h"
#include "analysis/lib/view/errand.h"
#include "analysis/lib/view/server.h"

/* Of SQLite's, between two looks at the clock. */
#define STEPS_UNWATCHED 100

/* Each has the database open for itself, so that nothing else waits for an outline of events. */
enum clerk_role {
    CLERK_OF_EVENTS,
    CLERK_OF_OUTLINES,
    CLERK_OF_PATTERNS, /* it has every request with a `sequence` */
    CLERK_COUNT,
};

static const struct route {
    const char *path;
    enum clerk_role clerk;
    answerer *answer;
} routes[] = {
    {"overview", CLERK_OF_EVENTS, answer_overview},
    {"timeline", CLERK_OF_EVENTS, answer_timeline},
    {"event", CLERK_OF_EVENTS, answer_event},
    {"neighbour", CLERK_OF_EVENTS, answer_neighbour},
    {"longest", CLERK_OF_EVENTS, answer_longest},
    {"names", CLERK_OF_EVENTS, answer_names},
    {"outline", CLERK_OF_OUTLINES, answer_outline},
    {"pattern", CLERK_OF_PATTERNS, answer_pattern},
    {"occurrence", CLERK_OF_PATTERNS, answer_occurrence},
    {"occurrences", CLERK_OF_PATTERNS, answer_occurrences},
};

struct clerk {
    pthread_mutex_t lock;
    struct desk desk;
    double deadline_seconds;
    bool gave_up;
    const atomic_bool *is_closing;
};

struct viewer {
    const struct viewer_spec *spec;
    struct clerk clerks[CLERK_COUNT];
    pthread_rwlock_t sqlite_use; /* shared by the clerks; a fork needs it alone */
    struct tracks tracks;
    atomic_bool is_closing;
    char *policy;
    struct server *server;
};

static double seconds_now(void)
{
    return (double)monotonic_ns() / 1e9;
}

/* Whatever costs by the events reads the database as it goes, so this can end it. */
static int must_give_up(void *data)
{
    struct clerk *clerk = data;

    clerk->gave_up |= *clerk->is_closing || seconds_now() > clerk->deadline_seconds;
    return clerk->gave_up;
}

static json_t *ask_apart(struct viewer *viewer, struct clerk *clerk, const struct request *request,
                         struct error *error)
{
    struct errand errand;

    pthread_rwlock_wrlock(&viewer->sqlite_use);
    clerk->deadline_seconds = seconds_now() + viewer->spec->timeout_seconds;
    bool is_started = errand_start(&errand, answer_outline, &clerk->desk, request, error);
    pthread_rwlock_unlock(&viewer->sqlite_use);
    return is_started ? errand_finish(&errand, must_give_up, clerk, error) : NULL;
}

static json_t *ask_here(struct viewer *viewer, struct clerk *clerk, const struct route *route,
                        const struct request *request, struct error *error)
{
    pthread_rwlock_rdlock(&viewer->sqlite_use);
    clerk->deadline_seconds = seconds_now() + viewer->spec->timeout_seconds;
    json_t *answer = route->answer(&clerk->desk, request, error);
    pthread_rwlock_unlock(&viewer->sqlite_use);
    return answer;
}

static json_t *ask(struct viewer *viewer, const struct route *route, const struct request *request,
                   struct error *error)
{
    struct clerk *clerk =
        &viewer->clerks[request_text(request, "sequence") ? CLERK_OF_PATTERNS : route->clerk];

    pthread_mutex_lock(&clerk->lock);
    clerk->gave_up = false;
    json_t *answer = route->answer == answer_outline && has_expression(request)
                         ? ask_apart(viewer, clerk, request, error)
                         : ask_here(viewer, clerk, route, request, error);
    if (!answer && clerk->gave_up)
        error_set(error,
                  "gave up after %g s; choose fewer events, or start with a longer --timeout",
                  viewer->spec->timeout_seconds);
    pthread_mutex_unlock(&clerk->lock);
    return answer;
}

/* Steals the value. */
static struct reply json_reply(enum http_status status, json_t *value)
{
    char *body = checked(json_dumps(value, JSON_COMPACT | JSON_ENCODE_ANY));

    json_decref(value);
    return (struct reply){status, "application/json", body};
}

static struct reply page_reply(void)
{
    char *body =
        xformat("<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n"
                "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
                "<link rel=\"icon\" href=\"data:,\">\n"
                "<title>QoSProf</title>\n<style>%s</style>\n</head>\n<body>\n"
                "<noscript>This view needs JavaScript.</noscript>\n"
                "<script type=\"module\">%s</script>\n</body>\n</html>\n",
                view_style, view_script);

    return (struct reply){HTTP_OK, "text/html; charset=utf-8", body};
}

static struct reply answer_request(const struct request *request, void *viewer)
{
    struct error error;

    if (!*request->path)
        return page_reply();
    for (size_t i = 0; i < COUNT_OF(routes); i++) {
        if (strcmp(request->path, routes[i].path) != 0)
            continue;
        json_t *answer = ask(viewer, &routes[i], request, &error);
        return answer
                   ? json_reply(HTTP_OK, answer)
                   : json_reply(HTTP_BAD_REQUEST, JSON_RECORD({"error", json_text(error.message)}));
    }
    return json_reply(HTTP_NOT_FOUND, JSON_RECORD({"error", json_text("there is no such page")}));
}

static bool open_desks(struct viewer *viewer, struct error *error)
{
    const struct viewer_spec *spec = viewer->spec;

    for (struct clerk *clerk = viewer->clerks; clerk < viewer->clerks + CLERK_COUNT; clerk++) {
        if (!trace_database_open(&clerk->desk.database, spec->path, error))
            return false;
        sqlite3_progress_handler(clerk->desk.database.sql, STEPS_UNWATCHED, must_give_up, clerk);
    }
    tracks_arrange(&viewer->tracks, viewer_database(viewer));
    return !spec->pattern.sequence ||
           desk_find_pattern(&viewer->clerks[CLERK_OF_PATTERNS].desk, &spec->pattern, error);
}

struct viewer *viewer_open(const struct viewer_spec *spec, struct error *error)
{
    struct viewer *viewer = xcalloc(1, sizeof *viewer);

    viewer->spec = spec;
    pthread_rwlock_init(&viewer->sqlite_use, NULL);
    for (size_t i = 0; i < CLERK_COUNT; i++)
        viewer->clerks[i] = (struct clerk){
            .lock = PTHREAD_MUTEX_INITIALIZER,
            .desk = {.tracks = &viewer->tracks, .first_pattern = &spec->pattern},
            .deadline_seconds = INFINITY,
            .is_closing = &viewer->is_closing,
        };
    if (open_desks(viewer, error))
        return viewer;
    viewer_close(viewer);
    return NULL;
}

const struct trace_database *viewer_database(const struct viewer *viewer)
{
    return &viewer->clerks[CLERK_OF_EVENTS].desk.database;
}

const char *viewer_serve(struct viewer *viewer, struct error *error)
{
    viewer->policy =
        xformat("default-src 'none'; script-src 'sha256-%s'; style-src 'sha256-%s'; "
                "connect-src 'self'; img-src data:; base-uri 'none'; form-action 'none'; "
                "frame-ancestors 'none'; require-trusted-types-for 'script'; trusted-types 'none'",
                view_script_hash, view_style_hash);
    viewer->server = server_start(
        &(struct server_spec){viewer->spec->port, viewer->policy, answer_request, viewer}, error);
    return viewer->server ? server_url(viewer->server) : NULL;
}

void viewer_close(struct viewer *viewer)
{
    viewer->is_closing = true;
    if (viewer->server)
        server_stop(viewer->server);
    for (size_t i = 0; i < CLERK_COUNT; i++) {
        desk_drop_pattern(&viewer->clerks[i].desk);
        trace_database_close(&viewer->clerks[i].desk.database);
    }
    tracks_free(&viewer->tracks);
    free(viewer->policy);
    free(viewer);
}
