/* model.html is of t/samples/model-1.json, and diff.html of that with half as much work again in
 * decode_frame. odd.html has odd names and numbers, and empty.html no function. */
import assert from 'node:assert/strict';

import { claim, column, eachView, open, press, selection, shown, textOf } from './browser.mjs';

claim('functions sort, and show ranges, sources and reasons', 'model.html', async () => {
    assert.equal(await selection(), 'decode_frame');
    assert.match(await textOf('.pairs'), /instructions\s+861k\s+123k\s+1.97M\s+simulated/);
    assert.doesNotMatch(await textOf('.pairs'), /cycles/);
    assert.match(await textOf('.details'), /cycles, cpi: no hardware counter/);
    assert.deepEqual((await column(7)).slice(0, 2), ['~861k', '861k']);
    await shown('[role=columnheader] button').getByText('Calls').click();
    assert.equal((await column(1)).at(-1), 'decoder_reset');
    await shown('.rows [role=row]').last().click();
    assert.match(await textOf('.details'), /never called/);
    await press('3');
    assert.deepEqual(await column(8), ['16.0 MiB', '–']);
});

claim('the curve runs through the intervals', 'model.html', async (page) => {
    const curve = await shown('.curve').boundingBox();
    const [first, last] = [page.locator('.interval').first(), page.locator('.interval').last()];
    const holds = async (interval, y) => {
        const box = await interval.boundingBox();
        return y >= box.y - 4 && y <= box.y + box.height + 4;
    };
    assert.ok((await holds(first, curve.y + curve.height)) && (await holds(last, curve.y)));
    assert.match(await textOf('.growth + .note'), /^The curve is .*, with an error of/);
    await shown('.details select').selectOption('claimed');
    assert.match(await shown('.growth').getAttribute('aria-label'), /^Plot of claimed against/);
});

claim('odd names stay text, in a narrow window too', 'odd.html', async (page) => {
    await page.setViewportSize({ width: 360, height: 720 });
    await shown('input').fill('decode_frame');
    assert.ok((await textOf('.details')).includes('<&>]]>--'));
    await eachView(async (view) => {
        assert.doesNotMatch(await shown('.split').innerHTML(), /\u202e|undefined|NaN/, view);
        assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 360, view);
    });
    await open('empty.html');
    await eachView(async () => {});
});

claim('a diff puts first the figures that surely changed', 'diff.html', async () => {
    assert.deepEqual(await column(3), ["a call's work 947k -> 1.42M (+50.0%)"]);
    await press('2');
    assert.deepEqual((await column(4)).slice(0, 3), ['grew', 'unsure', 'same']);
    assert.match(await textOf('.pairs'), /Average\s+947k\s+1.42M\s+\+50.0%/);
});
