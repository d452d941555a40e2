#include "analysis/lib/base/json.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "analysis/lib/base/alloc.h"
#include "analysis/lib/base/deferred.h"

char *json_encode(json_t *value)
{
    char *text = checked(json_dumps(checked(value), JSON_ENCODE_ANY | JSON_REAL_PRECISION(15)));
    json_decref(value);
    return text;
}

json_t *json_text(const char *string)
{
    if (!string)
        return json_null();

    json_t *value = json_string(string);
    if (value)
        return value;

    char *repaired = valid_utf8(string);
    value = json_string(repaired);
    free(repaired);
    return checked(value);
}

json_t *json_owned_text(char *string)
{
    json_t *value = json_text(string);
    free(string);
    return value;
}

json_t *json_texts(const struct strings *list)
{
    json_t *array = checked(json_array());

    for (size_t i = 0; i < list->count; i++)
        json_array_append_new(array, json_text(list->items[i]));
    return array;
}

json_t *json_double(double number)
{
    /* Adding zero turns -0.0 into 0.0. */
    return isfinite(number) ? checked(json_real(number + 0.0)) : json_null();
}

json_t *json_rounded(double number, int decimals)
{
    double scale = pow(10, decimals);
    return json_double(isfinite(number * scale) ? round(number * scale) / scale : number);
}

json_t *json_amount(double number)
{
    return number == floor(number) && fabs(number) <= 0x1p53
               ? checked(json_integer((json_int_t)number))
               : json_double(number);
}

json_t *json_count(uint64_t number)
{
    return checked(number > INT64_MAX ? json_real((double)number)
                                      : json_integer((json_int_t)number));
}

json_t *json_known_count(uint64_t number)
{
    return number ? json_count(number) : json_null();
}

json_t *json_positive(double number)
{
    return number > 0 ? json_double(number) : json_null();
}

json_t *json_wide(uint128 number)
{
    char digits[UINT128_TEXT_BYTES];
    return json_text(uint128_format(number, digits));
}

json_t *json_hash(uint64_t hash)
{
    return checked(json_sprintf("%016" PRIx64, hash));
}

json_t *json_record(const struct record_member *members, size_t count)
{
    json_t *record = checked(json_object());
    for (size_t i = 0; i < count; i++)
        json_object_set_new_nocheck(record, members[i].key, checked(members[i].value));
    return record;
}

void json_append_members(struct text *text, const struct record_member *members, size_t count)
{
    for (const struct record_member *member = members; member < members + count; member++) {
        json_int_t number = json_is_integer(member->value) ? json_integer_value(member->value) : -1;
        char digits[UINT128_TEXT_BYTES];
        char *encoded = number < 0 ? json_encode(json_incref(member->value)) : NULL;

        text_append(text, ", \"");
        text_append(text, member->key);
        text_append(text, "\": ");
        text_append(text, encoded ? encoded : uint128_format((uint64_t)number, digits));
        free(encoded);
        json_decref(member->value);
    }
}

json_int_t json_natural(const json_t *value)
{
    double number = json_number_value(value);

    if (!json_is_number(value) || number < 0)
        return -1;
    if (json_is_integer(value))
        return json_integer_value(value);
    return number < 0x1p53 && number == floor(number) ? (json_int_t)number : -1;
}

const char *json_kind(const json_t *value)
{
    static const char *const kinds[] = {
        [JSON_OBJECT] = "an object",   [JSON_ARRAY] = "an array",  [JSON_STRING] = "a string",
        [JSON_INTEGER] = "an integer", [JSON_REAL] = "a fraction", [JSON_TRUE] = "true",
        [JSON_FALSE] = "false",        [JSON_NULL] = "null",
    };
    return value ? kinds[is_deferred(value) ? JSON_ARRAY : json_typeof(value)] : "nothing";
}
