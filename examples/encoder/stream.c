#include "stream.h"

#include <arpa/inet.h>
#include <limits.h>
#include <string.h>

#include "util.h"

enum {
    MAGIC = 0x51564944, /* QVID */
    VERSION = 1,
    MAX_PACKET_BYTES = 1 << 30,
};

void packet_reserve(struct packet *packet, size_t size)
{
    if (size <= packet->capacity)
        return;
    size += packet->capacity;
    packet->bytes = reallocate(packet->bytes, size);
    memset(packet->bytes + packet->capacity, 0, size - packet->capacity);
    packet->capacity = size;
}

size_t packet_size(const struct packet *packet)
{
    return (packet->bits + 7) / 8;
}

void packet_clear(struct packet *packet)
{
    if (packet->bytes)
        memset(packet->bytes, 0, packet_size(packet));
    packet->bits = 0;
}

static void write_word(FILE *file, uint32_t word)
{
    word = htonl(word);
    fwrite(&word, sizeof(word), 1, file);
}

static int read_word(FILE *file, const char *path, const char *what, uint32_t min, uint32_t max)
{
    uint32_t word;

    if (fread(&word, sizeof(word), 1, file) != 1)
        fail("%s: found the end of the file; expected %s", path, what);
    word = ntohl(word);
    if (word < min || word > max)
        fail("%s: found %u; expected %s", path, word, what);
    return (int)word;
}

void stream_write_header(FILE *file, const struct format *format)
{
    write_word(file, MAGIC);
    write_word(file, VERSION);
    write_word(file, format->width);
    write_word(file, format->height);
    write_word(file, format->rate_numerator);
    write_word(file, format->rate_denominator);
}

struct format stream_read_header(FILE *file, const char *path)
{
    struct format format;

    read_word(file, path, "QVID, as encode writes it", MAGIC, MAGIC);
    read_word(file, path, "version 1", VERSION, VERSION);
    format.width = read_word(file, path, "a width from 1 to 16384", 1, MAX_SIDE);
    format.height = read_word(file, path, "a height from 1 to 16384", 1, MAX_SIDE);
    format.rate_numerator = read_word(file, path, "a frame rate", 1, INT_MAX);
    format.rate_denominator = read_word(file, path, "a frame rate", 1, INT_MAX);
    return format;
}

void stream_write(FILE *file, const struct packet *packet)
{
    write_word(file, packet_size(packet));
    fwrite(packet->bytes, 1, packet_size(packet), file);
}

bool stream_read(FILE *file, const char *path, struct packet *packet)
{
    if (ungetc(getc(file), file) == EOF)
        return false;
    size_t size = read_word(file, path, "a packet's size, up to 1 GiB", 1, MAX_PACKET_BYTES);
    packet_reserve(packet, size);
    packet->bits = 8 * size;
    if (fread(packet->bytes, size, 1, file) != 1)
        fail("%s: a packet is cut short; expected %zu bytes", path, size);
    return true;
}
