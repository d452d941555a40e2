/* Trials of shell scripts. Each script that misbehaves is bounded, in case its limit fails. */
#include <criterion/criterion.h>
#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <unistd.h>

#include "analysis/lib/base/folder.h"
#include "analysis/lib/trial/footprint.h"
#include "analysis/lib/trial/tool.h"
#include "analysis/lib/trial/trial.h"

#define MIB (UINT64_C(1) << 20)

static char *scratch;
static struct trial_result result;
static struct error error;

static void enter_scratch(void)
{
    scratch = scratch_create(&error);
    cr_assert(scratch && chdir(scratch) == 0 && setenv("TMPDIR", scratch, 1) == 0);
    cr_assert(freopen("/dev/null", "r", stdin));
}

static void leave_scratch(void)
{
    trial_result_free(&result);
    remove_tree(scratch);
    free(scratch);
}

TestSuite(trial, .init = enter_scratch, .fini = leave_scratch, .timeout = 60);

static void run_words(char *const *command, struct trial trial)
{
    struct runner runner;
    trial_result_free(&result);
    cr_assert(runner_open(&runner, command, &error), "%s", error.message);
    cr_assert(runner_run_one(&runner, &trial, &result, &error), "%s", error.message);
    runner_close(&runner);
}

static void run(const char *script, struct trial trial)
{
    run_words((char *[]){"bash", "-c", (char *)script, NULL}, trial);
}

static void expect_content(const struct span *content, const char *expected)
{
    cr_assert(content, "nothing holds '%s'", expected);
    char *found = xstrndup(content->length ? content->text : "", content->length);
    cr_expect_str_eq(found, expected, "found '%s', expected '%s'", found, expected);
    free(found);
}

static void expect_output(const char *expected)
{
    expect_content(&result.output, expected);
}

static void expect_end(const char *expected)
{
    char *found = trial_describe_end(&result);
    cr_expect_str_eq(found, expected, "found '%s', expected '%s'", found, expected);
    free(found);
}

Test(trial, the_end_of_the_command_is_described)
{
    run("echo why >&2; exit 3", (struct trial){0});
    expect_end("ended with status 3");
    cr_expect_str_eq(result.last_words, "why\n");
    run("kill -SEGV $$", (struct trial){0});
    expect_end("died of SIGSEGV");
    run_words((char *[]){"./absent", NULL}, (struct trial){0});
    expect_end("could not be started: No such file or directory");
}

Test(trial, an_input_stays_text)
{
    run_words((char *[]){"printf", "%s", "-i={input}", NULL},
              (struct trial){.input = "a b;$(x) {output}"});
    expect_output("-i=a b;$(x) {output}");
}

Test(trial, the_output_file_is_judged_instead_of_standard_output)
{
    run("echo chatter; printf 1 >{output}", (struct trial){0});
    expect_output("1");
    run("printf 2 >{output}.png", (struct trial){0});
    expect_output("2");
    run(": {output}", (struct trial){0});
    cr_expect_str_eq(result.output_problem, "wrote no {output} file");
    run("touch {output}.1 {output}.2", (struct trial){0});
    cr_expect_str_eq(result.output_problem, "wrote 2 files named after {output}, not one");
}

Test(trial, the_users_own_settings_do_not_reach_a_trial)
{
    static const char script[] = "printf %s \"$QOSPROF_PLAN,$QOSPROF_PERFORATE,$QOSPROF_WORK_LIMIT,"
                                 "${QOSPROF_PROFILE:+on},$MALLOC_PERTURB_,$QOSPROF_SEED\"";
    setenv("QOSPROF_PLAN", "plan.json", 1);
    setenv("QOSPROF_PERFORATE", "loop:9:1", 1);
    setenv("QOSPROF_SEED", "7", 1);
    run(script, (struct trial){.kind = TRIAL_TIMED, .limits.work = 5});
    expect_output(",,,,,7");
    run(script, (struct trial){TRIAL_PERTURBED, .perforate = "loop:1:0.5", .limits.work = 5});
    expect_output(",loop:1:0.5,5,on,165,7");
}

Test(trial, the_time_limit_stops_a_command_that_ignores_signals)
{
    run("trap '' TERM INT; sleep 30", (struct trial){.limits.wall_ns = 50000000});
    cr_expect_eq(result.end, TRIAL_OVER_TIME);
}

Test(trial, the_memory_limit_stops_a_command_that_grows)
{
    run("x=x; for i in {1..27}; do x=$x$x; done; sleep 5",
        (struct trial){.limits.memory_bytes = 64 * MIB});
    cr_expect_eq(result.end, TRIAL_OVER_MEMORY);
}

Test(trial, the_disk_limit_stops_one_large_file_and_many_small_ones)
{
    run("head -c 8M /dev/zero", (struct trial){.limits.written_bytes = MIB});
    cr_expect_eq(result.end, TRIAL_OVER_DISK);
    run("for i in {1..16}; do head -c 300K /dev/zero >$TMPDIR/$i; done; sleep 5",
        (struct trial){.limits.written_bytes = MIB});
    cr_expect_eq(result.end, TRIAL_OVER_DISK);
}

Test(trial, the_process_limit_stops_a_command_that_forks)
{
    run("for i in {1..20}; do sleep 5 & done; wait", (struct trial){.limits.processes = 10});
    cr_expect_eq(result.end, TRIAL_OVER_PROCESSES);
}

