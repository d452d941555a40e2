/* A component model: its functions, every figure, and its platforms. */
import { page } from './data.js';
import { el } from './dom.js';
import { formatCount, formatCountOf, formatFigure, formatUnits, UNKNOWN } from './format.js';
import { growthCard } from './growth.js';
import { nameColumn, numberColumn, tableView, textColumn } from './table.js';
import { badge, card, detailsHead, figures, figureTable, note } from './widgets.js';

/* The figures that get a column, if any function has more of them than 0. */
const MODEL_COLUMNS = {
    time: 'Time',
    work: 'Work',
    instructions: 'Instructions',
    cycles: 'Cycles',
    claimed: 'Claimed',
    peak: 'Peak',
    sent: 'Sent',
    received: 'Received',
};

/** @type {Record<string, string>} */
const SOURCE_MEANINGS = {
    papi: 'counted by the hardware',
    simulated: 'from callgrind’s simulation, not from the hardware',
    work: 'from the work clock',
    timed: 'from a clock, so it varies from run to run',
    counted: 'counted exactly',
};

const plotted = { figure: '' };

function theModel() {
    return /** @type {Model} */ (page.model);
}

/** @param {string | null} source */
function sourceBadge(source) {
    const element = badge(source ?? 'none', source === 'simulated' ? 'middle' : 'rare');
    element.title = source ? SOURCE_MEANINGS[source] : 'not measured';
    return element;
}

/** @param {Measurement} row */
function usageCard(row) {
    /** @type {[string, Content[]][]} */
    const lines = theModel().kinds.flatMap(({ name, unit }, id) => {
        const { avg, min, max, source } = row.figures[id];
        const cells = [avg, min, max].map((value) => formatFigure(unit, value));
        return source ? [[name, [...cells, sourceBadge(source)]]] : [];
    });
    const element = card('A call', figureTable(['Average', 'Least', 'Most', 'Source'], lines));
    element.classList.add('wide', 'scrolls');
    return element;
}

/**
 * Figures with one reason share a line.
 * @param {string} title
 * @param {Measurement} row
 * @param {boolean} ofMeasured
 */
function reasonsCard(title, row, ofMeasured) {
    /** @type {Map<string, string[]>} */
    const names = new Map();
    row.figures.forEach(({ source, reason }, id) => {
        if (reason === null || Boolean(source) !== ofMeasured) return;
        names.set(reason, [...(names.get(reason) ?? []), theModel().kinds[id].name]);
    });
    const lines = [...names].map(([reason, list]) =>
        note(el('strong', {}, list.join(', ')), `: ${reason}`),
    );
    return lines.length > 0 && card(title, lines);
}

/** @param {Measurement} row */
function measurementDetails(row) {
    const ranges = row.is_saturated ? 'ranges stopped growing' : 'ranges were still growing';
    const remarks = [
        row.component,
        row.file,
        row.platform && `${formatCountOf(row.calls, 'call')} on ${row.platform}`,
        row.platform && `${ranges} after ${formatCountOf(row.rounds, 'round')}`,
    ].map((text) => text && el('span', {}, text));
    const head = detailsHead(row.name, remarks);
    if (row.calls === 0) return [head, note('It was never called, so it has no figures.')];
    const parameters = new Set(row.conditions.map(({ parameter }) => parameter));
    return [
        head,
        ...[...parameters].map((name) => growthCard(row, name, theModel().kinds, plotted)),
        usageCard(row),
        reasonsCard('Not measured', row, false),
        reasonsCard('Cautions', row, true),
    ];
}

/**
 * @template Row
 * @param {(row: Row) => Measurement} measurementOf
 * @returns {Column<Row>[]}
 */
function subjectColumns(measurementOf) {
    const { functions, platforms } = theModel();
    /** @type {Column<Row>[]} */
    const columns = [nameColumn('Function', (row) => measurementOf(row).name, 170)];
    if (functions.some(({ component }) => component !== functions[0].component))
        columns.push(
            textColumn('Component', (row) => measurementOf(row).component, { width: 104 }),
        );
    if (platforms.length > 1)
        columns.push(textColumn('Platform', (row) => measurementOf(row).platform, { width: 90 }));
    return columns;
}

/**
 * @param {string} title
 * @param {number} id
 * @returns {Column<Measurement>}
 */
