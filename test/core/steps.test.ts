import { expect, test } from "vitest";
import { endStep, mapSteps, runSteps, runStepsSync } from "../../lib/core/steps.js";

test("the event loop runs between slow steps of runSteps, but not of runStepsSync", async () => {
  const createSteps = () => {
    let callbackCount = 0;
    return mapSteps([0, 1, 2], () => {
      setImmediate(() => callbackCount++);
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 8);
      return endStep(callbackCount);
    });
  };
  expect(await runSteps(createSteps())).toEqual([0, 1, 2]);
  expect(runStepsSync(createSteps())).toEqual([0, 0, 0]);
});
