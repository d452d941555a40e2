#include "plugin/options.h"

#include "plugin/attributes.h"
#include "plugin/bake.h"
#include "plugin/identity.h"

#include <fnmatch.h>

namespace qosprof
{
namespace
{

using Patterns = std::vector<std::string>;

struct {
    bool perforation = true;
    bool profiling = true;
    bool library_loops = false;
    Patterns included_files;
    Patterns excluded_files;
    Patterns included_functions;
    Patterns excluded_functions;
    Patterns exact_functions;
    Patterns contexts;
} chosen;

const char excluded_attribute[] = "qosprof excluded";
const char unprofiled_attribute[] = "qosprof unprofiled";

/* ---- Reading ---- */

bool read_only(const char *value)
{
    chosen.profiling = value && strcmp(value, "profiling") == 0;
    chosen.perforation = value && strcmp(value, "perforation") == 0;
    return chosen.profiling || chosen.perforation;
}

template <Patterns decltype(chosen)::*list> bool read_pattern(const char *value)
{
    if (value && *value)
        (chosen.*list).emplace_back(value);
    return value && *value;
}

struct Option {
    const char *name;
    const char *expected;
    bool (*read)(const char *value);
};

using Chosen = decltype(chosen);
const Option option_table[] = {
    {"context", "a pattern", read_pattern<&Chosen::contexts>},
    {"exact", "a pattern", read_pattern<&Chosen::exact_functions>},
    {"exclude-file", "a pattern", read_pattern<&Chosen::excluded_files>},
    {"exclude-function", "a pattern", read_pattern<&Chosen::excluded_functions>},
    {"include-file", "a pattern", read_pattern<&Chosen::included_files>},
    {"include-function", "a pattern", read_pattern<&Chosen::included_functions>},
    {"library-loops", "no value", [](const char *value) { return chosen.library_loops = !value; }},
    {"only", "'profiling' or 'perforation'", read_only},
};

void read_option(const plugin_argument &argument)
{
    if (read_bake_option(argument))
        return;
    std::string names;
    for (const Option &option : option_table) {
        names.append(names.empty() ? "" : ", ").append(option.name);
        if (strcmp(option.name, argument.key) != 0)
            continue;
        if (!option.read(argument.value))
            error("%<--qosprof-%s%> has the value %qs, expected %s", option.name,
                  argument.value ? argument.value : "", option.expected);
        return;
    }
    names += ", bake, bake-program, bake-seed"; /* which a wrapper takes */
    error("unrecognized option %<--qosprof-%s%>, expected one of %s", argument.key, names.c_str());
}

/* ---- Matching ---- */

bool matches(const Patterns &patterns, const char *text)
{
    return std::any_of(patterns.begin(), patterns.end(), [&](const std::string &pattern) {
        return pattern == text || fnmatch(pattern.c_str(), text, 0) == 0;
    });
}

/* A lambda or a nested function goes with the function around it. */
bool matches_function(const Patterns &patterns, tree function)
{
    for (; function && !patterns.empty(); function = decl_function_context(function))
        if (matches(patterns, identify(function).name.c_str()))
            return true;
    return false;
}

/* The whole path, or the part after any slash. */
bool matches_file(const Patterns &patterns, tree function)
{
    const char *tail = patterns.empty() ? nullptr : identify(function).file.c_str();
    while (tail && !matches(patterns, tail)) {
        tail = strchr(tail, '/');
        tail = tail ? tail + 1 : nullptr;
    }
    return tail;
}

} // namespace

void read_options(const plugin_name_args &arguments)
{
    std::for_each(arguments.argv, arguments.argv + arguments.argc, read_option);
}

bool wants_library_loops()
{
    return chosen.library_loops;
}

bool is_excluded(tree function)
{
    return matches_file(chosen.excluded_files, function) ||
           matches_function(chosen.excluded_functions, function) ||
           !(chosen.included_files.empty() || matches_file(chosen.included_files, function)) ||
           !(chosen.included_functions.empty() ||
             matches_function(chosen.included_functions, function));
}

Reason refusal_for(tree function)
{
    if (!chosen.perforation || is_excluded(function))
        return Reason::EXCLUDED;
    for (tree outer = function; outer; outer = decl_function_context(outer))
        if (has_attribute(outer, "qosprof_exact"))
            return Reason::EXACT;
    return matches_function(chosen.exact_functions, function) ? Reason::EXACT : Reason::NONE;
}

bool is_chosen_context(tree function)
{
    std::optional<Identity> identity = attached_identity(function);
    return has_attribute(function, "qosprof_context") ||
           (identity && matches(chosen.contexts, identity->name.c_str()));
}

void store_choices(tree function)
{
    if (is_excluded(function))
        add_attribute(function, excluded_attribute);
    if (!chosen.profiling)
        add_attribute(function, unprofiled_attribute);
}

bool was_excluded(tree function)
{
    return has_attribute(function, excluded_attribute);
}

bool was_chosen_for_profiling(tree function)
{
    return !has_attribute(function, unprofiled_attribute);
}

} // namespace qosprof
