/* Reads segments and never sections, as the loader does, so stripping changes nothing. */
#include "analysis/lib/program/module.h"

#include <errno.h>
#include <fcntl.h>
#include <gelf.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "analysis/lib/base/text.h"
#include "runtime/common/notes.h"

#define NATIVE_BYTE_ORDER (__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__ ? ELFDATA2LSB : ELFDATA2MSB)

static const char expected[] = "expected a program or a shared library built with qcc or q++";

static bool refuse_damage(struct error *error)
{
    return error_set(error, "found an ELF file that is damaged or cut short, %s", expected);
}

static bool refuse_other_file(int fd, struct error *error)
{
    char head[1024] = {0};
    ssize_t length = pread(fd, head, sizeof head - 1, 0);

    if (starts_with(head, "#!") && strstr(head, "libtool"))
        return error_set(error, "found libtool's wrapper script; the program itself is in the "
                                "folder .libs beside it");
    if (starts_with(head, "#!"))
        return error_set(error, "found a script, which has no compiled loops; name the program "
                                "that it runs (`qosprof record` takes the script as it is)");
    if (starts_with(head, ELFMAG))
        return refuse_damage(error);
    if (starts_with(head, "!<arch>\n") || starts_with(head, "!<thin>\n"))
        return error_set(error, "found a static library; loops get their numbers in the program "
                                "that it is linked into, so name that");
    return error_set(error, "found %s, %s",
                     length == 0 ? "an empty file" : "a file that is not ELF", expected);
}

static bool check_header(const GElf_Ehdr *header, struct error *error)
{
    if (header->e_type == ET_REL)
        return error_set(error, "found an object file; loops get their numbers in the program that "
                                "it is linked into, so name that");
    if (header->e_type != ET_EXEC && header->e_type != ET_DYN)
        return error_set(error, "found %s, %s",
                         header->e_type == ET_CORE ? "a core dump" : "another kind of ELF file",
                         expected);
    if (header->e_ident[EI_DATA] != NATIVE_BYTE_ORDER)
        return error_set(error, "found a program of the other byte order, which this qosprof "
                                "cannot read");
    return true;
}

static void read_dynamic(Elf_Data *entries, struct module *module)
{
    GElf_Dyn entry;

    for (int i = 0; gelf_getdyn(entries, i, &entry) && entry.d_tag != DT_NULL; i++) {
        module->needs_libraries |= entry.d_tag == DT_NEEDED;
        module->has_auditors |= entry.d_tag == DT_AUDIT || entry.d_tag == DT_DEPAUDIT;
    }
}

static bool read_segment(Elf *elf, const GElf_Phdr *segment, struct catalog *catalog,
                         struct module *module, struct error *error)
{
    bool is_dynamic = segment->p_type == PT_DYNAMIC;
    if (segment->p_filesz == 0 || !(is_dynamic || (segment->p_type == PT_NOTE && catalog)))
        return true;

    Elf_Data *data = elf_getdata_rawchunk(elf, (int64_t)segment->p_offset, segment->p_filesz,
                                          is_dynamic ? ELF_T_DYN : ELF_T_BYTE);
    if (!data)
        return refuse_damage(error);
    if (is_dynamic) {
        read_dynamic(data, module);
        return true;
    }

    struct notes notes = {
        .bytes = data->d_buf, .size = data->d_size, .alignment = segment->p_align};
    for (struct note note; notes_next(&notes, &note);) {
        module->is_instrumented = true;
        module->is_baked |= note.type == QOSPROF_NOTE_BAKED;
    }
    const char *problem = catalog_add_notes(catalog, data->d_buf, data->d_size, segment->p_align);
    return !problem || error_set(error, "%s; build it again", problem);
}

static bool read_segments(Elf *elf, uint64_t file_bytes, struct catalog *catalog,
                          struct module *module, struct error *error)
{
    size_t count;
    if (elf_getphdrnum(elf, &count) != 0 || count == 0)
        return refuse_damage(error);

    for (size_t i = 0; i < count; i++) {
        GElf_Phdr segment;
        if (!gelf_getphdr(elf, (int)i, &segment) || segment.p_filesz > file_bytes ||
            (segment.p_filesz > 0 && segment.p_offset > file_bytes - segment.p_filesz))
            return refuse_damage(error);
        if (!read_segment(elf, &segment, catalog, module, error))
            return false;
    }
    return !catalog || catalog_end_module(catalog) || error_set(error, "out of memory");
}

static bool read_file(int fd, struct catalog *catalog, struct module *module, struct error *error)
{
    struct stat status;
    if (fstat(fd, &status) != 0 || !S_ISREG(status.st_mode))
        return error_set(error, "found a folder, a pipe or a device, %s", expected);

    elf_version(EV_CURRENT);
    Elf *elf = elf_begin(fd, ELF_C_READ, NULL);
    GElf_Ehdr header;
    bool ok;
    if (elf && elf_kind(elf) == ELF_K_ELF && gelf_getehdr(elf, &header)) {
        *module =
            (struct module){.machine = header.e_machine, .word_class = header.e_ident[EI_CLASS]};
        ok = check_header(&header, error) &&
             read_segments(elf, (uint64_t)status.st_size, catalog, module, error);
    } else {
        ok = refuse_other_file(fd, error);
    }
    elf_end(elf);
    return ok;
}

bool module_read(const char *path, struct catalog *catalog, struct module *module,
                 struct error *error)
{
    int fd = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (fd < 0)
        return error_set_errno(error, "%s", path);

    bool ok = read_file(fd, catalog, module, error) || error_prefix(error, "%s", path);
    close(fd);
    return ok;
}
