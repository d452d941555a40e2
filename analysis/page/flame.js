/* A flame graph with its callers on top: zooming, searching, and moving by pointer or keys. */
/** @import {Nodes} from './tree.js' */
import { announce, el, fill, onKeys } from './dom.js';
import { FRAME_PX, paintFlame } from './flame-paint.js';
import { formatCountOf, formatShare, ratio } from './format.js';
import { Layout, searchPaths } from './tree.js';
import { button, detailsPane, legend, note, searchBox, splitView } from './widgets.js';

const NARROWEST_SELECTION_PX = 4;
const FLAME_KEYS =
    'Arrows move. Enter or a double click zooms in, Backspace out, and Esc all the way.';

/**
 * @typedef {object} FlameSpec
 * @property {Nodes} nodes at least one
 * @property {(node: number) => number} weightOf
 * @property {(node: number) => string} nameOf
 * @property {(node: number) => string} toneOf
 * @property {(node: number) => string} summaryOf for the tooltip, and for screen readers
 * @property {{tone: string, text: string}[]} legend
 * @property {number} selected at first
 * @property {(node: number) => void} select
 */

class Flame {
    /** @param {FlameSpec} spec */
    constructor(spec) {
        this.spec = spec;
        this.layout = new Layout(spec.nodes, spec.weightOf);
        this.zoom = this.layout.top;
        this.selected = spec.selected;
        /** @type {Uint8Array | null} */
        this.matches = null;
        /** @type {number[]} the same nodes, heaviest first */
        this.found = [];

        this.canvas = this.makeCanvas();
        this.scroller = this.makeScroller();
        this.tooltip = el('div', { class: 'tooltip', hidden: true });
        this.count = el('span', { class: 'count', role: 'status' });
        this.zoomNote = el('span', { class: 'note' });
        this.element = el(
            'div',
            { class: 'flame' },
            this.makeTools(),
            this.scroller,
            el('div', { class: 'tools' }, legend(spec.legend), note(FLAME_KEYS)),
            this.tooltip,
        );
        this.isNew = true;
        new ResizeObserver(() => this.resize()).observe(this.scroller);
        document.addEventListener('theme', () => this.draw());
        spec.select(this.selected);
    }

    makeTools() {
        const box = searchBox('Search calls', (query) => this.search(query));
        box.addEventListener(
            'keydown',
            onKeys({ Enter: ({ shiftKey }) => this.step(shiftKey ? -1 : 1) }),
        );
        const buttons = el(
            'span',
            { class: 'buttons' },
            this.zoomNote,
            button('Zoom in', () => this.zoomTo(this.selected)),
            button('Zoom out', () => this.zoomOut()),
            button('Show all', () => this.zoomTo(this.layout.top)),
        );
        return el('div', { class: 'tools' }, box, this.count, buttons);
    }

    /** @returns {HTMLCanvasElement} */
    makeCanvas() {
        return el('canvas', {
            click: (event) => {
                const node = this.nodeUnder(event);
                if (node === this.layout.top) this.zoomTo(node);
                else this.select(node);
            },
            dblclick: (event) => this.zoomTo(this.nodeUnder(event)),
            mousemove: (event) => this.hover(event),
            mouseleave: () => (this.tooltip.hidden = true),
        });
    }

    makeScroller() {
        const { parent, firstChild, next, previous, top, height } = this.layout;
        const keydown = onKeys({
            ArrowUp: () => this.select(parent[this.selected]),
            ArrowDown: () => this.select(firstChild[this.selected]),
            ArrowLeft: () => this.select(previous[this.selected]),
            ArrowRight: () => this.select(next[this.selected]),
            Home: () => this.select(firstChild[top]),
            Enter: () => this.zoomTo(this.selected),
            Backspace: () => this.zoomOut(),
            Escape: () => this.zoomTo(top),
        });
        const all = el('div', {}, this.canvas);
        all.style.height = `${height * FRAME_PX}px`;
        const attributes = {
            class: 'frames',
            role: 'application',
            'aria-label': `Flame graph. ${FLAME_KEYS}`,
            tabindex: 0,
            keydown,
            scroll: () => this.draw(),
        };
        return el('div', attributes, all);
    }

    resize() {
        if (this.isNew) this.zoomToShow(this.selected);
        this.isNew = false;
        this.select(this.selected);
    }

    draw() {
        const { layout, zoom, selected, matches, spec } = this;
        const share = formatShare(ratio(layout.weight[zoom], layout.weight[layout.top]));
        fill(this.zoomNote, zoom !== layout.top && `Zoomed to ${share}`);
        this.canvas.style.height = `${this.scroller.clientHeight}px`;
        paintFlame(this.canvas, {
            layout,
            zoom,
            selected,
            matches,
            scrollTop: this.scroller.scrollTop,
            nameOf: (node) => (node === layout.top ? 'all' : spec.nameOf(node)),
            toneOf: (node) => (node === layout.top ? 'plain' : spec.toneOf(node)),
        });
    }

