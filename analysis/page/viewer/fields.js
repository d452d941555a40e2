/* The parts of forms. */
import { el, fill } from '../dom.js';
import { Feed } from './ask.js';

/**
 * @param {string} label
 * @param {Content[]} content
 */
export function field(label, ...content) {
    return el('label', { class: 'field' }, el('span', {}, label), content);
}

/**
 * A box that offers the names of events, and the list that must go with it.
 * @param {Attributes} attributes `name` is unique in the page
 * @param {boolean} isList of names with commas between
 * @returns {[HTMLInputElement, HTMLDataListElement]}
 */
export function nameBox(attributes, isList = false) {
    const offers = el('datalist', { id: `names-${attributes.name}` });
    const split = () => (isList ? box.value.lastIndexOf(',') + 1 : 0);
    /** @type {Feed<{names: string[]}>} */
    const feed = new Feed('names', () => {
        const before = box.value.slice(0, split());
        const names = feed.answer?.names ?? [];
        fill(
            offers,
            names.map((name) => el('option', { value: before + name })),
        );
    });
    const offer = () => feed.want({ search: box.value.slice(split()).trim() });
    const box = el('input', {
        list: offers.id,
        spellcheck: false,
        autocomplete: 'off',
        ...attributes,
    });
    box.addEventListener('input', offer);
    box.addEventListener('focus', offer);
    return [box, offers];
}
