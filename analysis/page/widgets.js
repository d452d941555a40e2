/* The small parts that views are made of. A tone is a colour's name in theme.css. */
import { announce, el } from './dom.js';
import { formatShare } from './format.js';

/**
 * @param {string} text
 * @param {string} tone
 */
export function badge(text, tone) {
    return el('span', { class: `badge tone-${tone}` }, text);
}

/** @param {{tone: string, text: string}[]} entries */
export function legend(entries) {
    const items = entries.map(({ tone, text }) =>
        el('li', {}, el('span', { class: `swatch tone-${tone}` }), text),
    );
    return el('ul', { class: 'legend', 'aria-label': 'Legend' }, items);
}

/**
 * A percentage over a bar of that length.
 * @param {number | null} share
 */
export function shareBar(share) {
    const bar = el('span', { class: 'share' }, formatShare(share));
    bar.style.setProperty('--share', `${100 * Math.min(Math.max(share ?? 0, 0), 1)}%`);
    return bar;
}

/**
 * @param {string} text
 * @param {() => void} click
 * @param {Attributes} attributes
 */
export function button(text, click, attributes = {}) {
    return el('button', { type: 'button', click, ...attributes }, text);
}

/**
 * @param {string} text
 * @param {() => void} click
 */
export function link(text, click) {
    return button(text, click, { class: 'link' });
}

/** @param {string} name of a function or a loop */
export function codeName(name) {
    return el('span', { class: 'name', title: name }, name);
}

/**
 * @param {string} title
 * @param {(Content | Content[])[]} content
 */
export function card(title, ...content) {
    return el('section', { class: 'card' }, el('h3', {}, title), ...content);
}

/**
 * What heads the details of a selection.
 * @param {string} title
 * @param {(Content | Content[])[]} remarks
 */
export function detailsHead(title, ...remarks) {
    return el('header', { class: 'wide' }, el('h2', {}, title), el('p', {}, ...remarks));
}

/** @param {([string, Content] | false | null | undefined)[]} pairs */
export function figures(pairs) {
    const items = pairs.map(
        (pair) => pair && el('div', {}, el('dt', {}, pair[0]), el('dd', {}, pair[1])),
    );
    return el('dl', { class: 'figures' }, items);
}

/**
 * Figures with a title for each column and each row.
 * @param {string[]} titles
 * @param {[string, Content[]][]} rows
 */
export function figureTable(titles, rows) {
    const heads = titles.map((title) => el('th', { scope: 'col' }, title));
    const lines = rows.map(([title, values]) => {
        const cells = values.map((figure) => el('td', {}, figure));
        return el('tr', {}, el('th', { scope: 'row' }, title), cells);
    });
    return el('table', { class: 'pairs' }, el('tr', {}, el('td'), heads), lines);
}

/**
 * Rows of a figure, a subject and a remark.
 * @param {Content[][]} rows
 */
export function ranking(rows) {
    const items = rows.map(([figure, subject, remark]) =>
        el(
            'li',
            {},
            el('span', {}, figure),
            el('span', {}, el('span', {}, subject), el('span', { class: 'note' }, remark)),
        ),
    );
    return el('ul', { class: 'ranking' }, items);
}

/** @param {(Content | Content[])[]} content */
export function note(...content) {
    return el('p', { class: 'note' }, ...content);
}

/** @param {string} text */
export function caution(text) {
    return el('p', { class: 'caution' }, text);
}

/**
 * @param {string} label
 * @param {(query: string) => void} change gets the text in lower case
 */
export function searchBox(label, change) {
    const box = el('input', {
        type: 'search',
        placeholder: label,
        'aria-label': label,
        'aria-keyshortcuts': '/',
        spellcheck: false,
        input: () => change(box.value.trim().toLowerCase()),
    });
    return box;
}

/**
 * Where the browser withholds the clipboard, the text is left selected.
 * @param {string} label
 * @param {string} text
 */
export function copyBox(label, text) {
    const code = el(
        'code',
        {},
        text.split(/(?<=[,=])/).flatMap((piece) => [piece, el('wbr')]),
    );
    const copy = async () => {
        getSelection()?.selectAllChildren(code);
        const isCopied = await navigator.clipboard?.writeText(text).then(
            () => true,
            () => false,
        );
        copier.textContent = isCopied ? 'Copied' : 'Press Ctrl+C';
        announce(copier.textContent);
    };
    const copier = button('Copy', copy, { 'aria-label': `Copy ${label}` });
    return el('div', { class: 'copy' }, code, copier);
}

/** The place where a view shows what is selected. */
export function detailsPane() {
    return el('aside', { class: 'details', 'aria-label': 'Details', tabindex: 0 });
}

/**
 * @param {'beside' | 'halves' | 'below'} layout where the details go, given the room
 * @param {HTMLElement} main
 * @param {HTMLElement} details
 */
export function splitView(layout, main, details) {
    return el('div', { class: `split ${layout}` }, main, details);
}
