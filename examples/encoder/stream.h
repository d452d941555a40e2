/* The bitstream. Words are 32 bits, high byte first; ue and se are Exp-Golomb codes.
 *
 *   file       = "QVID" version width height rate_numerator rate_denominator packet*
 *   packet     = size, then that many bytes: macroblock*, in reading order, and zero bits
 *   macroblock = se(x) se(y) block*6       the vector, less that of the macroblock on the left
 *   block      = ue(count) (ue(zeros before it) se(level))*count       in zigzag order
 *
 * Each picture is predicted from the one before it, and the first from mid-grey. */
#ifndef STREAM_H
#define STREAM_H

#include <stdbool.h>
#include <stdio.h>

#include "picture.h"

enum {
    STREAM_HEADER_BYTES = 24,
    PACKET_HEADER_BYTES = 4,
};

/* All zero is an empty packet. The caller frees bytes. */
struct packet {
    uint8_t *bytes;
    size_t capacity;
    size_t bits;
};

/* Makes room for so many bytes in all. New ones are zero. */
void packet_reserve(struct packet *packet, size_t size);
void packet_clear(struct packet *packet);
size_t packet_size(const struct packet *packet);

void stream_write_header(FILE *file, const struct format *format);
void stream_write(FILE *file, const struct packet *packet);

/* Bad input ends the program with a message. stream_read is false at the end of the file. */
struct format stream_read_header(FILE *file, const char *path);
bool stream_read(FILE *file, const char *path, struct packet *packet);

#endif
