import { expect, test } from 'vitest';
import { elementDescriptionSchema } from '../../src/capability/fingerprint.ts';
import { launchLocatorFixture } from '../support/locate.ts';

const { page, setHtml, describeMarked } = await launchLocatorFixture();

test("describes an element's identity and context", async () => {
  const { xpath, fingerprint } = await describeMarked(`<h2>Members</h2><table id="members">
    <tr><td>Ada<td><button>Remove</button>
    <tr><td><b>Gr</b>ace<td><button id="ember123" class="btn css-1b7tm4 is-active" data-testid="remove" it>Remove</button>`);
  expect(xpath).toBe('/html[1]/body[1]/table[1]/tbody[1]/tr[2]/td[2]/button[1]');
  expect(fingerprint).toMatchObject({
    tag: 'button',
    role: 'button',
    name: 'Remove',
    row: 'Grace | Remove',
    section: 'Members',
  });
  expect(fingerprint.attributes).toEqual({ class: 'btn', 'data-testid': 'remove' });
  expect(fingerprint.derived).toEqual({ container: '#members' });
  expect(fingerprint.lookAlikes).toMatchObject([{ name: 'Remove', row: 'Ada | Remove' }]);
});

test('contains no field or editor value, for any element and any purpose', async () => {
  await setHtml(`<ul><li><h3>Title <span contenteditable>MARK</span></h3>
    <label>Pay <input value="MARK"> to <select><option>Other<option selected>Picked</select><textarea>MARK</textarea></label>
    <div contenteditable id="e"><h2>MARK</h2><p>MARK <a href="#">MARK</a></p></div><input aria-labelledby="e" type="password" value="MARK">
    <div class="CodeMirror"><textarea></textarea><pre><span>MARK</span></pre></div>
    <span role="combobox" aria-labelledby="v"><span id="v">MARK</span></span><input type="hidden" value="MARK"><button>Go</button></ul>`);
  const descriptions = await page.evaluate(() =>
    locate
      .getAllElements(document.body)
      .filter((element) => element.localName !== 'option')
      .flatMap((element) => [locate.describeElement(element), locate.describeElement(element, 'read')]),
  );
  expect(descriptions.length).toBeGreaterThan(30);
  expect(JSON.stringify(descriptions)).not.toMatch(/mark|picked/i);
});

test.each([
  ['/reset?token=abc&page=2', '/reset?token=&page=2'],
  [
    'https://ann:pw@example.test/a/9f8e7d6c5b4a39281706f5e4/b#access_token=x',
    'https://example.test/a/*/b#access_token=',
  ],
  ['/tag/%E5%95%86%E4%B8%9A%E5%8F%B2', '/tag/%E5%95%86%E4%B8%9A%E5%8F%B2'],
  ['javascript:go()', undefined],
  ['#', undefined],
])('stores the href %s as %s', async (href, expected) => {
  expect((await describeMarked(`<a href="${href}" it>Go</a>`)).fingerprint.attributes?.href).toBe(expected);
});

test('includes the text of an option inside a custom select', async () => {
  const renderSelect = (item: string) => `<div role="combobox"><div>Chosen</div><div class="menu">${item}</div></div>`;
  expect((await describeMarked(renderSelect('<a it><img> Ann</a>'))).fingerprint.name).toBe('Ann');
  expect((await describeMarked(renderSelect('<div it>Ann</div>'))).fingerprint.text).toBe('Ann');
});

test('satisfies the schema on a page with very long text', async () => {
  const longText = 'word '.repeat(5000);
  const description = await describeMarked(
    `<h1>${longText}</h1><ul>${`<li>${longText}<a class="${longText}" title="${longText}" href="/${longText}" it>${longText}</a>`.repeat(30)}`,
  );
  expect(elementDescriptionSchema.safeParse(description).error).toBeUndefined();
  expect(JSON.stringify(description).length).toBeLessThan(25_000);
});

test('every XPath resolves to its element, through SVG and open and closed shadow roots', async () => {
  await setHtml(`<svg><foreignObject><p>a</p></foreignObject><g/><g/></svg><rote-overlay><p>ours</p></rote-overlay>
    <x-a><template shadowrootmode="open"><p>b</p><p><slot></slot></p></template><p>c</p></x-a><div id="host"></div>`);
  const result = await page.evaluate(() => {
    const host = document.getElementById('host') as Element;
    const root = host.attachShadow({ mode: 'closed' });
    root.innerHTML = '<button>Hidden away</button>';
    locate.setClosedRootSource((element) => (element === host ? root : null));
    const elements = locate.getAllElements();
    const unresolved = elements.filter((element) => locate.resolveXPath(locate.buildXPath(element)) !== element);
    return {
      lost: unresolved.length,
      shadow: locate.describeElement(elements.at(-1) as Element).fingerprint.derived?.inClosedShadowRoot,
      last: locate.buildXPath(elements.at(-1) as Element),
      ours: elements.some((element) => element.textContent === 'ours'),
    };
  });
  expect(result).toEqual({ lost: 0, shadow: true, last: '/html[1]/body[1]/div[1]//button[1]', ours: false });
});

test.each([
  ['<button><svg width="9" height="9"><path it/></svg></button>', 'button'],
  ['<x-b><template shadowrootmode="open"><button><slot></slot></button></template><b it>Go</b></x-b>', 'button'],
  ['<div contenteditable><p><a it>text</a></p></div>', 'div'],
  ['<div role="tab">Notes <i it>×</i></div>', 'i'],
  ['<svg width="400" height="300"><rect it/></svg>', 'rect'],
  ['<p><span it>plain</span></p>', 'span'],
  ['<nav aria-haspopup="menu" style="width: 40px"><span><svg width="9" height="9" it></svg></span></nav>', 'nav'],
])('the marked element in %s resolves to the control %s', async (html, tag) => {
  await setHtml(html);
  expect(await page.evaluate(() => locate.findEnclosingControl(locate.getMarkedElement()).localName)).toBe(tag);
});

test.each([
  ['<p style="opacity: 0" it>a</p>', true],
  ['<p style="display: contents" it>a</p>', true],
  ['<a it><b style="float: left">a</b></a>', true],
  ['<p style="visibility: hidden" it>a</p>', false],
  ['<details><p it>a</p></details>', false],
  ['<div hidden><p style="display: contents" it>a</p></div>', false],
  ['<p style="height: 0; overflow: hidden" it>a</p>', false],
])('%s is visible: %s', async (html, visible) => {
  await setHtml(html);
  expect(await page.evaluate(() => locate.isVisible(locate.getMarkedElement()))).toBe(visible);
});
