#include "analysis/lib/xml/library.h"

#include "analysis/lib/base/alloc.h"
#include "analysis/lib/base/late.h"

#if LIBXML_VERSION >= 21400
#define LIBXML_FILE "libxml2.so.16"
#else
#define LIBXML_FILE "libxml2.so.2"
#endif

static const struct late_function functions[] = {
#define ROW(name) {"xml" #name, offsetof(struct libxml, name)},
    LIBXML_FUNCTIONS(ROW)
#undef ROW
};

bool libxml_load(struct libxml *library, struct error *error)
{
    static const struct late_library libxml = {LIBXML_FILE, "libxml2", functions,
                                               COUNT_OF(functions)};

    return late_load(&libxml, library, error);
}
