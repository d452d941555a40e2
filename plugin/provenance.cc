#include "plugin/provenance.h"

#include "plugin/names.h"

namespace qosprof
{
namespace
{

/* The driver spells out -march=native as this processor's features and cache sizes. */
std::string native_options()
{
    const char *given = getenv("COLLECT_GCC_OPTIONS");
    std::string options;
    for (const std::string option : {"-march=native", "-mcpu=native", "-mtune=native"})
        if (given && strstr(given, ("'" + option + "'").c_str()))
            options += " " + option;
    return options;
}

bool shapes_code(const cl_decoded_option &option, const std::string &text, bool is_native)
{
    if (option.opt_index >= cl_options_count || text.find('/') != std::string::npos)
        return false;
    unsigned flags = cl_options[option.opt_index].flags;
    if (is_native && ((flags & CL_TARGET) || (flags & CL_PARAMS)))
        return false;
    for (const char *start : {"-std=", "-fsanitize=", "-flto", "-fopenmp", "-fpic", "-fPIC"})
        if (starts_with(text, start))
            return true;
    return (flags & (CL_OPTIMIZATION | CL_TARGET)) || text == "-DNDEBUG";
}

std::string describe_options()
{
    std::string native = native_options();
    std::string level = "-O0";
    std::string rest;

    for (unsigned i = 1; i < save_decoded_options_count; i++) {
        const cl_decoded_option &option = save_decoded_options[i];
        std::string text;
        for (size_t word = 0; word < option.canonical_option_num_elements; word++)
            text += option.canonical_option[word];
        if (starts_with(text, "-O"))
            level = text;
        else if (shapes_code(option, text, !native.empty()))
            rest += " " + text;
    }
    return level + native + rest;
}

} // namespace

void note_provenance(Assembly &out)
{
    std::string version = version_string;
    out.note(QOSPROF_NOTE_PROVENANCE, [&] {
        out.string("GCC " + version.substr(0, version.find(' ')));
        out.string(describe_options());
    });
}

} // namespace qosprof
