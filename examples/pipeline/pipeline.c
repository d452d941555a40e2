/* pipeline PHOTO.jpg EDGES.jpg [FRAMES]: takes the photo through all components, FRAMES times, and
 * prints what a frame took on average. */
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#include "picture.h"

static _Noreturn void fail(const char *path, const char *problem)
{
    fprintf(stderr, "pipeline: %s: %s\n", path, problem);
    exit(2);
}

static struct bytes read_file(const char *path)
{
    FILE *file = fopen(path, "rb");
    long size = file && fseek(file, 0, SEEK_END) == 0 ? ftell(file) : -1;
    struct bytes bytes = {size > 0 ? malloc((size_t)size) : NULL, (size_t)size};

    if (!bytes.data || fseek(file, 0, SEEK_SET) != 0 || fread(bytes.data, bytes.size, 1, file) != 1)
        fail(path, "cannot be read, or is empty");
    fclose(file);
    return bytes;
}

static void write_file(const char *path, struct bytes bytes)
{
    FILE *file = fopen(path, "wb");

    if (!file || fwrite(bytes.data, bytes.size, 1, file) != 1 || fclose(file) != 0)
        fail(path, "cannot be written");
}

static double now_ms(clockid_t clock)
{
    struct timespec time;

    clock_gettime(clock, &time);
    return 1e3 * (double)time.tv_sec + (double)time.tv_nsec / 1e6;
}

int main(int argc, char **argv)
{
    long frames = argc == 4 ? strtol(argv[3], NULL, 10) : 1;

    if (argc < 3 || argc > 4 || frames < 1)
        fail("usage", "pipeline PHOTO.jpg EDGES.jpg [FRAMES]");

    struct bytes photo = read_file(argv[1]);
    struct bytes edges = {0};
    double start_ms = now_ms(CLOCK_MONOTONIC);
    double start_cpu_ms = now_ms(CLOCK_THREAD_CPUTIME_ID);
    for (long frame = 0; frame < frames; frame++) {
        free(edges.data);
        edges = encode(find_edges(resize(decode(photo))));
        if (!edges.data)
            fail(argv[1], "is no JPEG file, or too large");
    }
    printf("a frame: %.4f ms, %.4f ms of CPU time\n",
           (now_ms(CLOCK_MONOTONIC) - start_ms) / (double)frames,
           (now_ms(CLOCK_THREAD_CPUTIME_ID) - start_cpu_ms) / (double)frames);
    write_file(argv[2], edges);
    free(edges.data);
    free(photo.data);
    return 0;
}
