/* Round values for an axis, and their places on it. */

/**
 * The next of 1, 2, 5, 10, 20...
 * @param {number} least above 0
 */
export function roundStep(least) {
    const power = 10 ** Math.floor(Math.log10(least));
    return power * ([1, 2, 5].find((factor) => factor * power >= least) ?? 10);
}

/**
 * Round values that take in a range.
 * @param {number} least
 * @param {number} most
 * @param {number} wanted about how many steps
 */
export function roundTicks(least, most, wanted) {
    const step = roundStep((most - least) / Math.max(wanted, 2));
    const first = Math.floor(least / step + 1e-9);
    const count = Math.ceil(most / step - 1e-9) - first + 1;
    return Array.from({ length: count }, (_, i) => Number(((first + i) * step).toPrecision(12)));
}

/**
 * @param {number[]} ticks
 * @param {number} from in pixels
 * @param {number} to
 */
export function linearScale(ticks, from, to) {
    const length = ticks[ticks.length - 1] - ticks[0];
    return (/** @type {number} */ value) => from + ((value - ticks[0]) / length) * (to - from);
}
