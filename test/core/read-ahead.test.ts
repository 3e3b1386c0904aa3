import { setImmediate } from "node:timers/promises";
import { expect, test } from "vitest";
import { readAhead } from "../../lib/core/read-ahead.js";

test("reading ahead stays one item ahead, and throws an error after the preceding items", async () => {
  const events = [];
  async function* generateItems() {
    for (const item of [1, 2]) yield events.push(`read ${item}`) && item;
    throw new Error("unreadable");
  }
  const consume = async () => {
    for await (const item of readAhead(generateItems())) {
      await setImmediate();
      events.push(`used ${item}`);
    }
  };
  await expect(consume()).rejects.toThrow("unreadable");
  expect(events).toEqual(["read 1", "read 2", "used 1", "used 2"]);
});

test("returning early does not wait for a stalled source, which is closed once it resumes", async () => {
  let [resume, isClosed] = [undefined, false];
  async function* generateItems() {
    try {
      yield 1;
      yield await new Promise((resolve) => (resume = resolve));
    } finally {
      isClosed = true;
    }
  }
  for await (const _ of readAhead(generateItems())) break;
  expect(isClosed).toBe(false);
  resume(2);
  await setImmediate();
  expect(isClosed).toBe(true);
});
