#include "wrappers/inputs.h"

#include <stdbool.h>
#include <string.h>

#include "wrappers/words.h"

enum {
    SOURCE = INPUT_PREPROCESSED | INPUT_INSTRUMENTED | INPUT_LINKED,
    EXPANDED_SOURCE = INPUT_INSTRUMENTED | INPUT_LINKED,
    /* Even where it is preprocessed, it has no use for headers that are C. */
    FORTRAN = INPUT_INSTRUMENTED | INPUT_LINKED,
    OTHER_SOURCE = INPUT_PREPROCESSED | INPUT_LINKED,
    HEADER = INPUT_PREPROCESSED | INPUT_INSTRUMENTED,
    OTHER_HEADER = INPUT_PREPROCESSED,
};

static const struct language {
    const char *name;
    unsigned traits;
    const char *suffixes[8];
} languages[] = {
    {"assembler-with-cpp", OTHER_SOURCE, {".S", ".sx"}},
    {"c", SOURCE, {".c"}},
    {"c++", SOURCE, {".C", ".CPP", ".c++", ".cc", ".cp", ".cpp", ".cxx"}},
    {"c++-cpp-output", EXPANDED_SOURCE, {".ii"}},
    {"c++-header", HEADER, {".H", ".HPP", ".h++", ".hh", ".hp", ".hpp", ".hxx", ".tcc"}},
    {"c++-system-header", HEADER, {NULL}},
    {"c++-user-header", HEADER, {NULL}},
    {"c-header", HEADER, {".h"}},
    {"cpp-output", EXPANDED_SOURCE, {".i"}},
    {"f77", FORTRAN, {".f", ".for", ".ftn"}},
    {"f77-cpp-input", FORTRAN, {".F", ".FOR", ".FPP", ".FTN", ".fpp"}},
    {"f95", FORTRAN, {".f03", ".f08", ".f90", ".f95"}},
    {"f95-cpp-input", FORTRAN, {".F03", ".F08", ".F90", ".F95"}},
    {"objective-c", OTHER_SOURCE, {".m"}},
    {"objective-c++", OTHER_SOURCE, {".M", ".mm"}},
    {"objective-c++-header", OTHER_HEADER, {NULL}},
    {"objective-c-header", OTHER_HEADER, {NULL}},
};

static bool has_suffix_of(const char *file, const struct language *language)
{
    const char *suffix = strrchr(file, '.');

    for (size_t i = 0; suffix && i < COUNT_OF(language->suffixes) && language->suffixes[i]; i++)
        if (strcmp(suffix, language->suffixes[i]) == 0)
            return true;
    return false;
}

unsigned input_traits(const char *file, const char *language)
{
    bool named = language && strcmp(language, "none") != 0;

    /* GCC takes standard input without -x only to preprocess it, as C. */
    if (!named && strcmp(file, "-") == 0)
        return HEADER;
    for (size_t i = 0; i < COUNT_OF(languages); i++)
        if (named ? strcmp(language, languages[i].name) == 0 : has_suffix_of(file, &languages[i]))
            return languages[i].traits;
    return INPUT_LINKED;
}
