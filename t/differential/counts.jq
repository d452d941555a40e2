# Turns a report into the oracle's lines, each after the report's file name. No oracle knows the
# work, but it must be consistent: where it is not, there is a line that the oracle does not have.

def function: .name | sub("[@~].*"; "");

. as $report
| [.loops[] | select(.invocations + .iterations + .skipped > 0)] as $loops
| (reduce .functions[] as $f ({}; ($f | function) as $name
      | .[$name].count += $f.count | .[$name].total += $f.total)) as $functions
| ($loops[] | "\(.name) \(.invocations) \(.iterations) \(.skipped)"),
  ($loops | map(function) | unique[] | "\(.) \($functions[.].count) 0 0"),
  ($loops[] | select(.total > $functions[function].total)
      | "\(.name) has more work, \(.total), than its function"),
  (.functions[] | select(.self > .total or .total > $report.total)
      | "\(.name) has self \(.self) and total \(.total), of \($report.total)")
| "\(input_filename) \(.)"
