// The cards that can come next, and how each changes the strategy, the equities and the EVs.
import { settings, toggle } from "./address.js";
import { cards, el, mixBar, swatch, table, toggleButton } from "./dom.js";
import { heat, percent } from "./figures.js";
import { mixColumns } from "./hands.js";
import { linkTo } from "./steps.js";

const evOf = (node, runout, seat) => (runout.value ? runout.value[seat] + node.invested[seat] : null);

const cardLink = (node, card) => linkTo(node.history, node.board + card);

/** The deck by suits and ranks, with `draw(card)` for each card that is left. */
function deck(unseen, draw) {
  const place = (card) => (unseen.includes(card) ? draw(card) : el("span.gone", null, cards(card)));
  return el("div.deck", null, [..."shdc"].map((suit) => [..."AKQJT98765432"].map((rank) => place(rank + suit))));
}

function severalCards({ node }) {
  const picked = settings("picked").filter((card) => node.unseen.includes(card));
  const pick = (card) => {
    if (picked.includes(card) || picked.length + 1 < node.cards_due) return toggle("picked", card);
    location.hash = cardLink(node, picked.join("") + card);
  };
  return deck(node.unseen, (card) => toggleButton(`card ${card}`, picked.includes(card), () => pick(card), cards(card)));
}

function oneCard({ node, seat, seats, mode, ev }) {
  const runouts = new Map((node.runouts ?? []).map((runout) => [runout.card, runout]));
  const figure = (runout) => (mode === "ev" ? evOf(node, runout, seat) : (runout.equity?.[seat] ?? null));
  const { value, equity } = node.ranges[seat];
  const before = mode === "ev" ? value + node.invested[seat] : equity;
  const widest = Math.max(...[...runouts.values()].map((runout) => Math.abs(figure(runout) - before)));
  const tile = (card) => {
    const [runout, attributes] = [runouts.get(card), { href: cardLink(node, card), "data-key": `card ${card}` }];
    if (!runout) return el("a", attributes, cards(card));
    const own = figure(runout);
    const tip = [
      card,
      ...runout.probabilities.map((share, at) => `${node.choices[at].label}: ${percent(share)}`),
      ...seats.map((name, at) => `${name}: equity ${percent(runout.equity?.[at] ?? null)}, EV ${ev.full(evOf(node, runout, at))}`),
    ].join("\n");
    const bar = mixBar(runout.probabilities, node.choices);
    delete bar.dataset.tip;
    const style = own === null ? {} : { background: heat(own, [before - widest, before + widest]) };
    const words = mode === "ev" ? ev.brief(own) : percent(own, 0);
    return el("a", { ...attributes, style, "data-tip": tip }, cards(card), el("small", null, words), runout.probabilities.length > 0 && bar);
  };
  const key = ({ label, shade }) => el("span", null, swatch(shade), label);
  return [
    deck(node.unseen, tile),
    el(
      "p.legend",
      null,
      el("span", null, `${mode === "ev" ? "EV" : "Equity"} of ${seats[seat]}: blue gains, orange loses.`),
      node.choices.length > 0 && [el("span", null, `${seats[node.player]} then:`), node.choices.map(key)],
    ),
  ];
}

export function cardPanel(scene) {
  const { cards_due, steps } = scene.node;
  const title = `Choose the ${steps.at(-1).street}${cards_due > 1 ? `: ${cards_due} cards` : ""}`;
  return el("section.actions", null, el("h2", null, title), cards_due > 1 ? severalCards(scene) : oneCard(scene));
}

export function runoutTable({ node, seats, ev }) {
  const columns = [
    { title: "Card", words: true, value: (runout) => node.runouts.indexOf(runout), show: (_, { card }) => el("a", { href: cardLink(node, card) }, cards(card)) },
    { title: "Chance", value: (runout) => runout.probability, show: (share) => percent(share, 2) },
    ...seats.map((name, at) => ({ title: `Equity ${name}`, value: (runout) => runout.equity?.[at] ?? null, show: (share) => percent(share) })),
    ...seats.map((name, at) => ({ title: `EV ${name}`, value: (runout) => evOf(node, runout, at), show: (value) => ev.full(value) })),
    ...(node.choices.length ? mixColumns(node.choices) : []),
  ];
  return el("section", null, el("h2", null, "Runouts"), table("runouts", columns, node.runouts));
}
