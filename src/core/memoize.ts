/** Calls `compute` once for each `key` object, and caches the result until that object is garbage-collected. */
export function memoize<Key extends object, Rest extends unknown[], Value>(
  compute: (key: Key, ...rest: Rest) => Value,
): (key: Key, ...rest: Rest) => Value {
  const cache = new WeakMap<Key, Value>();
  return (key, ...rest) => cache.getOrInsertComputed(key, () => compute(key, ...rest));
}
