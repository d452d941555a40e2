/* The guards and the answers of `qosprof view`. Every request goes to a server that was started here. */
import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { readdirSync, readFileSync, readlinkSync } from 'node:fs';
import { request } from 'node:http';
import { after, test } from 'node:test';

import {
    DECODER_NS,
    decoderEvents,
    denseEvents,
    importTrace,
    LATE,
    MS,
    serve,
} from './view-traces.mjs';

const PATHS =
    '|overview|timeline|event|neighbour|longest|names|outline|pattern|occurrence|occurrences'.split(
        '|',
    );
const PATTERN = { sequence: 'received,shown', key: 'value', deadline: '33ms' };
const WHOLE = { from: 0, to: DECODER_NS, width: 1000 };

const original = readFileSync(importTrace('decoder', decoderEvents()));
const decoder = await serve('decoder.db');
const { port, pathname: prefix } = new URL(decoder.url);

const dense = await serve(importTrace('dense', denseEvents()));
after(() => Promise.all([decoder.stop(), dense.stop()]));

function send(path, options = {}) {
    return new Promise((done, fail) => {
        const sent = request({ host: '127.0.0.1', port, path, ...options }, async (response) => {
            const body = Buffer.concat(await response.toArray()).toString();
            done({ status: response.statusCode, headers: response.headers, body });
        });
        sent.on('error', fail).end();
    });
}

async function ask(path, query = {}, server = decoder) {
    const response = await fetch(`${server.url}${path}?${new URLSearchParams(query)}`);
    return response.json();
}

async function trackOf(server, label, type) {
    const { lanes } = await ask('overview', {}, server);
    const lane = [...lanes.threads, ...lanes.counters].find((one) => one.label === label);
    const { id, rows } = lane.tracks.find((track) => track.type === type);
    return `${id}:0:${rows}`;
}

test('every path needs the whole token', async () => {
    const other = (digit) => (digit === '0' ? '1' : '0');
    const wrong = [
        '/',
        `${prefix.slice(0, -2)}/`,
        `/${other(prefix[1])}${prefix.slice(2)}`,
        `${prefix.slice(0, -2)}${other(prefix.at(-2))}/`,
        new URL(dense.url).pathname,
    ];
    for (const path of PATHS) {
        assert.notEqual((await send(prefix + path)).status, 403);
        for (const start of wrong) {
            const { status, body } = await send(start + path);
            assert.deepEqual([status, body.includes(prefix.slice(1, 9))], [403, false]);
        }
    }
    assert.equal((await send(`${prefix}../decoder.db`)).status, 404);
});

test('the host must be this machine, and the method a reading one', async () => {
    const statusFor = async (host) => (await send(prefix, { headers: { host } })).status;
    for (const host of [`localhost:${port}`, '127.0.0.1:8000', 'LOCALHOST', `[::1]:${port}`])
        assert.equal(await statusFor(host), 200, host);
    for (const host of ['a.invalid', 'localhost.a.invalid', '127.0.0.10', 'localhost:1@a.invalid'])
        assert.equal(await statusFor(host), 403, host);
    assert.notEqual((await send(prefix, { setHost: false })).status, 200);
    assert.equal((await send(prefix, { method: 'HEAD' })).status, 200);
    assert.equal((await send(prefix, { method: 'POST' })).status, 405);
});

test('every reply has the policy, and sends no referrer on', async () => {
    for (const path of [prefix, `${prefix}overview`, `${prefix}none`, '/']) {
        const { headers } = await send(path);
        assert.match(
            headers['content-security-policy'],
            /^default-src 'none'; script-src 'sha256-/,
        );
        assert.equal(headers['referrer-policy'], 'no-referrer');
        assert.equal(headers['x-content-type-options'], 'nosniff');
        assert.equal(headers['access-control-allow-origin'], undefined);
    }
});

test('it listens on loopback only, and has the database open for reading only', () => {
    const folder = `/proc/${decoder.pid}`;
    const files = readdirSync(`${folder}/fd`).map((fd) => [fd, readlinkSync(`${folder}/fd/${fd}`)]);
    const listeners = readFileSync(`${folder}/net/tcp`, 'utf8')
        .split('\n')
        .map((line) => line.trim().split(/\s+/))
        .filter((row) => row[3] === '0A' && files.some(([, to]) => to === `socket:[${row[9]}]`));
    assert.deepEqual(
        listeners.map((row) => row[1].split(':')[0]),
        ['0100007F'],
    );
    const modes = files
        .filter(([, to]) => to.includes('decoder.db'))
        .map(([fd]) => /flags:\s*\d*(\d)/.exec(readFileSync(`${folder}/fdinfo/${fd}`, 'utf8'))[1]);
    assert.deepEqual(new Set(modes), new Set(['0']));
});

