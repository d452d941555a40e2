/* The time line: lanes of events in the period that the reader has chosen. It asks only for the
 * rows that are in sight, and meanwhile paints the last answer at the new scale. */
/** @import {Shelf} from './layout.js' */
/** @import {Session} from './session.js' */
import { el, fill } from '../dom.js';
import { formatCount } from '../format.js';
import { button } from '../widgets.js';
import { Feed } from './ask.js';
import { AXIS_PX, Easel } from './easel.js';
import { canFold, layOut, rowsBetween } from './layout.js';
import { paintCounter } from './paint-counter.js';
import { EventPainter } from './paint-events.js';
import { OCCURRENCES_PX, paintOccurrences } from './paint-occurrences.js';
import { followPointer, followWheel, spotAt } from './pointer.js';
import { TimelineTools } from './timeline-tools.js';

/* Rows are asked for in blocks of this height, so that a little scrolling needs no request. */
const BLOCK_PX = 128;

export class Timeline {
    /** @param {Session} session */
    constructor(session) {
        this.session = session;
        /** @type {Feed<Drawing>} */
        this.drawing = new Feed('timeline', () => session.render());
        /** @type {Feed<Occurrences>} */
        this.occurrences = new Feed('occurrences', () => session.render());
        /** @type {Shelf[]} */
        this.shelves = [];
        this.laidOutFor = '';
        this.labelledFor = '';
        /** @type {Map<HTMLCanvasElement, Spot[]>} */
        this.spots = new Map();
        this.tools = new TimelineTools(session);
        this.ruler = this.makeCanvas({ class: 'axis' });
        this.canvas = this.makeCanvas({ class: 'events', role: 'img', 'aria-label': 'Events' });
        this.patternName = el('span', { class: 'name' });
        this.labels = el('div', { class: 'labels' });
        this.sheet = el('div', { class: 'sheet' }, this.labels, this.canvas);
        const scroll = () => session.render();
        this.scroller = el('div', { class: 'scroller', tabindex: 0, scroll }, this.sheet);
        this.scroller.ariaLabel = 'Lanes';
        const head = el('div', { class: 'head' }, el('div', {}, this.patternName), this.ruler);
        this.element = el(
            'section',
            { class: 'panel timeline', 'aria-label': 'Time line' },
            this.tools.element,
            el('div', { class: 'plots' }, head, this.scroller),
        );
        new ResizeObserver(scroll).observe(this.scroller);
    }

    /** @param {Attributes} attributes */
    makeCanvas(attributes) {
        const { places } = this.session;
        const canvas = el('canvas', attributes);
        followWheel(canvas, places);
        followPointer(canvas, {
            places,
            period: () => places.now,
            spotAt: (x, y) => {
                const top = canvas === this.canvas ? this.scroller.scrollTop : 0;
                return spotAt(this.spots.get(canvas) ?? [], x, y + top);
            },
            clickOnNothing: () => places.go({ event: '' }),
        });
        return canvas;
    }

    get unfolded() {
        return new Set(this.session.places.now.unfolded.split('.').filter(Boolean).map(Number));
    }

    /** @param {number} track */
    toggleFold(track) {
        const { unfolded } = this;
        if (!unfolded.delete(track)) unfolded.add(track);
        this.session.places.go({ unfolded: [...unfolded].join('.') });
    }

    arrange() {
        const { lanes, unfolded } = this.session.places.now;
        const { threads, cpus, counters } = this.session.overview.lanes;
        if (this.laidOutFor === `${lanes} ${unfolded}`) return;
        this.laidOutFor = `${lanes} ${unfolded}`;
        this.shelves = layOut([...(lanes === 'cpus' ? cpus : threads), ...counters], this.unfolded);
        const last = this.shelves.at(-1);
        this.sheet.style.height = `${last ? last.top + last.height : 0}px`;
    }

    /** @param {TraceEvent} event */
    berthOf({ tracks }) {
        return this.shelves
            .flatMap(({ berths }) => berths)
            .find(({ track }) => tracks.includes(track.id));
    }

    /**
     * Where an event or a thread's lane is, once it is unfolded.
     * @param {TraceEvent | string} target
     */
    locate(target) {
        if (typeof target === 'string')
            return this.shelves.find(({ lane }) => lane.label === target);
        const berth = this.berthOf(target);
        if (!berth) return undefined;
        const row = berth.track.rows > 1 ? target.depth : 0;
        if (berth.isFolded && row >= berth.rows - 1) {
            this.toggleFold(berth.track.id);
            this.arrange();
        }
        return { top: berth.top + row * berth.rowPx, height: berth.rowPx };
    }

    revealTarget() {
        const { target } = this.session;
        const { scrollTop, clientHeight } = this.scroller;
        const place = target && this.locate(target);
        this.session.target = null;
        if (place && (place.top < scrollTop || place.top + place.height > scrollTop + clientHeight))
            this.scroller.scrollTop = place.top - Math.max(clientHeight - place.height, 0) / 2;
    }

