// IRSTLM, as a peer and as a source of pruned files.
import { execFileSync } from "node:child_process";
import { existsSync, writeFileSync } from "node:fs";
import { join } from "node:path";

const IRSTLM = join(process.env.IRSTLM ?? "/usr/lib/irstlm", "bin");

/** English documents as lines of tokens, for tools that have no tokeniser. */
export function toTokenLines(documents) {
  const lines = documents.flatMap(({ text }) => text.normalize("NFKC").toLowerCase().replaceAll("’", "'").split("\n"));
  return lines.flatMap((line) => line.match(/[\p{L}\p{N}\p{M}]+('[\p{L}\p{N}]+)*|\S/gu)?.join(" ") ?? []);
}

export const hasIrstlm = () => existsSync(join(IRSTLM, "tlm"));

/** The command for a 4-gram with improved Kneser-Ney smoothing. IRSTLM requires sentence markers in its text. */
export function prepareIrstlmBuild(lines, directory, { pruneSingletons }) {
  const [text, arpa] = [join(directory, "irstlm.txt"), join(directory, "irstlm.arpa")];
  writeFileSync(text, lines.map((line) => `<s> ${line} </s>\n`).join(""));
  const flags = [`-tr=${text}`, "-n=4", "-lm=ikn", `-ps=${pruneSingletons ? "yes" : "no"}`, `-o=${arpa}`];
  return { command: [join(IRSTLM, "tlm"), ...flags], arpa };
}

/** The path of a model without singletons, pruned further by entropy. */
export function buildPrunedIrstlm(lines, directory) {
  const { command, arpa } = prepareIrstlmBuild(lines, directory, { pruneSingletons: true });
  const pruned = join(directory, "pruned.arpa");
  execFileSync(command[0], command.slice(1), { stdio: "ignore" });
  execFileSync(join(IRSTLM, "prune-lm"), ["--threshold=1e-6", arpa, pruned], { stdio: "ignore" });
  return pruned;
}
