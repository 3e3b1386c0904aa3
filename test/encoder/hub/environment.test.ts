import { join } from "node:path";
import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { readHubEnvironment } from "../../../lib/encoder/hub/environment.js";
import { createTempDirectory } from "../../support/files.js";
import { stubEnvironment } from "../../support/hub-fixture.js";

const home = createTempDirectory({ ".cache/huggingface/token": "hf_file\n", "other-token": "hf_other" });

beforeEach(() => {
  const variables = Object.keys(process.env).filter((name) => /^(HF_|HUGGING|TRANSFORMERS_|XDG_)/.test(name));
  for (const name of variables) vi.stubEnv(name, undefined);
  vi.stubEnv("HOME", home);
});
afterEach(() => vi.unstubAllEnvs());

test.each([
  [{}, { cacheDirectory: join(home, ".cache/huggingface/hub"), endpoint: "https://huggingface.co", token: "hf_file" }],
  [{}, { offlineVariable: undefined, metadataTimeoutMs: 10_000, downloadTimeoutMs: 10_000 }],
  [{ XDG_CACHE_HOME: "~/xdg" }, { cacheDirectory: join(home, "xdg/huggingface/hub"), token: undefined }],
  [{ XDG_CACHE_HOME: "~/xdg", HF_HOME: "$HOME/hf" }, { cacheDirectory: join(home, "hf/hub") }],
  [{ HF_HOME: "~/hf", HUGGINGFACE_HUB_CACHE: "~/old" }, { cacheDirectory: join(home, "old") }],
  [{ HUGGINGFACE_HUB_CACHE: "~/old", HF_HUB_CACHE: "~/new" }, { cacheDirectory: join(home, "new") }],
  [{ HF_ENDPOINT: "https://mirror.example/hf/" }, { endpoint: "https://mirror.example/hf" }],
  [{ HF_TOKEN: " hf_variable\n" }, { token: "hf_variable" }],
  [{ HF_TOKEN_PATH: "~/other-token" }, { token: "hf_other" }],
  [{ HF_TOKEN: "hf_variable", HF_HUB_DISABLE_IMPLICIT_TOKEN: "ON" }, { token: undefined }],
  [{ HF_HUB_OFFLINE: "0", TRANSFORMERS_OFFLINE: "1" }, { offlineVariable: undefined }],
  [
    { HF_HUB_ETAG_TIMEOUT: "1500000000", HF_HUB_DOWNLOAD_TIMEOUT: "30" },
    { metadataTimeoutMs: 2 ** 31 - 1, downloadTimeoutMs: 30_000 },
  ],
])("%j", async (variables, expected) => {
  stubEnvironment(variables);
  expect(await readHubEnvironment()).toMatchObject(expected);
});

test.each([
  ["HF_TOKEN", "secret\nline"],
  ["HF_ENDPOINT", "https://user:secret@mirror.example"],
  ["HF_ENDPOINT", "secret.example"],
])("an invalid %s is named, but its value is not", async (name, value) => {
  vi.stubEnv(name, value);
  const { code, message } = await readHubEnvironment().catch((error) => error);
  expect(code).toBe("BAD_OPTION");
  expect(message).toContain(name);
  expect(message).not.toContain("secret");
});
