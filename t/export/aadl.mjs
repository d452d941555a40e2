// aadl.mjs FILE...: checks the part of AADL 2 (SAE AS5506) that an export may use, and prints each
// classifier's properties as JSON. It checks words, grammar, scopes, types and `applies to`.
import { readFileSync } from 'node:fs';

const RESERVED = new Set(
    `aadlboolean aadlinteger aadlreal aadlstring abstract access all and annex applies binding bus
    calls classifier compute connections constant data delta device end enumeration event extends
    false feature features flow flows group implementation in inherit initial internal inverse is
    list memory mode modes none not of or out package parameter path port private process processor
    properties property prototypes provides public range record reference refined renames requires
    self set sink source subcomponents subprogram system thread to true type units virtual
    with`.split(/\s+/),
);
const IDENTIFIER = /^[a-z](_?[a-z0-9])*$/i;
const TOKEN = /\s+|--.*|("[ !#-[\]-~]*"|\d+\.\d+|\w+|::|=>|\.\.|[-.,:;()[\]])/y;

const TIME = { kind: 'aadlinteger', units: { ps: 1, ns: 1e3, us: 1e6 }, most: 1000 * 3600e12 };
const SIZE = { kind: 'aadlinteger', units: { bits: 1, bytes: 8 }, most: 8 * 2 ** 32 };
const STRING = { kind: 'aadlstring' };
const PREDECLARED = {
    compute_execution_time: [{ kind: 'range', of: TIME }, 'subprogram'],
    reference_processor: [{ kind: 'classifier' }, 'subprogram'],
    heap_size: [SIZE, 'subprogram'],
    source_name: [STRING, 'subprogram'],
    source_text: [{ kind: 'list', of: STRING }, 'subprogram'],
    clock_period: [TIME, 'processor'],
};

const text = process.argv
    .slice(2)
    .map((file) => readFileSync(file, 'latin1'))
    .join('');
const units = new Map(); // the scope of each property set and package
const classifiers = {};
let word = null;
let offset = 0;
let visible = [];

function demand(condition, message) {
    if (condition) return condition;
    console.error(`line ${text.slice(0, offset).split('\n').length}, at ${word}: ${message}`);
    process.exit(1);
}

function advance() {
    const last = word;
    for (word = undefined; word === undefined && offset < text.length; offset = TOKEN.lastIndex)
        word = demand(TOKEN.exec(text), 'no such token')[1];
    return last;
}

const accept = (wanted) => word?.toLowerCase() === wanted && advance();
const expect = (...words) => words.forEach((one) => demand(accept(one), `expected ${one}`));

function identifier() {
    demand(IDENTIFIER.test(word ?? '') && !RESERVED.has(word.toLowerCase()), 'expected a name');
    return advance();
}

function declare(scope, name, meaning) {
    demand(!scope.has(name.toLowerCase()), `${name} is declared twice`);
    scope.set(name.toLowerCase(), meaning);
    return meaning;
}

const find = (scope, name) => demand(scope.get(name.toLowerCase()), `${name} is not declared`);

function separated(item) {
    const items = [item()];
    while (accept(',')) items.push(item());
    return items;
}

function bracketed(open, close, inside) {
    expect(open);
    const result = inside();
    expect(close);
    return result;
}

// What follows UNIT::
function member(unit) {
    demand(visible.includes(find(units, unit)), `${unit} needs a with`);
    const name = identifier();
    return { name: `${unit}::${name}`, ...find(find(units, unit), name) };
}

function qualified() {
    const unit = identifier();
    expect('::');
    return member(unit);
}

function fieldTypes() {
    const fields = new Map();
    do declare(fields, identifier(), bracketed(':', ';', type));
    while (word !== ')');
    return fields;
}

