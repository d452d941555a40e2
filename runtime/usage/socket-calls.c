/* Bytes count as the call's result gives them. Each descriptor is asked anew what it is, since
 * there are too many ways to close one. */
#undef _FILE_OFFSET_BITS
#undef _FORTIFY_SOURCE
#include "runtime/usage/socket-calls.h"

#include "runtime/usage/account.h"

#include <errno.h>
#include <fcntl.h>
#include <stdarg.h>
#include <stdio.h>
#include <sys/sendfile.h>
#include <sys/socket.h>
#include <sys/uio.h>
#include <unistd.h>
#include <wchar.h>

/* What _FORTIFY_SOURCE calls. */
EXPORTED ssize_t __read_chk(int, void *, size_t, size_t);
EXPORTED ssize_t __recv_chk(int, void *, size_t, size_t, int);
EXPORTED ssize_t __recvfrom_chk(int, void *, size_t, size_t, int, __SOCKADDR_ARG, socklen_t *);
EXPORTED int __dprintf_chk(int, int, const char *, ...);
EXPORTED int __vdprintf_chk(int, int, const char *, va_list);

static bool is_socket(int descriptor)
{
    int error_number = errno;
    int type;
    bool found = getsockopt(descriptor, SOL_SOCKET, SO_TYPE, &type, &(socklen_t){sizeof type}) == 0;

    errno = error_number;
    return found;
}

static ssize_t sent(int descriptor, ssize_t result)
{
    if (result > 0 && is_socket(descriptor))
        account_send((size_t)result);
    return result;
}

/* What is only peeked at is received by a later call. */
static ssize_t received(int descriptor, ssize_t result, int flags)
{
    if (result > 0 && !(flags & MSG_PEEK) && is_socket(descriptor))
        account_receive((size_t)result);
    return result;
}

static ssize_t bytes_of(const struct mmsghdr *messages, int count)
{
    ssize_t bytes = 0;

    for (int i = 0; i < count; i++)
        bytes += messages[i].msg_len;
    return bytes;
}

/* ---- Sending ---- */

EXPORTED ssize_t write(int to, const void *bytes, size_t count)
{
    return sent(to, NEXT(write)(to, bytes, count));
}

EXPORTED ssize_t writev(int to, const struct iovec *parts, int count)
{
    return sent(to, NEXT(writev)(to, parts, count));
}

EXPORTED ssize_t pwritev2(int to, const struct iovec *parts, int count, off_t offset, int flags)
{
    return sent(to, NEXT(pwritev2)(to, parts, count, offset, flags));
}

EXPORTED ssize_t pwritev64v2(int to, const struct iovec *parts, int count, off64_t offset,
                             int flags)
{
    return sent(to, NEXT(pwritev64v2)(to, parts, count, offset, flags));
}

EXPORTED ssize_t send(int to, const void *bytes, size_t count, int flags)
{
    return sent(to, NEXT(send)(to, bytes, count, flags));
}

EXPORTED ssize_t sendto(int to, const void *bytes, size_t count, int flags,
                        __CONST_SOCKADDR_ARG address, socklen_t length)
{
    return sent(to, NEXT(sendto)(to, bytes, count, flags, address, length));
}

EXPORTED ssize_t sendmsg(int to, const struct msghdr *message, int flags)
{
    return sent(to, NEXT(sendmsg)(to, message, flags));
}

EXPORTED int sendmmsg(int to, struct mmsghdr *messages, unsigned count, int flags)
{
    int result = NEXT(sendmmsg)(to, messages, count, flags);

    sent(to, bytes_of(messages, result));
    return result;
}

EXPORTED int vdprintf(int to, const char *format, va_list arguments)
{
    return (int)sent(to, NEXT(vdprintf)(to, format, arguments));
}

EXPORTED int __vdprintf_chk(int to, int level, const char *format, va_list arguments)
{
    return (int)sent(to, NEXT(__vdprintf_chk)(to, level, format, arguments));
}

EXPORTED int dprintf(int to, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    int result = vdprintf(to, format, arguments);
    va_end(arguments);
    return result;
}

EXPORTED int __dprintf_chk(int to, int level, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    int result = __vdprintf_chk(to, level, format, arguments);
    va_end(arguments);
    return result;
}

/* ---- Receiving ---- */

EXPORTED ssize_t read(int from, void *bytes, size_t count)
{
    return received(from, NEXT(read)(from, bytes, count), 0);
}

EXPORTED ssize_t __read_chk(int from, void *bytes, size_t count, size_t room)
{
    return received(from, NEXT(__read_chk)(from, bytes, count, room), 0);
}

