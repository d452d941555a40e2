# Turns an export --to xml, with one tag a line, back into the model's JSON. Run with -Rn.
# Each usage becomes a list by platform, as `listed` in model-export.sh makes them.

def unescaped: gsub("&lt;"; "<") | gsub("&gt;"; ">") | gsub("&quot;"; "\"") | gsub("&amp;"; "&");

def attributes:
    [scan("(\\w+)=\"([^\"]*)\"") as [$key, $text]
     | {($key): ($text | unescaped | if $key == "shape" then . else . as $text | try fromjson catch $text end)}] | add;

def tree:
    reduce (inputs | select(startswith("<?") | not)) as $line ([{in: []}];
        def close: .[:-2] + [.[-2] + {in: (.[-2].in + .[-1:])}];
        if $line | test("^ *</") then close
        else . + [{tag: ($line | scan("<(\\w+)")[0]), has: ($line | attributes), in: []}]
            | if $line | endswith("/>") then close else . end
        end) | .[0].in[0];

def children($tag): .in[] | select(.tag == $tag);

def figures:
    .has + ([.in[] | if .tag == "unmeasured" then {(.has.figure): null}
                     else {(.tag): (.has | del(.reason))} end] | add)
    + {reasons: ([.in[] | select(.has.reason) | {(.has.figure // .tag): .has.reason}] | add // {})};

def function:
    .has + ([.in[] | select(.tag | endswith("Usage")) | {(.tag): [.in[] | figures]}] | add)
    + {Condition: [children("Condition") | .has + ([.in[] | {(.tag): figures}] | add)],
       growth: [children("growth").has]};

tree | {
    platforms: [children("platform").has | {
        name, cpu, frequency_hz, cores: .number_of_cores, threads: .number_of_threads,
        l1_bytes: .L1_cache_size, l2_bytes: .L2_cache_size, l3_bytes: .L3_cache_size,
        line_bytes: .cache_line_size}],
    components: [children("component") | .has + {functions: [children("function") | function]}]
}