function type() {
    if (/^aadl(boolean|integer|real|string)$/.test(word)) return { kind: advance() };
    if (accept('list')) return expect('of') ?? { kind: 'list', of: type() };
    if (accept('record')) return { kind: 'record', fields: bracketed('(', ')', fieldTypes) };
    if (!accept('enumeration')) return demand(qualified().declared, 'expected a type');
    return { kind: 'enumeration', literals: bracketed('(', ')', () => separated(identifier)) };
}

function number({ kind, units: factors, most = 2 ** 63 }) {
    const sign = accept('-') ? -1 : 1;
    demand((kind === 'aadlreal' ? /^\d+\.\d+$/ : /^\d+$/).test(word), `expected an ${kind}`);
    let amount = sign * Number(advance());
    if (factors) amount *= demand(factors[advance().toLowerCase()], 'expected a unit');
    demand(kind === 'aadlreal' || (amount >= 0 && amount <= most), 'it is out of range');
    return amount;
}

// NAME => VALUE; ... until one of these words.
function associations(end, lookUp) {
    const seen = new Map();
    const values = {};
    do {
        const [name, wanted] = lookUp(identifier());
        declare(seen, name, true);
        values[name] = bracketed('=>', ';', () => value(wanted));
    } while (word !== end);
    return values;
}

function value(wanted) {
    switch (wanted.kind) {
        case 'aadlboolean':
            return demand(accept('true') || accept('false'), 'expected a boolean') === 'true';
        case 'aadlstring':
            return demand(word[0] === '"', 'expected a string') && advance().slice(1, -1);
        case 'enumeration':
            return demand(wanted.literals.includes(word), 'expected a literal') && advance();
        case 'list':
            return bracketed('(', ')', () => separated(() => value(wanted.of)));
        case 'record':
            return bracketed('[', ']', () =>
                associations(']', (name) => [name, find(wanted.fields, name)]),
            );
        case 'classifier': {
            expect('classifier');
            const { name, category } = bracketed('(', ')', qualified);
            return demand(category === 'processor', 'expected a processor') && name;
        }
        case 'range': {
            const ends = [number(wanted.of), expect('..') ?? number(wanted.of)];
            return demand(ends[0] <= ends[1], 'the range is empty') && ends;
        }
        default:
            return number(wanted);
    }
}

function property(first, category) {
    const { name = first, meaning = PREDECLARED[first.toLowerCase()] } = accept('::')
        ? member(first)
        : {};
    demand(meaning?.[1] === category, `${name} is no property of a ${category}`);
    return [name, meaning[0]];
}

function classifier(unit, scope) {
    const category = demand(accept('subprogram') || accept('processor'), 'expected a classifier');
    const isImplementation = accept('implementation');
    const words = isImplementation
        ? [identifier(), expect('.') ?? '.', identifier()]
        : [identifier()];
    if (isImplementation) demand(find(scope, words[0]).category === category, 'another category');
    declare(scope, words.join(''), { category });
    classifiers[`${unit}::${words.join('')}`] = accept('properties')
        ? associations('end', (first) => property(first, category))
        : {};
    expect('end', ...words.map((one) => one.toLowerCase()), ';');
}

function definition(scope) {
    const name = identifier();
    expect(':');
    if (accept('type')) {
        declare(scope, name, { declared: type() });
    } else {
        const meaning = [type(), expect('applies', 'to') ?? bracketed('(', ')', advance)];
        declare(scope, name, { meaning });
    }
    expect(';');
}

advance();
while (word !== undefined) {
    const isSet = !accept('package');
    if (isSet) expect('property', 'set');
    const name = identifier();
    const scope = declare(units, name, new Map());
    visible = [scope];
    expect(isSet ? 'is' : 'public');
    while (accept('with')) {
        visible.push(...separated(() => find(units, identifier())));
        expect(';');
    }
    while (!accept('end')) {
        if (isSet) definition(scope);
        else classifier(name, scope);
    }
    expect(name.toLowerCase(), ';');
}
console.log(JSON.stringify(classifiers));
