// The line of a poker hand's deals and decisions, to go back and forth by.
import { link, setting } from "./address.js";
import { cards, el, swatch } from "./dom.js";

/** The steps of the furthest point seen, which stay while one looks at an earlier point on the way there. */
let furthest = [];

/** The address of a point. What was chosen for one point alone is dropped. */
export function linkTo(history, board) {
  return link({ history, board, action: "", picked: "", all: "", seat: setting("seat") === "both" ? "both" : "" });
}

export function stepLine(node, seats) {
  const isOver = !node.is_decision && !node.cards_due;
  const isSame = (step, at) => step.history === furthest[at]?.history && step.board === furthest[at]?.board;
  if (isOver || !node.steps.every(isSame)) furthest = node.steps;
  const present = isOver ? furthest.length : node.steps.length - 1;
  const box = (at, kind, ...children) =>
    el(`div.step.${kind}`, { "aria-current": at === present && "step", class: at > present && "ahead" }, children);
  const draw = (step, at) => {
    const href = linkTo(step.history, step.board);
    if (step.player === null) {
      return box(at, "deal", el("a", { href }, el("small", null, step.street), step.cards ? cards(step.cards) : "?"));
    }
    const choice = ({ label, shade, history }, index) =>
      el("a", { href: linkTo(history, step.board), class: index === step.taken && "taken" }, swatch(shade), label);
    return box(at, "decision", el("a", { href }, el("small", null, seats[step.player])), step.choices.map(choice));
  };
  const given = furthest[0]?.board;
  const start = el("a", { href: linkTo("", "") }, el("small", null, "board"), cards(given ?? node.board));
  const ending = node.folded === null ? "showdown" : `${seats[node.folded]} folds`;
  return el(
    "nav.steps",
    { "aria-label": "The hand so far", "data-key": "steps" },
    given ? box(-1, "deal", start) : null,
    furthest.map(draw),
    isOver && box(present, "deal", el("span", null, el("small", null, "end"), ending)),
  );
}
