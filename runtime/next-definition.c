#include "runtime/next-definition.h"

#include "runtime/module-layout.h"

#include <gnu/libc-version.h>

struct search {
    const char *name;
    bool is_past_runtime;
    any_function *found;
};

/* The start of DT_GNU_HASH. A Bloom filter, the buckets and the symbols' hashes follow. */
struct hash_table {
    uint32_t bucket_count;
    uint32_t first_symbol;
    uint32_t filter_words;
    uint32_t filter_shift;
    ElfW(Addr) filter[];
};

/* The program may have a strcmp of its own, and this runs even when the runtime sleeps. */
static bool is_same_name(const char *a, const char *b)
{
    for (; *a && *a == *b; a++)
        b++;
    return *a == *b;
}

static uint32_t hash_of(const char *name)
{
    uint32_t hash = 5381;
    while (*name)
        hash = hash * 33 + (unsigned char)*name++;
    return hash;
}

static any_function *definition_in(const struct dl_phdr_info *module, const char *name)
{
    const struct hash_table *table = module_table(module, DT_GNU_HASH);
    const ElfW(Sym) *symbols = module_table(module, DT_SYMTAB);
    const char *names = module_table(module, DT_STRTAB);
    if (!table || !table->bucket_count || !symbols || !names)
        return NULL;

    const uint32_t *buckets = (const void *)&table->filter[table->filter_words];
    const uint32_t *hashes = &buckets[table->bucket_count];
    for (uint32_t i = buckets[hash_of(name) % table->bucket_count]; i; i++) {
        if (ELF64_ST_TYPE(symbols[i].st_info) == STT_FUNC && symbols[i].st_shndx != SHN_UNDEF &&
            is_same_name(names + symbols[i].st_name, name))
            return (any_function *)(module->dlpi_addr + symbols[i].st_value);
        if (hashes[i - table->first_symbol] & 1)
            break;
    }
    return NULL;
}

static int visit_module(struct dl_phdr_info *module, size_t size, void *data)
{
    static const char in_runtime;
    struct search *search = data;
    bool is_libc = module_contains(module, gnu_get_libc_version());

    (void)size;
    if (search->name && (search->is_past_runtime || is_libc))
        search->found = definition_in(module, search->name);
    search->is_past_runtime |= module_contains(module, &in_runtime);
    return search->found || is_libc;
}

any_function *next_definition(const char *name)
{
    struct search search = {.name = name};
    dl_iterate_phdr(visit_module, &search);
    return search.found;
}

bool runtime_precedes_libc(void)
{
    struct search search = {0};
    dl_iterate_phdr(visit_module, &search);
    return search.is_past_runtime;
}

/* The first module of the program's namespace is the only one without a name. */
static int note_if_nameless(struct dl_phdr_info *module, size_t size, void *is_nameless)
{
    (void)size;
    *(bool *)is_nameless = !*module->dlpi_name;
    return 1;
}

bool runtime_is_with_program(void)
{
    bool is_nameless = true;
    dl_iterate_phdr(note_if_nameless, &is_nameless);
    return is_nameless;
}

static int is_libc_with(struct dl_phdr_info *module, size_t size, void *address)
{
    (void)size;
    return module_contains(module, gnu_get_libc_version()) && module_contains(module, address);
}

bool is_in_libc(any_function *function)
{
    return dl_iterate_phdr(is_libc_with, (void *)(uintptr_t)function);
}
