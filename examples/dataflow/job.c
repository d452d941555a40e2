#include "job.h"

#include <getopt.h>
#include <inttypes.h>
#include <limits.h>
#include <stdlib.h>
#include <time.h>

static int count_of(const char *option)
{
    int count = parse_positive(optarg, INT_MAX);

    if (!count)
        fail("--%s: found '%s'; expected a whole number, 1 or more", option, optarg);
    return count;
}

static double rate_of(void)
{
    char *end;
    double rate = strtod(optarg, &end);

    if (*end || !(rate > 0))
        fail("--rate: found '%s'; expected a number above 0", optarg);
    return rate;
}

struct job job_parse(int argc, char **argv, bool has_combine)
{
    static const struct option options[] = {
        {"rate", required_argument, NULL, 'r'},    {"pace", no_argument, NULL, 'p'},
        {"repeat", required_argument, NULL, 'n'},  {"workers", required_argument, NULL, 'w'},
        {"batch", required_argument, NULL, 'b'},   {"slow-combine", required_argument, NULL, 's'},
        {"monitor", required_argument, NULL, 'm'}, {"plan", required_argument, NULL, 'l'},
        {"only-report", no_argument, NULL, 'o'},   {0},
    };
    struct job job = {.repeats = 1, .batch = 1};
    int option;

    while ((option = getopt_long(argc, argv, "", options, NULL)) != -1) {
        if (option == 'r')
            job.rate = rate_of();
        else if (option == 'p')
            job.is_paced = true;
        else if (option == 'n')
            job.repeats = count_of("repeat");
        else if (option == 'w')
            job.workers = count_of("workers");
        else if (option == 'b')
            job.batch = count_of("batch");
        else if (option == 's' && has_combine)
            job.slow_us = count_of("slow-combine");
        else if (option == 'm')
            job.log = optarg;
        else if (option == 'l')
            job.plan = optarg;
        else if (option == 'o')
            job.only_reports = true;
        else
            break;
    }
    if (option != -1 || optind == argc || argc - optind > 2)
        fail("usage: %s [--rate N] [--pace] [--repeat N] [--workers N] [--batch N]%s "
             "[--monitor LOG [--plan FILE | --only-report]] INPUT [OUTPUT]",
             argv[0], has_combine ? " [--slow-combine MICROSECONDS]" : "");
    if ((job.plan || job.only_reports) && !job.log)
        fail("--%s needs --monitor", job.plan ? "plan" : "only-report");
    if (job.plan && job.only_reports)
        fail("found both --plan and --only-report; expected one of them");
    job.input = argv[optind];
    job.output = argv[optind + 1];
    return job;
}

void job_report(const struct job *job, uint64_t count, const char *unit, uint32_t checksum,
                double seconds)
{
    printf("%" PRIu64 " %s, checksum %08" PRIx32 "\n", count, unit, checksum);
    fprintf(stderr, "%.1f %s a second; %.1f required\n", count / seconds, unit, job->rate);
}

uint32_t checksum_add(uint32_t checksum, const void *bytes, size_t size)
{
    for (size_t i = 0; i < size; i++)
        checksum = (checksum ^ ((const uint8_t *)bytes)[i]) * UINT32_C(16777619);
    return checksum;
}

static int64_t thread_time_us(void)
{
    struct timespec time;

    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
    return time.tv_sec * INT64_C(1000000) + time.tv_nsec / 1000;
}

void burn(int time_us)
{
    for (int64_t end = thread_time_us() + time_us; thread_time_us() < end;)
        continue;
}
