#include "analysis/lib/units/dimension.h"

#include <stdlib.h>
#include <string.h>

#include "analysis/lib/units/quantity.h"

/* Within these, products and quotients of amounts stay finite. */
#define LEAST_AMOUNT 1e-9
#define MOST_AMOUNT 1e18

struct multiple {
    const char *name;
    double size;
};

static const struct multiple frequencies[] = {
    {"Hz", 1}, {"kHz", 1e3}, {"MHz", 1e6}, {"GHz", 1e9}, {0},
};

static const struct multiple sizes[] = {
    {"B", 1},        {"bytes", 1},    {"kB", 1e3},       {"MB", 1e6},       {"GB", 1e9},
    {"TB", 1e12},    {"KiB", 0x1p10}, {"MiB", 0x1p20},   {"GiB", 0x1p30},   {"TiB", 0x1p40},
    {"bit", 1. / 8}, {"kbit", 125},   {"Mbit", 1e6 / 8}, {"Gbit", 1e9 / 8}, {0},
};

static bool take_multiple(const char **cursor, const struct multiple *multiples, double *amount)
{
    uint128 billionths;

    if (!take_decimal(cursor, &billionths))
        return false;
    for (const struct multiple *multiple = multiples; multiple->name; multiple++) {
        if (take_words(cursor, multiple->name)) {
            *amount = (double)billionths * multiple->size / BILLION;
            return (*cursor)[-1] != 'b'; /* "Mb" may be bits or bytes */
        }
    }
    return false;
}

static bool take_time(const char **cursor, double *amount)
{
    struct budget budget;
    struct error ignored;

    if (!budget_parse(*cursor, &budget, &ignored) || (!budget.is_time && budget.amount))
        return false;
    *amount = (double)budget.amount;
    *cursor += strlen(*cursor);
    return true;
}

static bool take_items_a_second(const char **cursor, double *amount)
{
    const char *start = *cursor;
    uint128 billionths;

    if (take_rate(cursor, &billionths)) {
        *amount = (double)billionths / BILLION;
        return true;
    }
    *cursor = start;
    /* "mHz" may be milli or mega. */
    return take_multiple(cursor, frequencies, amount) && (*cursor)[-3] != 'm';
}

static bool take_frequency(const char **cursor, double *amount)
{
    return take_multiple(cursor, frequencies, amount);
}

static bool take_size(const char **cursor, double *amount)
{
    return take_multiple(cursor, sizes, amount);
}

static bool take_bandwidth(const char **cursor, double *amount)
{
    return take_size(cursor, amount) && take_words(cursor, "/ s");
}

static const struct {
    bool (*take)(const char **cursor, double *amount);
    bool may_be_number; /* its unit goes without saying */
    const char *name;
    const char *examples;
} dimensions[] = {
    [DIMENSION_TIME] = {take_time, false, "a time", "\"16.7ms\", in ns, us, ms or s"},
    [DIMENSION_RATE] = {take_items_a_second, true, "a rate", "\"29.97/s\""},
    [DIMENSION_FREQUENCY] = {take_frequency, false, "a frequency", "\"1.2GHz\" or \"800MHz\""},
    [DIMENSION_SIZE] = {take_size, true, "a size", "\"64MB\" or \"1.5GiB\""},
    [DIMENSION_BANDWIDTH] = {take_bandwidth, false, "a bandwidth", "\"1.5GB/s\" or \"100Mbit/s\""},
};

double field_dimension(struct fields *fields, const json_t *object, const char *key,
                       enum dimension dimension, bool may_be_zero)
{
    const json_t *value = json_object_get(object, key);
    const char *text = json_string_value(value);
    double amount = json_number_value(value);

    if (field_is_absent(object, key))
        return 0;

    bool is_read = text ? dimensions[dimension].take(&text, &amount) && at_end(text)
                        : json_is_number(value) && dimensions[dimension].may_be_number;
    if (is_read && amount < MOST_AMOUNT && (amount >= LEAST_AMOUNT || (may_be_zero && amount == 0)))
        return amount;

    char *expected = !is_read ? xformat("%s such as %s", dimensions[dimension].name,
                                        dimensions[dimension].examples)
                              : xformat("%s %s 0 and below 10^18", dimensions[dimension].name,
                                        may_be_zero ? "from" : "above");
    fields_reject(fields, key, value, expected);
    free(expected);
    return 0;
}

bool dimension_parse(const char *text, enum dimension dimension, double *amount,
                     struct error *error)
{
    json_t *number = json_loads(text, JSON_DECODE_ANY, NULL);
    json_t *record =
        JSON_RECORD({"value", json_is_number(number) ? json_incref(number) : json_text(text)});
    struct fields fields = {.error = error};

    *amount = field_dimension(&fields, record, "value", dimension, false);
    json_decref(number);
    json_decref(record);
    return !fields.failed || error_set(error, "%s", error->message + strlen("value: "));
}
