/* Renders spheres with shadows and reflections, in four threads that take rows from one counter. */
#include "picture.h"

#include <math.h>
#include <pthread.h>
#include <stdatomic.h>

enum {
    THREADS = 4,
    SPHERES = 26,
    BOUNCES = 3,
    SAMPLES = 2
};

struct vector {
    double x, y, z;
};

struct ray {
    struct vector origin, direction;
};

struct sphere {
    struct vector centre, colour;
    double radius, shine;
};

static struct sphere spheres[SPHERES];
static unsigned char image[HEIGHT][WIDTH][3];
static atomic_int next_row;

static struct vector add(struct vector a, struct vector b)
{
    return (struct vector){a.x + b.x, a.y + b.y, a.z + b.z};
}

static struct vector scale(struct vector a, double factor)
{
    return (struct vector){a.x * factor, a.y * factor, a.z * factor};
}

static struct vector subtract(struct vector a, struct vector b)
{
    return (struct vector){a.x - b.x, a.y - b.y, a.z - b.z};
}

static double dot(struct vector a, struct vector b)
{
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static struct vector unit(struct vector a)
{
    return scale(a, 1 / sqrt(dot(a, a)));
}

static double distance_to(const struct sphere *sphere, const struct ray *ray)
{
    struct vector offset = subtract(sphere->centre, ray->origin);
    double along = dot(offset, ray->direction);
    double inside = along * along - dot(offset, offset) + sphere->radius * sphere->radius;
    if (inside < 0)
        return INFINITY;
    double distance = along - sqrt(inside);
    return distance > 1e-6 ? distance : INFINITY;
}

static const struct sphere *first_hit(const struct ray *ray, double *distance)
{
    const struct sphere *nearest = NULL;
    *distance = INFINITY;
    for (int i = 0; i < SPHERES; i++) {
        double candidate = distance_to(&spheres[i], ray);
        if (candidate < *distance) {
            *distance = candidate;
            nearest = &spheres[i];
        }
    }
    return nearest;
}

static double light_at(struct vector point, struct vector normal)
{
    struct ray to_sun = {point, unit((struct vector){-1, 2, -1})};
    double facing = dot(normal, to_sun.direction), distance;
    return facing <= 0 || first_hit(&to_sun, &distance) ? 0.15 : 0.15 + 0.85 * facing;
}

static struct vector trace(const struct ray *ray, int bounces)
{
    double distance;
    const struct sphere *sphere = first_hit(ray, &distance);
    if (!sphere)
        return (struct vector){0.5, 0.7, 0.9};

    struct vector point = add(ray->origin, scale(ray->direction, distance));
    struct vector normal = unit(subtract(point, sphere->centre));
    struct vector colour = scale(sphere->colour, light_at(point, normal));
    if (bounces == 0 || sphere->shine == 0)
        return colour;

    struct vector turn = scale(normal, 2 * dot(ray->direction, normal));
    struct ray reflected = {point, subtract(ray->direction, turn)};
    return add(scale(colour, 1 - sphere->shine),
               scale(trace(&reflected, bounces - 1), sphere->shine));
}

static void render_pixel(int row, int column)
{
    struct vector sum = {0};
    for (int sample = 0; sample < SAMPLES; sample++) {
        double shift = (double)sample / SAMPLES;
        struct vector aim = {column + shift - WIDTH / 2.0, HEIGHT / 6.0 - row - shift, WIDTH};
        struct ray ray = {{0, 4, -9}, unit(aim)};
        sum = add(sum, scale(trace(&ray, BOUNCES), 255.0 / SAMPLES));
    }
    image[row][column][0] = (unsigned char)sum.x;
    image[row][column][1] = (unsigned char)sum.y;
    image[row][column][2] = (unsigned char)sum.z;
}

static void *render_rows(void *unused)
{
    for (int row; (row = next_row++) < HEIGHT;)
        for (int column = 0; column < WIDTH; column++)
            render_pixel(row, column);
    return unused;
}

static void build_scene(void)
{
    spheres[0] = (struct sphere){{0, -1000, 0}, {0.7, 0.7, 0.6}, 1000, 0};
    for (int i = 1; i < SPHERES; i++) {
        int across = (i - 1) % 5, back = (i - 1) / 5;
        struct vector colour = {0.2 + 0.2 * across, 0.9 - 0.2 * back, 0.5};
        spheres[i] = (struct sphere){{2 * across - 4, 0.8, 2 * back}, colour, 0.8, 0.3 * (i % 3)};
    }
}

int main(void)
{
    pthread_t threads[THREADS];
    build_scene();
    for (int i = 0; i < THREADS; i++)
        if (pthread_create(&threads[i], NULL, render_rows, NULL) != 0)
            errx(2, "cannot start a thread");
    for (int i = 0; i < THREADS; i++)
        pthread_join(threads[i], NULL);
    return write_result(image, sizeof image);
}
