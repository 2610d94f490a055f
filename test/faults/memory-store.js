/** All readers share one copy, so a function that changed what it read would soon fail the audit of the `json`. */
function dataOf(stored) {
  stored.data ??= JSON.parse(stored.json);
  return stored.data;
}

/** The functions' `Items` port without the waiting. It notes the tick at which each item landed, and who wrote it. */
export function memoryStore(clock, chance) {
  const partitions = new Map();

  /** The index of the first item whose sort key is not below `sk`. */
  function bisect(items, sk) {
    let [low, high] = [0, items.length];
    while (low < high) {
      const middle = (low + high) >> 1;
      if (items[middle].sk < sk) low = middle + 1;
      else high = middle;
    }
    return low;
  }

  function locate({ pk, sk }) {
    if (!partitions.has(pk)) partitions.set(pk, []);
    const items = partitions.get(pk);
    const at = bisect(items, sk);
    return { items, at, stored: items[at]?.sk === sk ? items[at] : undefined };
  }

  return {
    partitions,
    query({ pk, from = "!", to = "~", descending }, limit, after) {
      const items = partitions.get(pk) ?? [];
      let [low, high] = [bisect(items, from), bisect(items, `${to}\0`)];
      if (after !== undefined && descending) high = bisect(items, after);
      else if (after !== undefined) low = bisect(items, `${after}\0`);
      // DynamoDB may end a page early.
      const length = chance.oneIn(10) ? chance.between(1, limit) : limit;
      const page = descending
        ? items.slice(Math.max(low, high - length), high).reverse()
        : items.slice(low, Math.min(high, low + length));
      return {
        items: page.map((stored) => ({ pk, sk: stored.sk, stamp: stored.stamp, data: dataOf(stored) })),
        next: page.length === length ? page.at(-1).sk : undefined,
      };
    },
    put(item, expected, by) {
      const { items, at, stored } = locate(item);
      if (expected !== undefined && expected !== (stored ? stored.stamp : "absent")) return false;
      const { sk, data, stamp } = item;
      items.splice(at, stored ? 1 : 0, { sk, stamp, json: JSON.stringify(data), tick: clock.tick, by });
      return true;
    },
    remove(item, expected) {
      const { items, at, stored } = locate(item);
      if (stored?.stamp === expected) items.splice(at, 1);
    },
  };
}
