#include "runtime/detect-file.h"

#include "runtime/common/json-file.h"
#include "runtime/common/json-reader.h"
#include "runtime/include/qosprof-abi.h"

#include <string.h>

/* After a problem, the functions below go on with harmless values, and only the first is kept. */
struct reader {
    struct signature_set *set;
    struct arena *arena;
    struct table by_name;
    const char *clock;
    bool has_hidden;
    const char *list; /* with `index`, the record being read; NULL at the top */
    size_t index;
    const char *problem;
};

static void refuse(struct reader *reader, const char *field, struct span value,
                   const char *expected)
{
    if (reader->problem)
        return;
    if (reader->list)
        field = arena_format(reader->arena, "%s[%zu].%s", reader->list, reader->index, field);
    reader->problem = json_field_problem(field, value, expected, reader->arena);
}

static bool has_memory(struct reader *reader, bool has)
{
    if (!has && !reader->problem)
        reader->problem = JSON_NO_MEMORY;
    return has;
}

/* ---- Values ---- */

/* The last part of a field's path is its name in the object. */
static struct span member(struct span object, const char *field)
{
    const char *dot = strrchr(field, '.');
    return json_member(object, dot ? dot + 1 : field);
}

static const char *text_of(struct reader *reader, struct span value, const char *field)
{
    if (!json_value_is_string(value)) {
        refuse(reader, field, value, "a string");
        return "";
    }
    const char *text = json_unquote(value, reader->arena);
    return has_memory(reader, text) ? text : "";
}

static const char *read_text(struct reader *reader, struct span object, const char *field)
{
    return text_of(reader, member(object, field), field);
}

static bool read_flag(struct reader *reader, struct span object, const char *field)
{
    struct span value = member(object, field);
    if (!json_value_is_absent(value) && !span_is(value, "true") && !span_is(value, "false"))
        refuse(reader, field, value, "true or false");
    return span_is(value, "true");
}

static int64_t whole_of(struct reader *reader, struct span value, const char *field, int64_t least,
                        int64_t most)
{
    double number;
    if (json_to_double(value, &number) && number >= (double)least && number <= (double)most &&
        number == (double)(int64_t)number)
        return (int64_t)number;
    refuse(reader, field, value,
           arena_format(reader->arena, "a whole number from %lld to %lld", (long long)least,
                        (long long)most));
    return least;
}

/* -1 if it is absent. */
static int64_t read_optional_whole(struct reader *reader, struct span object, const char *field)
{
    struct span value = member(object, field);
    return json_value_is_absent(value) ? -1 : whole_of(reader, value, field, 0, UINT32_MAX);
}

static double read_amount(struct reader *reader, struct span object, const char *field)
{
    struct span value = member(object, field);
    double amount = 0;
    if (!json_to_double(value, &amount) || amount < 0)
        refuse(reader, field, value, "a number from 0");
    return amount;
}

/* -1 if it is absent. */
static double read_optional_amount(struct reader *reader, struct span object, const char *field)
{
    return json_value_is_absent(member(object, field)) ? -1 : read_amount(reader, object, field);
}

static struct span read_list(struct reader *reader, struct span object, const char *field,
                             bool is_needed)
{
    struct span list = member(object, field);
    if ((is_needed || !json_value_is_absent(list)) && (!list.length || *list.text != '['))
        refuse(reader, field, list, "a list");
    return list;
}

static size_t count_items(struct span list)
{
    size_t count = 0;
    for (struct span item; json_take_item(&list, &item);)
        count++;
    return count;
}

/* ---- Functions ---- */

static void index_function(struct reader *reader, struct named_function *function)
{
    struct table *namesakes = &reader->set->by_name_hash;
    uint32_t hash = qosprof_name_hash(function->bare_name, function->file, function->signature);

    function->next_namesake = table_get(namesakes, hash);
    has_memory(reader,
               table_put(namesakes, hash, function, reader->arena) &&
                   table_put(&reader->by_name, hash_text(function->name), function, reader->arena));
}

static void read_function(struct reader *reader, struct span record)
{
    struct named_function *function = &reader->set->functions[reader->index];
    int64_t line = read_optional_whole(reader, record, "line");

    function->name = read_text(reader, record, "name");
    function->bare_name = read_text(reader, record, "function");
    if (!span_to_number(span_of(read_text(reader, record, "signature")), 16, &function->signature))
        refuse(reader, "signature", member(record, "signature"), "up to 16 hexadecimal digits");
    function->file = read_text(reader, record, "file");
    function->line = line < 0 ? 0 : (uint32_t)line;
    function->is_hidden = read_flag(reader, record, "hidden");
    reader->has_hidden |= function->is_hidden;
    if (table_get(&reader->by_name, hash_text(function->name)))
        refuse(reader, "name", member(record, "name"), "one that no other function has");
    index_function(reader, function);
}

/* ---- Signatures ---- */

/* Returns the names. */
static const char **read_chain(struct reader *reader, struct signature *signature,
                               struct span record)
{
    struct span chain = read_list(reader, record, "chain", true);
    size_t length = count_items(chain);
    if (!length || length > CHAIN_LIMIT)
        refuse(reader, "chain", chain, "from 1 to 4096 names");

    const char **names = arena_allocate(reader->arena, length + 1, sizeof *names);
    signature->links = arena_allocate(reader->arena, length + 1, sizeof *signature->links);
    has_memory(reader, names && signature->links);
    for (struct span item; names && !reader->problem && json_take_item(&chain, &item);) {
        const char *name = names[signature->length] = text_of(reader, item, "chain[]");
        struct named_function *function = table_get(&reader->by_name, hash_text(name));
        if (!function)
            refuse(reader, "chain[]", item, "a name from functions[]");
        signature->links[signature->length++].function = function;
    }
    return names;
}

