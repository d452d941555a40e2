#include "t/unit/analysis/support.h"

#include <elf.h>

#include "analysis/lib/program/libraries.h"
#include "analysis/lib/program/program.h"

TestSuite(program, .init = enter_scratch, .fini = leave_scratch);

#define CATALOG                                                                                    \
    "1\00011\0002\0"                                                                               \
    "b\0a\0f\0c\0002\0a.c\0004\0009\0\0009\0not-counted\0"                                         \
    "a\0000\0f\0c\0001\0a.c\0003\0005\0\00015\0"

struct image {
    Elf64_Ehdr header;
    Elf64_Phdr segments[2];
    Elf64_Dyn dynamic[3];
    Elf64_Nhdr note;
    char name[sizeof QOSPROF_NOTE_NAME];
    char catalog[(sizeof CATALOG + 7) / 8 * 8 + 4];
};

static Elf64_Phdr segment(uint32_t type, size_t offset, size_t size)
{
    return (Elf64_Phdr){.p_type = type, .p_offset = offset, .p_filesz = size, .p_align = 4};
}

/* For no processor, so that no loader is ever asked about it. */
static struct image make_image(void)
{
    size_t note_size = sizeof(Elf64_Nhdr) + sizeof QOSPROF_NOTE_NAME + (sizeof CATALOG + 3) / 4 * 4;
    return (struct image){
        .header = {.e_ident = {ELFMAG0, ELFMAG1, ELFMAG2, ELFMAG3, ELFCLASS64, ELFDATA2LSB, 1},
                   .e_type = ET_EXEC,
                   .e_machine = EM_NONE,
                   .e_version = EV_CURRENT,
                   .e_phoff = offsetof(struct image, segments),
                   .e_phentsize = sizeof(Elf64_Phdr),
                   .e_phnum = 2},
        .segments = {segment(PT_DYNAMIC, offsetof(struct image, dynamic), 3 * sizeof(Elf64_Dyn)),
                     segment(PT_NOTE, offsetof(struct image, note), note_size)},
        .note = {sizeof QOSPROF_NOTE_NAME, sizeof CATALOG, QOSPROF_NOTE_CATALOG},
        .name = QOSPROF_NOTE_NAME,
        .catalog = CATALOG,
    };
}

static bool load(const struct image *image, size_t size, struct program *program,
                 struct error *error)
{
    write_bytes("image", image, size);
    return program_load("./image", program, error);
}

Test(program, has_its_loops_in_source_order)
{
    struct image image = make_image();
    struct program program;
    struct error error;

    cr_assert(load(&image, sizeof image, &program, &error), "%s", error.message);
    cr_assert(program.is_instrumented && program.loop_count == 2 && program.gaps.count == 0);
    cr_expect_str_eq(program.loops[0].name, "f@1");
    cr_expect(program.loops[0].parent == NO_INDEX && !program.loops[0].reason);
    cr_expect(program.loops[1].parent == 0 && program.loops[1].line == 4);
    cr_expect_str_eq(program.loops[1].reason, "not-counted");
    program_free(&program);
}

Test(program, says_why_its_libraries_are_not_listed)
{
    static const char *const causes[] = {"another kind of processor", "audit libraries"};
    struct image image = make_image();
    struct program program;
    struct error error;

    for (size_t i = 0; i < COUNT_OF(causes); i++) {
        image.dynamic[i].d_tag = i == 0 ? DT_NEEDED : DT_AUDIT;
        cr_assert(load(&image, sizeof image, &program, &error));
        cr_assert(program.loop_count == 2 && program.gaps.count == 1);
        EXPECT_CONTAINS(program.gaps.items[0], causes[i]);
        program_free(&program);
    }
}

Test(program, is_refused_wherever_it_is_cut_short)
{
    struct image image = make_image();
    struct program program;
    struct error error;

    for (size_t size = SELFMAG; size < offsetof(struct image, catalog) + sizeof CATALOG; size++) {
        cr_assert_not(load(&image, size, &program, &error), "%zu bytes pass", size);
        EXPECT_CONTAINS(error.message, "./image: found an ELF file that is damaged or cut short");
    }
}

Test(program, of_another_version_is_refused)
{
    struct image image = make_image();
    struct program program;
    struct error error;

    image.catalog[0] = '3';
    cr_assert_not(load(&image, sizeof image, &program, &error));
    EXPECT_CONTAINS(error.message, "another version of QoSProf; build it again");
}

Test(program, gains_no_loop_from_a_damaged_byte)
{
    for (size_t i = 0; i < sizeof(struct image); i++) {
        struct image image = make_image();
        struct program program;
        struct error error;
        ((unsigned char *)&image)[i] ^= 0xff;
        if (load(&image, sizeof image, &program, &error))
            cr_expect_leq(program.loop_count, 2);
        else
            EXPECT_CONTAINS(error.message, "./image: ");
        program_free(&program);
    }
}

Test(program, has_the_libraries_that_the_loader_lists)
{
    struct libraries libraries = {0};

    libraries_parse("\tlinux-vdso.so.1 (0x00007ffc)\n"
                    "./p: /lib/a.so: no version information available (required by ./p)\n"
                    "\tliba.so => /my libs (old)/liba.so (0x00007f01)\n"
                    "\tlibb.so => not found\n"
                    "\t./libc.so (0x00007f02)\n"
                    "\tlibb.so => not found\n",
                    &libraries);
    cr_assert(libraries.paths.count == 2 && libraries.missing.count == 1);
    cr_expect_str_eq(libraries.paths.items[0], "/my libs (old)/liba.so");
    cr_expect_str_eq(libraries.paths.items[1], "./libc.so");
    cr_expect_str_eq(libraries.missing.items[0], "libb.so");
    libraries_free(&libraries);
}