    /** @param {MouseEvent} event */
    nodeUnder({ offsetX, offsetY }) {
        const { layout, zoom } = this;
        const depth = Math.floor((offsetY + this.scroller.scrollTop) / FRAME_PX);
        const offset =
            layout.start[zoom] + (offsetX / this.canvas.clientWidth) * layout.weight[zoom];
        return layout.nodeAt(zoom, depth, offset);
    }

    /** @param {MouseEvent} event */
    hover(event) {
        const { tooltip, spec } = this;
        const node = this.nodeUnder(event);
        tooltip.hidden = node < 0 || node === this.layout.top;
        if (tooltip.hidden) return;
        fill(tooltip, el('strong', { class: 'name' }, spec.nameOf(node)), spec.summaryOf(node));
        const most = document.documentElement.clientWidth - tooltip.offsetWidth - 8;
        tooltip.style.left = `${Math.max(0, Math.min(event.clientX + 12, most))}px`;
        tooltip.style.top = `${event.clientY + 18}px`;
    }

    /**
     * Changes the zoom no more than it takes to bring a node into sight.
     * @param {number} node
     */
    zoomToShow(node) {
        const { layout } = this;
        const { depth, parent, weight } = layout;
        while (
            layout.ancestorAt(node, depth[this.zoom]) !== layout.ancestorAt(this.zoom, depth[node])
        ) {
            this.zoom = parent[this.zoom];
        }
        const width = this.scroller.clientWidth;
        const fitsIn = (/** @type {number} */ above) =>
            weight[node] * width >= weight[above] * NARROWEST_SELECTION_PX;
        if (width === 0 || fitsIn(this.zoom)) return;
        this.zoom = node;
        while (parent[this.zoom] >= 0 && fitsIn(parent[this.zoom])) this.zoom = parent[this.zoom];
    }

    /** @param {number} node */
    select(node) {
        if (node < 0 || node === this.layout.top) return;
        if (node !== this.selected) {
            this.selected = node;
            this.zoomToShow(node);
            this.spec.select(node);
            announce(`${this.spec.nameOf(node)}: ${this.spec.summaryOf(node)}`);
        }
        const { scroller } = this;
        const top = this.layout.depth[node] * FRAME_PX;
        const least = top + 2 * FRAME_PX - scroller.clientHeight;
        scroller.scrollTop = Math.min(top - FRAME_PX, Math.max(scroller.scrollTop, least));
        this.draw();
    }

    /** @param {number} node the selected one, or one of its callers */
    zoomTo(node) {
        if (node < 0) return;
        this.zoom = node;
        this.draw();
    }

    /* Callers that are just as wide are passed over, since they would change nothing. */
    zoomOut() {
        const { parent, weight } = this.layout;
        let node = this.zoom;
        while (parent[node] >= 0 && weight[node] === weight[this.zoom]) node = parent[node];
        this.zoomTo(node);
    }

    /** @param {string} query */
    search(query) {
        const { parent, weight, top } = this.layout;
        const isMatch = searchPaths(this.spec.nodes, this.spec.nameOf, query);
        const matches = new Uint8Array(top + 1);
        const isInside = new Uint8Array(top + 1);
        let covered = 0;
        this.found = [];
        for (let node = 0; query && node < top; node++) {
            matches[node] = Number(isMatch(node));
            isInside[node] = matches[node] | isInside[parent[node]];
            if (matches[node]) this.found.push(node);
            if (matches[node] && !isInside[parent[node]]) covered += weight[node];
        }
        this.found.sort((a, b) => weight[b] - weight[a]);
        this.matches = this.found.length > 0 ? matches : null;
        const share = formatShare(ratio(covered, weight[top]));
        fill(
            this.count,
            query && `${formatCountOf(this.found.length, 'context')}, ${share} of the width`,
        );
        this.draw();
    }

    /** @param {number} direction through the matches */
    step(direction) {
        const at = this.found.indexOf(this.selected);
        this.select(this.found.at(at < 0 ? 0 : (at + direction) % this.found.length) ?? -1);
    }

    /** @param {number} node */
    reveal(node) {
        this.select(node);
        this.scroller.focus();
    }
}

/**
 * A view of a flame graph, with the details of its selected node.
 * @param {Omit<FlameSpec, 'select'> & {details: (node: number) => Content[]}} spec
 * @returns {View}
 */
export function flameGraphView(spec) {
    const pane = detailsPane();
    const flame = new Flame({ ...spec, select: (node) => fill(pane, spec.details(node)) });
    return {
        element: splitView('below', flame.element, pane),
        reveal: (node) => flame.reveal(node),
    };
}
