/* The pattern and its deadline, and the buttons that step through its misses. */
/** @import {Session} from './session.js' */
import { el, fill } from '../dom.js';
import { formatCount, formatCountOf } from '../format.js';
import { badge, button } from '../widgets.js';
import { field, nameBox } from './fields.js';
import { withPatternOutline } from './outlines.js';

/** @param {PatternSummary} summary */
function summarise({ count, complete, misses, deadline }) {
    const verdict = `${formatCount(misses)} ${misses === 1 ? 'miss' : 'misses'}`;
    return [
        el('span', {}, formatCountOf(count, 'occurrence')),
        count > complete && badge(`${formatCount(count - complete)} incomplete`, 'middle'),
        deadline !== null && badge(verdict, misses > 0 ? 'high' : 'low'),
    ];
}

/** @param {string} name as a step of a sequence */
function asStep(name) {
    return name.includes(',') ? name.replaceAll('%', '%25').replaceAll(',', '%2C') : name;
}

export class PatternBar {
    /** @param {Session} session */
    constructor(session) {
        const [sequence, offers] = nameBox({ name: 'sequence', placeholder: 'first,last' }, true);
        const keys = ['value', 'thread', 'order'].map((value) => el('option', { value }));
        this.session = session;
        this.boxes = {
            sequence,
            key: el('input', { name: 'key', list: 'keys', placeholder: 'none', class: 'short' }),
            deadline: el('input', { name: 'deadline', placeholder: 'as in 33ms', class: 'short' }),
        };
        this.filledWith = '';
        this.outcome = el('div', { class: 'outcome', role: 'status' });
        this.notes = el('p', { class: 'note' });
        this.steppers = [
            button('‹ Previous miss', () => session.stepToMiss(true), { 'aria-keyshortcuts': 'p' }),
            button('Next miss ›', () => session.stepToMiss(false), { 'aria-keyshortcuts': 'n' }),
        ];
        this.suggestions = session.overview.suggestions.map(({ first, last, key }) =>
            button(
                `Try ${first} → ${last}`,
                () => this.use([first, last].map(asStep).join(), key),
                {
                    class: 'suggestion',
                },
            ),
        );
        this.element = el(
            'form',
            {
                class: 'tools pattern',
                'aria-label': 'Pattern',
                submit: (event) => this.submit(event),
            },
            field('Pattern', sequence, offers),
            field('Key', this.boxes.key, el('datalist', { id: 'keys' }, keys)),
            field('Deadline', this.boxes.deadline),
            el('button', { type: 'submit' }, 'Find'),
            this.suggestions,
            this.outcome,
            el('div', { class: 'buttons' }, this.steppers),
            this.notes,
        );
    }

    /** @param {SubmitEvent} event */
    submit(event) {
        event.preventDefault();
        this.use(this.boxes.sequence.value.trim(), this.boxes.key.value.trim());
    }

    /**
     * @param {string} sequence
     * @param {string} key
     */
    use(sequence, key) {
        const { places } = this.session;
        const deadline = this.boxes.deadline.value.trim();
        const outlines = withPatternOutline(places.now.outlines);
        places.go({ sequence, key, deadline, outlines, occurrence: '' });
    }

    /* Only when the place changes them, so that nothing half typed is lost. */
    fillBoxes() {
        const { sequence, key, deadline } = this.session.places.now;
        const words = JSON.stringify([sequence, key, deadline]);
        if (words === this.filledWith) return;
        this.filledWith = words;
        this.boxes.sequence.value = sequence;
        this.boxes.key.value = key;
        this.boxes.deadline.value = deadline;
    }

    render() {
        const { pattern, patternQuery } = this.session;
        const { answer, error, isFresh } = pattern;
        this.fillBoxes();
        for (const suggestion of this.suggestions) suggestion.hidden = Boolean(patternQuery);
        for (const stepper of this.steppers) stepper.disabled = !answer?.misses;
        fill(this.outcome, isFresh ? answer && summarise(answer) : 'Working…');
        fill(this.notes, error || answer?.notes.join(' '));
        this.notes.className = error ? 'mistake' : 'note';
    }
}
