/* A search: its plot and front, its trials, and the loops that it tried. */
import { el, fill } from './dom.js';
import { formatCount, formatPercent, formatSpeedup } from './format.js';
import { Plot } from './plot.js';
import { perforationCard, sourceCard } from './source.js';
import { nameColumn, numberColumn, Table, tableView, textColumn } from './table.js';
import {
    mannerOf,
    outcomeColumns,
    summaryOfTrial,
    theSearch,
    trialDetails,
    verdictBadge,
} from './trials.js';
import { card, detailsHead, detailsPane, link, ranking, shareBar, splitView } from './widgets.js';

/** @param {Search} search */
function noResult({ candidates, max_loss: bound }) {
    const cause =
        candidates.length === 0
            ? 'No loop did enough of the work to be tried.'
            : `No setting that passed is faster within a loss of ${formatPercent(bound)}.`;
    return detailsHead('Nothing to perforate', cause);
}

/**
 * @param {App} app
 * @returns {View}
 */
export function tradeOffView(app) {
    const search = theSearch();
    const pane = detailsPane();
    const pick = (/** @type {Trial} */ trial) => {
        table.mark((row) => row === trial);
        fill(pane, trialDetails(app, trial));
    };
    const plot = new Plot(search, pick);
    const setting = (/** @type {Trial} */ row) =>
        row.perforate.replace(/(^|,)loop:/g, (_, comma) => comma && ', ');
    const table = new Table({
        noun: 'front point',
        empty: 'The front is empty.',
        rows: search.front,
        columns: [...outcomeColumns(), nameColumn('Setting', setting, 220)],
        select: (trial) => {
            plot.mark(trial);
            fill(pane, trialDetails(app, trial));
        },
    });

    const chosen = search.front.find(({ perforate }) => perforate === search.chosen);
    table.mark((row) => row === chosen);
    plot.mark(chosen);
    fill(pane, chosen ? trialDetails(app, chosen) : noResult(search));
    return {
        element: splitView(
            'beside',
            el('div', { class: 'stack' }, plot.element, table.element),
            pane,
        ),
    };
}

/**
 * @param {App} app
 * @param {Trial[]} rows
 * @param {string} noun
 * @param {Column<Trial>[]} more
 */
function trialTable(app, rows, noun, more) {
    return tableView({
        noun,
        rows,
        columns: [
            nameColumn('Loop', (row) => row.loop, 180),
            textColumn('Skipping', mannerOf, { width: 170 }),
            ...outcomeColumns(),
            ...more,
        ],
        details: (row) => trialDetails(app, row),
        has: (row, perforate) => row.perforate === perforate,
        open: (row) => app.show('candidates', row.loop ?? ''),
    });
}

/** @param {App} app */
export function individualView(app) {
    return trialTable(app, theSearch().individual, 'trial', []);
}

/** @param {App} app */
export function cumulativeView(app) {
    /** @type {Column<Trial>} */
    const kept = textColumn('Kept', (row) => (row.accepted ? 'yes' : 'no'), { width: 70 });
    return trialTable(app, theSearch().cumulative, 'step', [kept]);
}

/** @param {App} app */
export function candidatesView(app) {
    const { candidates, individual } = theSearch();
    /** @type {Map<string | null, Trial[]>} */
    const trials = new Map(candidates.map(({ name }) => [name, []]));
    for (const trial of individual) trials.get(trial.loop)?.push(trial);
    const trialsOf = (/** @type {SourceLoop} */ loop) => trials.get(loop.name) ?? [];
    const bestOf = (/** @type {SourceLoop} */ loop) => {
        const passed = trialsOf(loop).filter(({ verdict }) => verdict === 'perforatable');
        return passed.length > 0 ? Math.max(...passed.map(({ speedup }) => speedup ?? 0)) : null;
    };
    const trialRow = (/** @type {Trial} */ trial) => [
        verdictBadge(trial),
        link(mannerOf(trial), () => app.show('alone', trial.perforate)),
        summaryOfTrial(trial),
    ];
    return tableView({
        noun: 'loop',
        layout: 'halves',
        rows: candidates,
        columns: [
            nameColumn('Loop', (row) => row.name),
            numberColumn('Total', (row) => row.share, shareBar),
            numberColumn('Trials', (row) => trialsOf(row).length, formatCount, { width: 76 }),
            numberColumn('Best', bestOf, formatSpeedup, {
                hint: 'The largest speedup that passed',
                width: 76,
            }),
        ],
        details: (row) => [
            detailsHead(row.name, `${row.file}:${row.line}`),
            sourceCard(row, candidates, (loop) => loop.share),
            trialsOf(row).length > 0 &&
                el('div', { class: 'wide' }, card('Trials', ranking(trialsOf(row).map(trialRow)))),
            perforationCard(row),
        ],
        has: (row, name) => row.name === name,
    });
}
