#include "t/unit/analysis/support.h"

#include <math.h>

#include "analysis/lib/base/alloc.h"
#include "analysis/lib/component/component.h"

TestSuite(component, .init = enter_scratch, .fini = leave_scratch);

static struct growth fitted(double (*cost)(double), double noise, uint64_t seed)
{
    struct growth_point points[6];
    struct growth growth;

    for (size_t i = 0; i < COUNT_OF(points); i++) {
        double x = 64 << (2 * i);
        double wobble = noise * ((double)next_random(&seed, 2001) / 1000 - 1);
        points[i] = (struct growth_point){x, cost(x) * (1 + wobble)};
    }
    cr_assert(growth_fit(&growth, points, COUNT_OF(points)));
    return growth;
}

static double flat(double x)
{
    return 0 * x + 70;
}

static double linear(double x)
{
    return 120 + 3.5 * x;
}

static double sorting(double x)
{
    return 2 * x * log2(x);
}

static double square(double x)
{
    return 5000 + x * x / 4;
}

static double cube(double x)
{
    return x * x * x;
}

Test(component, exact_costs_give_their_own_curve)
{
    static const struct {
        double (*cost)(double);
        const char *text;
    } cases[] = {
        {flat, "70"},
        {log2, "1 log size"},
        {sqrt, "1 sqrt size"},
        {linear, "120 + 3.5 size"},
        {sorting, "2 size log size"},
        {square, "5000 + 0.25 size^2"},
        {cube, "1 size^3"},
    };

    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct growth growth = fitted(cases[i].cost, 0, 1);

        expect_owned(growth_text(&growth, "size"), cases[i].text);
        cr_expect_eq(growth.error, 0);
        cr_expect(growth.from == 64 && growth.upto == 65536 && growth.point_count == 6);
        cr_expect_float_eq(growth_at(&growth, 1e6) / cases[i].cost(1e6), 1, 1e-9);
    }
}

Test(component, noise_shows_in_the_error_and_leaves_the_shape)
{
    for (uint64_t seed = 1; seed <= 50; seed++) {
        struct growth line = fitted(linear, 0.05, seed);

        cr_expect_eq(line.shape, SHAPE_LINEAR, "seed %d", (int)seed);
        cr_expect(line.error > 0.001 && line.error < 0.05);
        cr_expect_eq(fitted(square, 0.05, seed).shape, SHAPE_SQUARE);
    }
}

Test(component, a_curve_needs_three_values_and_copes_with_zero_and_less)
{
    struct growth growth;

    cr_expect_not(growth_fit(&growth, (struct growth_point[]){{1, 1}, {2, 2}, {2, 3}}, 3));
    cr_assert(growth_fit(&growth, (struct growth_point[]){{-2, 0}, {0, 0}, {2, 0}}, 3));
    expect_owned(growth_text(&growth, "n"), "0");
    cr_assert(growth_fit(&growth, (struct growth_point[]){{-2, 8}, {0, 4}, {2, 0}}, 3));
    expect_owned(growth_text(&growth, "n"), "4 - 2 n");
    cr_expect_eq(growth_at(&growth, 5), 0);
}

/* One function, which claims `bytes` in each of its calls on one platform. */
static struct component_model one(const char *platform, uint64_t cores, const char *function_name,
                                  uint64_t calls, double bytes)
{
    struct component_model model = {0};

    *APPEND(model.platforms, model.platform_count) =
        (struct named_platform){xstrdup(platform), {.core_count = cores}};
    struct component *component = APPEND(model.components, model.component_count);
    component->name = xstrdup("codec");
    struct provided_function *function = APPEND(component->functions, component->function_count);
    function->name = xstrdup(function_name);
    struct measurement *measurement = APPEND(function->measurements, function->measurement_count);
    measurement->rounds = 1;
    measurement->usage.calls = calls;
    measurement->usage.figures[FIGURE_CLAIMED] =
        (struct call_figure){SOURCE_COUNTED, bytes, bytes, bytes, NULL};
    return model;
}

static void merge(struct component_model *model, struct component_model other)
{
    component_model_merge(model, &other);
}

static double claimed(const struct component_model *model, const char *name, const char *platform)
{
    const struct provided_function *function =
        component_function(component_named(model, "codec"), name);
    const struct measurement *measurement =
        measurement_on(function, component_model_platform(model, platform));

    return measurement ? measurement->usage.figures[FIGURE_CLAIMED].avg : -1;
}

