/* Reads a request from options, and from the file of budgets that a project keeps. */
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "analysis/lib/base/choices.h"
#include "analysis/lib/base/document.h"
#include "analysis/lib/base/fields.h"
#include "analysis/lib/diff/checks.h"
#include "analysis/lib/diff/findings.h"
#include "analysis/lib/units/quantity.h"

struct diff_request diff_request_new(void)
{
    return (struct diff_request){.fail_over = NAN, .drift = NAN};
}

void diff_request_free(struct diff_request *request)
{
    for (size_t i = 0; i < request->budget_count; i++)
        free(request->budgets[i].name);
    free(request->budgets);
    map_free(&request->budget_index);
}

bool percent_parse(const char *text, double *fraction, struct error *error)
{
    const char *rest = text + strspn(text, " ");
    uint128 billionths;

    rest += *rest == '+';
    if (take_decimal(&rest, &billionths)) {
        rest += strspn(rest, " ");
        *fraction = (double)billionths / (100.0 * BILLION);
        if (at_end(rest + (*rest == '%')))
            return true;
    }
    return error_set(error, "found '%.100s', expected a percentage such as 5 or 2.5%%", text);
}

static struct allowance *allowance_for(struct diff_request *request, const char *name)
{
    size_t *slot = map_at(&request->budget_index, name, strlen(name));

    if (*slot == NO_INDEX) {
        *slot = request->budget_count;
        *APPEND(request->budgets, request->budget_count) =
            (struct allowance){.name = xstrdup(name), .growth = NAN, .amount = NAN};
    }
    return &request->budgets[*slot];
}

static bool set_limit(struct allowance *allowance, const char *limit, struct error *error)
{
    struct budget budget;

    if (strchr(limit, '%'))
        return percent_parse(limit, &allowance->growth, error);
    if (!budget_parse(limit, &budget, error))
        return error_set(
            error, "found '%.100s', expected a growth (5%%), an amount (2.5M) or a time (33ms)",
            limit);
    allowance->amount = (double)budget.amount;
    allowance->is_time = budget.is_time;
    return true;
}

/* From the right, for the sake of operator==. */
bool request_add_budget(struct diff_request *request, const char *text, struct error *error)
{
    const char *equals = strrchr(text, '=');
    const char *start = text + strspn(text, " ");
    const char *end = equals;

    while (equals && end > start && end[-1] == ' ')
        end--;
    if (!equals || end == start)
        return error_set(error, "found '%.100s', expected NAME=LIMIT, such as encode=5%%", text);

    char *name = xstrndup(start, (size_t)(end - start));
    bool ok = set_limit(allowance_for(request, name), equals + 1, error);
    free(name);
    return ok;
}

char *request_rule_choices(void)
{
    const char *names[RULE_COUNT];
    size_t count = 0;

    for (enum rule rule = RULE_OWN_WORK; rule < RULE_RENAMED; rule++)
        names[count++] = diff_rules[rule].name;
    return alternatives(names, count);
}

bool request_add_rule(struct diff_request *request, const char *name, struct error *error)
{
    struct text choices = {0};
    unsigned found = 0;

    for (enum rule rule = RULE_OWN_WORK; rule < RULE_RENAMED; rule++) {
        found |= (unsigned)(strcasecmp(name, diff_rules[rule].name) == 0) << rule;
        text_add_item(&choices, diff_rules[rule].name);
    }
    request->fail_on |= found;
    if (!found)
        error_set(error, "found '%.100s', expected one of %s", name, choices.data);
    free(choices.data);
    return found;
}

static bool set_fail_over(struct diff_request *request, const char *text, struct error *error)
{
    return percent_parse(text, &request->fail_over, error);
}

typedef bool request_setter(struct diff_request *request, const char *text, struct error *error);

static void read_item(struct fields *fields, const char *place, json_t *value, request_setter *set,
                      struct diff_request *request)
{
    char *text =
        json_is_string(value) ? xstrdup(json_string_value(value)) : json_encode(json_incref(value));
    struct error error;

    if (!set(request, text, &error))
        fields_fail(fields, place, "%s", error.message);
    free(text);
}

static void read_list(struct fields *fields, const char *key, const json_t *list,
                      request_setter *set, struct diff_request *request)
{
    if (!json_is_array(list))
        fields_reject(fields, key, list, "an array of strings");
    for (size_t i = 0; i < json_array_size(list) && !fields->failed; i++) {
        char *place = xformat("%s[%zu]", key, i);
        read_item(fields, place, json_array_get(list, i), set, request);
        free(place);
    }
}

static void read_member(struct fields *fields, const char *key, json_t *value,
                        struct diff_request *request)
{
    if (strcmp(key, "fail_over") == 0)
        read_item(fields, key, value, set_fail_over, request);
    else if (strcmp(key, "budgets") == 0)
        read_list(fields, key, value, request_add_budget, request);
    else if (strcmp(key, "fail_on") == 0)
        read_list(fields, key, value, request_add_rule, request);
}

bool request_load(struct diff_request *request, const char *path, struct error *error)
{
    json_t *document = document_load(path, BUDGETS_FORMAT, BUDGETS_VERSION, error);
    struct fields fields = {.error = error};
    const char *key;
    json_t *value;

    if (!document)
        return false;
    REFUSE_UNKNOWN(&fields, document, "format", "version", "fail_over", "budgets", "fail_on");
    json_object_foreach(document, key, value)
    {
        read_member(&fields, key, value, request);
    }
    json_decref(document);
    return !fields.failed || error_prefix(error, "%s", path);
}
