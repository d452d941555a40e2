#include "analysis/lib/patterns/keys.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "analysis/lib/base/json.h"
#include "analysis/lib/base/number.h"

static const struct {
    const char *word;
    enum pairing pairing;
} pairings[] = {
    {"order", PAIR_ORDER},
    {"fifo", PAIR_ORDER},
    {"value", PAIR_VALUE},
    {"thread", PAIR_THREAD},
};

struct keys keys_new(const char *key)
{
    if (!key || !*key)
        return (struct keys){.pairing = PAIR_LATEST};
    for (size_t i = 0; i < COUNT_OF(pairings); i++)
        if (strcmp(key, pairings[i].word) == 0)
            return (struct keys){.pairing = pairings[i].pairing};
    return (struct keys){.pairing = PAIR_FIELD,
                         .field = starts_with(key, "field:") ? key + strlen("field:") : key};
}

void keys_free(struct keys *keys)
{
    strings_free(&keys->values);
    map_free(&keys->by_value);
}

bool keys_apply(const struct keys *keys)
{
    return keys->pairing != PAIR_LATEST && keys->pairing != PAIR_ORDER;
}

/* Different numbers get different texts, and a whole one is written as an integer is. */
static char *number_text(double number)
{
    if (isnan(number))
        return NULL;
    if (number == trunc(number) && fabs(number) < 0x1p64)
        return xformat("%.0f", number + 0.0);

    return xstrdup(exact_digits(number).text);
}

/* `a.b` is also the member b of the member a. */
static json_t *member_at(json_t *object, const char *path)
{
    for (;;) {
        json_t *member = json_object_get(object, path);
        const char *dot = strchr(path, '.');
        if (member || !dot)
            return member;
        object = json_object_getn(object, path, (size_t)(dot - path));
        path = dot + 1;
    }
}

/* 7, 7.0 and "7" are one key, since producers differ. */
static char *field_text(const struct event *event, const char *field)
{
    json_t *object = event->fields ? json_loads(event->fields, 0, NULL) : NULL;

    /* jansson refuses an integer from 2^63, which another member may be. */
    if (!object && event->fields)
        object = json_loads(event->fields, JSON_DECODE_INT_AS_REAL, NULL);

    json_t *member = member_at(object, field);
    char *text = NULL;
    if (json_is_string(member))
        text = xstrdup(json_string_value(member));
    else if (json_is_real(member))
        text = number_text(json_real_value(member));
    else if (member && !json_is_null(member))
        text = json_encode(json_incref(member));
    json_decref(object);
    return text;
}

static char *key_text(const struct keys *keys, const struct trace_database *database,
                      const struct found_event *found)
{
    uint32_t thread = found->series->key.thread;

    if (keys->pairing == PAIR_THREAD)
        return thread == NO_THREAD ? NULL : xstrdup(database->threads[thread].label);
    if (keys->pairing == PAIR_FIELD)
        return field_text(&found->event, keys->field);
    return isnan(found->event.value) ? field_text(&found->event, "value")
                                     : number_text(found->event.value);
}

size_t keys_of_event(struct keys *keys, const struct trace_database *database,
                     const struct found_event *found)
{
    char *text = key_text(keys, database, found);
    if (!text)
        return NO_INDEX;

    size_t *index = map_at(&keys->by_value, text, strlen(text) + 1);
    if (*index == NO_INDEX) {
        *index = keys->values.count;
        strings_add(&keys->values, text);
    }
    free(text);
    return *index;
}
