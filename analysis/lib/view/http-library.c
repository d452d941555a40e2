#include "analysis/lib/view/http-library.h"

#include "analysis/lib/base/alloc.h"
#include "analysis/lib/base/late.h"

static const struct late_function functions[] = {
#define ROW(name) {"MHD_" #name, offsetof(struct microhttpd, name)},
    MICROHTTPD_FUNCTIONS(ROW)
#undef ROW
};

bool microhttpd_load(struct microhttpd *library, struct error *error)
{
    static const struct late_library microhttpd = {"libmicrohttpd.so.12",
                                                   "libmicrohttpd (Debian's libmicrohttpd12)",
                                                   functions, COUNT_OF(functions)};

    return late_load(&microhttpd, library, error);
}
