/* The tables of a profile's functions, contexts and regions. */
import { callCards, callColumns, shareColumn, variabilityBadge } from './calls.js';
import { contextDetails, contextName, contextsCard, pathColumn } from './contexts.js';
import { nameColumn, tableView, textColumn } from './table.js';
import { searchPaths } from './tree.js';
import { detailsHead } from './widgets.js';

/** @param {App} app */
export function functionsView(app) {
    const { part } = app;
    const contextsOf = (/** @type {Routine} */ routine) => {
        const index = part.functions.indexOf(routine);
        return Array.from(part.contexts.keys()).filter((i) => part.contexts[i].function === index);
    };
    return tableView({
        noun: 'function',
        rows: part.functions,
        columns: [
            nameColumn('Function', (row) => row.name),
            shareColumn(part, 'Self', (row) => row.self),
            shareColumn(part, 'Total', (row) => row.total),
            ...callColumns((/** @type {Routine} */ row) => row),
            textColumn('File', (row) => row.file, { width: 130 }),
        ],
        details: (row) => [
            detailsHead(row.name, variabilityBadge(row.kind), `${row.file}:${row.line}`),
            ...callCards(app, row),
            contextsCard(app, contextsOf(row)),
        ],
        open: (row) => {
            const [costliest] = contextsOf(row).sort(
                (a, b) => part.contexts[b].total - part.contexts[a].total,
            );
            if (costliest !== undefined) app.show('flame', costliest);
        },
    });
}

/** @param {App} app */
export function contextsView(app) {
    const { part } = app;
    const { contexts } = part;
    const nameOf = (/** @type {number} */ index) => contextName(part, index);
    return tableView({
        noun: 'context',
        rows: Array.from(contexts.keys()).sort((a, b) => contexts[b].total - contexts[a].total),
        columns: [
            pathColumn(contexts, nameOf),
            shareColumn(part, 'Total', (index) => contexts[index].total),
            shareColumn(part, 'Self', (index) => contexts[index].self),
            ...callColumns((/** @type {number} */ index) => contexts[index]),
        ],
        search: (query) => searchPaths(contexts, nameOf, query),
        details: (index) => contextDetails(app, index, 'contexts'),
        has: (index, key) => index === key,
        open: (index) => app.show('flame', index),
    });
}

/** @param {App} app */
export function regionsView(app) {
    const { part } = app;
    return tableView({
        noun: 'region',
        rows: part.regions,
        columns: [
            nameColumn('Region', (row) => row.name),
            shareColumn(part, 'Total', (row) => row.total),
            ...callColumns((/** @type {Part['regions'][0]} */ row) => row),
        ],
        details: (row) => [
            detailsHead(row.name, variabilityBadge(row.kind)),
            ...callCards(app, row),
        ],
    });
}
