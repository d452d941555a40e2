/* Signatures: as they were made, or as they held in a check. */
import {
    callCards,
    callColumns,
    shareColumn,
    variabilityBadge,
    variationOf,
    VARIABILITY,
} from './calls.js';
import { contextsCard } from './contexts.js';
import { formatAmount, page } from './data.js';
import { formatCount } from './format.js';
import { nameColumn, tableView, textColumn } from './table.js';
import { badge, card, codeName, detailsHead, figures, note, ranking, shareBar } from './widgets.js';

/** @type {Record<string, string>} */
const STANDING_TONES = { held: 'low', changed: 'high' };

/** @param {Finding} finding */
function standingBadge({ verdict }) {
    return badge(verdict, STANDING_TONES[verdict] ?? 'rare');
}

/** @param {Finding} finding */
function trainingCard(finding) {
    return card(
        'In training',
        figures([
            ['Kind', VARIABILITY[finding.kind]],
            ['Calls', formatCount(finding.count)],
            ['Mean', formatAmount(finding.mean)],
            ['Variation', variationOf(finding).toFixed(2)],
            finding.lost.length > 0 && ['What has changed', finding.lost.join(', ')],
        ]),
    );
}

/** @param {Signature} signature */
function predictionsCard({ chain, predictions }) {
    const rows = predictions.map(({ probability, lead, is_sampled: isSampled }, i) => [
        shareBar(probability),
        codeName(`${i > 0 ? '… › ' : ''}${chain[i]}`),
        lead !== null && `${isSampled ? 'about ' : ''}${formatAmount(lead)} ahead`,
    ]);
    const meaning = 'Once the chain has come this far: how likely the rest is, and how soon.';
    return rows.length > 0 && card('What foretells it', ranking(rows), note(meaning));
}

/** @param {App} app */
export function signaturesView(app) {
    const rows = page.signatures ?? [];
    /** @type {Column<Signature>} */
    const verdict = textColumn('Verdict', (row) => row.finding?.verdict ?? null, {
        width: 96,
        cell: (row) => row.finding && standingBadge(row.finding),
    });
    return tableView({
        noun: 'signature',
        empty: 'No context was steady or erratic, and called often enough.',
        rows,
        columns: [
            nameColumn('Signature', (row) => row.name),
            ...(rows[0]?.finding ? [verdict] : []),
            shareColumn(app.part, 'Total', (row) => row.total),
            ...callColumns((/** @type {Signature} */ row) => row),
        ],
        details: (row) => [
            detailsHead(
                row.name,
                row.finding && standingBadge(row.finding),
                variabilityBadge(row.kind),
            ),
            row.finding && trainingCard(row.finding),
            ...(row.count > 0 ? callCards(app, row) : [note('This profile has no such call.')]),
            predictionsCard(row),
            contextsCard(app, row.contexts),
        ],
        open: (row) => row.contexts.length > 0 && app.show('flame', row.contexts[0]),
    });
}
