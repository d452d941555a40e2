/* The outlines, under one axis, with a frame around the period that the time line shows. */
/** @import {Session} from './session.js' */
import { el } from '../dom.js';
import { button } from '../widgets.js';
import { queryText } from './ask.js';
import { Easel } from './easel.js';
import { outlineForm } from './outline-form.js';
import { isOfPattern, Outline } from './outline.js';
import { followPointer } from './pointer.js';

const LEAST_FRAME_PX = 9;
const PATTERN_OUTLINE = 'pattern=1&fn=duration';

/** @param {Overview} overview */
function usualOutlines({ kinds }) {
    const hasCpus = kinds.running + kinds.idle + kinds['cpu-time'] > 0;
    const hasThreads = kinds.running + kinds['cpu-time'] + kinds.call + kinds.region > 0;
    const hasOthers = kinds.call + kinds.region + kinds.mark + kinds.counter > 0;
    const queries = [
        kinds.lost > 0 && { kind: 'lost', fn: 'count', by: 'none' },
        hasCpus && { fn: 'load', by: 'cpu' },
        hasThreads && !kinds.running && { fn: 'load', by: 'thread' },
        hasOthers && { fn: 'count', by: 'none' },
    ];
    return [PATTERN_OUTLINE, ...queries.flatMap((query) => (query ? [queryText(query)] : []))];
}

/**
 * The outlines with one of the pattern among them.
 * @param {string[] | null} queries
 */
export function withPatternOutline(queries) {
    return !queries || queries.some(isOfPattern) ? queries : [PATTERN_OUTLINE, ...queries];
}

export class Outlines {
    /** @param {Session} session */
    constructor(session) {
        const { places } = session;
        this.session = session;
        /** @type {Map<string, Outline>} by their queries */
        this.shown = new Map();
        this.axis = el('canvas', { class: 'axis' });
        this.list = el('div', { class: 'list' });
        this.frame = el('div', { class: 'frame' });
        this.form = outlineForm(session, (query) => this.add(query));
        const adder = button('Add an outline', () => this.toggleForm(), { class: 'small' });
        const head = el('div', { class: 'head' }, el('div', {}, adder), this.axis);
        const body = el('div', { class: 'plots' }, head, this.list, this.frame);
        this.element = el(
            'section',
            { class: 'panel outlines', 'aria-label': 'Outlines' },
            this.form,
            el('div', { class: 'scroller' }, body),
        );
        followPointer(this.axis, { places, period: () => places.whole, spotAt: () => undefined });
        new ResizeObserver(() => session.render()).observe(this.axis);
    }

    get queries() {
        return this.session.places.now.outlines ?? usualOutlines(this.session.overview);
    }

    toggleForm() {
        this.form.hidden = !this.form.hidden;
        this.form.querySelector('input')?.focus();
    }

    /** @param {string} query */
    add(query) {
        this.session.places.go({ outlines: [query, ...this.without(query)] });
    }

    /** @param {string} query */
    without(query) {
        return this.queries.filter((other) => other !== query);
    }

    arrange() {
        const { session } = this;
        const wanted = [...new Set(this.queries)].filter(
            (query) => session.patternQuery || !isOfPattern(query),
        );
        if (wanted.join('\n') === [...this.shown.keys()].join('\n')) return;
        const make = (/** @type {string} */ query) =>
            new Outline(session, query, () => session.places.go({ outlines: this.without(query) }));
        for (const [query, { feed }] of this.shown) if (!wanted.includes(query)) feed.want(null);
        this.shown = new Map(wanted.map((query) => [query, this.shown.get(query) ?? make(query)]));
        this.list.replaceChildren(...[...this.shown.values()].map(({ element }) => element));
    }

    render() {
        const { now, whole } = this.session.places;
        this.arrange();
        const easel = new Easel(this.axis, whole);
        easel.axis();
        for (const outline of this.shown.values()) outline.render();
        const { x, width } = easel.box(now, 0, 0);
        this.frame.hidden = now.to - now.from === whole.to;
        this.frame.style.left = `${x - Math.max(LEAST_FRAME_PX - width, 0) / 2}px`;
        this.frame.style.width = `${Math.max(width, LEAST_FRAME_PX)}px`;
    }
}