static char *written(const struct component_model *model)
{
    struct capture capture;

    component_model_write(model, capture_begin(&capture));
    return capture_end(&capture);
}

Test(component, a_merge_keeps_every_measurement_once)
{
    struct component_model model = one("pc", 2, "g", 1, 10);

    merge(&model, one("pc", 2, "f", 1, 20));
    cr_expect_eq(model.platform_count, 1);
    merge(&model, one("pc", 2, "f", 1, 30));
    merge(&model, one("pc", 4, "h", 1, 40));
    merge(&model, one("pc", 2, "f", 1, 30));
    merge(&model, one("pc", 2, "g", 1, 10));

    cr_expect_eq(model.platform_count, 3);
    cr_expect_eq(claimed(&model, "g", "pc"), 10);
    cr_expect_eq(claimed(&model, "f", "pc"), 20);
    cr_expect_eq(claimed(&model, "f", "pc (2)"), 30);
    cr_expect_eq(claimed(&model, "h", "pc (3)"), 40);
    cr_expect_eq(claimed(&model, "g", "pc (2)"), -1);
    component_model_free(&model);
}

Test(component, memory_is_pooled_by_calls_and_each_platform_keeps_its_own)
{
    struct component_model model = one("a", 2, "f", 3, 100);
    struct component_model again = {0};
    struct error error;

    merge(&model, one("b", 2, "f", 1, 200));
    char *text = written(&model);
    EXPECT_CONTAINS(text,
                    "\"memoryUsage\": {\"claimed\": {\"avg\": 125, \"min\": 100, \"max\": 200");
    write_text("model.json", text);
    cr_assert(component_model_load(&again, "model.json", &error), "%s", error.message);
    cr_expect(claimed(&again, "f", "a") == 100 && claimed(&again, "f", "b") == 200);
    expect_owned(written(&again), text);
    free(text);
    component_model_free(&model);
    component_model_free(&again);
}

#define FIGURE(avg, source) "{'avg': " #avg ", 'min': 1, 'max': 3, 'source': '" source "'}"
#define ON_A "'cpuUsage': [{'platform': 'a', 'calls': 1}]"
#define WHEN(from, upto)                                                                           \
    "{'parameter': 'n', 'intervalFrom': " #from ", 'intervalUpto': " #upto ", " ON_A "}"

Test(component, a_wrong_function_is_refused_by_its_place)
{
    static const char *const cases[][2] = {
        {"'cpuUsage': [{'platform': 'c'}]", "[0].platform: found \"c\", expected the name of one"},
        {"'cpuUsage': [{'platform': 'a', 'calls': 0}]", "cpuUsage[0].calls: found 0"},
        {"'cpuUsage': [{'platform': 'a', 'calls': 1}, {'platform': 'a'}]", "no earlier entry"},
        {ON_A ", 'busUsage': [{'platform': 'b'}]", "that the function's cpuUsage has"},
        {ON_A ", 'memoryUsage': {'peak': " FIGURE(4, "counted") "}", "peak.avg: found 4"},
        {ON_A ", 'memoryUsage': {'peak': " FIGURE(2, "guess") "}",
         "expected papi, simulated, work, timed or counted"},
        {ON_A ", 'Condition': [" WHEN(2, 1) "]", "Condition[0].intervalUpto: found 1"},
        {ON_A ", 'Condition': [" WHEN(1, 2) ", " WHEN(2, 3) "]", "[1].intervalFrom: found 2"},
        {ON_A ", 'growth': [{'platform': 'a', 'parameter': 'n', 'figure': 'x'}]", "[0].figure"},
        {ON_A "}, {'name': 'f', " ON_A, "functions[1].name: found \"f\""},
    };

    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct component_model model = {0};
        struct error error;
        char *text =
            xformat("{'format': 'qosprof-model', 'version': 1, 'platforms': [{'name': 'a'},"
                    " {'name': 'b'}], 'components': [{'name': 'c', 'functions':"
                    " [{'name': 'f', %s}]}]}",
                    cases[i][0]);

        for (char *quote = text; (quote = strchr(quote, '\''));)
            *quote = '"';
        write_text("model.json", text);
        cr_assert_not(component_model_load(&model, "model.json", &error), "%s", text);
        EXPECT_CONTAINS(error.message, "model.json: components[0].functions[");
        EXPECT_CONTAINS(error.message, cases[i][1]);
        cr_expect_eq(model.component_count, 0);
        free(text);
    }
}
