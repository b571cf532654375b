// Asks the server about the place in the address: first for the strategy, and then for slower figures.
/* global showTips */
import { setting } from "./address.js";
import { el } from "./dom.js";
import { drawPoker } from "./poker.js";
import { drawTree } from "./tree.js";

const MOST_EFFORT = 3;
const main = document.querySelector("main");

let overview = null;
let node = null;
/** The question in hand: its `place`, and the `controller` that withdraws it. */
let asking = null;
/** Settles once no button is held. Drawing before that would swallow the click. */
let released = null;

async function ask(path, query, signal) {
  const response = await fetch(`api/${path}?${new URLSearchParams(query)}`, { signal }).catch(() => {
    throw new Error("The server does not answer. Start `counterfold view` again.");
  });
  const answer = await response.json().catch(() => ({ error: `The server could not answer (${response.status}).` }));
  if (answer.error) throw new Error(answer.error);
  return answer;
}

function draw() {
  if (!node) return;
  const keyed = () => [...main.querySelectorAll("[data-key]")];
  const scrolled = new Map(keyed().map((own) => [own.dataset.key, [own.scrollLeft, own.scrollTop]]));
  const focused = document.activeElement?.dataset.key;
  main.replaceChildren(...(overview.has_charts ? drawPoker : drawTree)(node, overview).filter(Boolean));
  for (const own of keyed()) {
    const position = scrolled.get(own.dataset.key);
    if (position?.some(Boolean)) own.scrollTo(...position);
    if (own.dataset.key === focused) own.focus({ preventScroll: true });
  }
}

/** Scrolls the line of steps, and not the page, to the present one. */
function revealStep() {
  const step = main.querySelector("[aria-current=step]");
  const line = step?.closest("nav");
  line?.scrollTo(step.offsetLeft + step.offsetWidth - 0.8 * line.clientWidth, step.offsetTop - line.clientHeight / 2);
}

function fail(error) {
  const message = el("p.warning", { role: "alert" }, error.message, " ", el("a", { href: "./" }, "Go to the start"));
  if (node) main.prepend(message);
  else main.replaceChildren(message);
}

async function visit() {
  const names = overview.has_charts ? ["history", "board"] : ["path"];
  const query = Object.fromEntries(names.map((name) => [name, setting(name)]));
  const place = JSON.stringify(query);
  if (place === asking?.place) return draw();
  asking?.controller.abort();
  asking = { place, controller: new AbortController() };
  const { signal } = asking.controller;
  node = null;
  main.ariaBusy = "true";
  try {
    for (let effort = 0; effort <= MOST_EFFORT && node?.wants_effort !== false; effort++) {
      const answer = await ask(overview.has_charts ? "poker" : "tree", { ...query, effort }, signal);
      await released;
      if (signal.aborted) return;
      node = answer;
      draw();
      if (effort === 0) revealStep();
    }
  } catch (error) {
    if (signal.aborted) return;
    fail(error);
  }
  main.ariaBusy = "false";
}

function drawHeader({ game, name, iterations, exploitability, params }) {
  document.title = `${name}: ${game}`;
  const about = [name, iterations !== null && `${iterations.toLocaleString("en")} iterations`, exploitability && `exploitability ${exploitability}`];
  const param = ([key, value]) => el("li", null, el("b", null, key), " ", value);
  document.querySelector("header").append(
    el("h1", null, el("a", { href: "#" }, game)),
    el("p", null, about.filter(Boolean).join(" · ")),
    params.length ? el("details", null, el("summary", null, "Parameters"), el("ul", null, params.map(param))) : "",
  );
}

addEventListener("pointerdown", () => {
  released = new Promise((resolve) => {
    for (const end of ["pointerup", "pointercancel"]) addEventListener(end, () => setTimeout(resolve), { once: true });
    // A menu can take the pointer for good.
    setTimeout(resolve, 1000);
  });
});
showTips();
try {
  overview = await ask("overview", {});
  drawHeader(overview);
  addEventListener("hashchange", visit);
  addEventListener("choose", draw);
  visit();
} catch (error) {
  fail(error);
}
