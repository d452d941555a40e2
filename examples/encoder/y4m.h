/* YUV4MPEG2 files, 8-bit 4:2:0. Bad input ends the program with a message. */
#ifndef Y4M_H
#define Y4M_H

#include <stdbool.h>
#include <stdio.h>

#include "picture.h"

struct y4m {
    FILE *file;
    const char *path;
    struct format format;
    long frames; /* read so far */
};

/* "-" is standard input. The caller closes the file. */
struct y4m y4m_open(const char *path);

/* Fills and pads a picture of the clip's format. False at the end of the clip. */
bool y4m_read(struct y4m *clip, struct picture *picture);

/* tags is appended to the header: "" or, for example, " XNOTE=text". */
void y4m_write_header(FILE *file, const struct format *format, const char *tags);
void y4m_write(FILE *file, const struct picture *picture);

#endif
