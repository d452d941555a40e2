/* A canvas whose width is a period of time. */
import { Surface } from '../canvas.js';
import { visibleText } from '../dom.js';
import { roundStep } from '../scales.js';
import { formatMoment } from './figures.js';

const HUE_COUNT = 8;
const TEXT_MARGIN_PX = 4;
export const AXIS_PX = 20;

/**
 * The same colour for the same name, wherever it is.
 * @param {string} name
 */
export function hueOf(name) {
    let hash = 0;
    for (let i = 0; i < name.length; i++) hash = (31 * hash + name.charCodeAt(i)) % 65521;
    return `hue-${hash % HUE_COUNT}`;
}

/**
 * @param {Grid} grid
 * @param {number} column
 * @returns {Period}
 */
export function columnPeriod({ from, to, columns }, column) {
    const length = (to - from) / columns;
    return { from: from + column * length, to: from + (column + 1) * length };
}

export class Easel extends Surface {
    /**
     * Clears the canvas.
     * @param {HTMLCanvasElement} canvas
     * @param {Period} period
     */
    constructor(canvas, { from, to }) {
        super(canvas);
        this.from = from;
        this.to = to;
        /** @type {Spot[]} the topmost last */
        this.spots = [];
    }

    /** @param {number} time */
    x(time) {
        const exact = ((time - this.from) / (this.to - this.from)) * this.width;
        return Math.round(Math.min(Math.max(exact, -8), this.width + 8));
    }

    /**
     * At least a pixel wide.
     * @param {Period} period
     * @param {number} y
     * @param {number} height
     */
    box({ from, to }, y, height) {
        const x = Math.min(this.x(from), from <= this.to ? this.width - 1 : Infinity);
        return { x, y, width: Math.max(this.x(to) - x, 1), height };
    }

    /**
     * @param {Box} box
     * @param {string} colour
     */
    fill({ x, y, width, height }, colour, opacity = 1) {
        this.pen.globalAlpha = opacity;
        this.pen.fillStyle = this.colour(colour);
        this.pen.fillRect(x, y, width, height);
        this.pen.globalAlpha = 1;
    }

    /**
     * Writes as much as fits in the part of the box that is in sight.
     * @param {Box} box
     * @param {string} text
     * @param {string} colour
     */
    write({ x, y, width, height }, text, colour) {
        const left = Math.max(x, 0) + TEXT_MARGIN_PX;
        const roomPx = Math.min(x + width, this.width) - TEXT_MARGIN_PX - left;
        const room = Math.floor(roomPx / this.letterPx);
        if (room < 3 || height < 12) return;
        const fitted = text.length <= room ? text : `${text.slice(0, room - 1)}…`;
        this.pen.fillStyle = this.colour(colour);
        this.pen.fillText(visibleText(fitted), left, y + height / 2 + 0.5, roomPx);
    }

    /** @param {Box} box */
    ring({ x, y, width, height }) {
        this.pen.lineWidth = 2;
        this.pen.strokeStyle = this.colour('text');
        this.pen.strokeRect(x, y, Math.max(width, 3), height);
    }

    /** Round times, far enough apart for their labels. */
    ticks() {
        const length = this.to - this.from;
        const labelPx = (formatMoment(this.to, length / 10).length + 4) * this.letterPx;
        const least = Math.max((length * labelPx) / Math.max(this.width, 1), 1);
        const step = roundStep(least);
        const first = Math.ceil(this.from / step);
        const count = Math.floor(this.to / step) - first + 1;
        return { step, times: Array.from({ length: count }, (_, i) => (first + i) * step) };
    }

    axis() {
        const { step, times } = this.ticks();
        for (const time of times) {
            const text = formatMoment(time, step, this.to);
            const box = { x: this.x(time), y: 0, width: this.width, height: AXIS_PX - 2 };
            this.fill({ x: box.x, y: 4, width: 1, height: AXIS_PX - 4 }, 'line-strong');
            if (box.x + (text.length + 1.5) * this.letterPx < this.width)
                this.write(box, text, 'muted');
        }
    }
}
