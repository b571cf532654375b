// The drawing that `report` and `view` share: the 13x13 chart, and the tips that explain it.
/* exported drawChart, mixOf, showTips */
"use strict";

/** The names of the chart's cells, row by row, with suited hands above the diagonal. */
const CELL_NAMES = [..."AKQJT98765432"].flatMap((rank, row, ranks) =>
  ranks.map((other, column) => {
    if (row === column) return rank + rank;
    return row < column ? `${rank}${other}s` : `${other}${rank}o`;
  }),
);

/** The parts of a cell that is split by how often each action is taken. */
function mixOf(probabilities, shades) {
  const fills = document.querySelector("svg.defs defs").children;
  return probabilities.map((share, action) => ({ share, fill: `url(#${fills[shades[action]].id})` }));
}

/**
 * Draws a chart. `describe(name, index)` gives nothing for a hand that is not held, and else the cell:
 * `parts` to split it by from left to right, `height` from 0 to 1, a `tip`, and any `figure` to show.
 * A cell that `isRare` looks as if it were not held.
 */
function drawChart(label, describe) {
  const [SIDE, PITCH, LEAST_HEIGHT] = [48, 50, 3];
  const namespace = document.querySelector("svg.defs").namespaceURI;
  const add = (parent, tag, attributes, text) => {
    const node = document.createElementNS(namespace, tag);
    Object.entries(attributes).forEach(([name, value]) => node.setAttribute(name, value));
    node.textContent = text ?? "";
    parent?.append(node);
    return node;
  };
  const whole = 12 * PITCH + SIDE + 2;
  const chart = add(null, "svg", { class: "chart", viewBox: `-1 -1 ${whole} ${whole}`, role: "group", "aria-label": label });
  CELL_NAMES.forEach((name, index) => {
    const cell = describe(name, index);
    const tip = `${name}\n${cell?.tip ?? "not in the range"}`;
    const group = add(chart, "g", {
      class: !cell ? "hand absent" : cell.isRare ? "hand absent rare" : "hand",
      transform: `translate(${(index % 13) * PITCH} ${Math.floor(index / 13) * PITCH})`,
      role: "img",
      "aria-label": tip,
      "data-name": name,
      "data-tip": tip,
    });
    add(group, "rect", { class: "blank", width: SIDE, height: SIDE });
    let x = 0;
    for (const { share, fill } of cell?.parts ?? []) {
      const height = Math.max(SIDE * cell.height, LEAST_HEIGHT);
      if (share > 0.001) add(group, "rect", { x, y: SIDE - height, width: share * SIDE, height, fill });
      x += share * SIDE;
    }
    add(group, "text", { x: SIDE / 2, y: cell?.figure ? 21 : 29 }, name);
    if (cell?.figure) add(group, "text", { class: "figure", x: SIDE / 2, y: 39 }, cell.figure);
    add(group, "rect", { class: "frame", width: SIDE, height: SIDE });
  });
  return chart;
}

/** Shows the `data-tip` of whatever is pointed at, at once, and on touch screens too. */
function showTips() {
  const tip = document.body.appendChild(Object.assign(document.createElement("div"), { id: "tip", hidden: true }));
  const show = (event) => {
    const source = event.target.closest("[data-tip]");
    tip.hidden = !source;
    if (!source) return;
    tip.textContent = source.dataset.tip;
    tip.style.left = `${Math.min(event.clientX + 16, innerWidth - tip.offsetWidth - 8)}px`;
    tip.style.top = `${Math.min(event.clientY + 16, innerHeight - tip.offsetHeight - 8)}px`;
  };
  document.body.addEventListener("pointermove", show);
  document.body.addEventListener("pointerdown", show);
  for (const event of ["scroll", "hashchange"]) addEventListener(event, () => (tip.hidden = true), true);
}
