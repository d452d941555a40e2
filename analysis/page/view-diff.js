/* Two files compared: the findings, a flame graph coloured by change, and the tables. */
import {
    changeBadge,
    changeDetails,
    changeTone,
    changeWord,
    deltaOf,
    formatDelta,
    formatGrowth,
    growthOf,
    pairsCard,
    theDiff,
} from './changes.js';
import { pathColumn, pathLinks, withSite } from './contexts.js';
import { formatAmount } from './data.js';
import { el } from './dom.js';
import { flameGraphView } from './flame.js';
import { formatFigure } from './format.js';
import { nameColumn, numberColumn, tableView, textColumn } from './table.js';
import { searchPaths } from './tree.js';
import { badge, card, detailsHead, link, note, ranking } from './widgets.js';

const FINDINGS_LISTED = 8;

/** @type {Record<string, string>} */
const LEVEL_TONES = { failure: 'worse', worse: 'worse-weak', better: 'better-weak' };

/** @type {Record<string, string>} */
const FIGURE_TONES = { grew: 'worse', shrank: 'better' };

/** @type {('functions' | 'loops' | 'regions' | 'signatures')[]} */
const NAMED_TABLES = ['functions', 'loops', 'regions', 'signatures'];

/** @param {DiffFinding} finding */
function levelBadge({ level }) {
    return badge(level, LEVEL_TONES[level] ?? 'rare');
}

/** @param {string} name */
function findingsCard(name) {
    const found = theDiff().findings.filter(({ subject }) => subject === name);
    const rows = found.slice(0, FINDINGS_LISTED).map((one) => [levelBadge(one), one.message]);
    return rows.length > 0 && card('Findings', ranking(rows));
}

/** @param {number} index */
function changedContextName(index) {
    const { name, site } = theDiff().contexts[index];
    return withSite(name, site);
}

/**
 * @param {App} app
 * @param {number} index
 * @param {string} view in which a link to a caller stays
 */
function changedContextDetails(app, index, view) {
    const { contexts } = theDiff();
    const path = pathLinks(contexts, changedContextName, index, (node) => app.show(view, node));
    return [
        ...changeDetails(contexts[index], changedContextName(index), path),
        findingsCard(contexts[index].name),
    ];
}

/**
 * Indexes, with those where the largest changes arose first.
 * @param {DiffRow[]} rows
 */
function byOwnChange(rows) {
    const own = rows.map((row) => (row.self_changed ? Math.abs(deltaOf(row.self) ?? 0) : 0));
    const all = rows.map((row) =>
        changeTone(row) === 'rare' ? 0 : Math.abs(deltaOf(row.total) ?? 0),
    );
    const growth = rows.map(({ total }) => Math.abs(growthOf(total) ?? 0));
    const size = rows.map(({ total }) => total[1] ?? 0);
    return Array.from(rows.keys()).sort(
        (a, b) => own[b] - own[a] || all[b] - all[a] || growth[b] - growth[a] || size[b] - size[a],
    );
}

/**
 * @param {DiffRow[]} rows
 * @returns {Column<number>[]}
 */
function changeColumns(rows) {
    const hint = 'The change, less that of its callees';
    /** @type {Column<number>} */
    const own = numberColumn('Own change', (i) => deltaOf(rows[i].self), formatDelta, {
        hint,
        width: 116,
    });
    return [
        textColumn('Verdict', (i) => changeWord(rows[i]), {
            width: 104,
            cell: (i) => changeBadge(rows[i]),
        }),
        numberColumn('Old', (i) => rows[i].total[0], formatAmount),
        numberColumn('New', (i) => rows[i].total[1], formatAmount),
        numberColumn('Change', (i) => deltaOf(rows[i].total), formatDelta, { width: 92 }),
        numberColumn('Growth', (i) => growthOf(rows[i].total), formatGrowth),
        ...(rows.some(({ self }) => self.some(Boolean)) ? [own] : []),
    ];
}

