// Elements that every part of the page uses. Text only ever becomes text nodes and attributes.
import { choose, setting } from "./address.js";
import { percent } from "./figures.js";

/** Makes an element from a name such as "div.wide". Attributes and children that are null or false are left out. */
export function el(name, attributes, ...children) {
  const [tag, ...classes] = name.split(".");
  const node = document.createElement(tag);
  const isGiven = (value) => (value ?? false) !== false;
  for (const [key, value] of Object.entries(attributes ?? {}).filter(([, value]) => isGiven(value))) {
    if (key.startsWith("on")) node[key] = value;
    else if (key === "style") Object.assign(node.style, value);
    else node.setAttribute(key, value);
  }
  node.classList.add(...classes);
  node.append(...children.flat(Infinity).filter(isGiven));
  return node;
}

/** A button that is on or off. Its `key` lets it keep the focus when the page is drawn again. */
export const toggleButton = (key, isOn, onclick, ...children) =>
  el("button", { "data-key": key, "aria-pressed": String(isOn), onclick }, children);

/** Buttons that give the setting `name` one of the `[value, label]` options. */
export function switcher(name, current, options) {
  const button = ([value, label]) =>
    toggleButton(`${name} ${value}`, value === current, () => choose({ [name]: value }), label);
  return el("div.switcher", { role: "group" }, options.map(button));
}

export function copyButton(label, text, title) {
  const onclick = async ({ currentTarget: button }) => {
    try {
      await navigator.clipboard.writeText(text);
      button.textContent = "Copied";
      setTimeout(() => (button.textContent = label), 1500);
    } catch {
      prompt("The browser refused to copy. Copy this yourself:", text);
    }
  };
  return el("button.copy", { onclick, title, disabled: !text && "" }, label);
}

const SUITS = { s: "♠", h: "♥", d: "♦", c: "♣" };

/** Cards such as "AsKd", in four colours. */
export function cards(text) {
  const card = ([rank, suit]) => el(`span.suit-${suit}`, null, `${rank}${SUITS[suit]}\ufe0e`);
  return el("span.cards", null, (text.match(/../g) ?? []).map(card));
}

export const swatch = (shade) => el(`i.swatch.shade${shade}`);

/** A bar that is split by how often each of `choices` is taken. */
export function mixBar(probabilities, choices) {
  const part = (share, at) => el(`i.shade${choices[at].shade}`, { style: { width: `${100 * share}%` } });
  const tip = probabilities.map((share, at) => `${choices[at].label}: ${percent(share)}`);
  return el("span.mix", { "data-tip": ["Strategy", ...tip].join("\n") }, probabilities.map(part));
}

/** A list of `[label, value]`, without the items that have no value. */
export function facts(items) {
  const item = ([label, value]) => el("div", null, el("dt", null, label), el("dd", null, value));
  return el("dl.facts", null, items.filter((pair) => pair?.[1]).map(item));
}

/** More rows than this would slow every click. */
const FIRST_ROWS = 60;

/**
 * A table that a click on a heading sorts. A column has a `title`, a `value` of each row to sort by,
 * and `show(value, row)`. It may have a `shade`, and say that it holds `words`.
 */
export function table(name, columns, rows) {
  const order = setting(`${name}-by`);
  const [sorted, sign] = [columns.find(({ title }) => title === order.replace(/^-/, "")), order[0] === "-" ? -1 : 1];
  const compare = (first, second) => {
    const [a, b] = [sorted.value(first), sorted.value(second)];
    return a === null || b === null ? (a === null) - (b === null) : sign * ((a > b) - (a < b));
  };
  const heading = (column) => {
    const { title, words, shade } = column;
    const falls = column === sorted ? sign > 0 : !words;
    const onclick = () => choose({ [`${name}-by`]: (falls ? "-" : "") + title });
    const button = el("button", { "data-key": `${name} ${title}`, onclick }, shade >= 0 && swatch(shade), title);
    return el("th", { class: words && "words", "aria-sort": column === sorted && (sign > 0 ? "ascending" : "descending") }, button);
  };
  const line = (row) =>
    el("tr", null, columns.map(({ value, show, words }) => el("td", { class: words && "words" }, show(value(row), row))));
  const shown = (sorted ? [...rows].sort(compare) : rows).slice(0, setting("all") === name ? Infinity : FIRST_ROWS);
  const body = el("table", null, el("thead", null, el("tr", null, columns.map(heading))), el("tbody", null, shown.map(line)));
  return [
    el("div.scroll", { id: name, "data-key": name }, body),
    shown.length < rows.length && el("button.more", { onclick: () => choose({ all: name }) }, `Show all ${rows.length} rows`),
  ];
}
