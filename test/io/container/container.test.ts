import { readFileSync, writeFileSync } from "node:fs";
import * as v from "valibot";
import { expect, test } from "vitest";
import { Container, toCsrSections, toJsonSection, writeContainer } from "../../../lib/io/container/container.js";
import { createTempPath } from "../../support/files.ts";

const FORMAT = { name: "model", version: 1 };
const MATRIX = { offsets: Uint32Array.of(0, 1, 2), columns: Uint32Array.of(3, 25), values: Float32Array.of(1, 0.5) };
const SECTIONS = { manifest: toJsonSection({ priors: { alpha: [1, -1] } }), ...toCsrSections("counts", MATRIX) };

async function writeSections(sections = SECTIONS) {
  const path = createTempPath("model.ctm");
  await writeContainer(path, FORMAT, sections);
  return path;
}

const openSections = async (sections) => Container.open(await writeSections(sections), FORMAT);
const matchDamagedFile = (problem) =>
  expect.objectContaining({ code: "DAMAGED_FILE", message: expect.stringContaining(problem) });

test("sections round-trip", async () => {
  const container = await openSections();
  expect(container.readCsr("counts", 2, 26)).toEqual(MATRIX);
  expect(container.readJson("manifest", v.unknown())).toEqual({ priors: { alpha: [1, -1] } });
});

test("an error names the section, the value found and the value expected", async () => {
  const container = await openSections();
  const manifestSchema = v.object({ priors: v.object({ alpha: v.array(v.pipe(v.number(), v.minValue(0))) }) });
  for (const [readSection, problem] of [
    [() => container.readCsr("counts", 2, 20), 'section "counts" has column index 25, expected less than 20'],
    [() => container.readCsr("counts", 3, 26), 'section "counts/offsets" has length 3, expected 4'],
    [() => container.readArray("counts/values", "U32"), 'section "counts/values" has type F32, expected U32'],
    [() => container.readArray("weights", "F32"), 'section "weights" is missing'],
    [
      () => container.readJson("manifest", manifestSchema),
      '"manifest" is invalid: "priors.alpha.1" is -1, expected >=0',
    ],
  ]) {
    expect(readSection).toThrow(matchDamagedFile(problem));
  }
});

test.each([
  [{ values: Float32Array.of(1, Number.NaN) }, "has value NaN"],
  [{ values: Float32Array.of(-1, 1) }, "has value -1"],
  [{ offsets: Uint32Array.of(0, 3, 2) }, "has invalid row offsets"],
])("an invalid matrix is rejected, case %#", async (changes, problem) => {
  const container = await openSections(toCsrSections("counts", { ...MATRIX, ...changes }));
  expect(() => container.readCsr("counts", 2, 26)).toThrow(matchDamagedFile(problem));
});

test("a truncated file is reported with its size", async () => {
  const path = await writeSections();
  const bytes = readFileSync(path);
  writeFileSync(path, bytes.subarray(0, -1));
  await expect(Container.open(path, FORMAT)).rejects.toThrow(
    matchDamagedFile(`it is truncated at ${bytes.length - 1} bytes, expected at least ${bytes.length}`),
  );
});
