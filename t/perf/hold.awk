# Judges and plots the runs of hold.sh. A row starts with its run, `free` or `held`.

BEGIN {
    WINDOW = 5 # frames in a rate
    STAY = 50  # frames for which it must then be exact
    LEAST = 0.95
    MOST_FRAMES = 20
    LEFT = 56; RIGHT = 744; TOP = 40; BOTTOM = 240; LOSS_TOP = 270; LOSS_BOTTOM = 340
    HIGHEST = 2
}

$2 == "rival" { begins[$1] = $3; ends[$1] = $4; share[$1] = $5 }
$2 == "encode_picture" { starts[$1, count[$1]++] = $3 }
$2 == "hold.loss" { losses[count[$1]] = $4 }
$2 == "judged" { passes = $3 == "true"; loss = $4; max_loss = $5 }

# The first frame to begin from that time on.
function frame_at(run, ns,    frame) {
    for (frame = 0; frame < count[run] - 1 && starts[run, frame] < ns; frame++)
        continue
    return frame
}

# As a share of the target.
function rate(run, from, to) {
    return to > from ? 1e9 * (to - from) / (starts[run, to] - starts[run, from]) / target : 0
}

function verdict(met) {
    if (!met)
        print "" >missed
    return met ? "met" : "MISSED"
}

# The frames just before this one, those just after it, and the rest of the load.
function holds_from(frame) {
    return rate("held", frame - WINDOW, frame) >= LEAST && rate("held", frame, last) >= LEAST &&
        rate("held", frame, frame + WINDOW) >= LEAST
}

function judge(    frame) {
    for (frame = 1; frame < count["held"]; frame++)
        if (!(frame in losses))
            losses[frame] = losses[frame - 1]
    first = frame_at("held", begins["held"])
    last = frame_at("held", ends["held"])
    for (back = first + WINDOW; back + MOST_FRAMES < last && !holds_from(back); back++)
        continue
    is_back = back + MOST_FRAMES < last
    for (frame = exact = last; frame < count["held"] && frame - exact < STAY; frame++)
        if (losses[frame] > 0)
            exact = frame + 1
    is_exact = frame - exact == STAY
    for (frame = exact; frame < count["held"]; frame++)
        relapses += losses[frame] > 0
    free_rate = rate("free", frame_at("free", begins["free"]), frame_at("free", ends["free"]))
}

function report(    row) {
    row = "  %-44s %8s  %-14s %s\n"
    printf "\nHolding %.1f frames a second in examples/encoder, beside another load\n", target
    printf row, "share of the processor that the load got", sprintf("%.2f", share["held"]),
        "at least 0.39", verdict(share["held"] >= 0.39)
    printf row, "share of the target, with no controller", sprintf("%.2f", free_rate),
        "under " LEAST, verdict(free_rate < LEAST)
    printf row, "frames until it is back within 5%", is_back ? back - first : "never",
        "at most " MOST_FRAMES, verdict(is_back && back - first <= MOST_FRAMES)
    printf row, "share of the target from then on", sprintf("%.2f", rate("held", back, last)), "", ""
    printf row, "loss of the whole output", sprintf("%.1f%%", 100 * loss),
        sprintf("at most %.0f%%", 100 * max_loss), verdict(passes)
    printf row, "frames until it is exact for " STAY " in a row", is_exact ? exact - last : "never", "",
        verdict(is_exact)
    printf row, "later frames that are perforated", relapses + 0 " of " count["held"] - exact, "", ""
}

# ---- The plot ----

# Each run's time counts from the start of its load.
function x_of(run, ns,    x) {
    x = ns - begins[run] + begins["held"] - starts["held", 0]
    return LEFT + (RIGHT - LEFT) * x / (starts["held", count["held"] - 1] - starts["held", 0])
}

function rate_y(value) {
    return BOTTOM - (BOTTOM - TOP) * (value < HIGHEST ? value : HIGHEST) / HIGHEST
}

function loss_y(value) {
    return LOSS_BOTTOM - (LOSS_BOTTOM - LOSS_TOP) * value / max_loss
}

