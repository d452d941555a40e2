/* The frame of the viewer's page, and the keys that work everywhere in it. */
import { el, mayBeShortcut } from '../dom.js';
import { formatCountOf, formatTime } from '../format.js';
import { titleBar } from '../title-bar.js';
import { caution } from '../widgets.js';
import { ask } from './ask.js';
import { Details } from './details.js';
import { Outlines } from './outlines.js';
import { PatternBar } from './pattern-bar.js';
import { hideTooltip } from './pointer.js';
import { Session } from './session.js';
import { Timeline } from './timeline.js';

/** @param {Overview['problems']} problems */
function listProblems(problems) {
    const summary = el('summary', {}, `Show ${formatCountOf(problems.length, 'problem')}`);
    const lines = problems.map(({ place, kind, text }) =>
        el('p', {}, `${place}: ${kind}: ${text}`),
    );
    return problems.length > 0 && el('details', { class: 'note' }, summary, lines);
}

/** @param {Session} session */
function makeHeader({ overview, eventCount }) {
    const { title, duration, threads, sources, cautions, problems } = overview;
    const facts = [
        formatTime(duration),
        formatCountOf(eventCount, 'event'),
        formatCountOf(threads, 'thread'),
        `from ${sources.map(({ path, format }) => `${path} (${format})`).join(', ')}`,
    ].map((text) => el('li', {}, text));
    return el(
        'header',
        {},
        titleBar('Trace', title),
        el(
            'div',
            { class: 'facts' },
            el('ul', {}, facts),
            cautions.map(caution),
            listProblems(problems),
        ),
    );
}

/**
 * @param {Session} session
 * @param {Timeline} timeline
 */
function followKeys(session, timeline) {
    const { places } = session;
    /** @type {Record<string, () => void>} */
    const actions = {
        ArrowLeft: () => places.pan(-0.2),
        ArrowRight: () => places.pan(0.2),
        '+': () => places.zoom(1 / 2),
        '=': () => places.zoom(1 / 2),
        '-': () => places.zoom(2),
        0: () => places.go(places.whole),
        n: () => session.stepToMiss(false),
        p: () => session.stepToMiss(true),
        '.': () => timeline.stepInTrack(false),
        ',': () => timeline.stepInTrack(true),
        '/': () => timeline.tools.box.focus(),
        Escape: () => places.go({ event: '', occurrence: '' }),
    };
    addEventListener('keydown', (event) => {
        if (!mayBeShortcut(event) || !Object.hasOwn(actions, event.key)) return;
        event.preventDefault();
        hideTooltip();
        actions[event.key]();
    });
}

/** @param {Overview} overview */
function start(overview) {
    const session = new Session(overview);
    const pattern = new PatternBar(session);
    const outlines = new Outlines(session);
    const timeline = new Timeline(session);
    const details = new Details(session);
    const plots = el('div', { class: 'panels' }, outlines.element, timeline.element);

    document.body.append(
        makeHeader(session),
        el('main', {}, pattern.element, plots, details.element),
    );
    session.parts.push(pattern, outlines, timeline, details);
    document.addEventListener('theme', () => session.render());
    followKeys(session, timeline);
    session.follow();
    session.revealSelection();
}

ask('overview').then(start, (failure) => document.body.append(caution(failure.message)));
