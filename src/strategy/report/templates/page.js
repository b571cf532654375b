/* global drawChart, mixOf, showTips */
"use strict";

// One decision is shown at a time. The address names it, so the browser's Back button works.
const decisions = [...document.querySelectorAll(".decision")];
function showDecision() {
  const named = decisions.find((decision) => "#" + decision.id === location.hash);
  const shown = named || document.querySelector("[data-first]");
  decisions.forEach((decision) => (decision.hidden = decision !== shown));
  const data = shown?.querySelector("script");
  data?.replaceWith(chartOf(JSON.parse(data.textContent)));
}

function chartOf({ labels, shades, cells }) {
  const most = Math.max(...Object.values(cells).map(([weight]) => weight));
  const percent = (share) => `${(100 * share).toFixed(1)}%`;
  return drawChart("The range", (name) => {
    if (!cells[name]) return null;
    const [weight, combos, mix] = cells[name];
    const height = most > 0 ? weight / most : 1;
    const lines = mix.map((share, action) => `${labels[action]} ${percent(share)}`);
    lines.push(`${combos.toFixed(2)} combos, ${percent(weight)} of all`);
    return { parts: height < 0.001 ? [] : mixOf(mix, shades), height, tip: lines.join("\n") };
  });
}

addEventListener("hashchange", showDecision);
showDecision();
for (const link of document.querySelectorAll(".decision a")) {
  link.addEventListener("click", (event) => {
    event.preventDefault();
    history.pushState(null, "", link.hash);
    showDecision();
  });
}

// Titles become a tip that appears at once.
for (const title of document.querySelectorAll("svg title")) {
  title.parentNode.dataset.tip = title.textContent.replaceAll("; ", "\n");
  title.parentNode.setAttribute("aria-label", title.textContent);
  title.remove();
}
showTips();

const filter = document.getElementById("filter");
if (filter) {
  filter.hidden = false;
  filter.addEventListener("input", () => {
    for (const row of document.querySelectorAll("tbody tr")) {
      row.hidden = !row.cells[1].textContent.includes(filter.value);
    }
  });
}
