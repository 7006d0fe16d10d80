// What can stand in place of the source. A pane may have to run a program, so it loads beside the keys.

let openPane = "source";
/** The query of the case that was last looked at, from which an own input starts. */
let chosenCase = "";
/** The latest request for each element, so that a slow answer cannot replace a later one. */
const requests = new WeakMap();

function drawTabs() {
  for (const tab of findAll(".tabs [data-pane]")) tab.ariaPressed = String(tab.dataset.pane === openPane);
  find(".sources")?.toggleAttribute("hidden", openPane !== "source");
  find(".pane")?.toggleAttribute("hidden", openPane === "source");
  find(".student")?.setAttribute("data-open-pane", openPane);
}

/** Only the form for an own input is waited for, since the marker types into it. @type {(name: string, query?: string) => Promise<void>} */
async function showPane(name, query = name === "run" ? chosenCase : "") {
  openPane = findAll(".tabs [data-pane]").some((tab) => tab.dataset.pane === name) ? name : "source";
  setAddress(openPane === "source" ? lastStudent : `${lastStudent}/${openPane}`);
  drawTabs();
  const pane = find(".pane");
  if (!pane || openPane === "source") return;
  pane.replaceChildren();
  const filled = fill(pane, `pane?student=${lastStudent}&pane=${openPane}&${query}`).then(() => {
    const first = find("[data-detail]", pane);
    if (first) showDetail(first);
    find("textarea", pane)?.focus();
    pane.querySelector("textarea")?.select();
  });
  if (openPane === "run") await filled;
}

/** @type {(element: HTMLElement, path: string, body?: object) => Promise<void>} */
async function fill(element, path, body) {
  const request = askForHtml(path, body).catch((error) => make("p", { className: "hint" }, messageOf(error)));
  requests.set(element, request);
  element.ariaBusy = "true";
  const content = await request;
  if (requests.get(element) !== request) return;
  element.replaceChildren(content);
  await Promise.all(findAll(".media", element).map(showMedia));
  element.ariaBusy = "false";
}

/** @param {HTMLElement} row */
function showDetail(row) {
  find(".pane [aria-current]")?.removeAttribute("aria-current");
  row.setAttribute("aria-current", "true");
  row.scrollIntoView({ block: "nearest" });
  const [query, detail] = [row.dataset.detail ?? "", find(".pane .detail")];
  if (query.startsWith("pane=case&")) chosenCase = query.replace("pane=case&", "");
  if (!detail) return;
  // While an arrow key is held down, only the row at which it stops is run.
  const request = {};
  requests.set(detail, request);
  detail.ariaBusy = "true";
  setTimeout(() => requests.get(detail) === request && fill(detail, `pane?student=${lastStudent}&${query}`), 80);
}

/** @param {number} step */
function moveRow(step) {
  const rows = findAll(".pane [data-detail]").filter((row) => !row.closest("details:not([open])"));
  const row = rows[rows.findIndex((it) => it.hasAttribute("aria-current")) + step];
  if (row) showDetail(row);
  if (!rows.length) find(".pane .detail")?.scrollBy(0, 60 * step);
}

/** An address for a student's file under a type of our choosing. @type {(source: HTMLElement, type: string) => Promise<string>} */
async function copyOf(source, type) {
  const response = await ask(`bytes?student=${lastStudent}&item=${source.dataset.item}`);
  const address = URL.createObjectURL(new Blob([await response.arrayBuffer()], { type }));
  setTimeout(() => URL.revokeObjectURL(address), 600_000);
  return address;
}

/** @param {HTMLElement} holder */
async function showMedia(holder) {
  const { type = "", name } = holder.dataset;
  try {
    const src = await copyOf(holder, type);
    if (type.startsWith("image/")) holder.append(make("img", { src, alt: name }));
    else holder.append(make("iframe", { src: `${src}#navpanes=0&view=FitH`, title: name }));
  } catch (error) {
    holder.append(messageOf(error));
  }
}

/** @param {HTMLElement} button */
async function download(button) {
  make("a", { href: await copyOf(button, "application/octet-stream"), download: button.dataset.name }).click();
}

/** @param {HTMLFormElement} form */
function runOwnInput(form) {
  const [fields, outcome] = [new FormData(form), find(".pane .outcome")];
  const files = [...form.querySelectorAll("textarea")].filter((it) => it.dataset.file);
  if (!outcome) return;
  fill(outcome, "run", {
    student: lastStudent,
    exercise: Number(form.dataset.exercise),
    case: form.dataset.case,
    arguments: fields.get("arguments"),
    stdin: fields.get("stdin"),
    files: Object.fromEntries(files.map((it) => [it.dataset.file, it.value])),
  });
}
