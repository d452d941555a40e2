#include "analysis/lib/deadlines/requirement.h"

#include <inttypes.h>

#include "analysis/lib/base/text.h"
#include "t/unit/analysis/support.h"

TestSuite(requirement, .init = enter_scratch, .fini = leave_scratch);

/* What was understood, or the error. */
static char *meaning_of(const char *sentence)
{
    static const char *const kinds[] = {"", "function:", "region:"};
    struct requirements list = {0};
    struct text text = {0};
    struct error error;

    if (requirements_parse(&list, sentence, &error)) {
        const struct requirement *it = list.items;
        text_format(&text, "%.9g [%s%s] ", from_billionths(it->share), kinds[it->kind],
                    it->subject);
        if (it->pace.rate)
            text_format(&text, "%g/s", from_billionths(it->pace.rate));
        else
            text_format(&text, "%" PRIu64 "%s", it->budget.amount, it->budget.is_time ? "ns" : "");
        if (it->pace.has_tolerance)
            text_format(&text, " %g", from_billionths(it->pace.tolerance));
    } else {
        text_append(&text, error.message);
    }
    requirements_free(&list);
    return text_take(&text);
}

Test(requirement, sentences_mean_what_they_say)
{
    static const char *const cases[][2] = {
        {"95% of frame within 33ms", "0.95 [frame] 33000000ns"},
        {" 99.9 % OF  Frame\tWithin 16.7\u00a0MS\r\n", "0.999 [Frame] 16700000ns"},
        {"0.5 of f within .29s", "0.5 [f] 290000000ns"},
        {"all of f within 2.5 \u00b5s", "1 [f] 2500ns"},
        {"100% of f within 1.9ns", "1 [f] 1ns"},
        {"99.9999999% of f within 7us", "0.999999999 [f] 7000ns"},
        {"95% of f within 1200", "0.95 [f] 1200"},
        {"95% of f within 1,200,000", "0.95 [f] 1200000"},
        {"95% of f within 2.3k", "0.95 [f] 2300"},
        {"95% of f within 8.2 M", "0.95 [f] 8200000"},
        {"95% of f within 3G", "0.95 [f] 3000000000"},
        {"95% of function a > b #2 within 0", "0.95 [function:a > b #2] 0"},
        {"95% of region draw sky within 1s", "0.95 [region:draw sky] 1000000000ns"},
        {"95% of region within 1s", "0.95 [region] 1000000000ns"},
        {"95% of region_of within 1s", "0.95 [region_of] 1000000000ns"},
        {"95% of look at sky within 5", "0.95 [look at sky] 5"},
        {"95% of draw at 4k within 3ms", "0.95 [draw at 4k] 3000000ns"},
        {"95% of move within map at 30/s", "0.95 [move within map] 30/s"},
        {"95% of f at 29.97fps", "0.95 [f] 29.97/s"},
        {"95% of f at 30/s +-5", "0.95 [f] 30/s 5"},
        {"95% of f at 30 Hz \u00b1 2.5 Hz", "0.95 [f] 30/s 2.5"},
        {"95% of f at 30 per second +/-10%", "0.95 [f] 30/s 3"},
        {"95% of f at 30 a second, within 5 of it", "0.95 [f] 30/s 5"},
        {"95% of f at 30/s within 5", "0.95 [f] 30/s 5"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        expect_owned(meaning_of(cases[i][0]), cases[i][1]);
}

Test(requirement, a_mistake_is_named)
{
    static const char *const cases[][2] = {
        {"", "expected a share"},
        {"frame within 33ms", "expected a share"},
        {"95 of f within 33ms", "expected a share"},
        {"0% of f within 33ms", "expected a share"},
        {"101% of f within 33ms", "expected a share"},
        {"99,5% of f within 33ms", "expected a share"},
        {"95% f within 33ms", "expected a share"},
        {"95% of", "found no limit"},
        {"95% of f under 33ms", "found no limit"},
        {"95% of within 33ms", "found no name"},
        {"95% of f within", "found the budget ''"},
        {"95% of f within -3ms", "found the budget '-3ms'"},
        {"95% of f within 16,7ms", "found the budget '16,7ms'"},
        {"95% of f within 1,500ms", "found the budget '1,500ms'"},
        {"95% of f within 1.500", "found the budget '1.500'"},
        {"95% of f within 1,50", "found the budget '1,50'"},
        {"95% of f within 5m", "found the budget '5m'"},
        {"95% of f within 5ms or so", "found the budget '5ms or so'"},
        {"95% of f within 9999999999999999999s", "below 2^63"},
        {"95% of f within 99999999999999999999", "found the budget"},
        {"95% of f at", "found the rate ''"},
        {"95% of f at 30", "found the rate '30'"},
        {"95% of f at 30 within 5", "found the rate '30 within 5'"},
        {"95% of f at 30/s within 5ms", "found the rate '30/s within 5ms'"},
        {"95% of f at 30 fps within 5ms", "found the rate '30 fps within 5ms'"},
        {"95% of f at 0/s", "above 0"},
        {"95% of f at 30/s +-30", "a tolerance below the rate"},
        {"95% of f at 30/s +-100%", "a tolerance below the rate"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        char *message = meaning_of(cases[i][0]);
        EXPECT_CONTAINS(message, cases[i][1]);
        free(message);
    }
}

static bool load(const char *members, struct requirements *list, struct error *error)
{
    char *text = xformat("{\"format\": \"qosprof-requirements\", \"version\": 1, %s}", members);
    write_text("r.json", text);
    free(text);
    return requirements_load(list, "r.json", error);
}

Test(requirement, a_files_settings_hold_for_its_own_requirements)
{
    struct requirements list = {0};
    struct error error;

    cr_assert(load("\"requirements\": [\"all of f within 1\"]", &list, &error));
    cr_assert(
        load("\"confidence\": 0.99, \"strict\": true, \"requirements\": [\"all of g within 1\"]",
             &list, &error));
    cr_assert(
        load("\"confidence\": \"90%\", \"requirements\": [\"all of h within 1\"]", &list, &error));
    cr_assert_eq(list.count, 3);
    cr_expect(list.items[0].confidence == 0.95 && !list.items[0].is_strict);
    cr_expect(list.items[1].confidence == 0.99 && list.items[1].is_strict);
    cr_expect(list.items[2].confidence == 0.9 && !list.items[2].is_strict);
    requirements_free(&list);
}

Test(requirement, a_fault_in_a_file_has_its_place)
{
    static const char *const cases[][2] = {
        {"\"comment\": \"\"", "r.json: requirements: found nothing, expected an array"},
        {"\"requirements\": []", "requirements: found 0, expected from 1 to 1000"},
        {"\"requirements\": [{}]", "requirements[0]: found an object, expected a string"},
        {"\"requirements\": [\"all of f within 1\", \"f\"]",
         "requirements[1]: 'f': expected a share"},
        {"\"Strict\": true", "Strict: found the unknown field"},
        {"\"strict\": \"yes\"", "strict: found \"yes\", expected true or false"},
        {"\"confidence\": 95", "confidence: found '95', expected a level"},
        {"\"confidence\": 0.5", "confidence: found '0.5', expected a level"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct requirements list = {0};
        struct error error;
        cr_assert_not(load(cases[i][0], &list, &error));
        EXPECT_CONTAINS(error.message, cases[i][1]);
        requirements_free(&list);
    }
}