Test(trial, no_process_or_file_outlives_a_trial_even_in_a_session_of_its_own)
{
    run("touch $TMPDIR/litter; (setsid bash -c 'echo $$; exec sleep 30' &) | head -1",
        (struct trial){0});
    char *number = xstrndup(result.output.text, result.output.length);
    pid_t pid = (pid_t)strtol(number, NULL, 10);
    free(number);
    cr_assert_gt(pid, 1);
    cr_expect(kill(pid, 0) != 0 && errno == ESRCH);
    cr_expect_eq(rmdir(scratch), 0);
}

static void count_success(size_t index, struct trial_result *one, void *counts)
{
    ((int *)counts)[index] += trial_succeeded(one);
}

/* Each waits for the other's file, so neither can succeed alone. */
Test(trial, trials_run_side_by_side)
{
    char *command[] = {"sh", "-c", "touch {input}; until [ -e a -a -e b ]; do sleep 0.01; done", 0};
    struct resources limits = {.wall_ns = UINT64_C(20000000000)};
    struct trial trials[] = {{.input = "a", .limits = limits}, {.input = "b", .limits = limits}};
    struct runner runner;
    int counts[2] = {0};

    cr_assert(runner_open(&runner, command, &error));
    cr_assert(runner_run(&runner, trials, 2, 2, count_success, counts, &error));
    runner_close(&runner);
    cr_expect(counts[0] == 1 && counts[1] == 1);
}

static void expect_footprint(const char *script, const char *expected)
{
    char *command[] = {"bash", "-c", (char *)script, NULL};
    struct footprint footprint = footprint_watch(command, &(struct strings){0});
    run_words(command, (struct trial){0});
    char *written = footprint_end(&footprint);
    cr_expect_str_eq(written ? written : "nothing", expected, "for %s: %s", script, written);
    free(written);
}

Test(trial, a_file_of_a_fixed_name_is_noticed)
{
    expect_footprint("mkdir sub; echo >/dev/null; echo >{output}; echo >$TMPDIR/x", "nothing");
    expect_footprint("echo >result", "result");
    expect_footprint("echo >sub/result; rm sub/result", "sub/result");
}

Test(trial, both_streams_and_every_output_file_are_kept)
{
    run("echo out; echo err >&2; printf 1 >{output}.png; printf 2 >{output}.txt",
        (struct trial){0});
    expect_content(&result.standard_output, "out\n");
    expect_content(&result.standard_error, "err\n");
    expect_content(trial_file(&result, "{output}.png"), "1");
    expect_content(trial_file(&result, "{output}.txt"), "2");
    cr_expect_null(trial_file(&result, "{output}"));
    run("cd {output}/; mkdir a; printf 3 >a/b; printf 4 >c", (struct trial){0});
    expect_content(trial_file(&result, "{output}/a/b"), "3");
    expect_content(trial_file(&result, "{output}/c"), "4");
    run("cd {output}/; touch {0..1000}", (struct trial){0});
    cr_expect_str_eq(result.output_problem, "wrote more than 1000 files");
}

Test(trial, a_file_of_a_fixed_name_counts_only_if_this_trial_wrote_it)
{
    struct trial trial = {.input = "a", .fixed_files = (char *[]){"{input}.out", NULL}};
    run("printf first >a.out", trial);
    struct trial_result first = result;
    result = (struct trial_result){0};
    run("printf again 1<>a.out", trial);
    expect_content(trial_file(&first, "{input}.out"), "first");
    expect_content(trial_file(&result, "{input}.out"), "again");
    trial_result_free(&first);
    run("true", trial);
    cr_expect_eq(result.file_count, 0);
    cr_expect_eq(access("a.out", F_OK), 0);
}

Test(trial, a_trial_may_have_its_own_command)
{
    run("false", (struct trial){.input = "x", .command = (char *[]){"echo", "{input}", NULL}});
    expect_output("x\n");
}

static void run_tool(const char *script)
{
    const struct operand operands[] = {
        {"{input}", .text = "a  'b\" $(x) * {output}"},
        {"{output}", .content = {"new", 3}, .suffix = ".png"},
        {"{output}.txt", .content = {"text", 4}},
    };
    struct tool tool = {script, operands, COUNT_OF(operands), "{decoded}",
                        .standard_input = &(struct span){"fed", 3}};
    struct runner runner;
    trial_result_free(&result);
    cr_assert(runner_open(&runner, (char *[]){"false", NULL}, &error));
    cr_assert(runner_run_tool(&runner, &tool, &result, &error), "%s", error.message);
    runner_close(&runner);
}

Test(trial, a_tools_operand_stays_text_however_it_is_quoted)
{
    static const char *const scripts[] = {
        "printf %s {input}",
        "printf %s '{input}'",
        "printf %s \"{input}\"",
        "printf %s \"$(printf %s {input})\"",
        "printf %s \"`printf %s {input}`\"",
        ": \\' \"'\" '\"'; (printf %s {input})",
    };
    for (size_t i = 0; i < COUNT_OF(scripts); i++) {
        run_tool(scripts[i]);
        expect_output("a  'b\" $(x) * {output}");
    }
}

Test(trial, a_tool_reads_given_contents_and_writes_a_file)
{
    run_tool("cat {output} {output}.txt -; case {output} in *.png) printf !; esac");
    expect_output("newtextfed!");
    run_tool("echo chatter; cp {output} {decoded}.ppm");
    expect_output("new");
}

Test(trial, a_replay_is_a_line_for_a_shell)
{
    char *command[] = {"./a", "{input}", "-o{output}.png", NULL};
    unsetenv("QOSPROF_SEED");
    char *line = trial_replay(command, &(struct trial){TRIAL_MEMCHECK, "b c", .perforate = "f:1"});
    cr_expect_str_eq(line, "QOSPROF_PERFORATE=f:1 valgrind --trace-children=yes ./a 'b c' "
                           "-oqosprof-output.png");
    free(line);
}
