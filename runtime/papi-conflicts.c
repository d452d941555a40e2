#include "runtime/papi-conflicts.h"

#include "runtime/common/text.h"
#include "runtime/module-layout.h"

#include <dlfcn.h>
#include <string.h>

#pragma weak dlsym
#pragma weak dladdr1

struct search {
    const void *malloc_address;
    const char *module;
    const char *reason;
};

/* The names of the symbols that a module defines or wants. */
static struct span symbol_names(const struct dl_phdr_info *module)
{
    const char *names = module_table(module, DT_STRTAB);
    return names ? (struct span){names, module_entry(module, DT_STRSZ)} : span_of("");
}

static bool mentions(struct span names, const char *text)
{
    return memmem(names.text, names.length, text, strlen(text)) != NULL;
}

/* A probe inside a malloc that holds its lock would call PAPI, or wait for a thread that is in
 * PAPI, which calls that malloc. */
static int examine(struct dl_phdr_info *module, size_t size, void *data)
{
    struct search *search = data;
    struct span names = symbol_names(module);

    (void)size;
    if (strstr(module->dlpi_name, "libpapi.so"))
        return 0;
    search->module = *module->dlpi_name ? module->dlpi_name : "the program";
    if (mentions(names, "PAPI_start") || mentions(names, "PAPI_hl_") || mentions(names, "papif_"))
        search->reason = "uses PAPI itself, and PAPI cannot serve two users in a thread";
    else if (module_contains(module, search->malloc_address) && mentions(names, "__qosprof_"))
        search->reason = "has both its own malloc and code built with qcc, so PAPI could deadlock";
    return search->reason != NULL;
}

/* NULL for the stub that stands for malloc in a fixed-address program that takes its address. */
static const void *find_malloc(void)
{
    void *address = dlsym(RTLD_DEFAULT, "malloc");
    const ElfW(Sym) *symbol = NULL;
    Dl_info place;

    if (!dladdr1 || !dladdr1(address, &place, (void **)&symbol, RTLD_DL_SYMENT))
        return NULL;
    return symbol && symbol->st_shndx != SHN_UNDEF ? address : NULL;
}

const char *papi_find_conflict(struct arena *arena)
{
    struct search search = {.malloc_address = find_malloc()};

    if (!dl_iterate_phdr(examine, &search))
        return NULL;

    const char *text = arena_format(arena, "%.300s %s", search.module, search.reason);
    return text ? text : "this program cannot use PAPI";
}
