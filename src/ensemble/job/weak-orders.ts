/** Every way to order or tie `size` things, as ranks from 0. Those with the fewest ranks come first. */
export function* weakOrders(size: number): Generator<number[]> {
  for (let ranks = 1; ranks <= size; ranks++) yield* fill([], size, ranks);
}

function* fill(order: number[], size: number, ranks: number): Generator<number[]> {
  if (ranks - new Set(order).size > size - order.length) return;
  if (order.length === size) yield order;
  else for (let rank = 0; rank < ranks; rank++) yield* fill([...order, rank], size, ranks);
}

/** How many there are: choose who has the lowest rank, and order the rest. */
export function weakOrderCount(size: number): number {
  let total = size === 0 ? 1 : 0;
  for (let lowest = 1, choices = size; lowest <= size; choices = (choices * (size - lowest)) / ++lowest)
    total += choices * weakOrderCount(size - lowest);
  return total;
}
