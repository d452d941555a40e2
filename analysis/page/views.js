/* The views, in the order of their tabs. A page has those whose data it holds. Adding one takes a
 * file and a row here. */
import { page } from './data.js';
import { contextsView, functionsView, regionsView } from './view-calls.js';
import {
    changedContextsView,
    changedFiguresView,
    changedFlameView,
    changedTableView,
    findingsView,
} from './view-diff.js';
import { flameView } from './view-flame.js';
import { loopsView } from './view-loops.js';
import { modelFiguresView, modelFunctionsView, platformsView } from './view-model.js';
import { candidatesView, cumulativeView, individualView, tradeOffView } from './view-search.js';
import { signaturesView } from './view-signatures.js';

/** @typedef {{id: string, title: string, has: unknown, create: (app: App) => View}} ViewRow */

/**
 * @param {Part | undefined} part
 * @returns {ViewRow[]}
 */
export function viewsOf(part) {
    const { signatures, search, diff, model } = page;
    /** @type {[string, string, unknown, ViewRow['create']][]} */
    const rows = [
        ['signatures', 'Signatures', signatures, signaturesView],
        ['flame', 'Flame graph', part?.contexts.length, flameView],
        ['functions', 'Functions', part, functionsView],
        ['contexts', 'Contexts', part?.contexts.length, contextsView],
        ['loops', 'Loops', part?.loops.length, loopsView],
        ['regions', 'Regions', part?.regions.length, regionsView],
        ['trade-off', 'Speedup and loss', search, tradeOffView],
        ['alone', 'Each loop alone', search?.individual.length, individualView],
        ['together', 'Together', search?.cumulative.length, cumulativeView],
        ['candidates', 'Loops', search?.candidates.length, candidatesView],
        ['findings', 'Findings', diff, findingsView],
        ['changed-flame', 'Flame graph', diff?.contexts.length, changedFlameView],
        ['changed-functions', 'Functions', diff?.functions.length, changedTableView('functions')],
        ['changed-contexts', 'Contexts', diff?.contexts.length, changedContextsView],
        ['changed-loops', 'Loops', diff?.loops.length, changedTableView('loops')],
        ['changed-regions', 'Regions', diff?.regions.length, changedTableView('regions')],
        [
            'changed-signatures',
            'Signatures',
            diff?.signatures.length,
            changedTableView('signatures'),
        ],
        ['changed-figures', 'Figures', diff?.figures.length, changedFiguresView],
        ['model', 'Functions', model, modelFunctionsView],
        ['figures', 'Figures', model, modelFiguresView],
        ['platforms', 'Platforms', model, platformsView],
    ];
    return rows
        .map(([id, title, has, create]) => ({ id, title, has, create }))
        .filter(({ has }) => has);
}
