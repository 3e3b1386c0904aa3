// `scripts/bundle.js` bundles this file, because loading the package's twenty modules would slow every command.
// The package replaces Node's own TextDecoder, which misreads EUC-KR and Big5.
export { getBOMEncoding, normalizeEncoding, TextDecoder } from "@exodus/bytes/encoding.js";
