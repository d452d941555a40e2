#include "plugin/loop-text.h"

#include "plugin/names.h"
#include "plugin/source-file.h"

namespace qosprof
{
namespace
{

/* Without a byte-order mark, which GCC's columns do not count. */
std::string text_of(const char *path)
{
    std::string text = read_source_file(path).value_or("");
    return starts_with(text, "\xef\xbb\xbf") ? text.substr(3) : text;
}

bool is_fixed_form()
{
    for (unsigned i = save_decoded_options_count; i-- > 0;) {
        size_t option = save_decoded_options[i].opt_index;
        if (option == OPT_ffixed_form || option == OPT_ffree_form)
            return option == OPT_ffixed_form;
    }
    const char *suffix = strrchr(main_input_filename, '.');
    for (const char *fixed : {".f", ".for", ".ftn", ".fpp"})
        if (suffix && strcasecmp(suffix, fixed) == 0)
            return true;
    return false;
}

} // namespace

LoopText read_loop_text(location_t place)
{
    static std::map<std::string, LoopReader> readers;
    expanded_location start = expand_location(place);
    if (!start.file)
        return {};
    LoopReader &reader = readers[start.file];
    if (!reader)
        reader = lang_GNU_Fortran() ? fortran_loop_reader(text_of(start.file), is_fixed_form())
                                    : c_loop_reader(text_of(start.file));
    return reader({start.line, start.column}, from_macro_expansion_at(place));
}

} // namespace qosprof
