#include "runtime/flow/monitor/symbol.h"

#include <fcntl.h>
#include <link.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

/* A program with C++ actors has it. */
__attribute__((weak, visibility("default"))) char *__cxa_demangle(const char *, char *, size_t *,
                                                                  int *);

struct place {
    uintptr_t address; /* in memory, and then in the file */
    int descriptor;
};

struct image {
    const char *bytes;
    size_t size;
};

static int open_if_holder(struct dl_phdr_info *module, size_t size, void *data)
{
    struct place *place = data;
    uintptr_t address = place->address - module->dlpi_addr;

    (void)size;
    for (size_t i = 0; i < module->dlpi_phnum; i++) {
        const ElfW(Phdr) *segment = &module->dlpi_phdr[i];
        if (segment->p_type == PT_LOAD && address - segment->p_vaddr < segment->p_memsz) {
            place->address = address;
            place->descriptor = open(*module->dlpi_name ? module->dlpi_name : "/proc/self/exe",
                                     O_RDONLY | O_CLOEXEC);
            return 1;
        }
    }
    return 0;
}

/* NULL unless all of it is in the file. */
static const void *part_of(struct image image, size_t offset, size_t bytes)
{
    return offset <= image.size && bytes <= image.size - offset ? image.bytes + offset : NULL;
}

static const char *search_table(struct image image, const ElfW(Shdr) * table,
                                const ElfW(Shdr) * strings, uintptr_t address)
{
    const ElfW(Sym) *symbols = part_of(image, table->sh_offset, table->sh_size);
    const char *names = part_of(image, strings->sh_offset, strings->sh_size);

    if (!symbols || !names || !strings->sh_size || names[strings->sh_size - 1])
        return NULL;
    for (size_t i = 0; i < table->sh_size / sizeof *symbols; i++)
        if (symbols[i].st_value == address && ELF64_ST_TYPE(symbols[i].st_info) == STT_FUNC &&
            symbols[i].st_name < strings->sh_size)
            return names + symbols[i].st_name;
    return NULL;
}

static const char *search_image(struct image image, uintptr_t address)
{
    const ElfW(Ehdr) *header = part_of(image, 0, sizeof *header);
    const ElfW(Shdr) *sections =
        header ? part_of(image, header->e_shoff, header->e_shnum * sizeof *sections) : NULL;
    const char *name = NULL;

    for (size_t i = 0; sections && !name && i < header->e_shnum; i++)
        if ((sections[i].sh_type == SHT_SYMTAB || sections[i].sh_type == SHT_DYNSYM) &&
            sections[i].sh_link < header->e_shnum)
            name = search_table(image, &sections[i], &sections[sections[i].sh_link], address);
    return name;
}

static void copy_plainly(const char *symbol, char *name, size_t size)
{
    int status;

    snprintf(name, size, "%.*s", (int)strcspn(symbol, "."), symbol);
    char *demangled = __cxa_demangle && strncmp(name, "_Z", 2) == 0
                          ? __cxa_demangle(name, NULL, NULL, &status)
                          : NULL;
    const char *parameters = demangled ? strrchr(demangled, '(') : NULL;
    if (parameters)
        snprintf(name, size, "%.*s", (int)(parameters - demangled), demangled);
    free(demangled);
}

bool symbol_name(uintptr_t address, char *name, size_t size)
{
    struct place place = {address, -1};
    struct stat status;

    dl_iterate_phdr(open_if_holder, &place);
    if (place.descriptor < 0)
        return false;
    size_t bytes = fstat(place.descriptor, &status) == 0 ? (size_t)status.st_size : 0;
    void *file = mmap(NULL, bytes, PROT_READ, MAP_PRIVATE, place.descriptor, 0);
    close(place.descriptor);
    if (file == MAP_FAILED)
        return false;

    const char *symbol = search_image((struct image){file, bytes}, place.address);
    if (symbol)
        copy_plainly(symbol, name, size);
    munmap(file, bytes);
    return symbol != NULL;
}
