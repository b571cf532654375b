// Any game as a tree: the way to one history, with its probabilities, values and beliefs.
import { link } from "./address.js";
import { el, facts, swatch, table } from "./dom.js";
import { chance, plain } from "./figures.js";

/** The outline shows this many moves on either side of the one that was made. */
const NEARBY = 6;

const linkTo = (path) => link({ path: path.join("."), all: "" });

const mover = (player, seats) => (player === null ? "chance" : seats[player]);

/** Each move on the way with its alternatives, and then the moves from here. */
function outline(node, seats) {
  const path = node.steps.map(({ taken }) => taken);
  const level = ({ player, actions, probabilities, taken }, depth, deeper) => {
    const item = (action, at) => {
      const attributes = { href: linkTo([...path.slice(0, depth), at]), class: at === taken && "taken" };
      const isPresent = at === taken && depth === path.length - 1;
      const move = el("a", { ...attributes, "aria-current": isPresent && "step" }, action, el("small", null, chance(probabilities[at])));
      return el("li", null, move, at === taken && deeper);
    };
    const first = Math.max((taken ?? 0) - NEARBY, 0);
    const shown = actions.slice(first, first + 2 * NEARBY + 1);
    const [href, hidden] = [linkTo(path.slice(0, depth)), actions.length - shown.length];
    return el(
      "ul",
      null,
      el("li.mover", null, el("a", { href }, mover(player, seats))),
      shown.map((action, at) => item(action, first + at)),
      hidden > 0 && el("li.mover", null, el("a", { href }, `and ${hidden} more`)),
    );
  };
  const last = node.actions.length > 0 && level(node, path.length, null);
  const whole = node.steps.reduceRight((deeper, step, depth) => level(step, depth, deeper), last);
  return el("nav.outline", { "aria-label": "The game's tree", "data-key": "outline" }, whole);
}

const shareBar = (share, shade) => el("span.mix", null, el(`i.shade${shade}`, { style: { width: `${100 * share}%` } }));

function moveTable(node) {
  const path = node.steps.map(({ taken }) => taken);
  const values = node.values?.map((value) => value + node.invested);
  const name = (at) => el("a", { href: linkTo([...path, at]) }, swatch(node.shades[at]), node.actions[at]);
  const value = (own) => el("span", { class: own === Math.max(...values) && "best" }, plain(own, 5));
  const columns = [
    { title: node.player === null ? "Outcome" : "Action", words: true, value: (at) => at, show: name },
    { title: "Probability", value: (at) => node.probabilities[at], show: (share, at) => [shareBar(share, node.shades[at]), chance(share)] },
    ...(values ? [{ title: "EV", value: (at) => values[at], show: value }] : []),
  ];
  return table("moves", columns, [...node.actions.keys()]);
}

function beliefPanel({ histories, probabilities }) {
  const columns = [
    { title: "History", words: true, value: (at) => at, show: (at) => histories[at] },
    { title: "Belief", value: (at) => probabilities[at], show: (share) => [shareBar(share, 1), chance(share)] },
  ];
  const never = el("p.note", null, "Play never comes here, so Bayes' rule gives no belief.");
  return el("section", null, el("h2", null, "Beliefs"), probabilities ? table("beliefs", columns, [...histories.keys()]) : never);
}

export function drawTree(node, { seats }) {
  const title = node.payoffs ? "The game is over" : node.player === null ? "Chance moves" : `${seats[node.player]} to act`;
  const present = el(
    "section",
    null,
    el("div.heading", null, el("h2", null, title), el("span.working", { role: "status" }, "Computing EVs…")),
    facts([
      ["Information set", node.infoset],
      ["This history is reached", chance(node.reach)],
      node.value !== null && ["EV", plain(node.value + node.invested, 5)],
      ...(node.payoffs ?? []).map((payoff, player) => [`Payoff of ${seats[player]}`, plain(payoff)]),
    ]),
    !node.payoffs && moveTable(node),
    node.warning && el("p.warning", { role: "alert" }, "Warning: ", node.warning),
    !node.wants_effort && node.notes.map((note) => el("p.note", null, "Note: ", note)),
  );
  const beliefs = node.beliefs?.histories.length > 1 && beliefPanel(node.beliefs);
  return [el("div.tree", null, outline(node, seats), el("div.details", null, present, beliefs))];
}
