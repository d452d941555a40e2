/* What is shown of a diff's row, in whichever view. */
import { formatAmount, page } from './data.js';
import { el } from './dom.js';
import { formatCount, formatLoss, UNKNOWN } from './format.js';
import { badge, card, detailsHead, figureTable } from './widgets.js';

const NOTABLE_GROWTH = 0.01;

/** @type {Record<string, number>} */
const CHANGE_SIGNS = { grew: 1, added: 1, shrank: -1, removed: -1 };

/** @type {Record<string, string>} */
const CHANGE_WORDS = { none: 'same', counts: 'same total' };

/** @type {[string, Figure, (value: number | null) => string][]} */
const CHANGE_FIGURES = [
    ['Total', 'total', formatAmount],
    ['Self', 'self', formatAmount],
    ['Count', 'count', formatCount],
    ['Iterations', 'iterations', formatCount],
    ['Mean', 'mean', formatAmount],
    ['Deviation', 'stddev', formatAmount],
];

export function theDiff() {
    return /** @type {Diff} */ (page.diff);
}

/** @param {Pair} pair */
export function deltaOf([old, now]) {
    return old === null || now === null ? null : now - old;
}

/** @param {Pair} pair */
export function growthOf([old, now]) {
    return old && now !== null ? now / old - 1 : null;
}

/** @param {number | null} delta */
export function formatDelta(delta) {
    if (delta === null) return UNKNOWN;
    return `${delta > 0 ? '+' : delta < 0 ? '-' : ''}${formatAmount(Math.abs(delta))}`;
}

/** @param {number | null} growth */
export function formatGrowth(growth) {
    if (growth !== null && growth >= 9) return `${(growth + 1).toFixed(0)}×`;
    return formatLoss(growth).replace(/^(?=\d)(?!0%)/, '+');
}

/**
 * The strong tones mark where a notable change arose, so that its callers do not shout as loudly.
 * @param {DiffRow} row
 */
export function changeTone(row) {
    const sign = CHANGE_SIGNS[row.change];
    if (!sign) return 'rare';
    const own = row.self_changed ? sign * (deltaOf(row.self) ?? 0) : 0;
    const isOwn = row.self.every((self) => !self) || 2 * own >= sign * (deltaOf(row.total) ?? 0);
    const isStrong = isOwn && Math.abs(growthOf(row.total) ?? 1) >= NOTABLE_GROWTH;
    return `${sign > 0 ? 'worse' : 'better'}${isStrong ? '' : '-weak'}`;
}

/** @param {{change: string}} row */
export function changeWord(row) {
    return CHANGE_WORDS[row.change] ?? row.change;
}

/** @param {DiffRow} row */
export function changeBadge(row) {
    return badge(changeWord(row), changeTone(row));
}

/** @param {[string, Pair, (value: number | null) => string][]} rows */
export function pairsCard(rows) {
    /** @type {[string, Content[]][]} */
    const lines = rows.map(([title, pair, format]) => [
        title,
        [...pair.map(format), formatGrowth(growthOf(pair))],
    ]);
    return card('Figures', figureTable(['Old', 'New', 'Growth'], lines));
}

/**
 * @param {DiffRow} row
 * @param {string} name
 * @param {Content} [path]
 */
export function changeDetails(row, name, path) {
    const known = CHANGE_FIGURES.filter(([, figure]) => row[figure].some(Boolean));
    const remarks = [row.old_name && `was ${row.old_name}`, row.place];
    return [
        detailsHead(
            name,
            changeBadge(row),
            path,
            remarks.map((text) => text && el('span', {}, text)),
        ),
        pairsCard(known.map(([title, figure, format]) => [title, row[figure], format])),
    ];
}
