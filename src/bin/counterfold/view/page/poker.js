// One point of a poker hand: the actions or the next cards, beside the ranges.
import { choose, setting, settings } from "./address.js";
import { copyButton, el, facts, swatch, switcher, toggleButton } from "./dom.js";
import { chance, evWriter, fixed, mean, percent, plain, sumUp } from "./figures.js";
import { categoryPanel, comboPanel, handTable } from "./hands.js";
import { cellOf, rangePanel } from "./ranges.js";
import { cardPanel, runoutTable } from "./runouts.js";
import { linkTo, stepLine } from "./steps.js";

const MODES = [["", "Strategy"], ["ev", "EV"], ["equity", "Equity"]];

/**
 * A player's hands, with EVs as players know them, where a fold is worth 0. `all` is the range,
 * `kept` those in the chosen categories, and `shown` those again as far as they take the chosen action.
 */
function handsOf(node, seat, action) {
  const ev = (value) => (value === null ? null : value + node.invested[seat]);
  const all = node.ranges[seat].combos.map((combo, place) => ({
    ...combo,
    place,
    cell: cellOf(combo.hand),
    ev: ev(combo.value),
    evs: combo.probabilities.map((_, at) => ev(combo.values?.[at] ?? null)),
  }));
  const only = settings("only");
  const kept = all.filter(({ made, draws }) => !only.length || [made, ...draws].some((name) => only.includes(name)));
  const taking = (hand) => {
    const share = hand.probabilities[action];
    return { ...hand, weight: hand.weight * share, reach: hand.reach * share, ev: hand.evs[action] };
  };
  const isNarrowed = action !== null && seat === node.player;
  return { all, kept, shown: isNarrowed ? kept.map(taking).filter(({ weight }) => weight > 0) : kept };
}

/** What all the panels draw from: the server's answer, and the settings of the address. */
function sceneOf(node, overview) {
  const pot = node.invested[0] + node.invested[1];
  const named = node.is_decision ? node.choices.findIndex((_, at) => String(at) === setting("action")) : -1;
  const action = named < 0 ? null : named;
  return {
    node,
    pot,
    action,
    // A position says more than a number.
    seats: overview.seats.map((name) => name.match(/\((.*)\)/)?.[1] ?? name),
    seat: ["0", "1"].includes(setting("seat")) ? Number(setting("seat")) : node.player,
    mode: MODES.find(([mode]) => mode === setting("show"))?.[0] ?? "",
    ev: evWriter(pot, setting("unit") === "pot"),
    hands: [0, 1].map((seat) => handsOf(node, seat, action)),
  };
}

function toolbar({ node, pot, seat, seats, mode, ev }) {
  const toCall = node.is_decision ? node.invested[1 - node.player] - node.invested[node.player] : 0;
  return el(
    "div.toolbar",
    null,
    switcher("seat", setting("seat") === "both" ? "both" : String(seat), [["0", seats[0]], ["1", seats[1]], ["both", "Both"]]),
    switcher("show", mode, MODES),
    switcher("unit", setting("unit"), [["", "Chips"], ["pot", "% of pot"]]),
    facts([
      ["Pot", plain(pot)],
      toCall > 0 && ["To call", `${plain(toCall)} (pot odds ${percent(toCall / (pot + toCall))})`],
      node.stacks && ["Stacks", node.stacks.map((chips) => plain(chips)).join(" / ")],
      ["Reached", chance(node.reach)],
      node.value_error > 0 && ["EVs are sampled", `± ${ev.full(node.value_error)}`],
    ]),
    el("span.working", { role: "status" }, "Computing EVs…"),
  );
}

function actionPanel({ node, seats, hands, action, ev }) {
  const { kept } = hands[node.player];
  const { probabilities, reach } = sumUp(kept);
  const row = ({ label, shade, history }, at) => {
    const [share, value] = [probabilities[at] ?? null, mean(kept, (hand) => hand.evs[at])];
    const combos = kept.reduce((total, hand) => total + hand.reach * hand.probabilities[at], 0);
    const tip = `${label}\n${fixed(combos, 1)} of ${fixed(reach, 1)} combos\nEV ${ev.full(value)} if all these hands took it`;
    const narrow = () => choose({ action: at === action ? "" : at, seat: setting("seat") === "both" ? "both" : "" });
    return el(
      "div.action",
      null,
      el(
        "a",
        { href: linkTo(history, node.board), "data-tip": tip, "data-key": `action ${at}` },
        swatch(shade),
        el("b", null, label),
        el("span.share", null, percent(share)),
        el(`i.fill.shade${shade}`, { style: { width: `${100 * share}%` } }),
      ),
      toggleButton(`only ${at}`, at === action, narrow, "Show"),
      copyButton("Copy", node.choice_ranges[at], "Copy the range that takes this action"),
    );
  };
  const whose = settings("only").length ? ", with the chosen categories" : "";
  return el("section.actions", null, el("h2", null, `${seats[node.player]} to act${whose}`), node.choices.map(row));
}

function endPanel({ node, seats }) {
  const words = node.folded === null ? "Showdown" : `${seats[node.folded]} folds`;
  return el("section.actions", null, el("h2", null, words), el("p.note", null, "The hand is over. Choose an earlier step to go back."));
}

export function drawPoker(node, overview) {
  const scene = sceneOf(node, overview);
  const showsBoth = setting("seat") === "both";
  const combos = el("section.combos", null, comboPanel(scene, scene.seat, setting("hand")));
  const point = (seat, cell) => combos.replaceChildren(...comboPanel(scene, seat, cell));
  const charts = (showsBoth ? [0, 1] : [scene.seat]).map((seat) => rangePanel(scene, seat, point));
  const next = node.cards_due ? cardPanel : node.is_decision ? actionPanel : endPanel;
  const resolve = node.resolve && [". To re-solve this street: ", el("code", null, node.resolve), " ", copyButton("Copy", node.resolve)];
  return [
    stepLine(node, scene.seats),
    toolbar(scene),
    el(
      `div.panels${showsBoth ? ".both" : ""}${node.cards_due ? ".dealing" : ""}`,
      null,
      el("div.ranges", null, charts),
      next(scene),
      // Below the actions, so that a warning that comes late moves nothing that is about to be clicked.
      el(
        "div.details",
        null,
        node.warning && el("p.warning", { role: "alert" }, "Warning: ", node.warning, resolve),
        node.note && el("p.warning", null, "Note: ", node.note),
        combos,
      ),
      categoryPanel(scene),
    ),
    node.runouts?.length > 0 && runoutTable(scene),
    handTable(scene),
  ];
}