function figureColumn(title, id) {
    const format = (/** @type {number | null} */ value) =>
        formatFigure(theModel().kinds[id].unit, value);
    const cell = (/** @type {Measurement} */ row) => {
        if (row.calls === 0) return UNKNOWN;
        const { avg, min, max, source, reason } = row.figures[id];
        const hint = source ? `${format(min)} to ${format(max)}, ${source}` : (reason ?? '');
        return el('span', { title: hint }, `${source === 'simulated' ? '~' : ''}${format(avg)}`);
    };
    const hint = 'The average a call; ~ marks what was simulated';
    const width = Math.max(78, 30 + 7 * title.length);
    return { title, value: (row) => row.figures[id]?.avg ?? null, cell, width, hint };
}

export function modelFunctionsView() {
    const { functions, kinds } = theModel();
    const columns = Object.entries(MODEL_COLUMNS).flatMap(([key, title]) => {
        const id = kinds.findIndex(({ name }) => name === key);
        return functions.some((row) => row.figures[id]?.avg) ? [figureColumn(title, id)] : [];
    });
    return tableView({
        noun: 'function',
        empty: 'The model has no function.',
        rows: [true, false].flatMap((isCalled) =>
            functions.filter(({ calls }) => calls > 0 === isCalled),
        ),
        columns: [
            ...subjectColumns((/** @type {Measurement} */ row) => row),
            numberColumn('Calls', (row) => row.calls, formatCount, { width: 72 }),
            ...columns,
        ],
        details: measurementDetails,
    });
}

export function modelFiguresView() {
    const { functions, kinds } = theModel();
    const rows = functions.flatMap((measurement) =>
        measurement.figures.map((figure, id) => ({ ...figure, ...kinds[id], measurement })),
    );
    /** @typedef {(typeof rows)[number]} FigureRow */
    /** @type {(title: string, key: 'avg' | 'min' | 'max') => Column<FigureRow>} */
    const amount = (title, key) => ({
        title,
        value: (row) => row[key],
        cell: (row) => formatFigure(row.unit, row[key]),
        width: 84,
    });
    return tableView({
        noun: 'figure',
        rows,
        columns: [
            ...subjectColumns((/** @type {FigureRow} */ row) => row.measurement),
            textColumn('Figure', (row) => row.name, { width: 100 }),
            amount('Average', 'avg'),
            amount('Least', 'min'),
            amount('Most', 'max'),
            textColumn('Source', (row) => row.source ?? 'none', {
                width: 104,
                cell: (row) => sourceBadge(row.source),
            }),
            textColumn('Reason', (row) => row.reason, { width: 90, grow: 1 }),
        ],
        details: (row) => measurementDetails(row.measurement),
    });
}

export function platformsView() {
    const size = (/** @type {number | null} */ bytes) =>
        formatUnits(bytes, [' B', ' KiB', ' MiB', ' GiB'], 1024);
    const frequency = (/** @type {number | null} */ hertz) =>
        formatUnits(hertz, [' Hz', ' kHz', ' MHz', ' GHz']);
    /** @type {Column<Platform>[]} */
    const columns = [
        textColumn('Platform', (row) => row.name, { width: 130, grow: 1 }),
        textColumn('CPU', (row) => row.cpu, { width: 130, grow: 1 }),
        numberColumn('Frequency', (row) => row.frequency_hz, frequency, { width: 100 }),
        numberColumn('Cores', (row) => row.cores, formatCount),
        numberColumn('Threads', (row) => row.threads, formatCount),
        numberColumn('L1', (row) => row.caches[0], size),
        numberColumn('L2', (row) => row.caches[1], size),
        numberColumn('L3', (row) => row.caches[2], size),
        numberColumn('Line', (row) => row.line, size),
    ];
    const details = (/** @type {Platform} */ platform) => {
        const rows = theModel().functions.filter((row) => row.platform === platform.name);
        const sources = theModel().kinds.map(({ name }, id) => {
            const found = new Set(rows.map((row) => row.figures[id].source));
            return /** @type {[string, Content]} */ ([
                name,
                el('span', {}, [...found].map(sourceBadge)),
            ]);
        });
        return [
            detailsHead(platform.name, `${formatCountOf(rows.length, 'function')} measured`),
            rows.length > 0 && card('Sources', figures(sources)),
        ];
    };
    return tableView({ noun: 'platform', rows: theModel().platforms, columns, details });
}
