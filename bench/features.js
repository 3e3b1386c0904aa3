// Every feature through the library and the command line, beside its peers: [DATA] [--only PATTERN]
import { join } from "node:path";
import { parseArgs } from "node:util";
import { listLanguageModelCases } from "./features/language-models.js";
import { listStartupCases } from "./features/start-up.js";
import { listTaskCases } from "./features/tasks.js";
import { listTextCases } from "./features/text.js";
import { listTrainingCases } from "./features/training.js";
import { createWorkloads } from "./features/workloads.js";
import { CLI, PEER_DIRECTORY, PYTHON, runMeasurement } from "./support/peers.js";
import { startTable } from "./support/table.js";

/** Short work is repeated for this long, or this often, and the median is reported. */
const [REPEAT_SECONDS, MAX_REPEATS] = [0.6, 200];

/** `work` resolves to an object with `seconds`. */
async function measureMedian(work, repeats = MAX_REPEATS) {
  const [runs, start] = [[], performance.now()];
  do runs.push(await work());
  while (runs.length < repeats && performance.now() - start < 1000 * REPEAT_SECONDS);
  return runs.sort((a, b) => a.seconds - b.seconds)[(runs.length - 1) >> 1];
}

async function timeCall(call) {
  const start = performance.now();
  const result = await call();
  return { seconds: (performance.now() - start) / 1000, result };
}

const timeCommand = (command) =>
  measureMedian(() => runMeasurement(PYTHON, join(PEER_DIRECTORY, "time_command.py"), ...command));

function formatDuration(timing) {
  if (!timing) return "";
  const [value, unit] = timing.seconds < 1 ? [1000 * timing.seconds, "ms"] : [timing.seconds, "s"];
  return `${Number(value.toPrecision(3))} ${unit}`;
}

/**
 * A case has a `library` call, and `cli` arguments or another `command`. `note` describes the call's result. A peer's
 * `command` is compared with ours; its `call`, or its `measure` of itself, with our library.
 */
async function runCase({ library, repeats, cli, command = cli && [process.execPath, CLI, ...cli], note, peers = [] }) {
  const call = library && (await measureMedian(() => timeCall(library), repeats));
  const program = command && (await timeCommand(command));
  const peerRows = [];
  for (const peer of peers.filter(Boolean)) {
    const peerTiming = await (peer.command
      ? timeCommand(peer.command)
      : (peer.measure?.() ?? measureMedian(() => timeCall(peer.call))));
    const speedup = peerTiming.seconds / (peer.command ? program : call).seconds;
    const notes = [peerTiming.note, peerTiming.megabytes && `${peerTiming.megabytes.toFixed(0)} MB`].filter(Boolean);
    const name = `${peer.name}${peer.command ? ", command" : ""}${notes.length > 0 ? ` (${notes.join(", ")})` : ""}`;
    peerRows.push([name, formatDuration(peerTiming), `${speedup.toFixed(speedup < 1 ? 2 : 1)}x`]);
  }
  return {
    cells: [
      formatDuration(call),
      formatDuration(program),
      program?.megabytes.toFixed(0) ?? "",
      (await note?.(call)) ?? "",
    ],
    peerRows,
  };
}

export async function run(args) {
  const { values, positionals } = parseArgs({ args, options: { only: { type: "string" } }, allowPositionals: true });
  const [data = process.env.CROSSTOPIC_DATA] = positionals;
  if (!data) throw new Error("Pass the directory of corpora, or set CROSSTOPIC_DATA.");
  // Reading certificates can triple Node's start-up, and would flatter every ratio to it.
  delete process.env.NODE_EXTRA_CA_CERTS;
  const corpora = createWorkloads(data);
  const cases = [listStartupCases, listTextCases, listTrainingCases, listTaskCases, listLanguageModelCases].flatMap(
    (group) => [...group(corpora, data)],
  );
  const print = startTable({
    feature: 22,
    input: 7,
    library: 8,
    command: 8,
    "its MB": 6,
    note: 22,
    peer: 42,
    "its time": 8,
    speedup: 8,
  });
  for (const [feature, input, prepare] of cases) {
    if (!new RegExp(values.only ?? "", "i").test(`${feature} ${input}`)) continue;
    const { cells, peerRows } = await runCase(await prepare());
    const [first = ["", "", ""], ...others] = peerRows;
    print(feature, input, ...cells, ...first);
    for (const peerRow of others) print("", "", ...cells.map(() => ""), ...peerRow);
  }
}
