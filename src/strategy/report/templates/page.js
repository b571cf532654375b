"use strict";

// One decision is shown at a time. The address names it, so the browser's Back button works.
const decisions = [...document.querySelectorAll(".decision")];
function showDecision() {
  const named = decisions.find((decision) => "#" + decision.id === location.hash);
  const shown = named || document.querySelector("[data-first]");
  decisions.forEach((decision) => (decision.hidden = decision !== shown));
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

// Titles become a tip that appears at once, and on touch screens too.
const tip = document.body.appendChild(Object.assign(document.createElement("div"), { id: "tip", hidden: true }));
for (const title of document.querySelectorAll("svg title")) {
  title.parentNode.dataset.tip = title.textContent.replaceAll("; ", "\n");
  title.parentNode.setAttribute("aria-label", title.textContent);
  title.remove();
}
function showTip(event) {
  const source = event.target.closest("[data-tip]");
  tip.hidden = !source;
  if (source) {
    tip.textContent = source.dataset.tip;
    tip.style.left = Math.min(event.clientX + 16, innerWidth - tip.offsetWidth - 8) + "px";
    tip.style.top = Math.min(event.clientY + 16, innerHeight - tip.offsetHeight - 8) + "px";
  }
}
document.body.addEventListener("pointermove", showTip);
document.body.addEventListener("pointerdown", showTip);

const filter = document.getElementById("filter");
if (filter) {
  filter.hidden = false;
  filter.addEventListener("input", () => {
    for (const row of document.querySelectorAll("tbody tr")) {
      row.hidden = !row.cells[1].textContent.includes(filter.value);
    }
  });
}
