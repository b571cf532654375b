// Sums over hands, and how numbers are written and coloured. A figure that is not known is null.

export const sum = (items, of) => items.reduce((total, item) => total + of(item), 0);

/** The mean of a figure of `items`, each by its `weight`. */
export function mean(items, of) {
  const counted = items.filter(({ weight }) => weight > 0);
  if (!counted.length || counted.some((item) => (of(item) ?? null) === null)) return null;
  return sum(counted, (item) => item.weight * of(item)) / sum(counted, (item) => item.weight);
}

/** What some hands do and are worth together. */
export function sumUp(hands) {
  return {
    weight: sum(hands, (hand) => hand.weight),
    reach: sum(hands, (hand) => hand.reach),
    equity: mean(hands, (hand) => hand.equity),
    ev: mean(hands, (hand) => hand.ev),
    probabilities: (hands[0]?.probabilities ?? []).map((_, at) => mean(hands, (hand) => hand.probabilities[at])),
  };
}

export const fixed = (number, decimals) => (number === null ? "–" : number.toFixed(decimals).replace(/^-(?=[0.]+$)/, ""));

export const percent = (share, decimals = 1) => (share === null ? "–" : `${fixed(100 * share, decimals)}%`);

/** A probability, which is never rounded to nothing. */
export const chance = (share) => (share > 0 && share < 5e-4 ? `${Number((100 * share).toPrecision(2))}%` : percent(share));

/** A number of any size, without the noise of its last digits. */
export const plain = (number, digits = 10) => String(Number(number.toPrecision(digits)));

/** How to write EVs in a `pot`: in `full`, which shows a ten-thousandth of it, and in `brief`. */
export function evWriter(pot, asPercent) {
  const decimals = (least) => Math.min(Math.max(least - Math.floor(Math.log10(pot || 1)), 0), 8);
  const write = (least) => (ev) =>
    asPercent && ev !== null ? percent(ev / pot, least - 2) : fixed(ev, decimals(least));
  return { full: write(3), brief: write(2) };
}

/** Orange through white to blue, which the colour-blind tell apart too. */
const SCALE = [[240, 160, 70], [247, 244, 234], [94, 165, 230]];

/** The colour of `value` on a scale from `low` to `high`. */
export function heat(value, [low, high]) {
  const place = high > low ? 2 * Math.min(Math.max((value - low) / (high - low), 0), 1) : 1;
  const from = Math.min(Math.floor(place), 1);
  return `rgb(${SCALE[from].map((own, at) => Math.round(own + (SCALE[from + 1][at] - own) * (place - from)))})`;
}