    /** @param {Shelf} shelf */
    makeLabel({ lane, top, height, berths }) {
        const folds = berths
            .filter(({ track }) => canFold(track))
            .map(({ track, rows, isFolded }) => {
                const text = isFolded
                    ? `${formatCount(track.rows - rows + 1)} deeper rows`
                    : 'Fold';
                return button(text, () => this.toggleFold(track.id), { class: 'link' });
            });
        const title = [lane.label, lane.owner].filter(Boolean).join(' of ');
        const name = el('span', { class: 'name', title }, lane.label);
        const isPart = this.session.places.now.lanes === 'cpus' && lane.owner?.includes('CPU');
        const label = el('div', { class: isPart ? 'part' : undefined }, el('div', {}, name, folds));
        label.style.top = `${top}px`;
        label.style.height = `${height}px`;
        return label;
    }

    /** @param {Shelf[]} shelves */
    label(shelves) {
        const key = `${this.laidOutFor} ${shelves[0]?.top} ${shelves.length}`;
        if (key === this.labelledFor) return;
        this.labelledFor = key;
        fill(
            this.labels,
            shelves.map((shelf) => this.makeLabel(shelf)),
        );
    }

    paintRuler() {
        const { session } = this;
        const steps = session.pattern.answer?.steps;
        fill(this.patternName, steps?.join(' → '));
        this.ruler.style.height = `${AXIS_PX + (steps ? OCCURRENCES_PX : 0)}px`;
        const easel = new Easel(this.ruler, session.places.now);
        easel.axis();
        if (steps && this.occurrences.answer)
            paintOccurrences(easel, session, this.occurrences.answer);
        this.spots.set(this.ruler, easel.spots);
    }

    /** @param {Easel} easel */
    paintBackground(easel) {
        const down = { y: 0, height: easel.height };
        const occurrence = this.session.inquiry.answer?.occurrence;
        if (occurrence) easel.fill(easel.box(occurrence, 0, easel.height), 'selected');
        for (const time of easel.ticks().times)
            easel.fill({ ...down, x: easel.x(time), width: 1 }, 'line', 0.6);
    }

    /** @param {Easel} easel */
    paintDeadline(easel) {
        const occurrence = this.session.inquiry.answer?.occurrence;
        const deadline = this.session.pattern.answer?.deadline;
        if (!occurrence?.miss || !deadline) return;
        for (let y = 0; y < easel.height; y += 7)
            easel.fill({ x: easel.x(occurrence.from + deadline), y, width: 1, height: 4 }, 'high');
    }

    /** @param {Shelf[]} shelves */
    paintLanes(shelves) {
        const easel = new Easel(this.canvas, this.session.places.now);
        const drawing = this.drawing.answer;
        const strips = new Map(drawing?.strips.map((strip) => [strip.track, strip]));
        this.paintBackground(easel);
        easel.pen.save();
        easel.pen.translate(0, -Math.round(this.scroller.scrollTop));
        for (const { lane, top, height, berths } of shelves) {
            easel.fill({ x: 0, y: top + height - 1, width: easel.width, height: 1 }, 'line');
            for (const berth of berths) {
                const strip = strips.get(berth.track.id);
                if (!drawing || !strip) continue;
                if ('steps' in strip) paintCounter(easel, drawing, strip, berth, lane.label);
                else new EventPainter(easel, this.session, drawing, berth).paint(strip);
            }
        }
        easel.pen.restore();
        this.paintDeadline(easel);
        this.spots.set(this.canvas, easel.spots);
    }

    render() {
        const { session, scroller } = this;
        const { from, to, search } = session.places.now;
        this.tools.render(this.drawing.error);
        this.arrange();
        this.paintRuler();
        this.canvas.style.height = `${scroller.clientHeight}px`;
        this.revealTarget();

        const top = Math.floor(scroller.scrollTop / BLOCK_PX) * BLOCK_PX;
        const bottom = top + scroller.clientHeight + BLOCK_PX;
        const shelves = this.shelves.filter(
            (one) => one.top < bottom && one.top + one.height > top,
        );
        const track = shelves
            .flatMap(({ berths }) => berths)
            .flatMap((berth) => rowsBetween(berth, top, bottom));
        const grid = { from, to, width: Math.max(this.canvas.clientWidth, 1) };
        this.drawing.want({ ...grid, track, search });
        this.occurrences.want(session.pattern.answer && { ...session.patternQuery, ...grid });
        this.label(shelves);
        this.paintLanes(shelves);
    }

    /** @param {boolean} isBack */
    stepInTrack(isBack) {
        const event = this.session.event.answer;
        const berth = event ? this.berthOf(event) : this.shelves[0]?.berths.at(-1);
        if (berth) this.session.stepToEvent({ track: berth.track.id }, isBack);
    }
}
