#include "t/unit/analysis/support.h"

#include <unistd.h>

#include "analysis/lib/base/file.h"
#include "analysis/lib/base/folder.h"
#include "analysis/lib/report/report.h"
#include "runtime/common/histogram.h"
#include "runtime/common/strategy.h"
#include "runtime/common/table.h"

static char *scratch;

void expect_owned(char *actual, const char *expected)
{
    cr_expect_str_eq(actual, expected);
    free(actual);
}

void enter_scratch(void)
{
    struct error error;
    scratch = scratch_create(&error);
    cr_assert(scratch && chdir(scratch) == 0);
}

void leave_scratch(void)
{
    remove_tree(scratch);
    free(scratch);
}

void write_bytes(const char *path, const void *bytes, size_t size)
{
    FILE *file = checked(fopen(path, "w"));
    cr_assert_eq(fwrite(bytes, 1, size, file), size);
    cr_assert_eq(fclose(file), 0);
}

void write_text(const char *path, const char *text)
{
    write_bytes(path, text, strlen(text));
}

char *read_text(const char *path)
{
    struct text content = {0};
    struct error error;
    cr_assert(file_read(path, SIZE_MAX, &content, &error), "%s", error.message);
    return text_take(&content);
}

FILE *capture_begin(struct capture *capture)
{
    capture->stream = checked(open_memstream(&capture->text, &capture->size));
    return capture->stream;
}

char *capture_end(struct capture *capture)
{
    fclose(capture->stream);
    return capture->text;
}

size_t next_random(uint64_t *state, size_t bound)
{
    *state += UINT64_C(0x9e3779b97f4a7c15);
    return hash_mix(*state) % bound;
}

struct profile new_profile(void)
{
    return (struct profile){.clock = xstrdup("work"),
                            .ended = xstrdup("exit"),
                            .perforate = xstrdup(""),
                            .processes = 1,
                            .threads = 1};
}

static uint64_t hash_of(const char *text)
{
    return hash_bytes(text, strlen(text));
}

size_t add_function(struct profile *profile, const char *name, const char *file)
{
    *APPEND(profile->functions, profile->function_count) =
        (struct profile_function){.key = hash_of(name) ^ hash_of(file),
                                  .name = xstrdup(name),
                                  .file = xstrdup(file),
                                  .line = 1};
    return profile->function_count - 1;
}

size_t add_loop(struct profile *profile, const char *function, uint32_t ordinal, size_t parent)
{
    *APPEND(profile->loops, profile->loop_count) = (struct profile_loop){
        .name = xformat("%s@%u", function, ordinal),
        .key = hash_of(function) + ordinal,
        .function = xstrdup(function),
        .ordinal = ordinal,
        .file = xstrdup("a.c"),
        .line = ordinal,
        .parent = parent,
        .strategies = STRATEGY_ALL,
    };
    return profile->loop_count - 1;
}

size_t add_call(struct profile *profile, size_t parent, size_t function, struct call_site site,
                uint64_t work)
{
    struct profile_context *context = APPEND(profile->contexts, profile->context_count);

    *context = (struct profile_context){
        .parent = parent, .function = function, .site = site, .total = work, .self = work};
    moments_add(&context->calls, work);
    for (; work > 0 && parent != NO_INDEX; parent = context->parent) {
        context = &profile->contexts[parent];
        context->total += work;
        context->calls = (struct moments){0};
        moments_add(&context->calls, context->total);
    }
    return profile->context_count - 1;
}

void add_run(struct profile *profile, size_t context, size_t loop, uint64_t work)
{
    struct profile_context *owner = &profile->contexts[context];
    *APPEND(owner->runs, owner->run_count) =
        (struct loop_run){.loop = loop, .invocations = 1, .iterations = 10, .total = work};
}

void add_recursion(struct profile *profile, size_t from, size_t to, struct call_site site)
{
    *APPEND(profile->recursions, profile->recursion_count) =
        (struct profile_recursion){from, to, site};
}

void add_region(struct profile *profile, const char *name, uint64_t cost)
{
    struct profile_region *region = APPEND(profile->regions, profile->region_count);

    region->name = xstrdup(name);
    region->total = cost;
    add_sample(&region->calls, &region->spread, cost);
}

void add_sample(struct moments *calls, struct distribution *spread, uint64_t cost)
{
    moments_add(calls, cost);
    distribution_merge(spread,
                       &(struct distribution){&(struct bucket){histogram_bucket(cost), 1}, 1});
}

void absorb(struct profile *profile, struct profile other)
{
    struct error error;
    cr_assert(profile_merge(profile, &other, &error), "%s", error.message);
    profile_free(&other);
}

struct call_site at(uint32_t line)
{
    return in_loop(line, NO_INDEX);
}

struct call_site in_loop(uint32_t line, size_t loop)
{
    return (struct call_site){.line = line, .loop = loop};
}

enum {
    FUNCTIONS = 5,
    SITES = 3,
    DEPTH = 3,
};

/* Function i has loop i, which surrounds its call on line 1. Few amounts make many ties. */
static void add_random_calls(struct profile *profile, uint64_t *state, size_t caller, int depth)
{
    size_t loop = profile->contexts[caller].function;
    size_t first = next_random(state, SITES);

    add_run(profile, caller, loop, profile->contexts[caller].self);
    if (next_random(state, 4) == 0)
        add_recursion(profile, caller, 0, at(SITES + 1));
    for (size_t i = 0; i < SITES && depth < DEPTH; i++) {
        uint32_t line = 1 + (first + i) % SITES;
        size_t function = next_random(state, FUNCTIONS);
        size_t callee = add_call(profile, caller, function, line == 1 ? in_loop(1, loop) : at(line),
                                 1 + next_random(state, 2));
        add_random_calls(profile, state, callee, depth + 1);
    }
}

struct profile random_profile(uint64_t seed)
{
    struct profile profile = new_profile();
    size_t first = next_random(&seed, FUNCTIONS);

    for (size_t i = 0; i < FUNCTIONS; i++) {
        char name[] = {'f', (char)('0' + (first + i) % FUNCTIONS), '\0'};
        add_function(&profile, name, "a.c");
        add_loop(&profile, name, 1, NO_INDEX);
    }
    add_call(&profile, NO_INDEX, (FUNCTIONS - first) % FUNCTIONS, at(0), 1);
    add_random_calls(&profile, &seed, 0, 0);
    return profile;
}

char *json_report(const struct profile *profile, double least_share, bool with_locations)
{
    struct report report;
    struct capture capture;
    struct error error;

    report_compute(profile, least_share, REPORT_BY_NAME, &report);
    cr_assert(report_print_json(&report, with_locations, capture_begin(&capture), &error));
    report_free(&report);
    return capture_end(&capture);
}
