#include "analysis/lib/trial/wire.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

json_t *wire_string(const char *string)
{
    struct text text = {0};
    if (!string)
        return json_null();
    for (; *string; string++) {
        if (*string == '%' || (unsigned char)*string > '~')
            text_format(&text, "%%%02X", (unsigned char)*string);
        else
            text_append_bytes(&text, string, 1);
    }
    json_t *value = json_text(text.data ? text.data : "");
    free(text.data);
    return value;
}

static char *unescape(const char *at)
{
    struct text text = {0};
    for (; *at; at++) {
        char byte = *at;
        if (byte == '%' && isxdigit((unsigned char)at[1]) && isxdigit((unsigned char)at[2])) {
            byte = (char)strtol((char[]){at[1], at[2], '\0'}, NULL, 16);
            at += 2;
        }
        text_append_bytes(&text, &byte, 1);
    }
    return text_take(&text);
}

char *wire_read_string(struct fields *fields, const json_t *object, const char *key)
{
    return unescape(field_string(fields, object, key));
}

char *wire_read_optional(struct fields *fields, const json_t *object, const char *key)
{
    return field_is_absent(object, key) ? NULL : wire_read_string(fields, object, key);
}

json_t *wire_strings(char *const *strings)
{
    json_t *array = json_array();
    for (; strings && *strings; strings++)
        json_array_append_new(array, wire_string(*strings));
    return array;
}

struct strings wire_read_strings(struct fields *fields, const json_t *object, const char *key)
{
    const json_t *array = json_object_get(object, key);
    struct strings strings = {0};
    if (!json_is_array(array))
        fields_reject(fields, key, array, "an array of strings");
    for (size_t i = 0; i < json_array_size(array); i++) {
        const json_t *element = json_array_get(array, i);
        if (json_is_string(element))
            strings_add_owned(&strings, unescape(json_string_value(element)));
        else
            fields_reject(fields, key, element, "a string");
    }
    return strings;
}

size_t wire_read_name(struct fields *fields, const json_t *object, const char *key,
                      const char *const *names, size_t count)
{
    const char *name = field_string(fields, object, key);
    size_t index = word_index(name, names, count);

    if (index < count)
        return index;
    fields_fail(fields, key, "found '%s', expected a word such as '%s'", name, names[0]);
    return 0;
}

/* A limit past JSON's integers is as good as the largest of them. */
static json_t *amount(uint64_t number)
{
    return json_count(number < INT64_MAX ? number : INT64_MAX);
}

json_t *wire_resources(const struct resources *resources)
{
    return JSON_RECORD({"work", amount(resources->work)}, {"wall_ns", amount(resources->wall_ns)},
                       {"cpu_ns", amount(resources->cpu_ns)},
                       {"memory_bytes", amount(resources->memory_bytes)},
                       {"written_bytes", amount(resources->written_bytes)},
                       {"processes", amount(resources->processes)});
}

void wire_read_resources(struct fields *fields, const json_t *record, void *resources)
{
    struct resources *read = resources;
    read->work = field_number(fields, record, "work", 0, INT64_MAX);
    read->wall_ns = field_number(fields, record, "wall_ns", 0, INT64_MAX);
    read->cpu_ns = field_number(fields, record, "cpu_ns", 0, INT64_MAX);
    read->memory_bytes = field_number(fields, record, "memory_bytes", 0, INT64_MAX);
    read->written_bytes = field_number(fields, record, "written_bytes", 0, INT64_MAX);
    read->processes = field_number(fields, record, "processes", 0, INT64_MAX);
}

json_t *wire_memcheck(const struct memcheck *memcheck)
{
    json_t *errors = json_array();
    for (size_t i = 0; i < memcheck->error_count; i++)
        json_array_append_new(errors,
                              JSON_RECORD({"kind", wire_string(memcheck->errors[i].kind)},
                                          {"place", wire_string(memcheck->errors[i].place)}));
    return JSON_RECORD({"errors", errors}, {"unchecked", wire_string(memcheck->unchecked)},
                       {"unfit", json_boolean(memcheck->is_unfit)});
}

static void read_error(struct fields *fields, const json_t *record, void *data)
{
    struct memcheck *memcheck = data;
    struct memory_error *error = APPEND(memcheck->errors, memcheck->error_count);
    error->kind = wire_read_string(fields, record, "kind");
    error->place = wire_read_string(fields, record, "place");
}

void wire_read_memcheck(struct fields *fields, const json_t *record, void *memcheck)
{
    struct memcheck *read = memcheck;
    field_records(fields, record, "errors", read_error, read);
    read->unchecked = wire_read_optional(fields, record, "unchecked");
    read->is_unfit = field_flag(fields, record, "unfit");
}
