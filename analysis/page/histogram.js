/* How the costs of calls are spread. */
import { formatAmount } from './data.js';
import { svg, svgText } from './dom.js';
import { formatShare } from './format.js';

const HISTOGRAM = { width: 360, height: 132, top: 18, bottom: 112, bins: 48, logFrom: 20 };

/**
 * A linear axis starts at 0, so that steady calls look it. Costs are whole numbers, so each axis
 * ends one past the greatest.
 * @param {Calls} calls
 */
function costAxis({ min, max }) {
    const isLog = max > HISTOGRAM.bins && max >= HISTOGRAM.logFrom * (min + 1);
    const warp = isLog ? Math.log1p : Number;
    const unwarp = isLog ? Math.expm1 : Number;
    const start = isLog ? warp(min) : 0;
    const length = warp(max + 1) - start;
    return {
        isLog,
        fractionOf: (/** @type {number} */ cost) => (warp(cost) - start) / length,
        costAt: (/** @type {number} */ fraction) => Math.round(unwarp(start + fraction * length)),
    };
}

/**
 * A bucket's calls are shared among the bins that it overlaps.
 * @param {number[]} buckets
 * @param {(cost: number) => number} fractionOf
 * @param {number} binCount
 */
function fillBins(buckets, fractionOf, binCount) {
    const bins = new Array(binCount).fill(0);
    for (let i = 0; i < buckets.length; i += 3) {
        const [low, high, count] = buckets.slice(i, i + 3);
        const from = fractionOf(low) * binCount;
        const to = fractionOf(high + 1) * binCount;
        const first = Math.min(Math.floor(from + 1e-9), binCount - 1);
        if (low === high || to <= from) bins[first] += count;
        for (let bin = first; low < high && bin < Math.min(to - 1e-9, binCount); bin++) {
            bins[bin] += (count * (Math.min(to, bin + 1) - Math.max(from, bin))) / (to - from);
        }
    }
    return bins;
}

/**
 * The median's label goes to the left of its line where there is room, so that the two never meet.
 * @param {number[]} places of the median and of p99, if they are known
 */
function percentileMarks(places) {
    const { width, bottom } = HISTOGRAM;
    const room = 26;
    const first = Math.min(Math.max(places[0], room), width - room);
    const labels = [
        { text: 'p50', x: first - 2, anchor: 'end' },
        { text: 'p99', x: Math.min(Math.max(places[1], first), width - room) + 2, anchor: 'start' },
    ];
    return places.flatMap((x, i) => [
        svg('line', { class: 'mark', x1: x, x2: x, y1: 13, y2: bottom }),
        svgText(labels[i].text, labels[i].x, 10, labels[i].anchor),
    ]);
}

/** @param {Calls} calls that vary */
export function histogram(calls) {
    const { width, height, top, bottom } = HISTOGRAM;
    const { isLog, fractionOf, costAt } = costAxis(calls);
    const binCount = Math.min(HISTOGRAM.bins, calls.max + 1);
    const bins = fillBins(calls.buckets ?? [], fractionOf, binCount);
    const most = Math.max(...bins);
    const step = width / binCount;

    const bars = bins.map((count, bin) => {
        const size = Math.max(2, (count / most) * (bottom - top));
        const near = formatAmount(costAt(bin / binCount));
        const title = svg(
            'title',
            {},
            `${formatShare(count / calls.count)} of the calls, from ${near}`,
        );
        const box = { x: bin * step, y: bottom - size, width: step - 1, height: size };
        return count > 0 && svg('rect', { class: 'bar', ...box }, title);
    });
    const middle = binCount > 4 ? `${formatAmount(costAt(0.5))}${isLog ? ' (log scale)' : ''}` : '';
    const ticks = [formatAmount(costAt(0)), middle, formatAmount(calls.max)].map((text, i) =>
        svgText(text, (i * width) / 2, height - 4, ['start', 'middle', 'end'][i]),
    );
    const marked = (calls.percentiles ?? []).filter((_, i) => i !== 1);
    const label = `Histogram of costs from ${formatAmount(calls.min)} to ${formatAmount(calls.max)}`;
    return svg(
        'svg',
        { class: 'histogram', viewBox: `0 0 ${width} ${height}`, role: 'img', 'aria-label': label },
        bars,
        svg('line', { class: 'axis', x1: 0, x2: width, y1: bottom, y2: bottom }),
        percentileMarks(marked.map((cost) => fractionOf(cost + (isLog ? 0 : 0.5)) * width)),
        ticks,
    );
}
