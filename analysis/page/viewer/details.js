/* What is shown of the selected event and occurrence. With neither, how to use the page. */
import { el, fill } from '../dom.js';
import { formatCount, formatTime } from '../format.js';
import {
    badge,
    button,
    card,
    caution,
    detailsHead,
    detailsPane,
    figures,
    link,
    note,
    ranking,
} from '../widgets.js';
import { formatMoment, formatValue } from './figures.js';
import { occurrenceName, occurrenceTone } from './paint-occurrences.js';
import { Session } from './session.js';

const FLAG_NOTES = [
    'It was under way when the record starts, so it may be longer.',
    'It was under way when the record ends, so it may be longer.',
];
const INSTANT_KINDS = ['mark', 'counter', 'perforation', 'lost'];
const INCIDENTS_SHOWN = 5;

function usage() {
    const pointer = figures([
        ['Click an outline', 'jump there'],
        ['Click an event', 'its details'],
        ['Drag', 'zoom to that period'],
        ['Shift and drag', 'move'],
        ['Wheel', 'zoom; over names, scroll'],
    ]);
    const keys = figures([
        ['← →', 'move'],
        ['+ − 0', 'zoom in, out, show all'],
        ['n p', 'next and previous miss'],
        ['. ,', 'next and previous event'],
        ['/', 'search'],
        ['Esc', 'select nothing'],
    ]);
    const lane = note(
        "From the top: the thread's time on a CPU, its marks, its regions and its calls. ",
        'Stripes stand for events too close to draw.',
    );
    return [card('Pointer', pointer), card('Keys', keys), card('A lane', lane)];
}

/**
 * @param {string | null} fields
 * @returns {[string, string][]}
 */
function fieldPairs(fields) {
    /** @type {(key: string, value: unknown, context?: {source?: string}) => unknown} */
    const keepDigits = (_, value, context) =>
        typeof value === 'number' && Math.abs(value) > 2 ** 53 ? (context?.source ?? value) : value;
    try {
        return Object.entries(JSON.parse(fields ?? '{}', keepDigits)).map(([key, value]) => [
            key,
            typeof value === 'string' ? value : JSON.stringify(value),
        ]);
    } catch {
        return [['Text', fields ?? '']];
    }
}

/**
 * @param {Session} session
 * @param {TraceEvent} event
 */
function eventDetails(session, event) {
    const { label, start, duration, peers, value } = event;
    const isSpan = !INSTANT_KINDS.includes(label.kind);
    const fields = fieldPairs(event.fields);
    const zoom = () => session.places.go(Session.around({ from: start, to: start + duration }));
    const step = (/** @type {boolean} */ isBack) =>
        session.stepToEvent({ name: label.name }, isBack);
    const own = figures([
        isSpan && ['Duration', formatTime(duration)],
        value !== null && ['Value', formatValue(value)],
        ['Start', formatMoment(start)],
        ['On its clock', `${event.clock} ns`],
        session.overview.sources.length > 1 && ['From', event.source],
    ]);
    const all = figures([
        ['Count', formatCount(peers.count)],
        isSpan && ['Mean', formatTime(peers.mean)],
        isSpan && ['Range', `${formatTime(peers.least)} to ${formatTime(peers.most)}`],
    ]);
    const buttons = [
        button('‹ Previous', () => step(true)),
        button('Next ›', () => step(false)),
        isSpan && button('Zoom to it', zoom),
    ];
    const where = [label.thread, label.cpu !== null && `CPU ${label.cpu}`];
    return [
        detailsHead(
            label.name || label.kind,
            badge(label.kind, 'rare'),
            where.map((text) => text && el('span', {}, text)),
        ),
        el(
            'div',
            {},
            own,
            FLAG_NOTES.map((text, bit) => Boolean(event.flags & (1 << bit)) && note(text)),
        ),
        fields.length > 0 && card('Fields', figures(fields)),
        card('All of this name', all, el('div', { class: 'row' }, buttons)),
    ];
}

/**
 * @param {Suspect} suspect
 * @param {Content} subject
 */
function suspectRow({ time, typical, thread, running }, subject) {
    const isWaiting = typeof running === 'number' && running < 0.9 * time;
    const remarks = [
        isWaiting && `${formatTime(running)} on CPU`,
        typical !== null && `usually ${typical ? formatTime(typical) : 'none'}`,
    ];
    const lines = [thread, remarks.filter(Boolean).join('; ')].filter(Boolean);
    return [formatTime(time), subject, lines.join('\n')];
}

/** @param {Inquiry['during']} during */
function incidents({ perforations, lost }) {
    const changes = perforations.slice(0, INCIDENTS_SHOWN);
    return [
        lost.length > 0 && caution('Events were lost meanwhile.'),
        ...changes.map(({ time, entries }) =>
            caution(`At ${formatMoment(time, 1000)}, perforation became ${entries || 'none'}.`),
        ),
    ];
}

/**
 * @param {Session} session
 * @param {Inquiry} inquiry
 */
function occurrenceDetails(session, { occurrence, misses_before, typical, during }) {
    const { from, to, duration, since_previous, miss, complete, missing } = occurrence;
    const { deadline = null, misses = 0 } = session.pattern.answer ?? {};
    const verdict = miss ? `miss ${misses_before + 1} of ${misses}` : complete ? '' : 'incomplete';
    const lateness = miss && duration !== null && deadline !== null && duration - deadline;
    const functions = during.functions.map((suspect) => {
        const query = () => ({ name: suspect.name, thread: suspect.thread, from, to });
        const choose = () => session.findEvent('longest', query, 'It has no span here.');
        return suspectRow(suspect, link(suspect.name, choose));
    });
    const places = (/** @type {string} */ title, /** @type {Suspect[]} */ suspects) =>
        suspects.length > 0 &&
        card(title, ranking(suspects.map((one) => suspectRow(one, one.name))));
    return [
        detailsHead(
            occurrenceName(occurrence),
            verdict && badge(verdict, occurrenceTone(occurrence)),
            el('span', {}, `at ${formatMoment(from, 1000)}`),
        ),
        figures([
            duration !== null && ['Duration', formatTime(duration)],
            lateness !== false && lateness !== undefined && ['Late by', formatTime(lateness)],
            typical !== null && ['Usually', formatTime(typical)],
            since_previous !== null && ['Since the previous', formatTime(since_previous)],
            missing && missing.length > 0 && ['Missing', missing.join(', ')],
        ]),
        ...incidents(during),
        functions.length > 0 &&
            card('What ran', note('Self time, the likeliest cause first'), ranking(functions)),
        places('In each thread', during.threads),
        places('On each CPU', during.cpus),
    ];
}

export class Details {
    /** @param {Session} session */
    constructor(session) {
        this.session = session;
        this.element = detailsPane();
        this.shownFor = '';
    }

    render() {
        const { session } = this;
        const { event, inquiry, pattern } = session;
        const key = JSON.stringify([event.answered, inquiry.answered, pattern.answered]);
        if (key === this.shownFor) return;
        this.shownFor = key;
        const errors = [event.error, inquiry.error].map((text) => text && caution(text));
        const parts = [
            event.answer && eventDetails(session, event.answer),
            inquiry.answer && occurrenceDetails(session, inquiry.answer),
        ].flatMap((part) => (part ? [el('article', {}, part)] : []));
        fill(this.element, errors, parts.length > 0 ? parts : usage());
        this.element.scrollTop = 0;
    }
}
