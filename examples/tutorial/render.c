/* Renders a film of a Julia set, as one tall PGM picture. It knows nothing of QoSProf. */
#include <math.h>
#include <stdio.h>

enum {
    FRAMES = 8,
    SIDE = 48,
    SAMPLES = 16,
    STEPS = 32
};

/* How long the point stays near the origin, from 0 to 1. */
static double escape(double x, double y, double twist)
{
    int step;
    for (step = 0; step < STEPS && x * x + y * y < 4; step++) {
        double next = x * x - y * y - 0.6;
        y = 2 * x * y + twist;
        x = next;
    }
    return (double)step / STEPS;
}

/* The mean of several points in the pixel, which smooths its edges. */
static int shade(int column, int row, double twist)
{
    double light = 0;
    for (int i = 0; i < SAMPLES; i++) {
        double x = column + (i + 0.5) / SAMPLES, y = row + i * 5 % SAMPLES / (double)SAMPLES;
        light += escape(3 * x / SIDE - 1.5, 3 * y / SIDE - 1.5, twist);
    }
    return (int)(255 * sqrt(light / SAMPLES));
}

void draw_frame(int frame, FILE *film)
{
    unsigned char pixels[SIDE * SIDE] = {0};
    for (int row = 0; row < SIDE; row++)
        for (int column = 0; column < SIDE; column++)
            pixels[row * SIDE + column] = shade(column, row, 0.05 * frame);
    fwrite(pixels, 1, sizeof pixels, film);
}

int main(int argc, char **argv)
{
    FILE *film = argc == 2 ? fopen(argv[1], "wb") : NULL;
    if (!film) {
        fputs("usage: render FILM.pgm, a file that can be written\n", stderr);
        return 2;
    }
    fprintf(film, "P5 %d %d 255\n", SIDE, SIDE * FRAMES);
    for (int frame = 0; frame < FRAMES; frame++)
        draw_frame(frame, film);
    return fclose(film) != 0;
}
