/* A figure against a parameter: each interval's range and average, and the curve fitted to them. */
import { el, fill, svg, svgText } from './dom.js';
import { formatCountOf, formatFigure, formatShare, formatShort } from './format.js';
import { linearScale, roundTicks } from './scales.js';
import { card, note } from './widgets.js';

const GROWTH_BOX = { width: 390, height: 220, left: 62, right: 368, top: 12, bottom: 180 };
const GROWTH_STEPS = 64;
const GROWTH_LEAST_PX = 12; /* the width of an interval that is a point */
const GROWTH_LOG_RATIO = 50; /* an axis that spans more is logarithmic */

/** @type {Record<string, (n: number) => number>} */
const GROWTH_SHAPES = {
    1: () => 0,
    'log n': Math.log2,
    'sqrt n': Math.sqrt,
    n: (n) => n,
    'n log n': (n) => (n === 0 ? 0 : n * Math.log2(n)),
    'n^2': (n) => n ** 2,
    'n^3': (n) => n ** 3,
};

/** @param {number} number */
function formatSigned(number) {
    const isSmall = Math.abs(number) < 1000;
    if (isSmall) return String(Number(number.toPrecision(3)));
    return `${number < 0 ? '-' : ''}${formatShort(Math.abs(number))}`;
}

/**
 * @param {number[]} values
 * @param {number} from in pixels
 * @param {number} to
 * @param {boolean} hasZero whether a linear axis must reach 0
 */
function growthAxis(values, from, to, hasZero) {
    const least = values.reduce((a, b) => Math.min(a, b));
    const most = values.reduce((a, b) => Math.max(a, b));
    if (least > 0 && most / least > GROWTH_LOG_RATIO) {
        const [first, last] = [Math.floor(Math.log10(least)), Math.ceil(Math.log10(most))];
        const step = Math.ceil((last - first) / 5);
        const count = Math.ceil((last - first) / step) + 1;
        const powers = Array.from({ length: count }, (_, i) => first + i * step);
        const scale = linearScale(powers, from, to);
        const place = (/** @type {number} */ value) => scale(Math.log10(value));
        return { isLog: true, ticks: powers.map((power) => 10 ** power), place };
    }
    const start = hasZero ? 0 : least;
    const slack = Math.abs(start) || 1;
    const ticks = roundTicks(start, most - start > 1e-9 * slack ? most : start + slack, 4);
    return { isLog: false, ticks, place: linearScale(ticks, from, to) };
}

/**
 * @param {Growth} growth
 * @param {boolean} isLog whether the steps are even on a logarithmic axis
 */
function curvePoints({ shape, constant, factor, from, upto }, isLog) {
    const points = Array.from({ length: GROWTH_STEPS + 1 }, (_, i) => {
        const part = i / GROWTH_STEPS;
        const n = isLog ? from * (upto / from) ** part : from + (upto - from) * part;
        return [n, constant + factor * GROWTH_SHAPES[shape](n)];
    });
    return points.filter(([, value]) => Number.isFinite(value) && value >= 0);
}

/**
 * @param {(Condition & Amounts)[]} intervals
 * @param {Growth | undefined} growth
 * @param {FigureKind} kind
 */