test('a port is taken as given, a busy one is refused, and a signal ends it cleanly', async () => {
    const clash = spawnSync('qosprof', ['view', '--port', port, 'decoder.db'], { timeout: 20000 });
    assert.equal(clash.status, 2);
    assert.match(String(clash.stderr), new RegExp(`cannot listen on 127.0.0.1:${port}: Address`));
    const first = await serve('decoder.db');
    await ask('overview', {}, first);
    assert.deepEqual(await first.stop('SIGINT'), [0, null]);
    const second = await serve('decoder.db', '--port', new URL(first.url).port);
    assert.deepEqual(await second.stop('SIGTERM'), [0, null]);
    assert.equal(new URL(second.url).port, new URL(first.url).port);
    assert.notEqual(second.url, first.url);
    assert.ok(readFileSync('decoder.db').equals(original));
});

test('a bad parameter gets a message, and the server goes on', async () => {
    for (const [path, query, message] of [
        ['timeline', { ...WHOLE, width: 1e6 }, /^width: found '1000000', expected/],
        ['timeline', { ...WHOLE, from: DECODER_NS }, /^from: found/],
        ['timeline', { ...WHOLE, to: '9'.repeat(30) }, /^to: found/],
        ['timeline', { ...WHOLE, track: '999:0:1' }, /^track: found '999:0:1'/],
        ['timeline', { ...WHOLE, track: '0:0:-1' }, /more than 512 rows/],
        ['event', { series: -1, at: 0, id: 1 }, /^series: found '-1'/],
        ['event', { series: 0, at: 0, id: 99999 }, /no such event/],
        ['outline', { ...WHOLE, event: 'prase' }, /parse/],
        ['outline', { ...WHOLE, fn: 'max(durtion)' }, /durtion/],
        ['pattern', {}, /no sequence/],
        ['occurrence', { ...PATTERN, index: 500 }, /^index: found '500'/],
    ])
        assert.match((await ask(path, query)).error, message);
    assert.equal((await ask('pattern', PATTERN)).misses, 3);
});

test('an expression is given up when its time is over, or the view ends', async () => {
    const total = { ...WHOLE, width: 2, event: 'parse', fn: 'sum(duration * 2)' };
    assert.deepEqual((await ask('outline', total)).series[0].values, [500 * 6 * MS]);

    /* One step of SQLite's, which would take many minutes. */
    const fn = "instr(hex(zeroblob(8000000)), hex(zeroblob(4000000)) || 'x')";
    const hasty = await serve('decoder.db', '--timeout', '0.2');
    const { error } = await ask('outline', { ...WHOLE, fn }, hasty);
    await hasty.stop();
    assert.match(error, /^gave up after 0.2 s/);

    const patient = await serve('decoder.db', '--timeout', '9999');
    const endless = ask('outline', { ...WHOLE, fn }, patient).catch(() => {});
    assert.equal((await ask('names', { search: 'rebuild' }, patient)).events, 3);
    assert.deepEqual(await patient.stop(), [0, null]);
    await endless;
});

test('events too small to draw are crowds, with gaps only where there are none', async () => {
    const track = await trackOf(dense, 'busy', 'calls');
    for (const [from, to, count] of [
        [0, 1000 * MS, 210000],
        [300 * MS, 800 * MS, 60000],
    ]) {
        const drawing = await ask('timeline', { from, to, width: 1000, track }, dense);
        const { crowds, events } = drawing.strips[0];
        const time = (column) => from + (column * (to - from)) / 500;
        const busy = [...Array(500).keys()].filter(
            (i) => time(i) < 400 * MS || time(i) >= 700 * MS,
        );
        assert.deepEqual(
            crowds.map(([, column]) => column),
            busy,
        );
        const counted = crowds.reduce((sum, crowd) => sum + crowd[2], 0);
        assert.ok(counted >= count && counted <= count + 500, `${counted} events`);
        assert.deepEqual(new Set(crowds.map((crowd) => crowd[4])), new Set([9]));
        assert.deepEqual(
            events.map((event) => event.slice(0, 3)),
            [[0, 500 * MS, 100 * MS]],
        );
    }
});

