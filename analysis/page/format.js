/* Numbers as the text reports write them. */

export const UNKNOWN = '–';

/**
 * @param {number} number not negative
 * @param {string[]} units each `step` of the one before
 */
function withUnit(number, units, step = 1000) {
    let unit = 0;
    for (; number >= 999.5 && unit < units.length - 1; unit++) number /= step;
    const isWhole = unit === 0 && Number.isInteger(number);
    const decimals = isWhole || number >= 99.95 ? 0 : number >= 9.995 ? 1 : 2;
    return number.toFixed(decimals) + units[unit];
}

/** @param {number | null} number */
export function formatShort(number) {
    return number === null ? UNKNOWN : withUnit(number, ['', 'k', 'M', 'G', 'T', 'P', 'E']);
}

/** @param {number | null} time in nanoseconds */
export function formatTime(time) {
    return time === null ? UNKNOWN : withUnit(time, [' ns', ' µs', ' ms', ' s']);
}

/**
 * @param {number | null} number
 * @param {string[]} units each `step` of the one before
 */
export function formatUnits(number, units, step = 1000) {
    return number === null ? UNKNOWN : withUnit(number, units, step);
}

/**
 * A figure of a component model.
 * @param {string} unit
 * @param {number | null} value
 */
export function formatFigure(unit, value) {
    if (unit === 'bytes') return formatUnits(value, [' B', ' kB', ' MB', ' GB', ' TB']);
    if (unit === 'ratio') return value?.toFixed(2) ?? UNKNOWN;
    return unit === 'ns' ? formatTime(value) : formatShort(value);
}

/** @param {number | null} count */
export function formatCount(count) {
    if (count === null) return UNKNOWN;
    return count >= 1e12 ? formatShort(count) : count.toLocaleString('en-US');
}

/**
 * @param {number} count
 * @param {string} noun
 */
export function formatCountOf(count, noun) {
    return `${formatCount(count)} ${noun}${count === 1 ? '' : 's'}`;
}

/** @param {number | null} fraction */
export function formatShare(fraction) {
    if (fraction === null) return UNKNOWN;
    if (fraction > 0 && fraction < 0.0005) return '<0.1%';
    return `${(100 * fraction).toFixed(1)}%`;
}

/** @param {number | null} fraction */
export function formatLoss(fraction) {
    if (fraction === null) return UNKNOWN;
    const size = Math.abs(100 * fraction);
    if (size < 0.005) return size === 0 ? '0%' : '~0%';
    if (size >= 999.5) return fraction > 0 ? '>999%' : '<-999%';
    return `${fraction < 0 ? '-' : ''}${size.toFixed(size >= 99.95 ? 0 : size >= 9.995 ? 1 : 2)}%`;
}

/**
 * A round figure, such as a bound, with no more digits than it has.
 * @param {number} fraction
 */
export function formatPercent(fraction) {
    return `${Number((100 * fraction).toPrecision(4))}%`;
}

/** @param {number | null} speedup */
export function formatSpeedup(speedup) {
    return speedup === null ? UNKNOWN : `${speedup.toFixed(2)}×`;
}

/**
 * @param {number} part
 * @param {number} whole
 */
export function ratio(part, whole) {
    return whole > 0 ? part / whole : 0;
}
