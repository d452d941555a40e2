#include "analysis/lib/diff/kinds.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "analysis/lib/base/document.h"
#include "analysis/lib/base/file.h"
#include "analysis/lib/base/folder.h"
#include "analysis/lib/base/output.h"
#include "analysis/lib/component/component.h"
#include "analysis/lib/diff/findings.h"
#include "analysis/lib/report/report.h"
#include "analysis/lib/search/saved.h"
#include "analysis/lib/signatures/signatures.h"

static const struct kind {
    struct document_kind document;
    const char *noun;
    const struct diff_family *family;
    side_reader *read;
} kinds[] = {
    {{PROFILE_FORMAT, PROFILE_VERSION}, "a profile", &profile_family, read_profile_side},
    {{REPORT_FORMAT, REPORT_VERSION}, "a JSON report", &profile_family, read_report_side},
    {{EXPLORE_FORMAT, EXPLORE_VERSION}, "a search", &search_family, read_search_side},
    {{SIGNATURES_FORMAT, SIGNATURES_VERSION},
     "signatures",
     &signatures_family,
     read_signatures_side},
    {{COMPONENT_MODEL_FORMAT, COMPONENT_MODEL_VERSION},
     "a component model",
     &model_family,
     read_model_side},
};

/* A file, or the pooled files of a folder. */
struct operand {
    const struct kind *kind;
    void *side;
    char *path; /* of its first file */
};

static void operand_free(struct operand *operand)
{
    if (operand->side)
        operand->kind->family->release(operand->side);
    free(operand->side);
    free(operand->path);
}

static bool load_file(const char *path, struct operand *operand, struct error *error)
{
    struct document_kind documents[COUNT_OF(kinds)];
    struct text expected = {0};
    size_t index = 0;

    for (size_t i = 0; i < COUNT_OF(kinds); i++) {
        documents[i] = kinds[i].document;
        text_format(&expected, "%s%s", list_separator(i, COUNT_OF(kinds), " or "), kinds[i].noun);
    }
    json_t *document = document_load_any(names_standard_stream(path) ? "/dev/stdin" : path,
                                         documents, COUNT_OF(kinds), expected.data, &index, error);
    free(expected.data);
    if (!document)
        return false;

    const struct kind *kind = &kinds[index];
    *operand = (struct operand){kind, xcalloc(1, kind->family->size), xstrdup(path)};
    bool ok = kind->read(document, operand->side, error);
    json_decref(document);
    return ok || error_prefix(error, "%s", path);
}

static bool check_comparable(const struct operand *first, const struct operand *second,
                             struct error *error)
{
    const struct diff_family *family = first->kind->family;

    if (second->kind->family != family)
        return error_set(error, "%s: found %s, which cannot be compared with %s (%s)", second->path,
                         second->kind->noun, first->kind->noun, first->path);
    return strcasecmp(family->clock(first->side), family->clock(second->side)) == 0 ||
           error_set(error,
                     "%s: found the clock '%.100s', expected '%.100s' as in %s: different clocks "
                     "cannot be compared",
                     second->path, family->clock(second->side), family->clock(first->side),
                     first->path);
}

/* A rule that can find nothing would always pass. */
static bool check_rules(const struct operand *operand, const struct diff_request *request,
                        struct error *error)
{
    unsigned possible = operand->kind->family->rules;
    struct text choices = {0};
    const char *idle = NULL;

    for (enum rule rule = 0; rule < RULE_COUNT; rule++) {
        if (possible >> rule & 1)
            text_add_item(&choices, diff_rules[rule].name);
        else if (request->fail_on >> rule & 1)
            idle = diff_rules[rule].name;
    }
    if (idle)
        error_set(error, "found the rule '%s', which says nothing of %s; expected one of %s", idle,
                  operand->kind->noun, choices.data);
    free(choices.data);
    return !idle;
}

static bool add_run(const char *path, struct operand *operand, struct error *error)
{
    struct operand run = {0};

    if (!operand->side)
        return load_file(path, operand, error);
    if (!operand->kind->family->pool)
        return error_set(error, "%s: found %s in a folder, expected profiles or JSON reports",
                         operand->path, operand->kind->noun);

    bool ok = load_file(path, &run, error) && check_comparable(operand, &run, error);
    if (ok)
        operand->kind->family->pool(operand->side, run.side);
    operand_free(&run);
    return ok;
}

static bool is_run(const char *name)
{
    const char *dot = strrchr(name, '.');
    return dot && strcasecmp(dot, ".json") == 0;
}

static bool load_operand(const char *path, struct operand *operand, struct error *error)
{
    struct strings names = {0};

    if (names_standard_stream(path) || !is_folder(path))
        return load_file(path, operand, error);

    if (!folder_list(path, is_run, &names))
        return error_set_errno(error, "%s", path);
    bool ok = names.count > 0 ||
              error_set(error, "%s: found a folder with no .json file, expected one a run", path);
    for (size_t i = 0; i < names.count; i++) {
        char *file = xformat("%s/%s", path, names.items[i]);
        ok = ok && add_run(file, operand, error);
        free(file);
    }
    strings_free(&names);
    return ok;
}

static void compare(const struct operand operands[SIDE_COUNT], const struct diff_request *request,
                    struct diff *diff)
{
    const struct diff_family *family = operands[OLD].kind->family;

    diff->kind = family->name;
    diff->clock = xstrdup(family->clock(operands[NEW].side));
    diff->unit = clock_kind_of(diff->clock);
    diff->is_exact = diff->unit == CLOCK_KIND_WORK;
    diff->whole =
        (struct diff_row){.name = xstrdup("total"), .parent = NO_INDEX, .function = NO_INDEX};
    for (enum diff_side side = OLD; side < SIDE_COUNT; side++) {
        diff->runs[side] = 1;
        diff->whole.sides[side].presence = PRESENCE_LISTED;
    }
    family->compare(operands[OLD].side, operands[NEW].side, request, diff);
    findings_sort(diff);
}

bool diff_compute(const char *const paths[SIDE_COUNT], const struct diff_request *request,
                  struct diff *diff, struct error *error)
{
    struct operand operands[SIDE_COUNT] = {0};
    bool ok = load_operand(paths[OLD], &operands[OLD], error) &&
              load_operand(paths[NEW], &operands[NEW], error) && operands[OLD].side &&
              operands[NEW].side && check_comparable(&operands[OLD], &operands[NEW], error) &&
              check_rules(&operands[NEW], request, error);

    *diff = (struct diff){.paths = {xstrdup(paths[OLD]), xstrdup(paths[NEW])}};
    if (ok)
        compare(operands, request, diff);
    operand_free(&operands[OLD]);
    operand_free(&operands[NEW]);
    return ok && checks_make(request, diff, error);
}
