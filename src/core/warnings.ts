/** A problem that does not stop a run. */
export interface Warning {
  message: string;
  /**
   * The text that a model stores, if `message` is unsuitable. A model may be shared, and must not depend on its caller,
   * so it stores no path, no excerpt of a document and no result of `formatOption`.
   */
  storedMessage?: string;
}
