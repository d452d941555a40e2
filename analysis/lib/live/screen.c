#include "analysis/lib/live/screen.h"

#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <termios.h>
#include <unistd.h>

#include "analysis/lib/base/now.h"
#include "analysis/lib/base/terminal.h"
#include "analysis/lib/live/interval.h"

/* The alternate screen, no cursor and no wrapping; and the way back. */
#define ENTER "\033[?1049h\033[?25l\033[?7l"
#define LEAVE "\033[?7h\033[?25h\033[?1049l"
#define HOME "\033[H"
#define CLEAR_LINE "\033[K"
#define CLEAR_BELOW "\033[J"

static const int watched[] = {SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGTSTP, SIGCONT, SIGWINCH};

static bool has_terminal;
static bool has_keys;
static struct termios old_mode;
static sigset_t old_mask;
static volatile sig_atomic_t ending_signal;
static volatile sig_atomic_t wants_suspension;
static volatile sig_atomic_t needs_drawing;

static void note_signal(int number)
{
    if (number == SIGTSTP)
        wants_suspension = true;
    else if (number == SIGCONT || number == SIGWINCH)
        needs_drawing = true;
    else
        ending_signal = number;
}

bool screen_is_possible(void)
{
    return terminal_is_capable(stdout);
}

static void take_terminal(void)
{
    if (!has_terminal)
        return;
    has_keys = tcgetattr(STDIN_FILENO, &old_mode) == 0;
    if (has_keys) {
        struct termios mode = old_mode;
        mode.c_lflag &= ~(tcflag_t)(ICANON | ECHO);
        mode.c_cc[VMIN] = 1;
        mode.c_cc[VTIME] = 0;
        tcsetattr(STDIN_FILENO, TCSANOW, &mode);
    }
    fputs(ENTER, stdout);
}

static void give_terminal_back(void)
{
    if (has_terminal)
        fputs(LEAVE, stdout);
    fflush(stdout);
    if (has_keys)
        tcsetattr(STDIN_FILENO, TCSAFLUSH, &old_mode);
}

/* A signal that was ignored, as by nohup, stays so. */
void screen_open(bool takes_terminal)
{
    sigset_t blocked;

    sigemptyset(&blocked);
    for (size_t i = 0; i < COUNT_OF(watched); i++)
        sigaddset(&blocked, watched[i]);
    sigprocmask(SIG_BLOCK, &blocked, &old_mask);
    for (size_t i = 0; i < COUNT_OF(watched); i++)
        if (signal(watched[i], note_signal) == SIG_IGN)
            signal(watched[i], SIG_IGN);
    signal(SIGPIPE, SIG_IGN);
    has_terminal = takes_terminal;
    take_terminal();
}

static void obey(int number)
{
    sigset_t mask;

    signal(number, SIG_DFL);
    raise(number);
    sigprocmask(SIG_SETMASK, &old_mask, &mask);
    sigprocmask(SIG_SETMASK, &mask, NULL);
    signal(number, note_signal);
}

void screen_close(void)
{
    give_terminal_back();
    if (ending_signal && ending_signal != SIGINT)
        obey(ending_signal);
}

static void suspend(void)
{
    wants_suspension = false;
    give_terminal_back();
    obey(SIGTSTP);
    take_terminal();
    needs_drawing = true;
}

/* A terminal that has gone counts as a q. */
static bool reads_quit(void)
{
    char key;
    return read(STDIN_FILENO, &key, 1) != 1 || key == 'q' || key == 'Q';
}

enum screen_event screen_wait(uint64_t deadline_ns)
{
    for (;;) {
        uint64_t now_ns = monotonic_ns();
        uint64_t left_ns = deadline_ns > now_ns ? deadline_ns - now_ns : 0;
        struct timespec left = {(time_t)(left_ns / 1000000000), (long)(left_ns % 1000000000)};
        struct pollfd keys = {.fd = has_keys ? STDIN_FILENO : -1, .events = POLLIN};

        int ready = ppoll(&keys, 1, &left, &old_mask);
        if (ending_signal || (ready > 0 && reads_quit()))
            return SCREEN_QUIT;
        if (wants_suspension)
            suspend();
        if (needs_drawing && has_terminal) {
            needs_drawing = false;
            return SCREEN_NEEDS_DRAWING;
        }
        if (ready == 0)
            return SCREEN_TIME_IS_UP;
    }
}

static struct winsize screen_size(void)
{
    struct winsize size;

    if (ioctl(STDOUT_FILENO, TIOCGWINSZ, &size) != 0 || !size.ws_row || !size.ws_col)
        return (struct winsize){.ws_row = 24, .ws_col = 80};
    return size;
}

size_t screen_lines(void)
{
    return screen_size().ws_row;
}

void screen_draw(const char *text)
{
    struct winsize size = screen_size();

    fputs(HOME, stdout);
    for (unsigned row = 0; *text && row < size.ws_row; row++) {
        size_t length = strcspn(text, "\n");
        printf("%s" CLEAR_LINE "%.*s", row ? "\n" : "",
               (int)text_fitting(text, length, size.ws_col), text);
        text += length;
        text += *text == '\n';
    }
    fputs(CLEAR_BELOW, stdout);
    fflush(stdout);
}
