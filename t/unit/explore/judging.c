#include "t/unit/explore/judging.h"

#include <criterion/criterion.h>
#include <math.h>
#include <string.h>

#include "analysis/lib/base/alloc.h"

static struct span copy_bytes(struct span original)
{
    return (struct span){memcpy(xcalloc(original.length, 1), original.text, original.length),
                         original.length};
}

struct span copy_of(const char *text)
{
    return copy_bytes((struct span){text, strlen(text)});
}

bool read_model(const char *definition, struct model *model, struct error *error)
{
    char *text =
        xformat(strstr(definition, "'criteria'") ? "%s" : "{'criteria': [%s]}", definition);
    for (char *quote = text; (quote = strchr(quote, '\''));)
        *quote = '"';
    json_t *json = json_loads(text, 0, NULL);
    if (!json)
        cr_assert_fail("not JSON: %s", text);
    bool ok = model_read(model, json, error);
    json_decref(json);
    free(text);
    return ok;
}

struct model model_of(const char *definition)
{
    struct model model;
    struct error error;
    if (!read_model(definition, &model, &error))
        cr_assert_fail("%s: %s", definition, error.message);
    return model;
}

struct assessment judge_bytes(const char *definition, struct span reference, struct span output)
{
    struct model model = model_of(definition);
    struct trial_result before = {.output = copy_bytes(reference)};
    struct trial_result after = {.output = copy_bytes(output)};
    struct assessment assessment = {0};
    struct error error;

    struct reference *prepared = reference_prepare(&model, NULL, NULL, &before, &error);
    if (!prepared || !reference_judge(prepared, &after, &assessment, &error))
        cr_assert_fail("%s: %s", definition, error.message);
    reference_free(prepared);
    model_free(&model);
    free((void *)before.output.text);
    free((void *)after.output.text);
    return assessment;
}

struct assessment judge_texts(const char *definition, const char *reference, const char *output)
{
    return judge_bytes(definition, (struct span){reference, strlen(reference)},
                       (struct span){output, strlen(output)});
}

void expect_figures(struct assessment found, double loss, double bias)
{
    cr_expect_float_eq(found.loss, loss, 1e-12, "loss %g, expected %g (%s)", found.loss, loss,
                       found.detail);
    cr_expect_float_eq(found.bias, bias, 1e-12, "bias %g, expected %g", found.bias, bias);
}

void expect_ruin(struct assessment found, const char *part)
{
    cr_expect(found.loss == 1 && !found.passes && strstr(found.detail, part),
              "loss %g for '%s', expected 1 for '%s'", found.loss, found.detail, part);
}

void expect_refusal(const char *definition, struct span reference, const char *part)
{
    struct model model;
    struct trial_result run = {.output = reference};
    struct error error = {"no refusal"};

    if (read_model(definition, &model, &error))
        reference_free(reference_prepare(&model, NULL, NULL, &run, &error));
    cr_expect(strstr(error.message, part), "found '%s', expected '%s'", error.message, part);
    model_free(&model);
}

void expect_to_survive_damage(const char *definition, struct span reference)
{
    unsigned seed = 1;
    int ruined = 0;

    for (int round = 0; round < 1500; round++) {
        char *bytes = (char *)copy_bytes(reference).text;
        size_t size = round % 3 ? reference.length : (size_t)rand_r(&seed) % reference.length;
        for (int i = round % 4; i > 0; i--) {
            size_t from = (size_t)rand_r(&seed) % reference.length;
            size_t to = (size_t)rand_r(&seed) % reference.length;
            bytes[to] = (char)(round % 2 ? reference.text[from] : rand_r(&seed));
        }
        struct assessment found = judge_bytes(definition, reference, (struct span){bytes, size});
        if (!isfinite(found.loss + found.bias + found.compensated_loss) || found.loss < 0)
            cr_assert_fail("%s, round %d: loss %g", definition, round, found.loss);
        ruined += found.loss == 1 && found.detail[0];
        free(bytes);
    }
    cr_expect_gt(ruined, 100, "%s: only %d were ruined", definition, ruined);
}
