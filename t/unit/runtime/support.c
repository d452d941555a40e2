#include "support.h"

#include <fcntl.h>
#include <ftw.h>
#include <stdarg.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

static size_t blocks_left = SIZE_MAX;
static char *scratch;
static off_t messages_taken;

static void *acquire(size_t bytes)
{
    if (!blocks_left)
        return NULL;
    blocks_left--;
    return malloc(bytes);
}

static void release(void *block, size_t bytes)
{
    (void)bytes;
    free(block);
}

struct arena test_arena = {.acquire = acquire, .release = release};

void limit_test_arena(size_t blocks)
{
    blocks_left = blocks;
}

uint64_t test_random(void)
{
    static uint64_t state;
    return hash_mix(++state);
}

void enter_scratch(void)
{
    const char *parent = getenv("TMPDIR");
    scratch = arena_format(&test_arena, "%s/qosprof-XXXXXX", parent ? parent : "/tmp");
    cr_assert(mkdtemp(scratch) && chdir(scratch) == 0);
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *place)
{
    (void)status;
    (void)kind;
    (void)place;
    return remove(path);
}

void leave_scratch(void)
{
    nftw(scratch, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
}

void capture_messages(void)
{
    cr_assert_eq(dup2(memfd_create("messages", 0), STDERR_FILENO), STDERR_FILENO);
}

static const char *read_from(int descriptor, off_t start)
{
    struct stat status;
    cr_assert_eq(fstat(descriptor, &status), 0);
    size_t length = (size_t)(status.st_size - start);
    char *text = arena_allocate(&test_arena, length + 1, 1);
    cr_assert_eq(pread(descriptor, text, length, start), (ssize_t)length);
    return text;
}

const char *take_messages(void)
{
    const char *text = read_from(STDERR_FILENO, messages_taken);
    messages_taken += (off_t)strlen(text);
    return text;
}

size_t count_lines(const char *text)
{
    size_t count = 0;
    for (; *text; text++)
        count += *text == '\n';
    return count;
}

void write_text(const char *path, const char *text)
{
    FILE *file = fopen(path, "w");
    cr_assert(file && fputs(text, file) >= 0 && fclose(file) == 0);
}

const char *read_text(const char *path)
{
    int descriptor = open(path, O_RDONLY);
    cr_assert_geq(descriptor, 0, "%s is missing", path);
    const char *text = read_from(descriptor, 0);
    close(descriptor);
    return text;
}

static void add_field(struct test_note *note, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    size_t room = sizeof note->bytes - note->size;
    note->size += (size_t)vsnprintf(note->bytes + note->size, room, format, arguments) + 1;
    va_end(arguments);
}

static void add_loop(struct test_note *note, const struct test_loop *loop)
{
    add_field(note, "%016lx", loop->key);
    add_field(note, "%016lx", loop->parent);
    add_field(note, "%s", loop->function);
    add_field(note, "%016lx", loop->signature);
    add_field(note, "%u", loop->ordinal);
    add_field(note, "%s", loop->file);
    add_field(note, "%u", loop->line);
    add_field(note, "%u", loop->ordinal);
    add_field(note, "%s", "");
    add_field(note, "%u", loop->reason ? loop->strategies : STRATEGY_ALL);
    add_field(note, "%s", loop->reason ? loop->reason : "");
}

struct test_note make_note(const struct test_loop *loops, size_t count)
{
    uint32_t header[] = {sizeof QOSPROF_NOTE_NAME, 0, QOSPROF_NOTE_CATALOG};
    struct test_note note = {.size = sizeof header};

    add_field(&note, QOSPROF_NOTE_NAME);
    size_t start = note.size;
    add_field(&note, "%d", QOSPROF_CATALOG_VERSION);
    add_field(&note, "%d", QOSPROF_FIELDS_REQUIRED);
    add_field(&note, "%zu", count);
    for (size_t i = 0; i < count; i++)
        add_loop(&note, &loops[i]);
    header[1] = (uint32_t)(note.size - start);
    memcpy(note.bytes, header, sizeof header);
    return note;
}

void add_unit(struct catalog *catalog, const struct test_loop *loops, size_t count)
{
    struct test_note note = make_note(loops, count);
    cr_assert_null(catalog_add_notes(catalog, note.bytes, note.size, 4));
}

void add_module(struct catalog *catalog, const struct test_loop *loops, size_t count)
{
    add_unit(catalog, loops, count);
    cr_assert(catalog_end_module(catalog));
}