EXPORTED ssize_t readv(int from, const struct iovec *parts, int count)
{
    return received(from, NEXT(readv)(from, parts, count), 0);
}

EXPORTED ssize_t preadv2(int from, const struct iovec *parts, int count, off_t offset, int flags)
{
    return received(from, NEXT(preadv2)(from, parts, count, offset, flags), 0);
}

EXPORTED ssize_t preadv64v2(int from, const struct iovec *parts, int count, off64_t offset,
                            int flags)
{
    return received(from, NEXT(preadv64v2)(from, parts, count, offset, flags), 0);
}

EXPORTED ssize_t recv(int from, void *bytes, size_t count, int flags)
{
    return received(from, NEXT(recv)(from, bytes, count, flags), flags);
}

EXPORTED ssize_t __recv_chk(int from, void *bytes, size_t count, size_t room, int flags)
{
    return received(from, NEXT(__recv_chk)(from, bytes, count, room, flags), flags);
}

EXPORTED ssize_t recvfrom(int from, void *bytes, size_t count, int flags, __SOCKADDR_ARG address,
                          socklen_t *length)
{
    return received(from, NEXT(recvfrom)(from, bytes, count, flags, address, length), flags);
}

EXPORTED ssize_t __recvfrom_chk(int from, void *bytes, size_t count, size_t room, int flags,
                                __SOCKADDR_ARG address, socklen_t *length)
{
    ssize_t result = NEXT(__recvfrom_chk)(from, bytes, count, room, flags, address, length);
    return received(from, result, flags);
}

EXPORTED ssize_t recvmsg(int from, struct msghdr *message, int flags)
{
    return received(from, NEXT(recvmsg)(from, message, flags), flags);
}

EXPORTED int recvmmsg(int from, struct mmsghdr *messages, unsigned count, int flags,
                      struct timespec *timeout)
{
    int result = NEXT(recvmmsg)(from, messages, count, flags, timeout);

    received(from, bytes_of(messages, result), flags);
    return result;
}

/* ---- Both ---- */

EXPORTED ssize_t sendfile(int to, int from, off_t *offset, size_t count)
{
    return received(from, sent(to, NEXT(sendfile)(to, from, offset, count)), 0);
}

EXPORTED ssize_t sendfile64(int to, int from, off64_t *offset, size_t count)
{
    return received(from, sent(to, NEXT(sendfile64)(to, from, offset, count)), 0);
}

EXPORTED ssize_t splice(int from, off64_t *from_offset, int to, off64_t *to_offset, size_t count,
                        unsigned flags)
{
    ssize_t result = NEXT(splice)(from, from_offset, to, to_offset, count, flags);
    return received(from, sent(to, result), 0);
}

/* ---- Streams, which read and write inside the C library, where no other can stand in ---- */

static _Atomic bool has_socket_stream;
static _Atomic bool was_socket[STDERR_FILENO + 1];
static FILE *standard_streams[STDERR_FILENO + 1];

EXPORTED FILE *fdopen(int descriptor, const char *mode)
{
    if (is_socket(descriptor))
        has_socket_stream = true;
    return NEXT(fdopen)(descriptor, mode);
}

static int note_copy(int copy)
{
    if (copy >= 0 && copy <= STDERR_FILENO && is_socket(copy))
        was_socket[copy] = true;
    return copy;
}

EXPORTED int dup2(int descriptor, int copy)
{
    return note_copy(NEXT(dup2)(descriptor, copy));
}

EXPORTED int dup3(int descriptor, int copy, int flags)
{
    return note_copy(NEXT(dup3)(descriptor, copy, flags));
}

/* The program may point stdout and the others at streams that it then closes. */
__attribute__((constructor)) static void keep_standard_streams(void)
{
    standard_streams[STDIN_FILENO] = stdin;
    standard_streams[STDOUT_FILENO] = stdout;
    standard_streams[STDERR_FILENO] = stderr;
}

/* A stream gets its orientation when it is first used. Asking for that takes no lock. */
static bool hides_traffic(int descriptor)
{
    FILE *stream = standard_streams[descriptor];
    return (was_socket[descriptor] || is_socket(descriptor)) && stream && fwide(stream, 0) != 0;
}

const char *socket_problem(void)
{
    if (has_socket_stream)
        return "the program uses a socket through fdopen, whose traffic is hidden inside the C "
               "library";
    if (hides_traffic(STDIN_FILENO) || hides_traffic(STDOUT_FILENO) || hides_traffic(STDERR_FILENO))
        return "one of the program's standard streams is a socket, whose traffic is hidden inside "
               "the C library";
    return NULL;
}