function growthPlot(intervals, growth, kind) {
    const { width, height, left, right, top, bottom } = GROWTH_BOX;
    const format = (/** @type {number} */ value) => formatFigure(kind.unit, value);
    const ends = [...intervals, ...(growth ? [growth] : [])].flatMap((one) => [one.from, one.upto]);
    const x = growthAxis(ends, left, right, false);
    const values = intervals.flatMap(({ min, max }) => [min, max]);
    const y = growthAxis(values, bottom, top, true);
    const shapes = y.ticks.flatMap((tick) => [
        svg('line', { class: 'rule', x1: left, x2: right, y1: y.place(tick), y2: y.place(tick) }),
        svgText(format(tick), left - 8, y.place(tick) + 4, 'end'),
    ]);
    for (const tick of x.ticks)
        shapes.push(svgText(formatSigned(tick), x.place(tick), bottom + 17));
    const title = `${intervals[0].parameter}${x.isLog ? ' (log scale)' : ''}`;
    shapes.push(svgText(title, width / 2, height - 5));
    for (const { from, upto, calls, avg, min, max } of intervals) {
        const span = Math.max(x.place(upto) - x.place(from), GROWTH_LEAST_PX);
        const start = (x.place(from) + x.place(upto) - span) / 2;
        const box = { x: start, y: y.place(max), width: span, height: y.place(min) - y.place(max) };
        const line = { x1: start, x2: start + span, y1: y.place(avg), y2: y.place(avg) };
        const text =
            `${from} to ${upto}: ${format(avg)}, from ${format(min)} to ${format(max)}, ` +
            `in ${formatCountOf(calls, 'call')}`;
        const parts = [svg('title', {}, text), svg('rect', box), svg('line', line)];
        shapes.push(svg('g', { class: 'interval' }, parts));
    }
    const points = (growth ? curvePoints(growth, x.isLog) : [])
        .map(([n, value]) => [x.place(n), y.place(value)])
        .filter(([, place]) => place >= 0 && place <= bottom + 4);
    if (points.length > 0) shapes.push(svg('path', { class: 'curve', d: `M${points.join('L')}` }));
    const label = `Plot of ${kind.name} against ${intervals[0].parameter}`;
    const viewBox = `0 0 ${width} ${height}`;
    return svg('svg', { class: 'growth', viewBox, role: 'img', 'aria-label': label }, shapes);
}

/**
 * @param {Measurement} row
 * @param {string} parameter
 * @param {FigureKind[]} kinds
 * @param {{figure: string}} choice the figure that was last asked for, which this keeps up to date
 */
export function growthCard(row, parameter, kinds, choice) {
    const conditions = row.conditions.filter((one) => one.parameter === parameter);
    const known = kinds.filter((_, id) => conditions.some(({ figures }) => figures[id].source));
    const body = el('div');
    const draw = () => {
        const kind = known[chooser.selectedIndex];
        const id = kinds.indexOf(kind);
        const growth = row.growths.find((one) => one.parameter === parameter && one.figure === id);
        const intervals = conditions
            .filter(({ figures }) => figures[id].source)
            .map((one) => ({ ...one, .../** @type {Amounts} */ (one.figures[id]) }));
        const unit = kind.unit === 'ns' || kind.unit === 'bytes' ? ` ${kind.unit}` : '';
        const curve = growth
            ? `The curve is ${growth.text}${unit}, with an error of ${formatShare(growth.error)}.`
            : 'No curve was fitted.';
        const key = 'A box is the range of an interval’s calls, and its line their average.';
        fill(body, growthPlot(intervals, growth, kind), note(`${curve} ${key}`));
    };
    const change = () => {
        choice.figure = known[chooser.selectedIndex].name;
        draw();
    };
    const options = known.map(({ name }) => el('option', {}, name));
    /** @type {HTMLSelectElement} */
    const chooser = el('select', { 'aria-label': `Figure against ${parameter}`, change }, options);
    if (known.length === 0) return null;
    /* Until one is chosen, a figure with a curve, and rather no time: times are noisy. */
    const fitted = row.growths
        .filter((one) => one.parameter === parameter)
        .map(({ figure }) => kinds[figure]);
    const wanted = [
        ...kinds.filter(({ name }) => name === choice.figure),
        ...fitted.filter(({ unit }) => unit !== 'ns'),
        ...fitted,
    ];
    chooser.selectedIndex = known.indexOf(wanted.find((kind) => known.includes(kind)) ?? known[0]);
    draw();
    const element = card('Conditions', chooser, body);
    element.classList.add('wide');
    return element;
}
