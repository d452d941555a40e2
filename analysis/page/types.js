/* The data that analysis/lib/html writes, and what the script's files share. Only tsc reads this.
 * A reference is an index into its array, or -1 for none. */

/**
 * @typedef {object} Page
 * @property {string} kind
 * @property {string} title
 * @property {{text: string, is_caution: boolean}[]} facts
 * @property {{name: string, noun: string, is_time: boolean}} clock
 * @property {Record<number, string>[]} sources of each file, some lines by their numbers
 * @property {Part[]} parts a profile, and perhaps each of its threads
 * @property {Signature[]} [signatures]
 * @property {Search} [search]
 * @property {Diff} [diff]
 * @property {Model} [model]
 */

/* ---- Profiles ---- */

/**
 * @typedef {object} Part
 * @property {string} name
 * @property {number} total
 * @property {number} low this and the next are thresholds of stddev / mean
 * @property {number} high
 * @property {number} min_count
 * @property {number} omitted contexts with less than `least_share`
 * @property {number} least_share
 * @property {Routine[]} functions
 * @property {Context[]} contexts depth first, the costliest sibling first
 * @property {Loop[]} loops
 * @property {{loop: number, depth: number, total: number, is_repeat: boolean}[]} nest
 * @property {(Calls & {name: string, total: number})[]} regions
 */

/**
 * @typedef {'low' | 'middle' | 'high' | 'rare'} Variability
 * @typedef {{kind: string, share: number, name: string, place: string}} Cause
 *
 * @typedef {object} Calls
 * @property {number} count
 * @property {number} mean
 * @property {number} stddev
 * @property {number} min
 * @property {number} max
 * @property {Variability} kind
 * @property {number[] | null} percentiles p50, p95 and p99, if they are known
 * @property {number[] | null} buckets the least cost, the greatest and the count of each in turn
 * @property {Cause[] | null} causes
 */

/**
 * @typedef {{total: number, self: number}} Work
 * @typedef {Calls & Work & {name: string, file: string, line: number}} Routine
 * @typedef {Calls & Work & {parent: number, function: number, site: number, line: number,
 *     loop: number}} Context
 */

/**
 * @typedef {object} SourceLoop
 * @property {string} name
 * @property {string} file
 * @property {number} line
 * @property {{state: string, file?: number, first?: number, last?: number}} source
 * @property {string[]} strategies
 * @property {string[]} repairs
 * @property {string | null} reason
 *
 * @typedef {SourceLoop & {total: number, is_estimated: boolean, invocations: number,
 *     iterations: number, skipped: number}} Loop
 */

/* ---- Signatures ---- */

/**
 * @typedef {{verdict: string, lost: string[], kind: Variability, count: number, mean: number,
 *     stddev: number}} Finding the verdict of a check, with the figures of training
 * @typedef {{probability: number | null, lead: number | null, is_sampled: boolean}} Prediction
 * @typedef {Calls & {name: string, chain: string[], total: number, contexts: number[],
 *     predictions: Prediction[], finding: Finding | null}} Signature
 */

/* ---- Searches ---- */

/**
 * @typedef {object} Judgement
 * @property {string | null} verdict
 * @property {number | null} speedup
 * @property {number | null} loss
 * @property {string | null} detail
 * @property {string | null} input
 *
 * @typedef {Judgement & {perforate: string, setting: string, loop: string | null,
 *     strategy: string | null, rate: number | null, repair: string | null, bias: number | null,
 *     memcheck: string | null, replay: string | null, accepted: boolean, beyond_share: boolean,
 *     held_out?: Judgement & {admissible: boolean}}} Trial
 *
 * @typedef {object} Timing
 * @property {string | null} verdict
 * @property {string | null} failure
 * @property {number | null} speedup
 * @property {number | null} low
 * @property {number | null} high
 * @property {number | null} confidence
 * @property {boolean} mostly_unseen
 *
 * @typedef {object} Search
 * @property {number} max_loss
 * @property {number} reach the loss at which the front ends
 * @property {string} chosen this and the next are values of `perforate`
 * @property {string | null} timed
 * @property {Timing} [timing]
 * @property {Trial[]} front
 * @property {Trial[]} individual
 * @property {Trial[]} cumulative
 * @property {(SourceLoop & {share: number | null})[]} candidates
 */

