/* Estimates the area of the Mandelbrot set from a grid over its upper half. */
#include <stdbool.h>
#include <stdio.h>

enum {
    ROWS = 200,
    COLUMNS = 400,
    STEPS = 500,
};

static bool stays_bounded(double real, double imaginary)
{
    double x = 0;
    double y = 0;

    for (int step = 0; step < STEPS; step++) {
        double next_x = x * x - y * y + real;

        y = 2 * x * y + imaginary;
        x = next_x;
        if (x * x + y * y > 4)
            return false;
    }
    return true;
}

int main(void)
{
    const double side = 2.5;
    long inside = 0;
    long tried = 0;

    for (int row = 0; row < ROWS; row++)
        for (int column = 0; column < COLUMNS; column++) {
            inside +=
                stays_bounded(side * (column + 0.5) / COLUMNS - 2, side / 2 * (row + 0.5) / ROWS);
            tried++;
        }
    printf("%.3f\n", side * side * (double)inside / (double)tried);
}
