// The fixtures that MALLET itself wrote. fixtures/mallet/make.sh has the commands.
import { join } from "node:path";
import { importMallet } from "../../lib/index.js";
import { ROOT } from "./files.ts";

export const getFixturePath = (name) => join(ROOT, "test/fixtures/mallet", name);

export function importFixtureModel() {
  return importMallet(getFixturePath("state.txt"), {
    languages: ["en", "de"],
    topicKeys: getFixturePath("topic-keys.txt"),
  });
}
