/* A profile's flame graph, coloured by how much the cost of a call varies. */
import { amountAndShare, VARIABILITY, variationOf } from './calls.js';
import { contextDetails, contextName } from './contexts.js';
import { flameGraphView } from './flame.js';
import { formatCountOf } from './format.js';

const NOTABLE_SHARE = 0.01;

/**
 * The costliest erratic context is what a reader came for. Failing that, the one that does most.
 * @param {Part} part
 */
function mostNotable({ contexts, total }) {
    const scores = contexts.map((context) => {
        if (context.total < NOTABLE_SHARE * total) return 0;
        return context.kind === 'high' ? total + context.total : context.self;
    });
    return scores.reduce((best, score, i) => (score > scores[best] ? i : best), 0);
}

/**
 * @param {App} app
 * @returns {View}
 */
export function flameView(app) {
    const { part } = app;
    return flameGraphView({
        nodes: part.contexts,
        weightOf: (node) => part.contexts[node].total,
        nameOf: (node) => contextName(part, node),
        toneOf: (node) => part.contexts[node].kind,
        summaryOf: (node) => {
            const context = part.contexts[node];
            const calls = `${amountAndShare(part, context.total)} in ${formatCountOf(context.count, 'call')}`;
            const variation = `${VARIABILITY[context.kind]}, variation ${variationOf(context).toFixed(2)}`;
            return context.kind === 'rare' ? calls : `${calls}; ${variation}`;
        },
        legend: [
            { tone: 'low', text: `steady: stddev / mean ≤ ${part.low}` },
            { tone: 'middle', text: VARIABILITY.middle },
            { tone: 'high', text: `erratic: ≥ ${part.high}` },
            { tone: 'rare', text: `under ${formatCountOf(Math.max(part.min_count, 1), 'call')}` },
        ],
        selected: mostNotable(part),
        details: (node) => contextDetails(app, node, 'flame'),
    });
}