test('a counter has the value from before the window, and its steps', async () => {
    const track = await trackOf(decoder, 'queue', 'counter');
    const { strips } = await ask('timeline', { from: 110 * MS, to: 210 * MS, width: 200, track });
    const { before, steps } = strips[0];
    assert.deepEqual([before, ...steps], [2, [42, 3, 3, 3, false], [92, 0, 0, 0, false]]);
});

test('a counter that 200 threads set keeps its peak, and its value through a pause', async () => {
    /* Ten bursts of 20 ms. In each, it counts up from a million times the burst's number. */
    const changes = Array.from({ length: 256000 }, (_, i) => {
        const [burst, step] = [Math.floor(i / 25600), i % 25600];
        const time = burst * 100 * MS + step * 781;
        return [
            'counter',
            'jobs',
            i % 2 ? 'boss' : `worker${(i / 2) % 200}`,
            0,
            time,
            '',
            burst * 1e6 + step,
        ];
    });
    const ties = [5, 3].map((i) => ['counter', 'jobs', `worker${i}`, 0, 950 * MS, '', 2 ** 52 + i]);
    const end = ['mark', 'end', 'worker0', 0, 1000 * MS];
    const pool = await serve(importTrace('pool', [...changes, ...ties, end]));
    try {
        const track = await trackOf(pool, 'jobs', 'counter');
        const stripOf = async (from, to) =>
            (await ask('timeline', { from, to, width: 1000, track }, pool)).strips[0];
        const { steps } = await stripOf(0, 1000 * MS);
        assert.deepEqual(
            steps.filter(([column]) => column % 50 === 9).map((step) => step.slice(2)),
            [...Array(10).keys()].map((burst) => [burst * 1e6 + 25599, burst * 1e6 + 25599, true]),
        );
        const closer = await stripOf(110 * MS, 130 * MS);
        assert.equal(closer.before, 1e6 + 12804);
        assert.deepEqual(closer.steps.at(-1).slice(2), [1e6 + 25599, 1e6 + 25599, false]);
        assert.equal((await stripOf(960 * MS, 1000 * MS)).before, 2 ** 52 + 3);
    } finally {
        await pool.stop();
    }
});

test('a rough outline keeps the totals and the gaps, and says if it is an estimate', async () => {
    const sum = (values) => values.reduce((a, b) => a + b, 0);
    for (const [fn, total, slack] of [
        ['count', 210000, 1],
        ['sum', 210000 * 300, 300],
    ]) {
        const query = { from: 0, to: 1000 * MS, width: 1000, event: 'speck', fn };
        const rough = await ask('outline', { ...query, rough: 1 }, dense);
        const exact = await ask('outline', query, dense);
        const [guesses, values] = [rough, exact].map(({ series }) => series[0].values);
        assert.deepEqual([rough.is_estimate, exact.is_estimate], [true, false]);
        assert.deepEqual([sum(guesses), sum(values)], [total, total]);
        assert.ok(guesses.every((guess, i) => Math.abs(guess - values[i]) <= slack));
    }
    assert.equal((await ask('outline', { ...WHOLE, rough: 1 })).is_estimate, false);
});

test('the example of the manual starts a view with its pattern', async () => {
    const manual = readFileSync(new URL('../../docs/view.md', import.meta.url), 'utf8');
    const server = await serve(
        'decoder.db',
        .../^qosprof view run.db (.*)/m.exec(manual)[1].split(' '),
    );
    const { pattern } = await ask('overview', {}, server);
    const { misses } = await ask('pattern', pattern, server);
    await server.stop();
    assert.deepEqual([pattern, misses], [PATTERN, LATE.size]);
});

test('stepping visits events that start together, both ways', async () => {
    const visit = async (origin, count) => {
        const event = await ask('neighbour', { search: 'RE', ...origin });
        const next = { ...origin, series: event.series, at: event.start, id: event.id };
        const rest = count > 1 ? await visit(next, count - 1) : [];
        return [`${event.start / MS} ${event.label.name}`, ...rest];
    };
    const forth = await visit({ at: 0 }, 4);
    assert.deepEqual([...forth].sort(), [
        '0 read_packet',
        '0 received',
        '50 read_packet',
        '50 received',
    ]);
    assert.deepEqual(await visit({ at: 60 * MS, back: 1 }, 4), forth.reverse());
});

test('misses stand out among occurrences too close to draw', async () => {
    const { crowds } = await ask('occurrences', { ...PATTERN, ...WHOLE, width: 100 });
    assert.deepEqual(
        crowds.filter(([, , misses]) => misses),
        [...LATE.keys()].map((frame) => [frame / 10, 10, 1]),
    );
});
