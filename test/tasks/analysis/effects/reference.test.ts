// Compares effects with statsmodels, and with a dense implementation of CR2.
import { execFileSync, spawnSync } from "node:child_process";
import { join } from "node:path";
import { beforeAll, describe, expect, test } from "vitest";
import { TopicModel } from "../../../../lib/api/model.js";
import { sum } from "../../../support/corpora.ts";
import { ROOT } from "../../../support/files.ts";
import { generateSpeeches } from "../../../support/speeches.ts";
import { trainThemeModel } from "../../../support/theme-model.ts";

const PYTHON = process.env.PYTHON ?? "python3";
const HAS_STATSMODELS = spawnSync(PYTHON, ["-c", "import statsmodels"]).status === 0;

const { model } = await trainThemeModel();
const speeches = generateSpeeches().map((speech, index) => ({ ...speech, pair: index >> 1 }));

/** Our covariates, the cluster, and patsy's formula. Pairs are smaller than the design is wide, and speakers larger. */
const CASES = [
  ["party,age,isMinister", undefined, "party + age + isMinister"],
  ["party,age,isMinister", "speaker", "party + age + isMinister"],
  ["party*year", "pair", "party * year"],
  ["isMinister*age*year", "speaker", "isMinister * age * year"],
  ["factor(year)", "speaker", "C(year)"],
];

/** Returns the same key for our name of a term and for patsy's. */
const normalizeTerm = (name) =>
  name
    .replace(/^C\(year\)/, "year")
    .replace(/\[T\.(.*?)\]/g, "=$1")
    .replace(/[()]/g, "")
    .toLowerCase();

describe.skipIf(!HAS_STATSMODELS)("effects", () => {
  let references;
  beforeAll(async () => {
    const inferred = await model.infer(speeches);
    const data = {
      metadata: inferred.map(({ metadata }) => metadata),
      proportions: inferred.map(({ topics }) => topics),
      concentrations: inferred.map(({ known }) => known + sum(TopicModel.getData(model).alpha)),
    };
    const input = JSON.stringify(CASES.map(([, cluster, formula]) => ({ ...data, cluster, formula })));
    references = JSON.parse(execFileSync(PYTHON, [join(ROOT, "test/support/regression.py")], { input }));
  });

  /** Returns the largest relative difference from the reference `method`. Statsmodels does not standardize years. */
  async function measureDifference(caseIndex, method, options) {
    const [covariates, cluster] = CASES[caseIndex];
    const { names, rows } = references[caseIndex];
    const { effects, terms } = await model.effects(speeches, { covariates, cluster, ...options });
    expect(terms.map(({ term }) => normalizeTerm(term)).sort()).toEqual(names.map(normalizeTerm).sort());
    const differences = effects.flatMap((effect) => {
      const expected = rows[effect.topic][names.map(normalizeTerm).indexOf(normalizeTerm(effect.term))][method];
      return Object.entries(expected).map(([key, value]) => {
        const scale = /^(estimate|lower|upper)$/.test(key) ? expected.standardError : value;
        return Math.abs(effect[key] - value) / scale;
      });
    });
    return Math.max(...differences);
  }

  describe.each(CASES.map((item, index) => [item[0], item[1], index]))("of %s, clustered by %s", (_, __, index) => {
    test("equal statsmodels with cr1 and no uncertainty", async () => {
      expect(await measureDifference(index, "cr1", { correction: "cr1", uncertainty: false })).toBeLessThan(1e-4);
    });

    test("equal dense CR2 by default", async () => {
      expect(await measureDifference(index, "cr2", {})).toBeLessThan(1e-4);
    });
  });

  test("differ from the reference without the cluster", async () => {
    expect(await measureDifference(1, "cr2", { cluster: undefined })).toBeGreaterThan(0.1);
  });
});
