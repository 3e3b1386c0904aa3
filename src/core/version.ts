import { createRequire } from "node:module";

// File tracers, such as those of serverless platforms, recognise `require` only under that name.
const require = createRequire(import.meta.url);

export const VERSION: string = require("../../package.json").version;
