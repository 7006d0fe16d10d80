// One submission at a time, over the page. The address names it, so Back and reloading work.

const dialog = byId("work", HTMLDialogElement);
const sheet = byId("sheet", HTMLDivElement);
const previousButton = byId("previous", HTMLButtonElement);
const nextButton = byId("next", HTMLButtonElement);
const works = new Map(
  Array.from(document.querySelectorAll("script[data-anchor]"), (script) => [
    `#${script.getAttribute("data-anchor")}`,
    script,
  ]),
);
/**
 * What Previous and Next go through: the list in which the link was followed. A reload keeps it.
 * @type {string[]}
 */
let series = history.state?.series ?? [...works.keys()];
let openedByLink = false;

/** Turns markup that casegrade escaped and left inert into elements. @param {Element} script */
function inflate(script) {
  return make("template", { innerHTML: script.textContent ?? "" }).content;
}

function showWork() {
  const work = works.get(location.hash);
  if (!work) return dialog.close();
  if (!series.includes(location.hash)) series = [...works.keys()];
  history.replaceState({ series }, "");
  sheet.replaceChildren(inflate(work));
  linkPlaces(sheet, revealLine);
  const position = series.indexOf(location.hash);
  byId("position", HTMLElement).textContent = `${position + 1} of ${series.length}`;
  previousButton.disabled = position <= 0;
  nextButton.disabled = position === series.length - 1;
  if (!dialog.open) dialog.showModal();
  if (!dialog.querySelector(":focus:not(:disabled)")) byId("close", HTMLElement).focus();
  // On a phone the source is below the findings, which must stay in sight.
  sheet.querySelector(".remarked")?.scrollIntoView({ block: "center" });
  sheet.scrollTop = 0;
}

/** @param {number} step */
function stepThrough(step) {
  const hash = series[series.indexOf(location.hash) + step];
  if (!hash) return;
  history.replaceState(null, "", hash);
  showWork();
}

for (const script of document.querySelectorAll("details > script")) {
  script.parentElement?.addEventListener("toggle", () => script.replaceWith(inflate(script)), {
    once: true,
  });
}
document.addEventListener("click", ({ target }) => {
  if (!(target instanceof HTMLAnchorElement) || !works.has(target.hash)) return;
  if (dialog.contains(target)) return;
  const links = target.closest("[data-series]")?.querySelectorAll("a");
  series = links ? Array.from(links, (link) => link.hash) : listed.map((row) => `#${row.anchor}`);
  openedByLink = true;
});
dialog.addEventListener("keydown", (event) => {
  const step = { j: 1, k: -1 }[event.key];
  if (step && !event.ctrlKey && !event.metaKey && !event.altKey) stepThrough(step);
});
dialog.addEventListener("close", () => {
  if (dialog.open || !works.has(location.hash)) return;
  if (openedByLink) history.back();
  else history.replaceState(null, "", location.href.split("#")[0]);
});
previousButton.addEventListener("click", () => stepThrough(-1));
nextButton.addEventListener("click", () => stepThrough(1));
byId("close", HTMLButtonElement).addEventListener("click", () => dialog.close());
addEventListener("hashchange", showWork);
showWork();
