#include "analysis/lib/base/fields.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "analysis/lib/base/alloc.h"
#include "analysis/lib/base/deferred.h"
#include "runtime/common/text.h"

void fields_fail(struct fields *fields, const char *key, const char *format, ...)
{
    if (fields->failed)
        return;

    va_list arguments;
    va_start(arguments, format);
    char *message = xvformat(format, arguments);
    va_end(arguments);

    error_set(fields->error, "%s: %s", key, message);
    fields->failed = true;
    free(message);
}

void fields_reject(struct fields *fields, const char *key, const json_t *value,
                   const char *expected)
{
    bool show_value = json_is_number(value) || json_is_string(value);
    char *found =
        show_value ? json_encode(json_incref((json_t *)value)) : xstrdup(json_kind(value));

    fields_fail(fields, key, "found %.100s, expected %s", found, expected);
    free(found);
}

bool field_is_absent(const json_t *object, const char *key)
{
    const json_t *value = json_object_get(object, key);
    return !value || json_is_null(value);
}

bool field_flag(struct fields *fields, const json_t *object, const char *key)
{
    const json_t *value = json_object_get(object, key);
    if (!field_is_absent(object, key) && !json_is_boolean(value))
        fields_reject(fields, key, value, "true or false");
    return json_is_true(value);
}

const char *field_string(struct fields *fields, const json_t *object, const char *key)
{
    const json_t *value = json_object_get(object, key);
    if (json_is_string(value))
        return json_string_value(value);

    fields_reject(fields, key, value, "a string");
    return "";
}

char *field_copy_or_null(struct fields *fields, const json_t *object, const char *key)
{
    return field_is_absent(object, key) ? NULL : xstrdup(field_string(fields, object, key));
}

double field_figure(struct fields *fields, const json_t *object, const char *key)
{
    const json_t *value = json_object_get(object, key);
    if (!json_is_number(value) || json_number_value(value) < 0)
        fields_reject(fields, key, value, "a number, 0 or more");
    return json_number_value(value);
}

double field_figure_or(struct fields *fields, const json_t *object, const char *key,
                       double otherwise)
{
    return field_is_absent(object, key) ? otherwise : field_figure(fields, object, key);
}

uint128 field_wide(struct fields *fields, const json_t *record, const char *key)
{
    uint128 number = 0;
    if (!uint128_parse(field_string(fields, record, key), &number))
        fields_reject(fields, key, json_object_get(record, key), "decimal digits, below 2^128");
    return number;
}

uint64_t field_hash(struct fields *fields, const json_t *record, const char *key)
{
    uint64_t hash = 0;

    if (span_to_number(span_of(field_string(fields, record, key)), 16, &hash))
        return hash;
    fields_reject(fields, key, json_object_get(record, key), "up to 16 hexadecimal digits");
    return 0;
}

size_t field_choice(struct fields *fields, const json_t *record, const char *key,
                    const char *const *names, size_t count)
{
    const char *name = field_string(fields, record, key);
    struct strings choices = {0};

    for (size_t i = 0; i < count; i++)
        if (names[i] && strcmp(name, names[i]) == 0)
            return i;
    for (size_t i = 0; i < count; i++)
        if (names[i])
            strings_add(&choices, names[i]);

    char *expected = alternatives((const char *const *)choices.items, choices.count);
    fields_fail(fields, key, "found '%.100s', expected %s", name, expected);
    free(expected);
    strings_free(&choices);
    return 0;
}

struct strings field_strings(struct fields *fields, const json_t *record, const char *key)
{
    const json_t *array = json_object_get(record, key);
    struct strings strings = {0};

    while (json_is_string(json_array_get(array, strings.count)))
        strings_add(&strings, json_string_value(json_array_get(array, strings.count)));
    if (strings.count < json_array_size(array))
        fields_reject(fields, key, json_array_get(array, strings.count), "only strings");
    else if (!json_is_array(array) && !field_is_absent(record, key))
        fields_reject(fields, key, array, "an array of strings");
    return strings;
}

size_t field_reference(struct fields *fields, const json_t *record, const char *key, size_t first,
                       size_t count, const char *expected)
{
    const json_t *value = json_object_get(record, key);
    size_t index = (size_t)json_natural(value) - first;
    if (index < count)
        return index;

    fields_reject(fields, key, value, expected);
    return NO_INDEX;
}

uint64_t field_number(struct fields *fields, const json_t *object, const char *key, uint64_t least,
                      uint64_t most)
{
    const json_t *value = json_object_get(object, key);
    json_int_t number = json_natural(value);
    if (number >= 0 && (uint64_t)number >= least && (uint64_t)number <= most)
        return (uint64_t)number;

    char *expected;
    if (least == most)
        expected = xformat("%" PRIu64, least);
    else if (most >= INT64_MAX)
        expected = xformat("a whole number, %" PRIu64 " or more", least);
    else
        expected = xformat("a whole number from %" PRIu64 " to %" PRIu64, least, most);
    fields_reject(fields, key, value, expected);
    free(expected);
    return least;
}

uint64_t field_count(struct fields *fields, const json_t *object, const char *key)
{
    return field_number(fields, object, key, 0, INT64_MAX);
}

static void read_record(struct fields *fields, const json_t *record, const char *key, size_t index,
                        record_reader *read, void *data)
{
    if (json_is_object(record)) {
        read(fields, record, data);
        if (!fields->failed)
            return;
    }

    char *place = index == NO_INDEX ? xstrdup(key) : xformat("%s[%zu]", key, index);
    if (fields->failed)
        error_set(fields->error, "%s.%s", place, fields->error->message);
    else
        fields_reject(fields, place, record, "an object");
    free(place);
}

void field_record(struct fields *fields, const json_t *object, const char *key, record_reader *read,
                  void *data)
{
    if (!fields->failed)
        read_record(fields, json_object_get(object, key), key, NO_INDEX, read, data);
}

struct listing {
    struct fields *fields;
    const char *key;
    size_t index;
    record_reader *read;
    void *data;
};

static bool read_element(const json_t *record, void *data)
{
    struct listing *listing = data;

    read_record(listing->fields, record, listing->key, listing->index++, listing->read,
                listing->data);
    return !listing->fields->failed;
}

void field_records(struct fields *fields, const json_t *object, const char *key,
                   record_reader *read, void *data)
{
    const json_t *array = json_object_get(object, key);
    struct listing listing = {fields, key, 0, read, data};
    struct syntax_fault fault;

    if (!json_is_array(array) && !is_deferred(array))
        fields_reject(fields, key, array, "an array");
    while (!fields->failed && listing.index < json_array_size(array))
        read_element(json_array_get(array, listing.index), &listing);
    if (!fields->failed && is_deferred(array) &&
        !deferred_visit(array, read_element, &listing, &fault))
        fields_fail(fields, key, "line %zu, column %zu: found %s", fault.line, fault.column,
                    fault.found);
}
