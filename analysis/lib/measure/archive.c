#include "analysis/lib/measure/archive.h"

#include <fcntl.h>
#include <gelf.h>
#include <unistd.h>

static void add_sources(Elf *member, struct strings *sources)
{
    GElf_Shdr header;
    GElf_Sym symbol;

    for (Elf_Scn *section = NULL; (section = elf_nextscn(member, section));) {
        if (!gelf_getshdr(section, &header) || header.sh_type != SHT_SYMTAB)
            continue;
        Elf_Data *symbols = elf_getdata(section, NULL);
        for (int i = 0; gelf_getsym(symbols, i, &symbol); i++) {
            const char *name = elf_strptr(member, header.sh_link, symbol.st_name);
            if (GELF_ST_TYPE(symbol.st_info) == STT_FILE && name && *name)
                strings_add(sources, base_name(name));
        }
    }
}

struct strings archive_sources(const char *path)
{
    struct strings sources = {0};
    int fd = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);

    if (fd < 0)
        return sources;
    elf_version(EV_CURRENT);
    Elf *archive = elf_begin(fd, ELF_C_READ, NULL);
    Elf_Cmd next = elf_kind(archive) == ELF_K_AR ? ELF_C_READ : ELF_C_NULL;
    for (Elf *member; (member = elf_begin(fd, next, archive)); elf_end(member)) {
        add_sources(member, &sources);
        next = elf_next(member);
    }
    elf_end(archive);
    close(fd);
    return sources;
}