function text(x, y, anchor, colour, words) {
    printf "<text x=\"%.0f\" y=\"%.0f\" text-anchor=\"%s\" fill=\"%s\">%s</text>\n", x, y, anchor,
        colour, words >plot
}

function rule(y, label, is_dashed) {
    printf "<path d=\"M%d %.1fH%d\" stroke=\"%s/>\n", LEFT, y, RIGHT,
        is_dashed ? "#222\" stroke-dasharray=\"5 4\"" : "#ddd\"" >plot
    text(LEFT - 6, y + 4, "end", "#222", label)
}

function line(points, colour) {
    printf "<polyline points=\"%s\" fill=\"none\" stroke=\"%s\" stroke-width=\"2\"/>\n", points,
        colour >plot
}

function draw_rate(run, colour,    frame, x, points) {
    for (frame = WINDOW; frame < count[run]; frame++)
        if ((x = x_of(run, starts[run, frame])) >= LEFT && x <= RIGHT)
            points = points sprintf("%.0f,%.0f ", x, rate_y(rate(run, frame - WINDOW, frame)))
    line(points, colour)
}

function draw_loss(    frame, x, points) {
    for (frame = 1; frame < count["held"]; frame++)
        if (frame == 1 || frame == count["held"] - 1 || losses[frame] != losses[frame - 1]) {
            x = x_of("held", starts["held", frame])
            points = points sprintf("%.0f,%.0f %.0f,%.0f ", x, loss_y(losses[frame - 1]), x,
                loss_y(losses[frame]))
        }
    line(points, "#c2410c")
}

function draw_axes(    from, to, tick, x) {
    from = x_of("held", begins["held"])
    to = x_of("held", ends["held"])
    printf "<rect x=\"%.0f\" y=\"%d\" width=\"%.0f\" height=\"%d\" fill=\"#fef3c7\"/>\n", from, TOP,
        to - from, LOSS_BOTTOM - TOP >plot
    text((from + to) / 2, TOP + 16, "middle", "#222",
        sprintf("another process takes %.0f%% of the CPU", 100 * share["held"]))
    for (tick = 0; tick <= HIGHEST; tick += 0.5)
        rule(rate_y(tick), tick == 1 ? "target" : sprintf("%.0f", tick * target), tick == 1)
    rule(loss_y(0), "exact", 0)
    rule(loss_y(max_loss), sprintf("%.0f%%", 100 * max_loss), 1)
    for (tick = 0; (x = x_of("held", starts["held", 0] + tick * 1e9)) <= RIGHT; tick++)
        text(x, LOSS_BOTTOM + 18, "middle", "#222", tick " s")
}

function draw() {
    print "<svg xmlns=\"http://www.w3.org/2000/svg\" viewBox=\"0 0 760 412\" width=\"760\"" \
        " height=\"412\" font-family=\"sans-serif\" font-size=\"13\">" >plot
    print "<rect width=\"760\" height=\"412\" fill=\"#fff\"/>" >plot
    draw_axes()
    text(LEFT, TOP - 12, "start", "#222", "Frames a second, over " WINDOW " frames")
    text(RIGHT - 150, TOP - 12, "end", "#1d4ed8", "with the controller")
    text(RIGHT, TOP - 12, "end", "#777", "without it")
    text(LEFT, LOSS_TOP - 8, "start", "#222", "The plan's loss at the level in force, and the bound")
    draw_rate("free", "#999")
    draw_rate("held", "#1d4ed8")
    draw_loss()
    text(LEFT, 384, "start", "#222", sprintf("The target is %.0f frames a second. ", target) \
        (is_back ? "It is back within 5% of that after " back - first " frames." : "It is not held."))
    text(LEFT, 402, "start", "#222", sprintf("The whole output loses %.1f%%. ", 100 * loss) \
        (is_exact ? "It is exact again " exact - last " frames after the load stops." : ""))
    print "</svg>" >plot
}

END {
    judge()
    report()
    draw()
}
