// Defines tests that run in a browser, and has the page queries and gestures that they share.
import { pathToFileURL } from "node:url";
import { afterAll, expect, onTestFinished, test } from "vitest";
import { CHROMIUM, FIREFOX, launchChromium, launchFirefox } from "../../bench/support/browser.js";

const POINTER_STEP_COUNT = 6;

/** Defines a test whose body receives `openPage(path, { hash, ...viewport })`, which returns a Puppeteer page. */
export const testInChromium = createTestFunction("Chromium", CHROMIUM, launchChromium);
const testInFirefox = createTestFunction("Firefox", FIREFOX, launchFirefox);

/** Firefox is slower to drive, so this is for what can differ by browser: pointers, history, print and layout. */
export function testInBothBrowsers(title, body) {
  testInChromium(title, body);
  testInFirefox(title, body);
}

/** The browser is launched by the first test that needs it, and closed after the last test of the file. */
function createTestFunction(browserName, executable, launch) {
  let browserPromise;
  afterAll(async () => (await browserPromise)?.close());
  return (title, body) =>
    test.skipIf(!executable)(`${title} (${browserName})`, async () => {
      browserPromise ??= launch();
      const browser = await browserPromise;
      await body((path, options) => openPage(browser, path, options));
    });
}

/** The page is closed after the test, which fails if it made a network request, wrote to the console or threw. */
async function openPage(browser, path, { hash = "", ...viewport } = {}) {
  const page = await browser.newPage();
  const unexpectedEvents = [];
  page.on("request", (request) => /^(file|data|blob):/.test(request.url()) || unexpectedEvents.push(request.url()));
  page.on("console", (message) => unexpectedEvents.push(message.text()));
  page.on("pageerror", (error) => unexpectedEvents.push(error.message));
  onTestFinished(async () => {
    await page.close();
    expect(unexpectedEvents).toEqual([]);
  });
  await page.setViewport({ width: 1280, height: 800, ...viewport });
  await page.goto(pathToFileURL(path).href + hash);
  await waitForRendering(page);
  return page;
}

/** Waits for three frames and a task. A chart observes its size in one frame, and is drawn in the next. */
export function waitForRendering(page) {
  return page.evaluate(async () => {
    for (let frame = 0; frame < 3; frame++) await new Promise(requestAnimationFrame);
    // The page scrolls to the target of a link in a timer that it set during those frames.
    await new Promise((resolve) => setTimeout(resolve));
  });
}

/** Like `page.$$eval`, which is slow because it creates a remote handle for each element. */
export function evaluateAll(page, selector, pageFunction) {
  return page.evaluate(`(${pageFunction})([...document.querySelectorAll(${JSON.stringify(selector)})])`);
}

export function getTexts(page, selector) {
  return evaluateAll(page, selector, (elements) => elements.map(({ textContent }) => textContent));
}

/** Returns the text of the first element that matches `selector`, or `undefined` if there is none. */
export async function getText(page, selector) {
  return (await getTexts(page, selector))[0];
}

export function countElements(page, selector) {
  return evaluateAll(page, selector, (elements) => elements.length);
}

/** Returns the center of the first element that matches `selector`, in viewport coordinates. */
export function getCenter(page, selector) {
  return evaluateAll(page, selector, ([element]) => {
    const { x, y, width, height } = element.getBoundingClientRect();
    return { x: x + width / 2, y: y + height / 2 };
  });
}

/** Moves the pointer in steps, so that every element on the way receives events. */
export function movePointer(page, { x, y }) {
  return page.mouse.move(x, y, { steps: POINTER_STEP_COUNT });
}

export async function pressKeys(page, ...keys) {
  for (const key of keys) await page.keyboard.press(key);
}

/** Selects the option with the text `optionText` in the `<select>` whose accessible name is `label`. */
export async function selectOption(page, label, optionText) {
  const selector = `select[aria-label="${label}"]`;
  const findValue = ({ options }, optionText) => [...options].find(({ text }) => text === optionText).value;
  await page.select(selector, await page.$eval(selector, findValue, optionText));
}

/** Clicks the element that matches `selector`, and returns the name and the text of the file that it would save. */
export async function captureDownload(page, selector) {
  await page.evaluate(() => {
    const { createObjectURL } = URL;
    window.download = new Promise((resolve) => {
      let savedBlob;
      URL.createObjectURL = (blob) => {
        savedBlob = blob;
        return createObjectURL(blob);
      };
      HTMLAnchorElement.prototype.click = async function () {
        resolve({ fileName: this.download, text: await savedBlob.text() });
      };
    });
  });
  await page.click(selector);
  return page.evaluate(() => window.download);
}
