/* Picks by a path into JSON, or into each document of JSON Lines.
 *
 *   PATH = ["$"] STEP...
 *   STEP = "." [NAME] | ".*" | "[" INDEX "]" | "[]" | "[*]" | "[" QUOTED-NAME "]"
 *
 * The first point may be left out. An array or object that is picked gives all the numbers in it.
 */
#include "analysis/lib/pick/pickers.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "analysis/lib/base/alloc.h"
#include "analysis/lib/base/json.h"

/* Parsed JSON takes tens of times its size. */
enum {
    REFERENCE_LIMIT_BYTES = 64 << 20,
    GROWTH = 4,
    ALLOWANCE_BYTES = 1 << 20,
};

struct step {
    char *name; /* or NULL */
    long index; /* a negative one counts from the end */
    bool takes_each;
    int end; /* in the expression */
};

struct path {
    char *expression;
    struct step *steps;
    size_t count;
};

struct walker {
    const struct picker *picker;
    struct number_series *series;
    struct error *error;
};

/* These return what follows the step, or NULL. */

static const char *read_name(const char *next, struct step *step)
{
    size_t length = strcspn(next, ".[");
    step->takes_each = length == 1 && *next == '*';
    step->name = step->takes_each ? NULL : xstrndup(next, length);
    return length ? next + length : NULL;
}

static const char *read_bracket(const char *next, struct step *step)
{
    char *end = NULL;
    if (*next == '"' || *next == '\'') {
        end = strchrnul(next + 1, *next);
        step->name = xstrndup(next + 1, (size_t)(end - next - 1));
        next = end + (*end != '\0');
    } else if (*next == '*' || *next == ']') {
        step->takes_each = true;
        next += *next == '*';
    } else {
        step->index = strtol(next, &end, 10);
        next = end;
    }
    return *next == ']' ? next + 1 : NULL;
}

struct path *path_compile(const char *expression, struct error *error)
{
    struct path *path = xcalloc(1, sizeof *path);
    path->expression = xstrdup(expression);

    for (const char *next = expression + (*expression == '$'); *next && strcmp(next, ".") != 0;) {
        const char *start = next;
        struct step *step = APPEND(path->steps, path->count);
        next += *next == '.';
        next = *next == '[' ? read_bracket(next + 1, step) : read_name(next, step);
        if (!next) {
            error_set(error, "found '%s', expected .name, [2], [] or [\"name\"]", start);
            path_free(path);
            return NULL;
        }
        step->end = (int)(next - expression);
    }
    return path;
}

void path_free(struct path *path)
{
    if (!path)
        return;
    for (size_t i = 0; i < path->count; i++)
        free(path->steps[i].name);
    free(path->steps);
    free(path->expression);
    free(path);
}

static int compare_keys(const void *a, const void *b, void *data)
{
    (void)data;
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

/* An array's elements, or an object's members by name: a hash table's order can change. */
static json_t *children_of(json_t *parent)
{
    if (!json_is_object(parent))
        return json_is_array(parent) ? json_incref(parent) : NULL;

    json_t *children = json_array();
    const char **keys = NULL;
    size_t count = 0;
    for (void *at = json_object_iter(parent); at; at = json_object_iter_next(parent, at))
        *APPEND(keys, count) = json_object_iter_key(at);
    array_sort((void *)keys, count, sizeof *keys, compare_keys, NULL);
    for (size_t i = 0; i < count; i++)
        json_array_append(children, json_object_get(parent, keys[i]));
    free((void *)keys);
    return children;
}

/* NOLINTNEXTLINE(misc-no-recursion): jansson bounds the depth. */
static void add_numbers_within(struct number_series *series, json_t *value)
{
    json_t *children = children_of(value);
    if (json_is_number(value) || json_is_null(value))
        series_add(series, json_is_null(value) ? NAN : json_number_value(value));
    for (size_t i = 0; i < json_array_size(children); i++)
        add_numbers_within(series, json_array_get(children, i));
    json_decref(children);
}

static bool add_value(const struct walker *walker, json_t *value)
{
    struct span figure = {json_string_value(value), json_string_length(value)};
    if (json_is_string(value))
        return series_add_figure(walker->series, figure, walker->picker->decimal, walker->error) ||
               error_prefix(walker->error, "%s", walker->picker->path->expression);
    if (json_is_boolean(value))
        series_add(walker->series, json_is_true(value));
    add_numbers_within(walker->series, value);
    return true;
}

/* An array of what the step leads to, or NULL. */
static json_t *take_step(const struct step *step, json_t *value)
{
    if (step->takes_each)
        return children_of(value);
    size_t index = (size_t)step->index + (step->index < 0 ? json_array_size(value) : 0);
    json_t *child = step->name ? json_object_get(value, step->name) : json_array_get(value, index);
    return child ? json_pack("[O]", child) : NULL;
}

/* NOLINTNEXTLINE(misc-no-recursion): likewise. */
static bool walk(const struct walker *walker, size_t depth, json_t *value)
{
    const struct path *path = walker->picker->path;
    if (depth == path->count)
        return add_value(walker, value);

    json_t *children = take_step(&path->steps[depth], value);
    bool ok = children || error_set(walker->error, "there is nothing at %.*s, within %s",
                                    path->steps[depth].end, path->expression, json_kind(value));
    for (size_t i = 0; ok && i < json_array_size(children); i++)
        ok = walk(walker, depth + 1, json_array_get(children, i));
    json_decref(children);
    return ok;
}

static bool refuse_syntax(struct span text, struct span rest, const json_error_t *fault,
                          struct error *error)
{
    int line = fault->line;
    for (const char *at = text.text; at < rest.text; at++)
        line += *at == '\n';
    return error_set(error, "line %d: found text that is not JSON (%s)", line, fault->text);
}

bool pick_path(const struct picker *picker, struct span text, const struct number_series *like,
               struct number_series *series, struct error *error)
{
    size_t limit = like ? GROWTH * like->text_bytes + ALLOWANCE_BYTES : REFERENCE_LIMIT_BYTES;
    struct walker walker = {picker, series, error};
    bool ok = true;

    if (text.length > limit)
        return error_set(error, "found %zu bytes of JSON, expected at most %zu", text.length,
                         limit);
    for (struct span rest = trim_spaces(text); ok && rest.length > 0;) {
        json_error_t fault;
        json_t *document = json_loadb(rest.text, rest.length,
                                      JSON_DISABLE_EOF_CHECK | JSON_DECODE_INT_AS_REAL |
                                          JSON_ALLOW_NUL | JSON_REJECT_DUPLICATES,
                                      &fault);
        if (!document)
            return refuse_syntax(text, rest, &fault, error);
        ok = walk(&walker, 0, document);
        json_decref(document);
        rest = trim_spaces(span_after(rest, (size_t)fault.position));
    }
    return ok;
}
