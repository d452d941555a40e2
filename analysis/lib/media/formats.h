/* What the readers of pictures share. Private to this folder. */
#ifndef QOSPROF_MEDIA_FORMATS_H
#define QOSPROF_MEDIA_FORMATS_H

#include "analysis/lib/media/picture.h"

/* Each takes picture_read's arguments, with a zeroed picture. */
typedef bool picture_reader(struct span file, const struct picture *like, struct picture *picture,
                            struct error *error);
picture_reader read_png, read_jpeg, read_pnm, read_y4m;

/* Gives the picture 1 to 4 interleaved planes, of big-endian samples if the peak needs two bytes.
 */
void picture_interleave(struct picture *picture, size_t width, size_t height, size_t channels,
                        unsigned peak);

/* To be asked once the planes are known, and before any size is worked out from them. */
bool picture_check_shape(const struct picture *picture, const struct picture *like,
                         struct error *error);

/* Makes room for a picture's one frame. */
unsigned char *picture_allocate(struct picture *picture);

/* Takes a frame off the front of `rest`. */
bool picture_take_frame(struct picture *picture, const struct picture *like, struct span *rest,
                        struct error *error);

#endif
