/* A table that can be sorted and searched. Only the rows in sight are elements. */
import { el, fill, onKeys, setAttributes } from './dom.js';
import { formatCount, formatCountOf } from './format.js';
import { button, codeName, detailsPane, searchBox, splitView } from './widgets.js';

const TABLE_ROW_PX = 28; /* as in table.css */
const TABLE_SPARE_ROWS = 4;
let tablesMade = 0;

/**
 * @template Row
 * @typedef {object} TableSpec
 * @property {string} noun what a row is
 * @property {Row[]} rows
 * @property {Column<Row>[]} columns
 * @property {(row: Row) => void} [select] is told of the first row at once
 * @property {(row: Row) => void} [open] on Enter, or a double click
 * @property {(query: string) => (row: Row) => boolean} [search] in the text columns by default
 * @property {string} [empty] what to say if there is no row at all
 */

/** @template Row */
export class Table {
    /** @param {TableSpec<Row>} spec */
    constructor(spec) {
        this.spec = spec;
        this.id = `table-${tablesMade++}`;
        this.sorted = spec.rows;
        this.shown = spec.rows;
        this.position = spec.rows.length > 0 ? 0 : -1;
        /** @type {Row | undefined} */
        this.selected = spec.rows[0];
        this.sortColumn = -1;
        this.direction = 1;
        this.query = '';
        /** @type {Map<number, HTMLElement>} by position */
        this.lines = new Map();

        this.headers = spec.columns.map((column, index) => this.makeHeader(column, index));
        this.body = el('div', { class: 'rows', role: 'rowgroup' });
        this.message = el('p', { class: 'empty' });
        this.grid = this.makeGrid();
        this.box = searchBox(`Search ${spec.noun}s`, (query) => this.filter(query));
        const enter = () => this.grid.focus();
        this.box.addEventListener('keydown', onKeys({ Enter: enter, ArrowDown: enter }));
        this.count = el('span', { class: 'count', role: 'status' });
        const tools = el('div', { class: 'tools' }, this.box, this.count);
        this.element = el('div', { class: 'table' }, tools, this.grid, this.message);

        new ResizeObserver(() => this.draw()).observe(this.grid);
        this.refresh();
        if (this.selected !== undefined) spec.select?.(this.selected);
    }

    /**
     * @param {Column<Row>} column
     * @param {number} index
     */
    makeHeader(column, index) {
        const sorter = button(column.title, () => this.sort(index), { title: column.hint });
        return el(
            'div',
            { role: 'columnheader', class: column.isText ? 'text' : 'number' },
            sorter,
        );
    }

    makeGrid() {
        const { columns, noun } = this.spec;
        const pageRows = () => Math.max(1, Math.floor(grid.clientHeight / TABLE_ROW_PX) - 2);
        const keydown = onKeys({
            ArrowDown: () => this.moveTo(this.position + 1),
            ArrowUp: () => this.moveTo(this.position - 1),
            PageDown: () => this.moveTo(this.position + pageRows()),
            PageUp: () => this.moveTo(this.position - pageRows()),
            Home: () => this.moveTo(0),
            End: () => this.moveTo(Infinity),
            Enter: () => this.open(),
        });
        /** @type {HTMLElement} */
        const grid = el(
            'div',
            {
                role: 'grid',
                'aria-label': `${noun}s`,
                tabindex: 0,
                keydown,
                scroll: () => this.draw(),
            },
            el('div', { role: 'row', class: 'head', 'aria-rowindex': 1 }, this.headers),
            this.body,
        );
        const tracks = columns.map(({ width, grow }) =>
            grow ? `minmax(${width}px, ${grow}fr)` : `${width}px`,
        );
        grid.style.setProperty('--columns', tracks.join(' '));
        grid.style.setProperty(
            '--width',
            `${columns.reduce((sum, { width }) => sum + width, 0)}px`,
        );
        return grid;
    }

    /**
     * A column's third turn brings back the order that the rows came in.
     * @param {number} index
     */
    sort(index) {
        const column = this.spec.columns[index];
        const first = column.isText ? 1 : -1;
        const isAgain = this.sortColumn === index;
        this.sortColumn = isAgain && this.direction !== first ? -1 : index;
        this.direction = isAgain ? -first : first;
        this.sorted =
            this.sortColumn < 0 ? this.spec.rows : sortRows(this.spec.rows, column, this.direction);
        const way = this.direction > 0 ? 'ascending' : 'descending';
        this.headers.forEach((header, i) =>
            setAttributes(header, { 'aria-sort': i === this.sortColumn ? way : undefined }),
        );
        this.filter(this.query);
    }

    /** @param {string} query */
    filter(query) {
        const { search, columns } = this.spec;
        this.query = query;
        this.shown = query
            ? this.sorted.filter(search ? search(query) : searchColumns(columns, query))
            : this.sorted;
        this.position = -1;
        this.refresh();
        this.moveTo(0);
    }

    refresh() {
        const { rows, noun, empty } = this.spec;
        const all = formatCountOf(rows.length, noun);
        fill(this.count, this.query ? `${formatCount(this.shown.length)} of ${all}` : all);
        fill(
            this.message,
            rows.length > 0 ? `No ${noun} matches.` : (empty ?? `There is no ${noun}.`),
        );
        this.message.hidden = this.shown.length > 0;
        setAttributes(this.grid, { 'aria-rowcount': this.shown.length + 1 });
        this.body.style.height = `${this.shown.length * TABLE_ROW_PX}px`;
        this.body.replaceChildren();
        this.lines.clear();
        this.draw();
    }

