#include "wrappers/bake.h"

#include <inttypes.h>
#include <regex.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "runtime/common/baked.h"
#include "runtime/common/json-reader.h"
#include "runtime/common/plan-reader.h"
#include "runtime/common/table.h"
#include "wrappers/bake-module.h"
#include "wrappers/compiler.h"
#include "wrappers/diagnostics.h"

#define PLAN_ERROR OWN_OPTION_PREFIX "bake=%.200s: "

struct request {
    const char *plan; /* a file or a list of entries; NULL if there is nothing to bake */
    const char *seed;
    struct words programs;
};

static void *acquire(size_t bytes)
{
    return reallocate(NULL, bytes);
}

struct arena *bake_arena(void)
{
    static struct arena arena = {.acquire = acquire};

    return &arena;
}

/* ---- Options ---- */

static const char *value_of(const char *option, const char *name, const char *expected)
{
    size_t length = strcspn(option, "=");

    if (length != strlen(name) || !starts_with(option, name))
        return NULL;
    if (!option[length] || !option[length + 1])
        fatal("'" OWN_OPTION_PREFIX "%s' has no value; expected %s", name, expected);
    return arena_format(bake_arena(), "%s", option + length + 1);
}

static bool take_option(struct request *request, const char *option)
{
    const char *plan = value_of(option, "bake", "a report from 'qosprof explore', or entries");
    const char *seed = value_of(option, "bake-seed", "a whole number");
    const char *program = value_of(option, "bake-program", "a pattern");

    request->plan = plan ? plan : request->plan;
    request->seed = seed ? seed : request->seed;
    if (program)
        words_add(&request->programs, program);
    return plan || seed || program;
}

/* ---- The plan ---- */

static bool is_list(const char *plan)
{
    const char *colon = strchr(plan, ':');

    return colon && span_is(span_trim((struct span){plan, (size_t)(colon - plan)}), "loop") &&
           access(plan, F_OK) != 0;
}

static const char *error_text(int error_number)
{
    return strerror(error_number);
}

static struct plan_file read_plan(const struct request *request)
{
    struct plan_file plan = {.perforate = request->plan, .document = span_of("")};

    if (!is_list(request->plan))
        plan = plan_file_read(request->plan, bake_arena(), bake_arena(), error_text);
    if (plan.problem && request->plan[0] != '/' && access(request->plan, F_OK) != 0)
        fatal(PLAN_ERROR "%s; give an absolute path if the build compiles in other folders",
              request->plan, plan.problem);
    if (plan.problem)
        fatal(PLAN_ERROR "%s", request->plan, plan.problem);
    if (request->seed && !span_to_number(span_of(request->seed), 10, &plan.seed))
        fatal("'" OWN_OPTION_PREFIX
              "bake-seed' is '%s'; expected a whole number from 0 to %" PRIu64,
              request->seed, UINT64_MAX);
    return plan;
}

/* "" if it is missing or no string. */
static const char *string_in(struct span object, const char *name)
{
    struct span value = json_member(object, name);

    return json_value_is_string(value) ? json_unquote(value, bake_arena()) : "";
}

static uint64_t name_key(const char *name)
{
    return hash_bytes(name, strlen(name));
}

/* The report's rows, each a struct span, by the name of the loop. */
static struct table index_candidates(struct span document)
{
    struct table rows = {0};
    struct span rest = json_member(document, "candidates");

    for (struct span row; json_take_item(&rest, &row);) {
        struct span *kept = arena_allocate(bake_arena(), 1, sizeof *kept);

        *kept = row;
        table_put(&rows, name_key(string_in(row, "loop")), kept, bake_arena());
    }
    return rows;
}

static void read_candidate(struct baked_entry *baked, struct span row, const char *plan)
{
    struct span value = json_member(row, "fingerprint");

    baked->file = string_in(row, "file");
    if (!span_to_number(json_member(row, "line"), 10, &baked->line))
        baked->line = 0;
    if (!json_value_is_absent(value) &&
        !span_to_number(span_of(string_in(row, "fingerprint")), 16, &baked->fingerprint))
        fatal(PLAN_ERROR "the fingerprint of %s is %.*s; expected 16 hexadecimal digits in quotes",
              plan, baked->entry.selector.text, (int)(value.length < 60 ? value.length : 60),
              value.text);
}

/* function@n~FILE-HASH-COUNTER */
static bool ends_in_counter(const char *name)
{
    regex_t pattern;

    if (regcomp(&pattern, "~.*-[0-9a-f]{6}-[0-9]+$", REG_EXTENDED | REG_NOSUB) != 0)
        fatal("out of memory");
    bool matches = regexec(&pattern, name, 0, NULL, 0) == 0;
    regfree(&pattern);
    return matches;
}

/* A unit is compiled by itself, so nothing may depend on the program's other loops. */
static const char *obstacle(const struct entry *entry)
{
    if (entry->problem)
        return entry->problem;
    /* Baked code has no runtime to ask, so the plugin must know the strategy itself. */
    if (entry->strategy > QOSPROF_RANDOM)
        return "this strategy cannot be baked";
    if (entry->selector.kind == SELECTOR_NUMBER)
        return "a loop has no number until the program is linked; expected its name or FILE:LINE";
    if (entry->selector.kind == SELECTOR_NAME && ends_in_counter(entry->selector.text))
        return "only their order in the program tells the loops of this name apart; expected "
               "FILE:LINE, or a name from QOSPROF_LOOP_NAME";
    return NULL;
}

