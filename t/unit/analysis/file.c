#include "t/unit/analysis/support.h"

#include <glob.h>
#include <signal.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#include "analysis/lib/base/file.h"
#include "analysis/lib/base/folder.h"
#include "analysis/lib/base/output.h"

TestSuite(file, .init = enter_scratch, .fini = leave_scratch);

static void expect_no_temporary(void)
{
    glob_t found;
    cr_expect_eq(glob(".qosprof-*", 0, NULL, &found), GLOB_NOMATCH);
    globfree(&found);
}

Test(file, is_read_up_to_the_limit_and_no_further)
{
    struct text content = {0};
    struct error error;

    write_text("five", "12345");
    cr_expect_not(file_read("five", 4, &content, &error));
    cr_expect_str_eq(error.message, "five: larger than the limit of 4 bytes");
    cr_expect_not(file_read("/dev/zero", 100000, &content, &error));
    cr_expect_null(content.data);
    cr_assert(file_read("five", 5, &content, &error));
    expect_owned(content.data, "12345");
}

Test(file, is_replaced_through_a_link_and_keeps_its_mode)
{
    struct output output;
    struct error error;
    struct stat status;

    write_text("real", "old");
    cr_assert(chmod("real", 0640) == 0 && symlink("real", "link") == 0);
    cr_assert(output_open(&output, "link", &error));
    fputs("new", output.stream);
    fflush(output.stream);
    expect_owned(read_text("real"), "old");
    cr_assert(output_commit(&output, &error));
    expect_owned(read_text("real"), "new");
    cr_expect(stat("real", &status) == 0 && (status.st_mode & 0777) == 0640);
    cr_expect(lstat("link", &status) == 0 && S_ISLNK(status.st_mode));
    expect_no_temporary();
}

Test(file, survives_a_write_that_fails)
{
    struct output output;
    struct error error;
    struct rlimit usual;

    write_text("kept", "old");
    signal(SIGXFSZ, SIG_IGN);
    getrlimit(RLIMIT_FSIZE, &usual);
    cr_assert(output_open(&output, "kept", &error));
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){2, usual.rlim_max});
    fputs("too long", output.stream);
    bool committed = output_commit(&output, &error);
    setrlimit(RLIMIT_FSIZE, &usual);

    cr_expect_not(committed);
    cr_expect_str_eq(error.message, "kept: cannot write: File too large");
    expect_owned(read_text("kept"), "old");
    expect_no_temporary();
}

Test(file, is_checked_without_a_trace)
{
    struct error error;

    cr_expect(output_check("new", &error));
    cr_expect_neq(access("new", F_OK), 0);
    expect_no_temporary();
    cr_expect_not(output_check("missing/new", &error));
    cr_expect_not(output_check("", &error));
    cr_expect_not(output_check(".", &error));
    cr_expect_str_eq(error.message, ".: cannot write: Is a directory");
}

Test(file, outside_a_tree_outlives_it)
{
    cr_assert(mkdir("tree", 0700) == 0 && mkdir("other", 0700) == 0);
    write_text("other/kept", "");
    cr_assert(symlink("../other", "tree/link") == 0);
    remove_tree("tree");
    cr_expect_neq(access("tree", F_OK), 0);
    cr_expect_eq(access("other/kept", F_OK), 0);
}
