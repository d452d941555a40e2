# shellcheck shell=bash disable=SC2154 # ./bench sets the variables
# The section `overhead` of ./bench: the table of `peers` with QoSProf's columns alone.

# shellcheck source=t/perf/peers.sh
source "$root/t/perf/peers.sh"

section_overhead() {
    compare_tools asleep work wall estimate
}