static struct call_place *read_place(struct reader *reader, struct span site)
{
    struct call_place *place = arena_allocate(reader->arena, 1, sizeof *place);
    if (!has_memory(reader, place))
        return NULL;

    struct span offset = member(site, "offset");
    place->is_unknown = span_is(offset, "null");
    if (!place->is_unknown)
        place->offset = whole_of(reader, offset, "sites[].offset", -INT32_MAX, INT32_MAX);
    place->column = read_optional_whole(reader, site, "sites[].column");
    place->detail = read_optional_whole(reader, site, "sites[].detail");
    return place;
}

static void read_places(struct reader *reader, struct signature *signature, struct span record)
{
    struct span sites = read_list(reader, record, "sites", false);
    struct span item;

    if (!json_value_is_absent(sites) && count_items(sites) != signature->length)
        refuse(reader, "sites", sites, "one for each function of the chain");
    for (size_t i = 0; !reader->problem && json_take_item(&sites, &item); i++) {
        if (!json_value_is_absent(item) && i == 0)
            refuse(reader, "sites[0]", item, "null");
        else if (!json_value_is_absent(item))
            signature->links[i].place = read_place(reader, item);
    }
}

static void read_gaps(struct reader *reader, struct signature *signature, struct span record)
{
    struct span gaps = read_list(reader, record, "gaps", false);
    for (struct span item; !reader->problem && json_take_item(&gaps, &item);) {
        int64_t index = whole_of(reader, item, "gaps[]", 0, (int64_t)signature->length - 1);
        signature->links[index].follows_gap = true;
        if (!reader->has_hidden)
            refuse(reader, "gaps", member(record, "gaps"), "none, since no function is hidden");
    }
}

static struct qosprof_match read_full_match(struct reader *reader, struct span record)
{
    struct qosprof_match match = {
        .clock = reader->clock, .index = (unsigned)reader->index, .probability = 1};

    match.signature = read_text(reader, record, "name");
    struct span kind = member(record, "kind");
    match.is_steady = span_is(kind, "\"low\"");
    if (!match.is_steady && !span_is(kind, "\"high\""))
        refuse(reader, "kind", kind, "\"low\" or \"high\"");
    match.mean = read_amount(reader, record, "mean");
    match.stddev = read_amount(reader, record, "stddev");
    return match;
}

static void read_prediction(struct reader *reader, struct signature *signature, struct span record)
{
    struct qosprof_match match = signature->links[signature->length - 1].match;

    match.matched = (unsigned)whole_of(reader, member(record, "length"), "predictions[].length", 1,
                                       (int64_t)signature->length - 1);
    match.probability = read_optional_amount(reader, record, "predictions[].probability");
    if (match.probability > 1)
        refuse(reader, "predictions[].probability", member(record, "probability"), "at most 1");
    match.lead = read_optional_amount(reader, record, "predictions[].lead");
    signature->links[match.matched - 1].match = match;
}

static void index_signature(struct signature_set *set, struct signature *signature)
{
    struct named_function *first = signature->links[0].function;

    for (size_t i = 0; i < signature->length; i++) {
        signature->links[i].function->is_chained = true;
        signature->links[i].function->is_caller |= i + 1 < signature->length;
    }
    signature->next_begun = first->first_begun;
    first->first_begun = signature;
    set->needs_callers |= signature->length > 1 || signature->is_rooted;
}

static void read_signature(struct reader *reader, struct span record)
{
    struct signature *signature = &reader->set->signatures[reader->index];
    struct qosprof_match match = read_full_match(reader, record);

    match.chain = read_chain(reader, signature, record);
    if (reader->problem)
        return;
    signature->name = match.signature;
    match.matched = match.length = (unsigned)signature->length;
    signature->links[signature->length - 1].match = match;
    signature->is_rooted = read_flag(reader, record, "root");
    read_places(reader, signature, record);
    read_gaps(reader, signature, record);

    struct span predictions = read_list(reader, record, "predictions", false);
    if (signature->length == 1 && count_items(predictions))
        refuse(reader, "predictions", predictions, "none, since a chain of one has no prefix");
    for (struct span item; !reader->problem && json_take_item(&predictions, &item);)
        read_prediction(reader, signature, item);
    index_signature(reader->set, signature);
}

/* ---- The file ---- */

static void read_records(struct reader *reader, const char *name, struct span list,
                         void (*read)(struct reader *, struct span))
{
    reader->list = name;
    reader->index = 0;
    for (struct span record; !reader->problem && json_take_item(&list, &record); reader->index++)
        read(reader, record);
}

const char *signature_set_parse(struct signature_set *set, struct span bytes, struct arena *arena)
{
    struct json_file file = json_file_check(bytes, "qosprof-signatures",
                                            "a file from 'qosprof signatures -o FILE'", arena);
    if (file.problem)
        return file.problem;

    struct reader reader = {.set = set, .arena = arena};
    reader.clock = read_text(&reader, file.text, "clock");
    struct span functions = read_list(&reader, file.text, "functions", true);
    struct span signatures = read_list(&reader, file.text, "signatures", true);
    *set = (struct signature_set){.function_count = count_items(functions),
                                  .signature_count = count_items(signatures)};
    if (set->function_count > RECORD_LIMIT || set->signature_count > RECORD_LIMIT)
        return "it has more than the limit of 100000 functions or signatures";

    set->functions = arena_allocate(arena, set->function_count + 1, sizeof *set->functions);
    set->signatures = arena_allocate(arena, set->signature_count + 1, sizeof *set->signatures);
    has_memory(&reader, set->functions && set->signatures);
    read_records(&reader, "functions", functions, read_function);
    read_records(&reader, "signatures", signatures, read_signature);
    return reader.problem;
}
