/* The top of a page: what it shows, and the choice of theme. */
import { el, visibleText } from './dom.js';
import { themeButton } from './theme.js';

/**
 * Names the browser's tab too.
 * @param {string} kind
 * @param {string} title
 * @param {Content} [control]
 */
export function titleBar(kind, title, control) {
    const brand = el('span', { class: 'brand' }, 'QoSProf');
    const heading = el('h1', {}, el('span', { class: 'muted' }, `${kind} `), title);
    document.title = visibleText(`${kind} ${title} – QoSProf`);
    return el('div', { class: 'bar' }, brand, heading, control, themeButton());
}
