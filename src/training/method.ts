// Method names. Apart from `lda` and `blsa`, a method is a sum of transfers, such as `doclink+voclink`.
import type { Method, ModelOptions } from "../model/options.js";
import { TRANSFER_NAMES, TRANSFERS } from "./gibbs/transfers/index.js";
import type { SupervisionKind, Transfer } from "./gibbs/transfers/transfer.js";

/** Returns the canonical name of a method whose transfers are listed in any order, or `undefined` if it is invalid. */
export function normalizeMethodName(name: string): Method | undefined {
  if (name === "lda" || name === "blsa") return name;
  const parts = name.split("+");
  const transfers = TRANSFER_NAMES.filter((transfer) => parts.includes(transfer));
  // Each transfer that uses ids defines how linked documents share a tuple, so a method can have only one of them.
  const idTransferCount = transfers.filter((transfer) => usesSupervision(transfer, "ids")).length;
  return transfers.length === parts.length && idTransferCount <= 1 ? (transfers.join("+") as Method) : undefined;
}

export function usesTransfer(method: string, transfer: keyof typeof TRANSFERS): boolean {
  return method.split("+").includes(transfer);
}

export function getTransfers(method: string): Transfer[] {
  return TRANSFER_NAMES.filter((name) => usesTransfer(method, name)).map((name) => TRANSFERS[name]);
}

export function usesSupervision(method: string, kind: SupervisionKind): boolean {
  if (method === "blsa") return kind === "ids";
  return getTransfers(method).some((transfer) => transfer.supervisionKinds.includes(kind));
}

/** Returns whether equal ids can link documents, for callers that run before `auto` has selected the method. */
export function mayUseIdLinks({ method, links }: Pick<ModelOptions, "links"> & { method: string }): boolean {
  return links !== "none" && (method === "auto" || usesSupervision(method, "ids"));
}
