/* One outline of the whole run: a row of bars for each of its lines. */
/** @import {Session} from './session.js' */
import { el, fill } from '../dom.js';
import { button } from '../widgets.js';
import { Feed, queryText } from './ask.js';
import { columnPeriod, Easel } from './easel.js';
import { formatIn, formatMoment } from './figures.js';
import { followPointer } from './pointer.js';

/* How far from a click the worst occurrence is looked for. */
const SNAP_PX = 5;

/* Shares are drawn out of 100%, unless all are below this, as those of many threads are. */
const SMALL_SHARE = 0.25;

/** @param {string} query */
export function isOfPattern(query) {
    return new URLSearchParams(query).has('pattern');
}

/** @param {OutlineData} data */
function rangeOf({ series, unit, threshold }) {
    const values = series.flatMap((line) => line.values).filter((value) => value !== null);
    const least = values.reduce((a, b) => Math.min(a, b), 0);
    const peak = values.reduce((a, b) => Math.max(a, b), values[0] ?? 0);
    const most = Math.max(peak, threshold ?? 0, unit === 'share' && peak >= SMALL_SHARE ? 1 : 0);
    return { least, most: most > least ? most : least + 1, peak: values.length ? peak : null };
}

/** @param {OutlineData} data */
function peakText(data) {
    const { most, peak } = rangeOf(data);
    const isStretched = data.unit === 'share' && most < 1;
    return `peak ${formatIn(peak, data.unit)}${isStretched ? ' at full height' : ''}`;
}

export class Outline {
    /**
     * @param {Session} session
     * @param {string} query
     * @param {() => void} remove
     */
    constructor(session, query, remove) {
        this.session = session;
        this.query = query;
        /** @type {Feed<OutlineData>} */
        this.feed = new Feed('outline', () => this.describe(), !isOfPattern(query));
        /** @type {{question: string, data: OutlineData} | null} */
        this.estimate = null;
        this.title = el('span', { class: 'title' }, 'Working…');
        this.remark = el('span', { class: 'note' });
        this.names = el('div', { class: 'names' });
        this.canvas = el('canvas', { role: 'img' });
        this.remover = button('×', remove, { class: 'remove' });
        this.remover.ariaLabel = 'Remove the outline';
        this.element = el(
            'div',
            { class: 'outline' },
            this.remover,
            el('p', {}, this.title, this.remark),
            this.names,
            this.canvas,
        );
        followPointer(this.canvas, {
            places: session.places,
            period: () => session.places.whole,
            spotAt: (x) => this.spotAt(x),
        });
        document.addEventListener('theme', () => this.paint());
    }

    /* The estimate stays if the server gives up on the exact one. */
    get data() {
        return this.feed.answer ?? this.estimate?.data ?? null;
    }

    /* An outline of very many events takes seconds, so an estimate may come first. */
    render() {
        const given = new URLSearchParams(this.query);
        const lists = Object.fromEntries([...given.keys()].map((key) => [key, given.getAll(key)]));
        const pattern = isOfPattern(this.query) ? this.session.patternQuery : null;
        const width = Math.max(this.canvas.clientWidth, 1);
        const exact = { ...lists, ...pattern, ...this.session.places.whole, width };
        const question = queryText(exact);
        if (this.estimate?.question !== question) {
            this.feed.want({ ...exact, rough: pattern ? null : 1 });
            const { isFresh, answer } = this.feed;
            if (isFresh && answer?.is_estimate) this.estimate = { question, data: answer };
        }
        const hasEstimate = this.estimate?.question === question;
        if (hasEstimate) this.feed.want(exact);
        this.element.classList.toggle('stale', !this.feed.isFresh && !hasEstimate);
    }

    describe() {
        const { error } = this.feed;
        const answer = this.data;
        const lines = answer?.series ?? [];
        const remarks = answer && [
            answer.is_estimate && 'an estimate',
            error,
            peakText(answer),
            answer.threshold !== null && `deadline ${formatIn(answer.threshold, answer.unit)}`,
            answer.omitted > 0 && `${answer.omitted} lesser lines are left out`,
            ...answer.notes,
        ];
        fill(this.title, answer?.title ?? new URLSearchParams(this.query).get('fn'));
        fill(this.remark, remarks?.filter(Boolean).join(' · ') ?? error);
        fill(
            this.names,
            lines.map(({ name }) => el('span', { class: 'name', title: name }, name)),
        );
        this.canvas.ariaLabel = this.title.textContent;
        this.element.classList.toggle('failed', !answer);
        this.remark.title = this.remark.textContent ?? '';
        const tall = isOfPattern(this.query) ? 56 : 32;
        const linePx = lines.length > 4 ? 16 : lines.length > 1 ? 24 : tall;
        this.element.style.setProperty('--height', `${lines.length * linePx}px`);
        this.paint();
        this.session.render();
    }

    paint() {
        const { data } = this;
        if (!data || !this.element.isConnected) return;
        const easel = new Easel(this.canvas, this.session.places.whole);
        const { least, most } = rangeOf(data);
        const linePx = easel.height / data.series.length;
        const isBad = ['misses', 'incomplete'].includes(data.function);
        data.series.forEach(({ values }, line) => {
            const y = (/** @type {number} */ value) =>
                Math.round(linePx * (line + 1) - ((value - least) / (most - least)) * (linePx - 3));
            const grid = { ...this.session.places.whole, columns: values.length };
            const across = { x: 0, width: easel.width };
            easel.fill({ ...across, y: y(most), height: linePx - 3 }, 'ground');
            values.forEach((value, column) => {
                if (!value) return;
                const height = Math.max(Math.abs(y(value) - y(0)), 1);
                const box = easel.box(columnPeriod(grid, column), y(0), height);
                const isOver = isBad || value > (data.threshold ?? Infinity);
                easel.fill(
                    { ...box, y: value > 0 ? box.y - height : box.y },
                    isOver ? 'high' : 'bar',
                );
            });
            if (data.threshold !== null)
                easel.fill({ ...across, y: y(data.threshold), height: 1 }, 'high', 0.7);
        });
    }

    /** @param {number} x */
    spotAt(x) {
        const { data } = this;
        const columns = data?.series[0]?.values.length;
        if (!data || !columns) return undefined;
        const column = Math.min(Math.floor((x / this.canvas.clientWidth) * columns), columns - 1);
        const { from, to } = columnPeriod({ ...this.session.places.whole, columns }, column);
        const describe = () => [
            `${formatMoment(from, to - from, to)} to ${formatMoment(to, to - from)}`,
            ...data.series.map(
                (line) => `${line.name}: ${formatIn(line.values[column], data.unit)}`,
            ),
        ];
        return { describe, choose: () => this.choose(data, (from + to) / 2) };
    }

    /**
     * @param {OutlineData} data
     * @param {number} time
     */
    choose(data, time) {
        const { session } = this;
        const reach = (SNAP_PX * session.places.whole.to) / this.canvas.clientWidth;
        const near = { from: Math.max(Math.round(time - reach), 0), to: Math.round(time + reach) };
        const jump = () => session.jumpTo(time);
        const pick =
            new URLSearchParams(this.query).get('of') === 'delay' ? 'delay' : data.function;
        if (isOfPattern(this.query)) session.findOccurrence(() => ({ pick, ...near }), jump);
        else jump();
    }
}
