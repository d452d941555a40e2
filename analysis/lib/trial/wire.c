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
    return json_owned_text(text_take(&text));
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
    struct strings escaped = field_strings(fields, object, key);
    struct strings strings = {0};

    for (size_t i = 0; i < escaped.count; i++)
        strings_add_owned(&strings, unescape(escaped.items[i]));
    strings_free(&escaped);
    return strings;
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
    read->work = field_count(fields, record, "work");
    read->wall_ns = field_count(fields, record, "wall_ns");
    read->cpu_ns = field_count(fields, record, "cpu_ns");
    read->memory_bytes = field_count(fields, record, "memory_bytes");
    read->written_bytes = field_count(fields, record, "written_bytes");
    read->processes = field_count(fields, record, "processes");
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
    read->is_unfit = field_flag(fields, record, "unfit");
    read->unchecked =
        (read->is_unfit ? wire_read_string : wire_read_optional)(fields, record, "unchecked");
}