/* ---- Diffs ---- */

/**
 * @typedef {'count' | 'total' | 'self' | 'iterations' | 'mean' | 'stddev'} Figure
 *
 * @typedef {(number | null)[]} Pair the old and the new, null where one is unknown
 * @typedef {DiffSubject & Record<Figure, Pair>} DiffRow
 *
 * @typedef {object} DiffSubject
 * @property {string} name
 * @property {string | null} old_name
 * @property {string | null} place
 * @property {number} parent
 * @property {number} site
 * @property {string} change
 * @property {boolean} self_changed beyond noise
 *
 * @typedef {{level: string, subject: string, message: string, place: string | null,
 *     effect: number | null, rule: string}} DiffFinding
 *
 * @typedef {object} Diff
 * @property {DiffFinding[]} findings
 * @property {DiffRow[]} functions
 * @property {DiffRow[]} contexts a parent precedes its children
 * @property {DiffRow[]} loops
 * @property {DiffRow[]} regions
 * @property {DiffRow[]} signatures
 * @property {DiffFigure[]} figures of component models
 *
 * @typedef {FigureKind & {label: string, source: string, change: string, avg: Pair, min: Pair,
 *     max: Pair}} DiffFigure
 */

/* ---- Component models ---- */

/**
 * @typedef {{name: string, unit: string}} FigureKind
 * @typedef {{avg: number, min: number, max: number}} Amounts
 * @typedef {{avg: number | null, min: number | null, max: number | null, source: string | null,
 *     reason: string | null}} CallFigure
 * @typedef {{parameter: string, from: number, upto: number, calls: number,
 *     figures: CallFigure[]}} Condition
 * @typedef {{parameter: string, figure: number, shape: string, constant: number, factor: number,
 *     error: number, from: number, upto: number, text: string}} Growth
 * @typedef {{name: string, cpu: string | null, frequency_hz: number | null, cores: number | null,
 *     threads: number | null, caches: (number | null)[], line: number | null}} Platform
 *
 * @typedef {object} Measurement one function on one platform, or on none if it was never called
 * @property {string} component
 * @property {string} name
 * @property {string | null} file
 * @property {string | null} platform
 * @property {number} calls
 * @property {number} rounds
 * @property {boolean} is_saturated
 * @property {CallFigure[]} figures one for each of the model's kinds, or none
 * @property {Condition[]} conditions
 * @property {Growth[]} growths
 *
 * @typedef {{platforms: Platform[], kinds: FigureKind[], functions: Measurement[]}} Model
 */

/* ---- The script ---- */

/**
 * @typedef {Node | string | null | undefined | false} Content
 * @typedef {Record<string, string | number | boolean | undefined | ((event: any) => void)>} Attributes
 *
 * @typedef {object} App
 * @property {Part} part the one being shown, if the page has any
 * @property {(view: string, key?: number | string) => void} show
 *
 * @typedef {object} View
 * @property {HTMLElement} element
 * @property {(key: any) => void} [reveal] selects what another view has linked to
 */

/**
 * @template Row
 * @typedef {object} Column
 * @property {string} title
 * @property {(row: Row) => number | string | null} value what it is sorted by; null goes last
 * @property {(row: Row, isInOrder: boolean) => Content} [cell] the value itself by default
 * @property {number} width in pixels
 * @property {number} [grow] its part of the spare width
 * @property {boolean} [isText] aligned left, and sorted upwards first
 * @property {string} [hint]
 */
