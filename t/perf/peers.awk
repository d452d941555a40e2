# The table of peers.sh, which sets the variables. A row has a workload and its plain time, and for
# each tool the run's time, the bytes written and the report's time. Times are in microseconds.

function three_digits(value) {
    return sprintf(value < 9.995 ? "%.2f" : value < 99.95 ? "%.1f" : "%.0f", value)
}

function print_line(title, plain, cells,    t, line) {
    line = sprintf("  %-28s %8s", title, plain)
    for (t = 1; t <= tools; t++)
        line = line sprintf(" %9s", cells[t])
    print line
}

function print_rows(figures, first, last, with_plain,    row, t, cells) {
    for (row = first; row <= last; row++) {
        for (t = 1; t <= tools; t++)
            cells[t] = figures[row, t]
        print_line("  " workload[row], with_plain ? plain_ms[row] : "", cells)
    }
}

function print_target(title, value, most) {
    printf "  %-44s %6.3f  at most %-4s  %s\n", title, value, most, verdict(value <= most)
}

function print_wall_targets(name) {
    print_target(name ", the mean", exp(logs[name]), max_wall)
    if ("uftrace" in logs)
        print_target("what " name " adds, over what uftrace adds",
            (exp(logs[name]) - 1) / (exp(logs["uftrace"]) - 1), max_of_uftrace)
}

{
    workload[NR] = $1
    plain_ms[NR] = sprintf("%.0f", $2 / 1e3)
    for (t = 1; t <= tools; t++) {
        slowdown = $(3 * t) / $2
        run_time[NR, t] = three_digits(slowdown)
        output[NR, t] = t == 1 ? "-" : sprintf("%.0f", $(3 * t + 1) / 1024)
        report[NR, t] = t == 1 ? "-" : sprintf("%.0f", $(3 * t + 2) / 1e3)
        if (NR <= stb)
            logs[tool[t]] += log(slowdown) / stb
    }
    if ($3 / $2 > worst_asleep) {
        worst_asleep = $3 / $2
        worst = $1
    }
}

END {
    for (t = 1; t <= tools; t++)
        means[t] = three_digits(exp(logs[tool[t]]))
    print_line("", "plain ms", tool)
    print "  run time, as a ratio"
    print_rows(run_time, 1, stb, 1)
    print_line("  geometric mean of those", "", means)
    print_rows(run_time, stb + 1, NR, 1)
    print "  output, KiB"
    print_rows(output, 1, NR)
    print "  time to the report, ms"
    print_rows(report, 1, NR)

    print ""
    print_target("asleep, the mean", exp(logs["asleep"]), max_asleep)
    print_target("asleep, the worst: " worst, worst_asleep, max_any_asleep)
    print_target("work, the mean", exp(logs["work"]), max_work)
    print_wall_targets("wall")
    print_wall_targets("estimate")
}
