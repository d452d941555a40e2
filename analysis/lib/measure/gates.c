#include "analysis/lib/measure/gates.h"

#include <fcntl.h>
#include <gelf.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "runtime/include/qosprof-abi.h"

struct symbol {
    const char *name;
    uint64_t address;
};

static struct text key_of(const char *path, const char *name)
{
    struct text key = {0};

    text_append_bytes(&key, path, strlen(path) + 1);
    text_append(&key, name);
    return key;
}

static void add_traits(struct map *map, const void *key, size_t key_size, size_t traits)
{
    size_t *value = map_at(map, key, key_size);
    *value = (*value == NO_INDEX ? 0 : *value) | traits;
}

static size_t traits_in(const struct map *map, const void *key, size_t key_size)
{
    size_t traits = map_get(map, key, key_size);
    return traits == NO_INDEX ? 0 : traits;
}

/* A part that GCC split off a twin, such as f.profiled.0.cold, counts as the twin. */
static size_t traits_by_name(const char *name, struct map *originals)
{
    const char *profiled = strstr(name, ".profiled.");
    const char *perforated = strstr(name, ".perforated.");

    if (profiled)
        add_traits(originals, name, (size_t)(profiled - name), SYMBOL_HAS_GATE);
    if (perforated)
        add_traits(originals, name, (size_t)(perforated - name),
                   SYMBOL_HAS_GATE | SYMBOL_HAS_SWITCHES);
    return profiled ? SYMBOL_IS_PROFILED_TWIN : 0;
}

/* A function may have several names, as a constructor has, and its twin takes only one of them. */
static void add_symbols(struct gates *gates, const char *path, const struct symbol *symbols,
                        size_t count)
{
    struct map originals = {0};
    struct map addresses = {0};

    for (const struct symbol *one = symbols; one < symbols + count; one++)
        add_traits(&addresses, &one->address, sizeof one->address,
                   traits_by_name(one->name, &originals));
    for (const struct symbol *one = symbols; one < symbols + count; one++)
        add_traits(&addresses, &one->address, sizeof one->address,
                   traits_in(&originals, one->name, strlen(one->name)));
    for (const struct symbol *one = symbols; one < symbols + count; one++) {
        struct text key = key_of(path, one->name);
        add_traits(&gates->symbols, key.data, key.length,
                   traits_in(&addresses, &one->address, sizeof one->address));
        free(key.data);
    }
    map_free(&originals);
    map_free(&addresses);
}

static void read_table(struct gates *gates, const char *path, Elf *elf, Elf_Scn *table)
{
    Elf_Data *data = elf_getdata(table, NULL);
    struct symbol *symbols = NULL;
    size_t count = 0;
    GElf_Shdr header;
    GElf_Sym entry;

    for (int i = 0; data && gelf_getshdr(table, &header) && gelf_getsym(data, i, &entry); i++) {
        const char *name = elf_strptr(elf, header.sh_link, entry.st_name);
        if (name && GELF_ST_TYPE(entry.st_info) == STT_FUNC && entry.st_shndx != SHN_UNDEF)
            *APPEND(symbols, count) = (struct symbol){name, entry.st_value};
    }
    if (symbols)
        add_symbols(gates, path, symbols, count);
    free(symbols);
}

static size_t read_sections(struct gates *gates, const char *path, Elf *elf)
{
    Elf_Scn *table = NULL;
    bool has_notes = false;
    GElf_Shdr header;
    size_t names;

    if (elf_getshdrstrndx(elf, &names) != 0)
        return 0;
    for (Elf_Scn *one = NULL; (one = elf_nextscn(elf, one)) && gelf_getshdr(one, &header);) {
        const char *name = elf_strptr(elf, names, header.sh_name);
        has_notes |= name && strcmp(name, QOSPROF_NOTE_SECTION) == 0;
        if (header.sh_type == SHT_SYMTAB)
            table = one;
    }
    if (has_notes && table)
        read_table(gates, path, elf, table);
    return has_notes && !table ? SYMBOL_IS_UNKNOWN : 0;
}

static size_t read_file(struct gates *gates, const char *path)
{
    int fd = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (fd < 0)
        return 0;

    elf_version(EV_CURRENT);
    Elf *elf = elf_begin(fd, ELF_C_READ, NULL);
    size_t traits = elf ? read_sections(gates, path, elf) : 0;
    elf_end(elf);
    close(fd);
    return traits;
}

unsigned gates_traits(struct gates *gates, const char *path, const char *name)
{
    size_t traits = map_get(&gates->files, path, strlen(path));

    if (traits == NO_INDEX) {
        traits = read_file(gates, path);
        *map_at(&gates->files, path, strlen(path)) = traits;
    }

    struct text key = key_of(path, name);
    traits |= traits_in(&gates->symbols, key.data, key.length);
    free(key.data);
    return (unsigned)traits;
}

void gates_free(struct gates *gates)
{
    map_free(&gates->files);
    map_free(&gates->symbols);
}