    /** @param {number} position */
    makeLine(position) {
        const row = this.shown[position];
        const isInOrder = this.shown === this.spec.rows;
        const cells = this.spec.columns.map((column) => {
            const content = column.cell
                ? column.cell(row, isInOrder)
                : String(column.value(row) ?? '');
            const title = column.grow && typeof content === 'string' ? content : undefined;
            return el(
                'div',
                { role: 'gridcell', class: column.isText ? 'text' : 'number', title },
                content,
            );
        });
        const attributes = {
            role: 'row',
            id: `${this.id}-${position}`,
            'aria-rowindex': position + 2,
            click: () => this.moveTo(position),
            dblclick: () => this.open(),
        };
        const line = el('div', attributes, cells);
        line.style.top = `${position * TABLE_ROW_PX}px`;
        return line;
    }

    /* Rows that stay in sight keep their elements, and all stay in order for a screen reader. */
    draw() {
        const { scrollTop, clientHeight } = this.grid;
        const first = Math.max(0, Math.floor(scrollTop / TABLE_ROW_PX) - TABLE_SPARE_ROWS);
        const end = Math.min(
            this.shown.length,
            Math.ceil((scrollTop + clientHeight) / TABLE_ROW_PX) + TABLE_SPARE_ROWS,
        );
        for (const [position, line] of this.lines) {
            if (position >= first && position < end) continue;
            line.remove();
            this.lines.delete(position);
        }
        for (let position = end - 1; position >= first; position--) {
            const line = this.lines.get(position) ?? this.makeLine(position);
            if (!line.parentNode)
                this.body.insertBefore(line, this.lines.get(position + 1) ?? null);
            line.setAttribute('aria-selected', String(position === this.position));
            this.lines.set(position, line);
        }
        setAttributes(this.grid, { 'aria-activedescendant': this.lines.get(this.position)?.id });
    }

    /** @param {number} position */
    moveTo(position) {
        if (this.shown.length === 0) return;
        this.position = Math.max(0, Math.min(position, this.shown.length - 1));
        this.scrollToPosition();
        const row = this.shown[this.position];
        if (row === this.selected) return;
        this.selected = row;
        this.spec.select?.(row);
    }

    scrollToPosition() {
        const top = this.position * TABLE_ROW_PX;
        const least = top + 2 * TABLE_ROW_PX - this.grid.clientHeight;
        this.grid.scrollTop = Math.min(top, Math.max(this.grid.scrollTop, least));
        this.draw();
    }

    open() {
        if (this.position >= 0) this.spec.open?.(this.shown[this.position]);
    }

    /**
     * Marks the first such row as selected, or none, and tells nobody.
     * @param {(row: Row) => boolean} isWanted
     */
    mark(isWanted) {
        this.position = this.shown.findIndex(isWanted);
        this.selected = this.shown[this.position];
        if (this.position >= 0) this.scrollToPosition();
        else this.draw();
    }

    /**
     * Selects the first such row, even if the search has hidden it.
     * @param {(row: Row) => boolean} isWanted
     */
    reveal(isWanted) {
        if (!this.shown.some(isWanted)) this.filter((this.box.value = ''));
        this.moveTo(this.shown.findIndex(isWanted));
        this.grid.focus();
    }
}

/**
 * Stable, so equal rows keep the order that they came in.
 * @template Row
 * @param {Row[]} rows
 * @param {Column<Row>} column
 * @param {number} direction
 */
function sortRows(rows, column, direction) {
    const keys = rows
        .map(column.value)
        .map((key) => (typeof key === 'string' ? key.toLowerCase() : key));
    const order = Array.from(rows.keys()).sort((left, right) => {
        const a = keys[left];
        const b = keys[right];
        if (a === null || b === null) return Number(a === null) - Number(b === null);
        return a < b ? -direction : a > b ? direction : 0;
    });
    return order.map((index) => rows[index]);
}

/**
 * @template Row
 * @param {Column<Row>[]} columns
 * @param {string} query
 * @returns {(row: Row) => boolean}
 */
function searchColumns(columns, query) {
    const texts = columns.filter((column) => column.isText);
    return (row) =>
        texts.some(({ value }) =>
            String(value(row) ?? '')
                .toLowerCase()
                .includes(query),
        );
}

/**
 * A view of a table, with the details of its selected row.
 * @template Row
 * @param {TableSpec<Row> & {details: (row: Row) => Content[], layout?: 'beside' | 'halves',
 *     has?: (row: Row, key: any) => boolean}} spec `has` says which row a link's key stands for
 * @returns {View}
 */
export function tableView(spec) {
    const pane = detailsPane();
    const table = new Table({ ...spec, select: (row) => fill(pane, spec.details(row)) });
    return {
        element: splitView(spec.layout ?? 'beside', table.element, pane),
        reveal: (key) => table.reveal((row) => spec.has?.(row, key) ?? false),
    };
}

/**
 * @template Row
 * @param {string} title
 * @param {(row: Row) => number | null} value
 * @param {(value: number | null) => Content} format
 * @param {Partial<Column<Row>>} more
 * @returns {Column<Row>}
 */
export function numberColumn(title, value, format, more = {}) {
    return { title, value, cell: (row) => format(value(row)), width: 84, ...more };
}

/**
 * @template Row
 * @param {string} title
 * @param {(row: Row) => string | null} value
 * @param {Partial<Column<Row>>} more
 * @returns {Column<Row>}
 */
export function textColumn(title, value, more = {}) {
    return { title, value, isText: true, width: 110, ...more };
}

/**
 * The name of a function or a loop, which takes the spare width.
 * @template Row
 * @param {string} title
 * @param {(row: Row) => string | null} nameOf
 * @returns {Column<Row>}
 */
export function nameColumn(title, nameOf, width = 200) {
    const cell = (/** @type {Row} */ row) => codeName(nameOf(row) ?? '');
    return textColumn(title, nameOf, { width, grow: 1, cell });
}
