#include "runtime/common/plan-reader.h"

#include "runtime/common/json-file.h"
#include "runtime/common/json-reader.h"

static struct plan_file refuse(const char *problem)
{
    return (struct plan_file){.problem = problem};
}

/* It is written as a string, since many JSON tools would round a number of 64 bits. */
static bool read_seed(struct span value, uint64_t *seed)
{
    if (json_value_is_string(value))
        return span_to_number(span_trim((struct span){value.text + 1, value.length - 2}), 10, seed);
    return json_value_is_absent(value) || span_to_number(value, 10, seed);
}

static struct plan_file read_fields(struct span document, struct arena *arena)
{
    struct span entries = json_member(json_member(document, "best"), "perforate");
    if (!json_value_is_string(entries))
        return refuse(json_field_problem("best.perforate", entries, "a string of entries", arena));

    struct plan_file plan = {.perforate = json_unquote(entries, arena), .document = document};
    struct span seed = json_member(document, "seed");
    if (!read_seed(seed, &plan.seed))
        return refuse(json_field_problem("seed", seed,
                                         "a whole number from 0 to 18446744073709551615", arena));
    return plan.perforate ? plan : refuse(JSON_NO_MEMORY);
}

struct plan_file plan_file_parse(struct span text, struct arena *arena)
{
    struct json_file file =
        json_file_check(text, "qosprof-explore", "a report from 'qosprof explore -o FILE'", arena);
    return file.problem ? refuse(file.problem) : read_fields(file.text, arena);
}

struct plan_file plan_file_read(const char *path, struct arena *arena, struct arena *scratch,
                                const char *(*error_text)(int error_number))
{
    struct json_file file = json_file_read(path, arena, scratch, error_text);
    return file.problem ? refuse(file.problem) : plan_file_parse(file.text, arena);
}
