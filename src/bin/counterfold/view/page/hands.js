// A range hand by hand: the combos of one cell, the categories, and the table of all.
import { choose, setting, settings, toggle } from "./address.js";
import { cards, el, mixBar, swatch, table, toggleButton } from "./dom.js";
import { fixed, percent, sumUp } from "./figures.js";

const kinds = ({ made, draws }) => [made, ...draws].join(", ");

/** An action's name without its part of the pot. */
export const shortName = ({ label }) => label.split(" (")[0];

/** The combos of `cell`, or else of the cell that is likeliest. */
export function comboPanel({ node, seats, hands, ev }, seat, cell) {
  const { kept } = hands[seat];
  const likeliest = kept.reduce((best, hand) => (hand.reach > best.reach ? hand : best), kept[0]);
  const name = kept.some((hand) => hand.cell === cell) ? cell : likeliest?.cell;
  const combo = (hand) => {
    const best = Math.max(...hand.evs);
    const action = (share, at) =>
      el(
        "tr",
        null,
        el("td.words", null, swatch(node.choices[at].shade), shortName(node.choices[at])),
        el("td", null, percent(share)),
        el("td", { class: hand.evs[at] === best && "best" }, ev.full(hand.evs[at])),
      );
    return el(
      "div.combo",
      null,
      el("div.heading", null, cards(hand.hand), el("small", null, `weight ${fixed(hand.reach, 2)}`)),
      el("small", null, kinds(hand)),
      hand.probabilities.length > 0 && [mixBar(hand.probabilities, node.choices), el("table", null, hand.probabilities.map(action))],
      el("small", null, `Equity ${percent(hand.equity)} · EV ${ev.full(hand.ev)}`),
    );
  };
  const hint = setting("hand") ? "frequency and EV" : "point at a cell, or click to keep it";
  return [
    el("div.heading", null, el("h2", null, name ? `${name} of ${seats[seat]}` : "No hands"), el("small", null, hint)),
    el("div.tiles", null, kept.filter((hand) => hand.cell === name).map(combo)),
  ];
}

export function categoryPanel({ node, seat, seats, mode, ev }) {
  const { categories } = node.ranges[seat];
  const chosen = settings("only");
  const row = ({ name, weight, equity, value, probabilities }) => {
    const figure = () => (mode === "ev" ? ev.full(value === null ? null : value + node.invested[seat]) : percent(equity));
    const shown = mode || !probabilities.length ? el("span", null, figure()) : mixBar(probabilities, node.choices);
    const cells = [el("span.words", null, name), el("span", null, percent(weight)), shown];
    return toggleButton(`category ${name}`, chosen.includes(name), () => toggle("only", name), cells);
  };
  const third = mode === "ev" ? "EV" : mode || !categories[0]?.probabilities.length ? "Equity" : "Strategy";
  const group = (title, draw) => {
    const own = categories.filter((category) => category.draw === draw);
    const heading = [el("small.words", null, title), el("small", null, "Share"), el("small", null, third)];
    return own.length > 0 && [el("div.titles", null, heading), own.map(row)];
  };
  const clear = el("button.clear", { onclick: () => choose({ only: "" }), title: chosen.join(", ") }, "Clear the filter");
  return el(
    "section.categories",
    null,
    el("div.heading", null, el("h2", null, `Hands of ${seats[seat]}`), chosen.length ? clear : el("small", null, "click to filter")),
    group("Made hands", false),
    group("Draws", true),
  );
}

/** The columns of a strategy: its bar, and each action's frequency. */
export function mixColumns(choices) {
  const share = (at) => (row) => row.probabilities[at] ?? null;
  return [
    { title: "Strategy", words: true, value: share(0), show: (_, row) => mixBar(row.probabilities, choices) },
    ...choices.map((choice, at) => ({ title: shortName(choice), shade: choice.shade, value: share(at), show: (own) => percent(own) })),
  ];
}

export function handTable({ node, seat, seats, hands, pot, ev }) {
  const { shown } = hands[seat];
  const strength = node.ranges[seat].categories.map(({ name }) => name);
  const acts = node.is_decision && seat === node.player;
  const actionEv = (choice, at) => ({
    title: `EV ${shortName(choice)}`,
    value: (hand) => hand.evs[at],
    show: (value, { evs }) => el("span", { class: value === Math.max(...evs) && "best" }, ev.full(value)),
  });
  const columns = [
    { title: "Hand", words: true, value: (hand) => hand.place, show: (_, { hand }) => cards(hand) },
    { title: "Category", words: true, value: (hand) => strength.indexOf(hand.made), show: (_, hand) => kinds(hand) },
    { title: "Weight", value: (hand) => hand.reach, show: (reach) => fixed(reach, 3) },
    { title: "Equity", value: (hand) => hand.equity, show: (equity) => percent(equity) },
    { title: "EV", value: (hand) => hand.ev, show: (value) => ev.full(value) },
    { title: "EQR", value: ({ ev, equity }) => (ev !== null && equity > 0 ? ev / (equity * pot) : null), show: (part) => percent(part, 0) },
    ...(acts ? [...mixColumns(node.choices), ...node.choices.map(actionEv)] : []),
  ];
  const count = `${shown.length} hands, ${percent(sumUp(shown).weight)} of the range`;
  return el("section", null, el("div.heading", null, el("h2", null, `Combos of ${seats[seat]}`), el("small", null, count)), table("hands", columns, shown));
}
