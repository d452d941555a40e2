#include <criterion/criterion.h>
#include <stdio.h>
#include <stdlib.h>

#include "analysis/lib/base/alloc.h"
#include "analysis/lib/base/folder.h"
#include "analysis/lib/import/reading.h"
#include "analysis/lib/import/sorter.h"

Test(import, a_time_is_exact_to_the_nearest_nanosecond)
{
    static const struct {
        const char *text;
        int64_t unit_ns;
        int64_t time_ns;
    } cases[] = {
        {"1798703073.198082949", SECOND_NS, 1798703073198082949},
        {"1.798703073198082949E+15", MICROSECOND_NS, 1798703073198082949},
        {"0.0004999999999999999999999999999999999", MICROSECOND_NS, 0},
        {"-.0005", MICROSECOND_NS, -1},
        {"+7.", 1, 7},
        {"0e9999", SECOND_NS, 0},
        {"1000000000000000000000000000000e-30", SECOND_NS, SECOND_NS},
    };
    static const char *const refused[] = {"", ".", "-", "1e", "1.2.3", "0x10", "5e18", "1e9999"};
    int64_t time_ns;

    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        cr_assert(read_time(span_of(cases[i].text), cases[i].unit_ns, &time_ns), "%zu", i);
        cr_assert_eq(time_ns, cases[i].time_ns, "%s", cases[i].text);
    }
    for (size_t i = 0; i < COUNT_OF(refused); i++)
        cr_assert_not(read_time(span_of(refused[i]), 1, &time_ns), "%s", refused[i]);
    cr_assert_not(read_date_time(span_of("2023-02-29 00:00:00"), &time_ns));
}

struct numbered {
    int64_t time_ns;
    int64_t number;
};

struct visits {
    struct numbered last;
    int64_t count;
};

static size_t padding_of(int64_t number)
{
    return number % 500 == 0 ? 70000 : (size_t)number % 9;
}

static bool check_record(const char *record, void *data)
{
    struct visits *visits = data;
    struct numbered found;

    memcpy(&found, record, sizeof found);
    cr_assert(found.time_ns > visits->last.time_ns ||
              (found.time_ns == visits->last.time_ns && found.number > visits->last.number));
    cr_assert_eq(record[sizeof found + padding_of(found.number)], (char)found.number);
    visits->last = found;
    visits->count++;
    return true;
}

static bool sort_some(const char *path, size_t memory_bytes, struct error *error)
{
    static const char padding[70000];
    struct sorter *sorter = sorter_new(path, memory_bytes);
    struct visits visits = {.last.time_ns = INT64_MIN};
    unsigned seed = 1;

    for (int64_t i = 0; i < 3000; i++) {
        struct numbered record = {i < 1000 ? i / 9 : rand_r(&seed) % 200 - 50, i};
        struct span pieces[] = {{(const char *)&record, sizeof record},
                                {padding, padding_of(i)},
                                {&(char){(char)i}, 1}};
        sorter_add(sorter, record.time_ns, pieces, COUNT_OF(pieces));
    }
    return sorter_finish(sorter, check_record, &visits, error) && visits.count == 3000;
}

Test(import, the_sorter_is_stable_in_any_amount_of_memory)
{
    struct error error;
    char *folder = scratch_create(&error);
    char *path = xformat("%s/t.db", folder);

    for (size_t memory_bytes = 1; memory_bytes <= 1 << 20; memory_bytes *= 32)
        cr_assert(sort_some(path, memory_bytes, &error), "%zu", memory_bytes);
    cr_assert_eq(remove(folder), 0);
    cr_assert_not(sort_some(path, 1, &error));
    cr_assert_not_null(strstr(error.message, "cannot use a scratch file"));
    free(path);
    free(folder);
}