static void add_entries(struct words *options, const struct request *request)
{
    struct plan_file plan = read_plan(request);
    struct table rows = index_candidates(plan.document);
    struct entry_list list = {0};

    entry_list_parse(&list, plan.perforate, bake_arena());
    for (size_t i = 0; i < list.count; i++) {
        struct baked_entry baked = {.entry = list.entries[i], .file = ""};
        const char *problem = obstacle(&baked.entry);

        if (problem)
            fatal(PLAN_ERROR "'%.200s': %s", request->plan, baked.entry.source, problem);
        if (baked.entry.strategy == QOSPROF_RANDOM)
            baked.seed = plan.seed;
        const struct span *row = table_get(&rows, name_key(baked.entry.selector.text));
        if (row)
            read_candidate(&baked, *row, request->plan);
        words_take(options, format(BAKE_ENTRY_OPTION "%s", baked_format(&baked, bake_arena())));
    }
}

/* The macro's value makes GCC pass over a header that was precompiled with another plan. */
static struct words options_for(const struct request *request, bool preprocesses)
{
    struct words options = {0};
    uint64_t digest = 0;

    add_entries(&options, request);
    for (size_t i = 0; i < options.count; i++)
        digest = hash_mix(digest + name_key(options.items[i]));
    if (preprocesses)
        words_take(&options, format("-D__QOSPROF_BAKED__=%" PRIu64, digest >> 1 | 1));
    words_add(&options, "-fplugin-arg-qosprof-bake");
    for (size_t i = 0; i < request->programs.count; i++)
        words_take(&options, format(BAKE_PROGRAM_OPTION "%s",
                                    baked_escape(request->programs.items[i], bake_arena())));
    return options;
}

static struct request take_request(struct words *own_options)
{
    struct request request = {0};
    struct words others = {0};

    for (size_t i = 0; i < own_options->count; i++)
        if (!take_option(&request, own_options->items[i]))
            words_add(&others, own_options->items[i]);
    if (!request.plan && others.count < own_options->count)
        fatal("found '" OWN_OPTION_PREFIX "bake-%s' by itself; expected " OWN_OPTION_PREFIX
              "bake=PLAN too",
              request.seed ? "seed" : "program");
    words_free(own_options);
    *own_options = others;
    return request;
}

/* As happens where the option is in CFLAGS, and the link is not given those; or where only make
 * was told of it, and libtool links. */
static void point_out_baked_object(const struct words *arguments)
{
    bool is_baked = false;

    for (size_t i = 0; i < arguments->count && !is_baked; i++) {
        const char *suffix = strrchr(arguments->items[i], '.');
        struct module module = {0};

        bool is_output = i > 0 && strcmp(arguments->items[i - 1], "-o") == 0;
        is_baked = !is_output && suffix && strcmp(suffix, ".o") == 0 &&
                   module_read(&module, arguments->items[i]) && module.notes.count;
        if (is_baked)
            note("'%s' has a baked plan, but this link lacks " OWN_OPTION_PREFIX
                 "bake: it adds the runtime, and does not check the plan%s",
                 arguments->items[i],
                 strstr(arguments->items[i], ".libs/")
                     ? "; libtool links with the CC that configure was given, so put the option "
                       "there"
                     : "");
        module_free(&module);
    }
}

void bake_prepare(struct command *command, const char *tree)
{
    struct request request = take_request(&command->own_options);
    struct words *options = &command->bake_options;

    if (!request.plan && command->links)
        point_out_baked_object(&command->arguments);
    if (request.plan && command->is_other_abi)
        fatal(PLAN_ERROR "a plan can be baked only for the compiler's default ABI", request.plan);
    if (request.plan && (command->plugin != PLUGIN_NONE || command->links)) {
        *options = options_for(&request, command->needs_headers);
        command->is_baked_link = command->runtime != RUNTIME_NONE;
        command->runtime = RUNTIME_NONE;
        if (!is_list(request.plan))
            words_take(options, format("-fplugin-arg-qosprof-bake-file=%s", request.plan));
        if (command->links) {
            compiler_export_tree(tree);
            words_take(options, format("-specs=%s/lib/qosprof/bake.specs", tree));
        }
    }
    words_free(&request.programs);
}

int bake_print_options(char **own_options)
{
    struct words given = {0};

    while (*own_options)
        words_add(&given, *own_options++);
    struct request request = take_request(&given);
    if (!request.plan || given.count)
        fatal("expected bake=PLAN [bake-seed=N] [bake-program=GLOB...]");

    struct words options = options_for(&request, true);
    for (size_t i = 0; i < options.count; i++)
        printf("%s%c", options.items[i], i + 1 < options.count ? ' ' : '\n');
    words_free(&options);
    words_free(&request.programs);
    return fflush(stdout) != 0;
}
