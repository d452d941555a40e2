/* The controls above the time line: which lanes, the search, and the zoom. */
/** @import {Session} from './session.js' */
import { el, fill } from '../dom.js';
import { formatCountOf, formatTime } from '../format.js';
import { button } from '../widgets.js';
import { Feed } from './ask.js';
import { nameBox } from './fields.js';

export class TimelineTools {
    /** @param {Session} session */
    constructor(session) {
        const { places } = session;
        this.session = session;
        /** @type {Feed<{events: number}>} */
        this.matches = new Feed('names', () => session.render());
        this.switches = Object.entries({ threads: 'Threads', cpus: 'CPUs' }).map(([lanes, text]) =>
            button(text, () => places.go({ lanes }), { value: lanes }),
        );
        const [box, offers] = nameBox({
            type: 'search',
            name: 'search',
            placeholder: 'Search names',
            'aria-label': 'Search names',
            'aria-keyshortcuts': '/',
            input: () => places.glide({ search: this.box.value.trim() }),
            keydown: (event) => event.key === 'Enter' && this.step(event.shiftKey),
        });
        this.box = box;
        this.steppers = [
            button('‹', () => this.step(true), { 'aria-label': 'Previous match' }),
            button('›', () => this.step(false), { 'aria-label': 'Next match' }),
        ];
        this.status = el('span', { class: 'note status' });
        this.length = el('span', { class: 'note length' });
        const zooms = [
            button('+', () => places.zoom(1 / 2), { 'aria-label': 'Zoom in' }),
            button('−', () => places.zoom(2), { 'aria-label': 'Zoom out' }),
            button('Show all', () => places.go(places.whole)),
        ];
        this.element = el(
            'div',
            { class: 'tools' },
            el('div', { class: 'switch', role: 'group', 'aria-label': 'Lanes' }, this.switches),
            el('div', { class: 'search' }, box, offers, this.steppers),
            this.status,
            el('div', { class: 'buttons' }, this.length, zooms),
        );
    }

    /** @param {boolean} isBack */
    step(isBack) {
        const { search } = this.session.places.now;
        if (search) this.session.stepToEvent({ search }, isBack);
    }

    /** @param {string} error of the time line */
    render(error) {
        const { from, to, lanes, search } = this.session.places.now;
        this.matches.want(search ? { search } : null);
        const found = this.matches.answer && formatCountOf(this.matches.answer.events, 'event');
        if (this.box.value.trim() !== search) this.box.value = search;
        for (const one of this.switches) one.ariaPressed = String(one.value === lanes);
        for (const stepper of this.steppers) stepper.hidden = !search;
        fill(this.status, error || this.session.notice || found);
        this.status.classList.toggle('mistake', Boolean(error || this.session.notice));
        fill(this.length, `${formatTime(to - from)} in sight`);
    }
}
