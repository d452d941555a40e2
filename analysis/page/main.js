/* The frame around the views: the title, the tabs, and the keys that work everywhere. */
import { omissionNote } from './contexts.js';
import { page } from './data.js';
import { el, fill, mayBeShortcut, onKeys, setAttributes } from './dom.js';
import { titleBar } from './title-bar.js';
import { viewsOf } from './views.js';
import { button, caution } from './widgets.js';

class Shell {
    constructor() {
        this.part = page.parts[0];
        this.rows = viewsOf(this.part);
        /** @type {Map<string, View>} those that have been shown */
        this.views = new Map();
        this.current = '';
        this.facts = el('div', { class: 'facts' });
        this.tabs = el('div', { role: 'tablist', 'aria-label': 'Views' });
        this.panel = el('div', { role: 'tabpanel', id: 'view' });

        const bar = titleBar(page.kind, page.title, this.makeChooser());
        document.body.append(
            el('header', {}, bar, this.facts, this.tabs),
            el('main', {}, this.panel),
        );
        addEventListener('hashchange', () => this.display(location.hash.slice(1)));
        addEventListener('keydown', (event) => this.handleShortcut(event));
        this.usePart(0);
    }

    makeChooser() {
        const options = page.parts.map(({ name }) => el('option', {}, name));
        /** @type {HTMLSelectElement} */
        const chooser = el(
            'select',
            { 'aria-label': 'Thread', change: () => this.usePart(chooser.selectedIndex) },
            options,
        );
        return page.parts.length > 1 && chooser;
    }

    /** @param {number} index */
    usePart(index) {
        this.part = page.parts[index];
        this.rows = viewsOf(this.part);
        this.views.clear();
        this.panel.replaceChildren();
        const plain = page.facts.filter((fact) => !fact.is_caution).map(({ text }) => text);
        const items = [...plain, this.part && omissionNote(this.part)].map(
            (text) => text && el('li', {}, text),
        );
        const cautions = page.facts
            .filter((fact) => fact.is_caution)
            .map(({ text }) => caution(text));
        fill(this.facts, el('ul', {}, items), cautions);
        fill(
            this.tabs,
            this.rows.map((_, position) => this.makeTab(position)),
        );
        this.display(location.hash.slice(1));
    }

    /** @param {number} position */
    makeTab(position) {
        const { id, title } = this.rows[position];
        const keydown = onKeys({
            ArrowLeft: () => this.goToTab((position + this.rows.length - 1) % this.rows.length),
            ArrowRight: () => this.goToTab((position + 1) % this.rows.length),
            Home: () => this.goToTab(0),
            End: () => this.goToTab(this.rows.length - 1),
        });
        const attributes = {
            role: 'tab',
            id: `tab-${id}`,
            'aria-controls': 'view',
            'aria-keyshortcuts': position + 1,
        };
        return button(title, () => this.show(id), { ...attributes, keydown });
    }

    /** @param {number} position */
    goToTab(position) {
        this.show(this.rows[position].id);
        document.getElementById(`tab-${this.current}`)?.focus();
    }

    /** @param {KeyboardEvent} event */
    handleShortcut(event) {
        if (!mayBeShortcut(event)) return;
        if (event.key === '/')
            this.views.get(this.current)?.element.querySelector('input')?.focus();
        else if (/^[1-9]$/.test(event.key) && Number(event.key) <= this.rows.length)
            this.goToTab(Number(event.key) - 1);
        else return;
        event.preventDefault();
    }

    /**
     * A view is made when it is first shown. It then stays, so that it keeps its selection.
     * @param {string} id
     */
    display(id) {
        const row = this.rows.find((one) => one.id === id) ?? this.rows[0];
        const view = this.views.get(row.id) ?? row.create(this);
        if (!view.element.isConnected) this.panel.append(view.element);
        this.views.set(row.id, view);
        this.current = row.id;
        for (const [other, { element }] of this.views) element.hidden = other !== row.id;
        for (const tab of this.tabs.children) {
            const isCurrent = tab.id === `tab-${row.id}`;
            setAttributes(tab, { 'aria-selected': isCurrent, tabindex: isCurrent ? 0 : -1 });
        }
        setAttributes(this.panel, { 'aria-labelledby': `tab-${row.id}` });
        return view;
    }

    /** @type {App['show']} */
    show(id, key) {
        const view = this.display(id);
        location.hash = this.current;
        if (key !== undefined) view.reveal?.(key);
    }
}

new Shell();
