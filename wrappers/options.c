#include "wrappers/options.h"

#include <stdlib.h>
#include <string.h>

#include "wrappers/words.h"

/* A joined form is listed only where its value matters: -Ifolder is one word, and harmless. */
const struct option options[] = {
    {"--assemble", FORM_FLAG, EFFECT_NO_LINK},
    {"--assert", FORM_SEPARATE, EFFECT_NONE},
    {"--compile", FORM_FLAG, EFFECT_NO_LINK},
    {"--completion=", FORM_JOINED, EFFECT_QUERY},
    {"--define-macro", FORM_SEPARATE, EFFECT_NONE},
    {"--dependencies", FORM_FLAG, EFFECT_NO_CODE},
    {"--dump", FORM_SEPARATE, EFFECT_NONE},
    {"--dumpbase", FORM_SEPARATE, EFFECT_NONE},
    {"--dumpbase-ext", FORM_SEPARATE, EFFECT_NONE},
    {"--dumpdir", FORM_SEPARATE, EFFECT_NONE},
    {"--entry", FORM_SEPARATE, EFFECT_NONE},
    {"--for-assembler", FORM_SEPARATE, EFFECT_NONE},
    {"--for-linker", FORM_SEPARATE, EFFECT_LINKER_WORD},
    {"--for-linker=", FORM_JOINED, EFFECT_LINKER_WORD},
    {"--force-link", FORM_SEPARATE, EFFECT_NONE},
    {"--help", FORM_FLAG, EFFECT_QUERY},
    {"--help=", FORM_JOINED, EFFECT_QUERY},
    {"--imacros", FORM_SEPARATE, EFFECT_NONE},
    {"--include", FORM_SEPARATE, EFFECT_NONE},
    {"--include-directory", FORM_SEPARATE, EFFECT_NONE},
    {"--include-directory-after", FORM_SEPARATE, EFFECT_NONE},
    {"--include-prefix", FORM_SEPARATE, EFFECT_NONE},
    {"--include-with-prefix", FORM_SEPARATE, EFFECT_NONE},
    {"--include-with-prefix-after", FORM_SEPARATE, EFFECT_NONE},
    {"--include-with-prefix-before", FORM_SEPARATE, EFFECT_NONE},
    {"--language", FORM_SEPARATE, EFFECT_LANGUAGE},
    {"--language=", FORM_JOINED, EFFECT_LANGUAGE},
    {"--library-directory", FORM_SEPARATE, EFFECT_NONE},
    {"--machine", FORM_SEPARATE, EFFECT_NONE},
    {"--no-standard-libraries", FORM_FLAG, EFFECT_NO_LIBC},
    {"--output", FORM_SEPARATE, EFFECT_NONE},
    {"--param", FORM_SEPARATE, EFFECT_NONE},
    {"--prefix", FORM_SEPARATE, EFFECT_NONE},
    {"--preprocess", FORM_FLAG, EFFECT_NO_CODE},
    {"--print-", FORM_JOINED, EFFECT_QUERY},
    {"--shared", FORM_FLAG, EFFECT_SHARED},
    {"--specs", FORM_SEPARATE, EFFECT_NONE},
    {"--static", FORM_FLAG, EFFECT_STATIC},
    {"--static-pie", FORM_FLAG, EFFECT_STATIC},
    {"--std", FORM_SEPARATE, EFFECT_NONE},
    {"--syntax-only", FORM_FLAG, EFFECT_NO_CODE},
    {"--sysroot", FORM_SEPARATE, EFFECT_NONE},
    {"--target-help", FORM_FLAG, EFFECT_QUERY},
    {"--undefine-macro", FORM_SEPARATE, EFFECT_NONE},
    {"--user-dependencies", FORM_FLAG, EFFECT_NO_CODE},
    {"--version", FORM_FLAG, EFFECT_QUERY},
    {"-A", FORM_SEPARATE, EFFECT_NONE},
    {"-B", FORM_SEPARATE, EFFECT_NONE},
    {"-D", FORM_SEPARATE, EFFECT_NONE},
    {"-E", FORM_FLAG, EFFECT_NO_CODE},
    {"-F", FORM_SEPARATE, EFFECT_NONE},
    {"-Hd", FORM_SEPARATE, EFFECT_NONE},
    {"-Hf", FORM_SEPARATE, EFFECT_NONE},
    {"-I", FORM_SEPARATE, EFFECT_NONE},
    {"-J", FORM_SEPARATE, EFFECT_NONE},
    {"-L", FORM_SEPARATE, EFFECT_NONE},
    {"-M", FORM_FLAG, EFFECT_NO_CODE},
    {"-MF", FORM_SEPARATE, EFFECT_NONE},
    {"-MM", FORM_FLAG, EFFECT_NO_CODE},
    {"-MQ", FORM_SEPARATE, EFFECT_NONE},
    {"-MT", FORM_SEPARATE, EFFECT_NONE},
    {"-R", FORM_SEPARATE, EFFECT_NONE},
    {"-S", FORM_FLAG, EFFECT_NO_LINK},
    {"-T", FORM_SEPARATE, EFFECT_NONE},
    {"-Tbss", FORM_SEPARATE, EFFECT_NONE},
    {"-Tdata", FORM_SEPARATE, EFFECT_NONE},
    {"-Ttext", FORM_SEPARATE, EFFECT_NONE},
    {"-U", FORM_SEPARATE, EFFECT_NONE},
    {"-Wl,", FORM_JOINED, EFFECT_LINKER_LIST},
    {"-Xassembler", FORM_SEPARATE, EFFECT_NONE},
    {"-Xf", FORM_SEPARATE, EFFECT_NONE},
    {"-Xlinker", FORM_SEPARATE, EFFECT_LINKER_WORD},
    {"-Xpreprocessor", FORM_SEPARATE, EFFECT_NONE},
    {"-aux-info", FORM_SEPARATE, EFFECT_NONE},
    {"-c", FORM_FLAG, EFFECT_NO_LINK},
    {"-dumpbase", FORM_SEPARATE, EFFECT_NONE},
    {"-dumpbase-ext", FORM_SEPARATE, EFFECT_NONE},
    {"-dumpdir", FORM_SEPARATE, EFFECT_NONE},
    {"-dumpfullversion", FORM_FLAG, EFFECT_QUERY},
    {"-dumpmachine", FORM_FLAG, EFFECT_QUERY},
    {"-dumpspecs", FORM_FLAG, EFFECT_QUERY},
    {"-dumpversion", FORM_FLAG, EFFECT_QUERY},
    {"-e", FORM_SEPARATE, EFFECT_NONE},
    {"-fintrinsic-modules-path", FORM_SEPARATE, EFFECT_NONE},
    {"-flto", FORM_FLAG, EFFECT_LTO},
    {"-flto=", FORM_JOINED, EFFECT_LTO},
    {"-fno-lto", FORM_FLAG, EFFECT_NO_LTO},
    {"-fsyntax-only", FORM_FLAG, EFFECT_NO_CODE},
    {"-fuse-ld=", FORM_JOINED, EFFECT_CHOSEN_LINKER},
    {"-gnatO", FORM_SEPARATE, EFFECT_NONE},
    {"-h", FORM_SEPARATE, EFFECT_NONE},
    {"-idirafter", FORM_SEPARATE, EFFECT_NONE},
    {"-imacros", FORM_SEPARATE, EFFECT_NONE},
    {"-imultiarch", FORM_SEPARATE, EFFECT_NONE},
    {"-imultilib", FORM_SEPARATE, EFFECT_NONE},
    {"-include", FORM_SEPARATE, EFFECT_NONE},
    {"-iprefix", FORM_SEPARATE, EFFECT_NONE},
    {"-iquote", FORM_SEPARATE, EFFECT_NONE},
    {"-isysroot", FORM_SEPARATE, EFFECT_NONE},
    {"-isystem", FORM_SEPARATE, EFFECT_NONE},
    {"-iwithprefix", FORM_SEPARATE, EFFECT_NONE},
    {"-iwithprefixbefore", FORM_SEPARATE, EFFECT_NONE},
    {"-l", FORM_JOINED | FORM_SEPARATE, EFFECT_LIBRARY},
    {"-m16", FORM_FLAG, EFFECT_OTHER_ABI},
    {"-m32", FORM_FLAG, EFFECT_OTHER_ABI},
    {"-m64", FORM_FLAG, EFFECT_DEFAULT_ABI},
    {"-mabi=ilp32", FORM_FLAG, EFFECT_OTHER_ABI},
    {"-mabi=lp64", FORM_FLAG, EFFECT_DEFAULT_ABI},
    {"-mx32", FORM_FLAG, EFFECT_OTHER_ABI},
    {"-nodefaultlibs", FORM_FLAG, EFFECT_NO_LIBC},
    {"-nolibc", FORM_FLAG, EFFECT_NO_LIBC},
    {"-nostdlib", FORM_FLAG, EFFECT_NO_LIBC},
    {"-o", FORM_SEPARATE, EFFECT_NONE},
    {"-print-", FORM_JOINED, EFFECT_QUERY},
    {"-r", FORM_FLAG, EFFECT_RELOCATABLE},
    {"-shared", FORM_FLAG, EFFECT_SHARED},
    {"-specs", FORM_SEPARATE, EFFECT_NONE},
    {"-static", FORM_FLAG, EFFECT_STATIC},
    {"-static-pie", FORM_FLAG, EFFECT_STATIC},
    {"-u", FORM_SEPARATE, EFFECT_NONE},
    {"-wrapper", FORM_SEPARATE, EFFECT_NONE},
    {"-x", FORM_JOINED | FORM_SEPARATE, EFFECT_LANGUAGE},
    {"-z", FORM_SEPARATE, EFFECT_NONE},
};

const size_t option_count = COUNT_OF(options);

static int compare_name(const void *word, const void *option)
{
    return strcmp(word, ((const struct option *)option)->name);
}

static const struct option *find_joined(const char *word)
{
    for (size_t i = 0; i < option_count; i++)
        if ((options[i].form & FORM_JOINED) && starts_with(word, options[i].name))
            return &options[i];
    return NULL;
}

/* GCC takes a long option by any prefix that is unambiguous, and refuses the other prefixes. */
static const struct option *find_abbreviated(const char *word)
{
    if (!starts_with(word, "--"))
        return NULL;
    for (size_t i = 0; i < option_count; i++)
        if (starts_with(options[i].name, word))
            return &options[i];
    return NULL;
}

const struct option *option_find(const char *word, const char **value)
{
    const struct option *option =
        bsearch(word, options, option_count, sizeof(options[0]), compare_name);

    *value = NULL;
    if (option && (option->form & FORM_SEPARATE || option->form == FORM_FLAG))
        return option;
    option = find_joined(word);
    if (!option)
        return find_abbreviated(word);
    *value = word + strlen(option->name);
    return option;
}
