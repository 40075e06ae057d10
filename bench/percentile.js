/** By nearest rank, rounded to a whole number. */
export function percentile(values, percent) {
  const sorted = values.toSorted((first, second) => first - second);
  return Math.round(sorted[Math.ceil((percent / 100) * sorted.length) - 1]);
}
