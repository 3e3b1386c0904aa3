// Start-up time, beside that of an empty Node process.
import { join } from "node:path";

const peers = [{ name: "node -e 0", command: [process.execPath, "-e", "0"] }];

export function* listStartupCases() {
  yield ["start: --help", "", () => ({ cli: ["--help"], peers })];
  yield ["start: train --help", "", () => ({ cli: ["train", "--help"], peers })];
  yield [
    "start: import",
    "",
    () => ({ command: [process.execPath, join(import.meta.dirname, "../../dist/index.js")], peers }),
  ];
}
