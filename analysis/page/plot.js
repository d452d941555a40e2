/* Speedup against loss. Each series has a shape of its own, as well as a colour. */
import { announce, el, fill, onKeys, svg, svgText } from './dom.js';
import { formatCountOf, formatPercent } from './format.js';
import { linearScale, roundTicks } from './scales.js';
import { isFault, summaryOfTrial, verdictOf } from './trials.js';
import { note } from './widgets.js';

const PLOT_MARGIN = { left: 68, right: 20, top: 22, bottom: 42 };
const PLOT_REACH_PX = 24; /* how near a point a click must be */
const PLOT_COVER_PX = 5; /* a point of the front hides others this near */
const PLOT_KEYS = 'Left and Right go along a series; Up and Down change series.';

const SERIES = {
    front: { text: 'Pareto front', path: 'M0-7.5 7.5 0 0 7.5-7.5 0Z' },
    together: { text: 'loops together', path: 'M-4-4H4V4H-4Z' },
    alone: { text: 'one loop', path: 'M-4 0a4 4 0 1 0 8 0a4 4 0 1 0-8 0' },
    refused: { text: 'refused', path: 'M-3.5-3.5 3.5 3.5M-3.5 3.5 3.5-3.5' },
};

/** @typedef {{trial: Trial, loss: number, speedup: number, series: keyof typeof SERIES}} Point */

/**
 * Each setting once, by rising loss.
 * @param {Search} search
 */
function pointsOf(search) {
    /** @type {Map<string, Point>} */
    const points = new Map();
    /** @type {[Point['series'], Trial[]][]} */
    const lists = [
        ['front', search.front],
        ['alone', search.individual],
        ['together', search.cumulative],
    ];
    for (const [kind, trials] of lists) {
        for (const trial of trials) {
            const { loss, speedup, perforate } = trial;
            const isRefused = isFault(trial) || trial.verdict === 'high-loss';
            const series = isRefused && kind !== 'front' ? 'refused' : kind;
            if (loss === null || speedup === null || points.has(perforate)) continue;
            points.set(perforate, { trial, loss, speedup, series });
        }
    }
    return [...points.values()].sort((a, b) => a.loss - b.loss || a.speedup - b.speedup);
}

export class Plot {
    /**
     * @param {Search} search
     * @param {(trial: Trial) => void} pick
     */
    constructor(search, pick) {
        const all = pointsOf(search);
        this.bound = search.max_loss;
        this.pick = pick;
        this.points = all.filter(
            ({ loss, series }) => series === 'front' || loss <= Math.max(search.reach, this.bound),
        );
        /** @type {Point | undefined} */
        this.selected = undefined;
        /** @type {Map<Point, {x: number, y: number}>} */
        this.places = new Map();

        const keydown = onKeys({
            ArrowLeft: () => this.goAlong(-1),
            ArrowRight: () => this.goAlong(1),
            Home: () => this.goAlong(-Infinity),
            End: () => this.goAlong(Infinity),
            ArrowUp: () => this.goAcross(-1),
            ArrowDown: () => this.goAcross(1),
        });
        /** @type {HTMLElement} */
        this.area = el('div', {
            class: 'plot',
            role: 'application',
            'aria-label': `Plot of speedup against loss. ${PLOT_KEYS}`,
            tabindex: 0,
            keydown,
            click: (event) => this.choose(this.pointNear(event)),
        });
        const beyond = all.length - this.points.length;
        const remark =
            beyond > 0 ? `Off the plot: ${formatCountOf(beyond, 'setting')} with more loss. ` : '';
        const foot = el('div', { class: 'tools' }, this.makeLegend(), note(remark, PLOT_KEYS));
        this.element = el('div', { class: 'chart' }, this.area, foot);
        new ResizeObserver(() => this.draw()).observe(this.area);
    }

    seriesShown() {
        return Object.entries(SERIES).filter(([name]) =>
            this.points.some(({ series }) => series === name),
        );
    }

    makeLegend() {
        const items = this.seriesShown().map(([name, { text, path }]) => {
            const mark = svg('path', { class: `point ${name}`, d: path });
            return el(
                'li',
                {},
                svg('svg', { viewBox: '-9 -9 18 18', 'aria-hidden': true }, mark),
                text,
            );
        });
        return el('ul', { class: 'legend', 'aria-label': 'Legend' }, items);
    }