/** @param {App} app */
export function findingsView(app) {
    const diff = theDiff();
    const details = (/** @type {DiffFinding} */ finding) => {
        const { subject } = finding;
        const table = NAMED_TABLES.find((key) => diff[key].some(({ name }) => name === subject));
        const row = table && diff[table].find(({ name }) => name === subject);
        return [
            detailsHead(subject, levelBadge(finding), finding.place),
            card('Finding', el('p', {}, finding.message), note(finding.rule)),
            row && changeDetails(row, subject)[1],
            table &&
                el(
                    'p',
                    {},
                    link(`Show among the ${table}`, () => app.show(`changed-${table}`, subject)),
                ),
        ];
    };
    const hint = 'How much of the change in the total it explains';
    return tableView({
        noun: 'finding',
        empty: 'Nothing has changed that a reviewer should know of.',
        rows: diff.findings,
        columns: [
            textColumn('Level', (row) => row.level, { width: 84, cell: levelBadge }),
            nameColumn('Subject', (row) => row.subject, 170),
            textColumn('Finding', (row) => row.message, { width: 260, grow: 3 }),
            numberColumn('Effect', (row) => row.effect, formatDelta, { hint, width: 92 }),
        ],
        details,
    });
}

/**
 * A frame is as wide as the larger of its two totals, so that what was removed is there too.
 * @param {App} app
 * @returns {View}
 */
export function changedFlameView(app) {
    const { contexts } = theDiff();
    return flameGraphView({
        nodes: contexts,
        weightOf: (node) => Math.max(...contexts[node].total.map((total) => total ?? 0)),
        nameOf: changedContextName,
        toneOf: (node) => changeTone(contexts[node]),
        summaryOf: (node) =>
            `${changeWord(contexts[node])}: ${contexts[node].total.map(formatAmount).join(' to ')}`,
        legend: [
            { tone: 'worse', text: 'grew' },
            { tone: 'worse-weak', text: 'grew little, or in callees' },
            { tone: 'rare', text: 'same, or unsure' },
            { tone: 'better-weak', text: 'shrank little, or in callees' },
            { tone: 'better', text: 'shrank' },
        ],
        selected: byOwnChange(contexts)[0],
        details: (node) => changedContextDetails(app, node, 'changed-flame'),
    });
}

/** @param {App} app */
export function changedContextsView(app) {
    const { contexts } = theDiff();
    return tableView({
        noun: 'context',
        rows: byOwnChange(contexts),
        columns: [pathColumn(contexts, changedContextName), ...changeColumns(contexts)],
        search: (query) => searchPaths(contexts, changedContextName, query),
        details: (index) => changedContextDetails(app, index, 'changed-contexts'),
        has: (index, key) => index === key,
        open: (index) => app.show('changed-flame', index),
    });
}

/**
 * @param {(typeof NAMED_TABLES)[number]} table
 * @returns {() => View}
 */
export function changedTableView(table) {
    return () => {
        const rows = theDiff()[table];
        return tableView({
            noun: table.slice(0, -1),
            rows: byOwnChange(rows),
            columns: [nameColumn('Name', (index) => rows[index].name), ...changeColumns(rows)],
            details: (index) => [
                ...changeDetails(rows[index], rows[index].name),
                findingsCard(rows[index].name),
            ],
            has: (index, name) => rows[index].name === name,
        });
    };
}

/** The figures of two component models, with those that surely changed first. */
export function changedFiguresView() {
    const rank = (/** @type {DiffFigure} */ row) =>
        FIGURE_TONES[row.change] ? Math.abs(growthOf(row.avg) ?? Number.MAX_VALUE) : -1;
    const verdict = (/** @type {DiffFigure} */ row) =>
        badge(changeWord(row), FIGURE_TONES[row.change] ?? 'rare');
    /** @type {(title: string, side: number) => Column<DiffFigure>} */
    const average = (title, side) => ({
        title,
        value: (row) => row.avg[side],
        cell: (row) => formatFigure(row.unit, row.avg[side]),
        width: 84,
    });
    const details = (/** @type {DiffFigure} */ row) => {
        const format = (/** @type {number | null} */ value) => formatFigure(row.unit, value);
        return [
            detailsHead(row.label, verdict(row), `${row.name} of a call, ${row.source}`),
            pairsCard([
                ['Average', row.avg, format],
                ['Least', row.min, format],
                ['Most', row.max, format],
            ]),
            findingsCard(row.label),
        ];
    };
    return tableView({
        noun: 'figure',
        rows: [...theDiff().figures].sort((a, b) => rank(b) - rank(a)),
        columns: [
            nameColumn('Function', (row) => row.label),
            textColumn('Figure', (row) => row.name),
            textColumn('Source', (row) => row.source, { width: 92 }),
            textColumn('Verdict', changeWord, { width: 92, cell: verdict }),
            average('Old', 0),
            average('New', 1),
            numberColumn('Growth', (row) => growthOf(row.avg), formatGrowth),
        ],
        details,
    });
}
