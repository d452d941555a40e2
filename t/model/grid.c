/* A component whose cost grows with the square of its argument. */
#include <qosprof.h>

static unsigned cells[1 << 16];

unsigned grid_sum(int side)
{
    unsigned sum = 0;

    QOSPROF_PARAMETER("side", side);
    for (int y = 0; y < side; y++)
        for (int x = 0; x < side; x++)
            sum = sum * 31 + cells[y * side + x]++;
    return sum;
}
