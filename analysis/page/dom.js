/* Elements. Text only ever becomes text nodes and attribute values; the page's policy forbids the
 * calls that would parse it. */

/**
 * Spells out the characters that would hide or reorder their neighbours.
 * @param {string} text
 */
export function visibleText(text) {
    return text.replace(/(?![\t\n])[\p{Cc}\u202a-\u202e\u2066-\u2069]/gu, (character) => {
        const code = character.charCodeAt(0).toString(16);
        return code.length > 2 ? `\\u${code}` : `\\x${code.padStart(2, '0')}`;
    });
}

/**
 * Replaces an element's children.
 * @template {Element} T
 * @param {T} element
 * @param {(Content | Content[])[]} children
 */
export function fill(element, ...children) {
    element.replaceChildren();
    for (const child of children.flat()) {
        if (child) element.append(typeof child === 'string' ? visibleText(child) : child);
    }
    return element;
}

/**
 * @template {Element} T
 * @param {T} element
 * @param {Attributes} attributes a function is a listener, under its event's name
 */
export function setAttributes(element, attributes) {
    for (const [name, value] of Object.entries(attributes)) {
        if (typeof value === 'function') element.addEventListener(name, value);
        else if (value === undefined) element.removeAttribute(name);
        else element.setAttribute(name, visibleText(String(value)));
    }
    return element;
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Attributes} attributes
 * @param {(Content | Content[])[]} children
 */
export function el(tag, attributes = {}, ...children) {
    return fill(setAttributes(document.createElement(tag), attributes), ...children);
}

/**
 * @param {string} tag
 * @param {Attributes} attributes
 * @param {(Content | Content[])[]} children
 */
export function svg(tag, attributes = {}, ...children) {
    const element = document.createElementNS('http://www.w3.org/2000/svg', tag);
    return fill(setAttributes(element, attributes), ...children);
}

/**
 * @param {string} text
 * @param {number} x
 * @param {number} y
 */
export function svgText(text, x, y, anchor = 'middle') {
    return svg('text', { x, y, 'text-anchor': anchor }, text);
}

const liveRegion = el('div', { class: 'unseen', 'aria-live': 'polite' });

/**
 * Tells a screen reader.
 * @param {string} text
 */
export function announce(text) {
    if (!liveRegion.isConnected) document.body.append(liveRegion);
    fill(liveRegion, text);
}

/**
 * A listener for `keydown` that leaves alone the browser's shortcuts, and keys meant for a child.
 * @param {Record<string, (event: KeyboardEvent) => void>} actions by the key's name
 */
export function onKeys(actions) {
    return (/** @type {KeyboardEvent} */ event) => {
        if (event.target !== event.currentTarget || !Object.hasOwn(actions, event.key)) return;
        if (event.altKey || event.ctrlKey || event.metaKey) return;
        event.preventDefault();
        actions[event.key](event);
    };
}

/**
 * Whether a key may be one of the page's shortcuts: it is not being typed, nor the browser's.
 * @param {KeyboardEvent} event
 */
export function mayBeShortcut({ target, altKey, ctrlKey, metaKey }) {
    const isTyping = target instanceof HTMLInputElement || target instanceof HTMLSelectElement;
    return !(isTyping || altKey || ctrlKey || metaKey);
}
