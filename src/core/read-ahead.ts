/** Requests the next item of `source` before yielding the current one, so that reading overlaps with processing. */
export async function* readAhead<T>(source: AsyncGenerator<T>): AsyncGenerator<T> {
  try {
    let next = source.next();
    for (let item = await next; !item.done; item = await next) {
      next = source.next();
      // A rejection is thrown by the next `await`, after the consumer has received the current item.
      next.catch(() => {});
      yield item.value;
    }
  } finally {
    // This is not awaited, because a generator closes only after its pending item, and its stream may have stalled.
    source.return(undefined).catch(() => {});
  }
}
