#include "analysis/lib/search/journal.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "analysis/lib/base/alloc.h"
#include "analysis/lib/base/document.h"
#include "analysis/lib/base/file.h"
#include "runtime/common/encoding.h"

#define JOURNAL_FORMAT "qosprof-journal"
#define HEADING_START "{\"format\": \"" JOURNAL_FORMAT "\", "

enum {
    JOURNAL_VERSION = 1
};

/* The JSON that starts on the next line, or NULL if there is none. It may fill several lines, as jq
 * leaves it. `*offset` stays before it if its last line is torn. */
static json_t *read_line(const struct text *content, size_t *offset)
{
    *offset += strspn(content->data + *offset, "\r\n \t");

    struct span rest =
        utf8_unmarked((struct span){content->data + *offset, content->length - *offset});
    json_error_t fault;
    json_t *value = json_loadb(rest.text, rest.length, JSON_DISABLE_EOF_CHECK, &fault);
    size_t length = value ? (size_t)fault.position : 0;
    const char *end = memchr(rest.text + length, '\n', rest.length - length);

    if (!end) {
        json_decref(value);
        return NULL;
    }
    *offset = (size_t)(end + 1 - content->data);
    return value;
}

static bool has_text(const json_t *object, const char *key, const char *text)
{
    const char *found = json_string_value(json_object_get(object, key));
    return found && strcmp(found, text) == 0;
}

static bool is_torn_heading(const struct text *content)
{
    size_t length =
        content->length < strlen(HEADING_START) ? content->length : strlen(HEADING_START);
    return !memchr(content->data, '\n', content->length) &&
           memcmp(content->data, HEADING_START, length) == 0;
}

static bool check_heading(struct journal *journal, struct error *error)
{
    size_t offset = 0;
    journal->was_utf16 = file_decode(&journal->content);
    if (journal->content.length == 0 || is_torn_heading(&journal->content))
        return true;

    json_t *heading = read_line(&journal->content, &offset);
    bool is_journal = has_text(heading, "format", JOURNAL_FORMAT);
    json_int_t version = json_natural(json_object_get(heading, "version"));
    json_decref(heading);
    if (!is_journal)
        return error_set(error,
                         "%s: found something else, expected a journal as a search wrote it; "
                         "remove it, or name another file with --journal",
                         journal->path);
    return version == JOURNAL_VERSION ||
           error_set(error, "%s: found a journal of version %" JSON_INTEGER_FORMAT ", expected %d",
                     journal->path, version, JOURNAL_VERSION);
}

/* A lock of this kind does not pass to the processes that watch over trials, which may outlive a
 * killed search by a moment. A file system without locks is no reason to stop. */
static bool lock(const struct journal *journal, struct error *error)
{
    struct flock whole = {.l_type = F_WRLCK, .l_whence = SEEK_SET};
    struct stat status;
    if (fstat(journal->fd, &status) != 0 || !S_ISREG(status.st_mode))
        return error_set(error, "%s: a journal must be a regular file", journal->path);
    if (fcntl(journal->fd, F_SETLK, &whole) != 0 && (errno == EACCES || errno == EAGAIN))
        return error_set(error, "%s: another search is using this journal", journal->path);
    return true;
}

static void let_go(struct journal *journal)
{
    close(journal->fd);
    journal->fd = -1;
}

bool journal_open(struct journal *journal, const char *path, struct error *error)
{
    *journal = (struct journal){.path = path, .fd = -1, .records = json_object()};
    if (!path)
        return true;
    journal->fd = open(path, O_RDWR | O_APPEND | O_CREAT | O_CLOEXEC | O_NOCTTY, 0666);
    if (journal->fd < 0)
        return error_set_errno(error, "%s", path);
    if (lock(journal, error) &&
        file_read_open(journal->fd, path, DOCUMENT_LIMIT_BYTES, &journal->content, error) &&
        check_heading(journal, error))
        return true;
    let_go(journal);
    return false;
}

/* Takes over the line. */
static bool append(struct journal *journal, char *line, struct error *error)
{
    size_t length = strlen(line);
    errno = ENOSPC; /* what a short write means */
    bool ok = write(journal->fd, line, length) == (ssize_t)length ||
              error_set_errno(error, "%s", journal->path);
    free(line);
    if (!ok)
        let_go(journal);
    return ok;
}

/* A line that is damaged costs only its own trial. Returns where the whole lines end. */
static size_t take_records(struct journal *journal, size_t offset)
{
    for (size_t start = 0; start != offset;) {
        start = offset;
        json_t *record = read_line(&journal->content, &offset);
        const char *key = json_string_value(json_object_get(record, "key"));
        if (key)
            json_object_set(journal->records, key, record);
        json_decref(record);
    }
    return offset;
}

/* In UTF-8, as the records to come will be. A new file would not be the one that is locked. */
static bool rewrite(struct journal *journal, size_t length, struct error *error)
{
    if (ftruncate(journal->fd, 0) != 0)
        return error_set_errno(error, "%s", journal->path);
    journal->content.data[length] = '\0';
    return append(journal, text_take(&journal->content), error);
}

bool journal_resume(struct journal *journal, uint64_t identity, bool *was_stale,
                    struct error *error)
{
    char digits[17];
    size_t offset = 0;
    json_t *heading = journal->content.length ? read_line(&journal->content, &offset) : NULL;

    snprintf(digits, sizeof digits, "%016" PRIx64, identity);
    bool matches = has_text(heading, "identity", digits);
    *was_stale = heading && !matches;
    json_decref(heading);
    offset = matches ? take_records(journal, offset) : 0;
    if (matches && journal->was_utf16)
        return rewrite(journal, offset, error);
    free(text_take(&journal->content));
    if (ftruncate(journal->fd, (off_t)offset) != 0)
        return error_set_errno(error, "%s", journal->path);
    return matches || append(journal,
                             xformat(HEADING_START "\"version\": %d, \"identity\": \"%s\"}\n",
                                     JOURNAL_VERSION, digits),
                             error);
}

const json_t *journal_find(const struct journal *journal, const char *key)
{
    return json_object_get(journal->records, key);
}

bool journal_add(struct journal *journal, const char *key, json_t *record, struct error *error)
{
    json_object_set_new(record, "key", json_text(key));
    json_object_set_new_nocheck(journal->records, key, record);
    if (journal->fd < 0)
        return true;
    char *encoded = checked(json_dumps(record, JSON_REAL_PRECISION(17)));
    char *line = xformat("%s\n", encoded);
    free(encoded);
    return append(journal, line, error);
}

void journal_close(struct journal *journal)
{
    if (journal->fd >= 0) {
        if (lseek(journal->fd, 0, SEEK_END) == 0)
            unlink(journal->path);
        let_go(journal);
    }
    free(journal->content.data);
    json_decref(journal->records);
}
