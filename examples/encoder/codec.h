/* One picture to one packet, and back. stream.h has the syntax. */
#ifndef CODEC_H
#define CODEC_H

#include "block.h"
#include "stream.h"

/* The vector that best predicts the macroblock at (x, y), near the expected one. */
struct vector search_motion(const struct plane *source, const struct plane *reference, int x, int y,
                            struct vector expected);

/* Appends to the packet, and leaves in result what a decoder should make of it. */
void encode_picture(const struct picture *source, const struct picture *reference,
                    struct picture *result, struct packet *packet);

/* False if the packet is not one whole picture. */
bool decode_picture(const struct packet *packet, const struct picture *reference,
                    struct picture *result);

#endif
