// A player's range as a 13x13 chart, by strategy, EV or equity.
/* global drawChart, mixOf */
import { choose, setting } from "./address.js";
import { copyButton, el, facts } from "./dom.js";
import { fixed, heat, percent, sumUp } from "./figures.js";

const RANKS = "AKQJT98765432";

/** The colour of hands that are not to act. */
const WAITING = "#c9d3e0";

/** A cell that is this much rarer than the commonest is left blank. */
const RARE = 0.001;

/** The cell of a hand such as "AsKs". */
export function cellOf([rank, suit, otherRank, otherSuit]) {
  const ranks = RANKS.indexOf(rank) < RANKS.indexOf(otherRank) ? rank + otherRank : otherRank + rank;
  return ranks + (rank === otherRank ? "" : suit === otherSuit ? "s" : "o");
}

function byCell(hands) {
  const cells = new Map();
  for (const hand of hands) cells.set(hand.cell, [...(cells.get(hand.cell) ?? []), hand]);
  return new Map([...cells].map(([name, members]) => [name, sumUp(members)]));
}

/** How many hands of each cell the board leaves. */
function cellSizes(unseen) {
  const sizes = {};
  for (const [at, card] of unseen.entries()) {
    for (const name of unseen.slice(0, at).map((other) => cellOf(card + other))) sizes[name] = (sizes[name] ?? 0) + 1;
  }
  return sizes;
}

function chart({ node, seats, hands, action, mode, pot, ev }, seat) {
  const [cells, sizes] = [byCell(hands[seat].shown), cellSizes(node.unseen)];
  const most = Math.max(...[...byCell(hands[seat].all)].map(([name, { reach }]) => reach / sizes[name]));
  const shades = node.choices.map(({ shade }) => shade);
  return drawChart(`The range of ${seats[seat]}`, (name) => {
    const cell = cells.get(name);
    if (!cell) return null;
    const height = most > 0 ? cell.reach / sizes[name] / most : 1;
    const tip = [
      ...cell.probabilities.map((share, at) => `${node.choices[at].label}: ${percent(share)}`),
      `${fixed(cell.reach, 2)} combos, equity ${percent(cell.equity)}, EV ${ev.full(cell.ev)}`,
    ].join("\n");
    const whole = (fill, figure) => ({ parts: [{ share: 1, fill }], height, tip, figure });
    if (height < RARE) return { parts: [], height, tip, isRare: true };
    // An even share of the pot is white on both scales.
    if (mode === "ev" && cell.ev !== null) return whole(heat(cell.ev, [0, pot]), ev.brief(cell.ev));
    if (mode === "equity" && cell.equity !== null) return whole(heat(cell.equity, [0, 1]), percent(cell.equity, 0));
    if (mode || !cell.probabilities.length) return whole(WAITING);
    const mix = cell.probabilities.map((share, at) => (action === null ? share : Number(at === action)));
    return { parts: mixOf(mix, shades), height, tip };
  });
}

/** `point(seat, cell)` is told of the cell under the pointer, and of the chosen one once it leaves. */
export function rangePanel(scene, seat, point) {
  const { node, seats, hands, pot, ev } = scene;
  const [drawn, { reach, equity, ev: value }] = [chart(scene, seat), sumUp(hands[seat].shown)];
  const cellAt = (event) => event.target.closest(".hand:not(.absent), .hand.rare");
  const pick = (name) => choose({ hand: name === setting("hand") ? "" : name });
  for (const cell of drawn.children) cell.classList.toggle("chosen", cell.dataset.name === setting("hand"));
  drawn.onclick = (event) => cellAt(event) && pick(cellAt(event).dataset.name);
  drawn.onpointerover = (event) => cellAt(event) && point(seat, cellAt(event).dataset.name);
  drawn.onpointerleave = () => setting("hand") && point(seat, setting("hand"));
  return el(
    "section.range",
    null,
    el(
      "div.heading",
      null,
      el("h2", null, seats[seat]),
      facts([
        ["Combos", fixed(reach, 1)],
        ["Equity", percent(equity)],
        ["EV", ev.full(value)],
        ["EQR", percent(value !== null && equity > 0 ? value / (equity * pot) : null, 0)],
      ]),
      copyButton("Copy", node.ranges[seat].text, "Copy this player's whole range"),
    ),
    drawn,
  );
}
