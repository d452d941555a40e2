#include "support.h"

#include "runtime/guest.h"
#include "runtime/json-writer.h"
#include "runtime/message.h"
#include "runtime/output-file.h"
#include "runtime/profile-path.h"

#include <errno.h>
#include <glob.h>
#include <sys/stat.h>
#include <unistd.h>

TestSuite(output, .init = enter_scratch, .fini = leave_scratch);

static const char *path_for(const char *pattern, pid_t first, pid_t process)
{
    const char *pinned = profile_path_pin(pattern, first, &test_arena);
    cr_assert_str_eq(profile_path_pin(pinned, process, &test_arena), pinned);
    return profile_path_expand(pinned, process, &test_arena);
}

static int save(const char *path, const char *text, int error_number)
{
    struct output_file file;
    cr_assert_eq(output_file_open(&file, path, &test_arena), 0);
    cr_assert_eq(guest_write(file.descriptor, text, strlen(text)), 0);
    return output_file_close(&file, error_number);
}

Test(output, each_process_gets_a_file_of_its_own)
{
    static const char *const cases[][3] = {
        {"/x/p.json", "/x/p.json", "/x/p.json.8"},
        {"/x/%p.json", "/x/7.json", "/x/8.json"},
        {"/x/%%p", "/x/%p", "/x/%p.8"},
        {"/x/100%", "/x/100%", "/x/100%.8"},
        {"/x/%[a]%d", "/x/%[a]%d", "/x/%[a]%d.8"},
        {"/dev/null", "/dev/null", "/dev/null"},
    };
    for (size_t i = 0; i < COUNT(cases); i++) {
        cr_assert_str_eq(path_for(cases[i][0], 7, 7), cases[i][1]);
        cr_assert_str_eq(path_for(cases[i][0], 7, 8), cases[i][2]);
    }
}

Test(output, a_relative_path_stays_in_the_first_folder)
{
    cr_assert(mkdir("50%p", 0777) == 0 && chdir("50%p") == 0);
    const char *path = path_for("p.json", 7, 7);
    cr_assert_eq(*path, '/');
    assert_contains(path, "/50%p/p.json");
}

Test(output, a_failed_write_leaves_the_earlier_file_and_nothing_else)
{
    glob_t found;
    write_text("p", "earlier");
    cr_assert_eq(save("p", "half", ENOSPC), ENOSPC);
    cr_assert_str_eq(read_text("p"), "earlier");
    cr_assert_eq(glob(".q*", 0, NULL, &found), GLOB_NOMATCH);
    cr_assert_eq(save("p", "later", 0), 0);
    cr_assert_str_eq(read_text("p"), "later");
}

Test(output, a_link_stays_a_link)
{
    struct output_file file;
    cr_assert(mkdir("d", 0777) == 0 && symlink("target", "d/link") == 0);
    cr_assert_eq(save("d/link", "text", 0), 0);
    cr_assert_str_eq(read_text("d/target"), "text");
    cr_assert_eq(symlink("circle", "circle"), 0);
    cr_assert_eq(output_file_open(&file, "circle", &test_arena), ELOOP);
}

Test(output, a_pipe_without_a_reader_is_not_waited_for)
{
    struct output_file file;
    cr_assert_eq(mkfifo("pipe", 0666), 0);
    cr_assert_eq(output_file_open(&file, "pipe", &test_arena), ENXIO);
}

Test(output, any_bytes_make_a_string_that_jansson_reads)
{
    static const char *const cases[][2] = {
        {"\"\\\n\x01\u00e9\U0001f600", "\"\\\n\x01\u00e9\U0001f600"},
        {"caf\xe9.c", "caf\ufffd.c"},
        {"\xc0\x80\xe2\x82", "\ufffd\ufffd\ufffd\ufffd"},
        {"\xed\xa0\x80", "\ufffd\ufffd\ufffd"},
        {"\xf4\x90\x80\x80", "\ufffd\ufffd\ufffd\ufffd"},
    };
    static struct json_writer out;
    FILE *file = fopen("strings", "w");

    out.descriptor = fileno(file);
    json_open(&out, NULL, '[');
    for (size_t i = 0; i < 10000; i++)
        json_put_string(&out, NULL, cases[i % COUNT(cases)][0]);
    json_close(&out, ']');
    cr_assert(json_finish(&out) == 0 && fclose(file) == 0);

    json_t *strings = json_load_file("strings", 0, NULL);
    for (size_t i = 0; i < 10000; i++)
        cr_assert_str_eq(json_string_value(json_array_get(strings, i)), cases[i % COUNT(cases)][1]);
    json_decref(strings);
}

Test(output, a_message_is_one_line_that_keeps_its_cause)
{
    static char text[5000];
    memset(text, '\n', sizeof text - 1);
    capture_messages();
    message(USER_TEXT ": the cause", text);

    const char *line = take_messages();
    cr_assert_eq(count_lines(line), 1);
    assert_contains(line, "qosprof: ?");
    assert_contains(line, "?: the cause\n");
}

Test(output, a_closed_pipe_neither_kills_the_program_nor_changes_errno)
{
    struct guest_visit visit;
    int ends[2];
    cr_assert(pipe(ends) == 0 && close(ends[0]) == 0);
    signal(SIGPIPE, SIG_DFL);

    errno = EDOM;
    guest_begin(&visit);
    int error_number = guest_write(ends[1], "x", 1);
    guest_end(&visit);
    cr_assert(errno == EDOM && error_number == EPIPE);
}
