/* Functions with known allocations and traffic. Prints nothing, and fails if errno is touched. */
#define _GNU_SOURCE
#include <assert.h>
#include <errno.h>
#include <fcntl.h>
#include <malloc.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/sendfile.h>
#include <sys/socket.h>
#include <sys/uio.h>
#include <unistd.h>

#define APART __attribute__((noipa))

static char buffer[4096];
static int ends[2];

APART static void *keep(void *block)
{
    return block;
}

/* Claims 1000 + 60 + 2000 + 90 + 128 + 7 + 5 + 6, and keeps the last 6. */
APART char *heap(const char *text)
{
    void *first = keep(malloc(1000));
    void *second = keep(calloc(3, 20));
    void *aligned;

    first = keep(realloc(first, 2000));
    free(first);
    second = keep(reallocarray(second, 9, 10));
    assert(!keep(realloc(second, (size_t)1 << 62)));
    free(second);
    free(keep(aligned_alloc(64, 128)));
    assert(posix_memalign(&aligned, 256, 7) == 0);
    free(keep(aligned));
    free(keep(memalign(32, 5)));
    return strdup(text);
}

APART void drop(char *text)
{
    free(text);
}

/* Claims 3 pages and 100 bytes, then 2 pages in place of the first. */
APART void maps(size_t page)
{
    char *pages = mmap(NULL, 3 * page + 100, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);

    munmap(pages + page, page);
    char *moved = mremap(pages, page, 2 * page, MREMAP_MAYMOVE);
    munmap(moved, 2 * page);
    munmap(pages + 2 * page, page + 1);
}

APART void pool(void)
{
    assert(sbrk(5000) != (void *)-1 && sbrk(-1000) != (void *)-1);
}

APART void many(int count)
{
    static void *blocks[50000];

    for (int i = 0; i < count; i++)
        blocks[i] = malloc(1 + (size_t)i % 10);
    for (int i = 0; i < count; i++)
        free(blocks[i * 7L % count]);
}

/* The peak comes before the callee, whose own is lower. */
APART void outer(void)
{
    free(keep(malloc(1 << 20)));
    many(10);
}

/* GCC inlines it. */
static inline void inlined(int count)
{
    static void *volatile blocks[8];

    for (int i = 0; i < count; i++)
        blocks[i] = malloc(10);
}

APART void talk(int file)
{
    struct iovec parts[] = {{buffer, 3}, {buffer, 4}};
    struct msghdr message = {.msg_iov = parts, .msg_iovlen = 2};

    assert(write(ends[0], buffer, 100) == 100 && send(ends[0], buffer, 20, 0) == 20);
    assert(writev(ends[0], parts, 2) == 7 && sendmsg(ends[0], &message, 0) == 7);
    assert(write(file, buffer, 500) == 500 && sendfile(ends[0], file, &(off_t){0}, 50) == 50);
    assert(dprintf(ends[0], "%d", 12345) == 5);
}

APART void hear(int file, size_t count)
{
    struct iovec parts[] = {{buffer, 3}, {buffer, 4}};
    struct msghdr message = {.msg_iov = parts, .msg_iovlen = 2};

    errno = EDOM;
    assert(recv(ends[1], buffer, count, MSG_PEEK) == 30 && recv(ends[1], buffer, count, 0) == 30);
    assert(read(ends[1], buffer, count) == 30 && recvfrom(ends[1], buffer, count, 0, 0, 0) == 30);
    assert(readv(ends[1], parts, 2) == 7 && recvmsg(ends[1], &message, 0) == 7);
    assert(lseek(file, 0, SEEK_SET) == 0 && read(file, buffer, count) == 30);
    assert(errno == EDOM);
}

/* The same descriptors are a pipe, then sockets, and then a pipe again. */
APART void reuse(void)
{
    for (int turn = 0, pair[2]; turn < 3; turn++) {
        assert((turn == 1 ? socketpair(AF_UNIX, SOCK_DGRAM, 0, pair) : pipe(pair)) == 0);
        assert(write(pair[1], buffer, 3) == 3 && read(pair[0], buffer, 9) == 3);
        close(pair[0]);
        close(pair[1]);
    }
}

static void *help(void *unused)
{
    free(keep(malloc(1 << 20)));
    return unused;
}

APART void shares(void)
{
    pthread_t helper;

    pthread_create(&helper, NULL, help, NULL);
    pthread_join(helper, NULL);
}

int main(int count, char **arguments)
{
    int file = open("file", O_RDWR | O_CREAT | O_TRUNC, 0600);

    (void)arguments;
    socketpair(AF_UNIX, SOCK_STREAM, 0, ends);
    drop(heap("hello"));
    maps((size_t)getpagesize());
    many(50000);
    outer();
    inlined(3 * count);
    talk(file);
    hear(file, 30);
    shares();
    pool();
    reuse();
    if (count == 2)
        fclose(fdopen(ends[0], "w"));
    if (count == 3) {
        dup2(ends[0], STDOUT_FILENO);
        puts("unseen");
        fflush(stdout);
        dup2(file, STDOUT_FILENO);
    }
    return 0;
}