    makeAxes() {
        const { clientWidth: width, clientHeight: height } = this.area;
        const { left, top } = PLOT_MARGIN;
        const [right, bottom] = [width - PLOT_MARGIN.right, height - PLOT_MARGIN.bottom];
        const speedups = this.points.map(({ speedup }) => speedup);
        const mostLoss = Math.max(this.bound * 1.1, this.points.at(-1)?.loss ?? 0) || 0.01;
        const slowest = speedups.reduce((a, b) => Math.min(a, b + 0.005), 1);
        const fastest = speedups.reduce((a, b) => Math.max(a, b), 1.1);
        const xTicks = roundTicks(0, mostLoss, width / 90);
        const yTicks = roundTicks(slowest, fastest, height / 55);
        const x = linearScale(xTicks, left, right);
        const y = linearScale(yTicks, bottom, top);
        const bound = x(this.bound);
        const past = { x: bound, y: top, width: Math.max(right - bound, 0), height: bottom - top };
        const across = (/** @type {number} */ at) => ({ x1: left, x2: right, y1: at, y2: at });
        const side = bound < (left + right) / 2 ? 'start' : 'end';
        const upright = `translate(15 ${(top + bottom) / 2}) rotate(-90)`;
        const shapes = [
            svg('rect', { class: 'past', ...past }),
            ...yTicks.flatMap((tick) => [
                svg('line', { class: tick === 1 ? 'axis' : 'rule', ...across(y(tick)) }),
                svgText(`${tick}×`, left - 10, y(tick) + 4, 'end'),
            ]),
            ...xTicks.map((tick) => svgText(formatPercent(tick), x(tick), bottom + 20)),
            svg('line', { class: 'mark', x1: bound, x2: bound, y1: top - 4, y2: bottom }),
            svgText(`bound: ${formatPercent(this.bound)}`, bound, top - 9, side),
            svgText('loss', (left + right) / 2, height - 5),
            svg('text', { transform: upright, 'text-anchor': 'middle' }, 'speedup'),
        ];
        return { x, y, shapes };
    }

    draw() {
        if (this.area.clientWidth === 0) return;
        const { x, y, shapes } = this.makeAxes();
        let fastest = 1;
        const steps = this.inSeries('front').map(({ trial, loss, speedup }) => {
            if (!isFault(trial)) fastest = Math.max(fastest, speedup);
            return `H${x(loss)}V${y(fastest)}`;
        });
        shapes.push(svg('path', { class: 'steps', d: `M${x(0)} ${y(1)}${steps.join('')}` }));
        for (const [name, { path }] of Object.entries(SERIES).reverse()) {
            for (const point of this.inSeries(name)) {
                const place = { x: x(point.loss), y: y(point.speedup) };
                const title = svg(
                    'title',
                    {},
                    `${summaryOfTrial(point.trial)}\n${point.trial.perforate}`,
                );
                const transform = `translate(${place.x} ${place.y})`;
                this.places.set(point, place);
                shapes.push(svg('path', { class: `point ${name}`, d: path, transform }, title));
            }
        }
        const ring = this.selected && this.places.get(this.selected);
        if (ring) shapes.push(svg('circle', { class: 'ring', cx: ring.x, cy: ring.y, r: 12 }));
        fill(this.area, svg('svg', { 'aria-hidden': true }, shapes));
    }

    /** @param {string} name */
    inSeries(name) {
        return this.points.filter(({ series }) => series === name);
    }

    /**
     * @param {Point[]} points
     * @param {{x: number, y: number}} from
     * @param {number} reach
     */
    nearest(points, from, reach = Infinity) {
        let found;
        for (const point of points) {
            const { x, y } = this.places.get(point) ?? from;
            const distance = Math.hypot(x - from.x, y - from.y);
            if (distance < reach) [found, reach] = [point, distance];
        }
        return found;
    }

    /** @param {MouseEvent} event */
    pointNear({ clientX, clientY }) {
        const { left, top } = this.area.getBoundingClientRect();
        const place = { x: clientX - left, y: clientY - top };
        return (
            this.nearest(this.inSeries('front'), place, PLOT_COVER_PX) ??
            this.nearest(this.points, place, PLOT_REACH_PX)
        );
    }

    /** @param {number} steps */
    goAlong(steps) {
        const from = this.selected ?? this.points[0];
        const series = this.inSeries(from?.series);
        this.choose(series[Math.max(0, Math.min(series.indexOf(from) + steps, series.length - 1))]);
    }

    /** @param {number} steps */
    goAcross(steps) {
        const from = this.selected ?? this.points[0];
        const names = this.seriesShown().map(([name]) => name);
        const series = this.inSeries(names[names.indexOf(from?.series) + steps]);
        this.choose(this.nearest(series, this.places.get(from) ?? { x: 0, y: 0 }));
    }

    /** @param {Point | undefined} point */
    choose(point) {
        if (!point) return;
        this.mark(point.trial);
        this.pick(point.trial);
        announce(`${summaryOfTrial(point.trial)}, ${verdictOf(point.trial)}`);
    }

    /** @param {Trial | undefined} wanted */
    mark(wanted) {
        this.selected = this.points.find(({ trial }) => trial === wanted);
        this.draw();
    }
}
