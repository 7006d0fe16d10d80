// The table of students by case: sorted, filtered, and drawn a screenful or two at a time.

/**
 * @typedef {object} Row
 * @property {string} anchor
 * @property {string} name
 * @property {string} submission
 * @property {string | null} id
 * @property {string} names All that the student can be found by.
 * @property {string} status
 * @property {number | null} score
 * @property {number | null} band The column of the histogram.
 * @property {boolean} review
 * @property {boolean} late
 * @property {(number | null)[]} parts
 * @property {string[]} broken The names of rules.
 * @property {string} signs One for each case; a space where there is no result.
 */
/** @typedef {{sign: string, label: string, tone: string, failed: boolean}} Verdict */
/** @typedef {{title: string, kind: string, key: (row: Row) => string | number | null}} Column */
/** @typedef {{label: string, group: string, test: (row: Row) => boolean}} Filter */

/** @type {{rows: Row[], parts: string[], cases: string[], verdicts: Verdict[]}} */
const data = JSON.parse(byId("data", HTMLScriptElement).text);
const verdicts = new Map(data.verdicts.map((verdict) => [verdict.sign, verdict]));
const collator = new Intl.Collator(undefined, { numeric: true, sensitivity: "base" });
const findBox = byId("find", HTMLInputElement);
const showBox = byId("show", HTMLSelectElement);
const scroller = byId("scroller", HTMLDivElement);
const moreButton = byId("more", HTMLButtonElement);
const matrix = byId("matrix", HTMLTableElement);
const folderHead = matrix.createTHead().insertRow();
const matrixHead = matrix.createTHead().insertRow();
const matrixBody = matrix.createTBody();
const rowsAtOnce = Math.max(40, Math.floor(4000 / (data.cases.length + 5)));
const namesakes = countBy(data.rows, (row) => row.name);

/** @type {Column[]} */
const columns = [
  { title: "Student", kind: "", key: (row) => row.name },
  { title: "Mark", kind: "number", key: (row) => row.score },
  ...(data.parts.length > 1 ? data.parts : []).map(partColumn),
  { title: "Status", kind: "", key: statusOf },
  ...data.cases.map(caseColumn),
];
const filters = allFilters();
let order = { column: columns[0], direction: 1 };
/** The rows that pass the filters, in order. */
let listed = data.rows;

/** @type {(title: string, index: number) => Column} */
function partColumn(title, index) {
  return { title, kind: "number", key: (row) => row.parts[index] };
}

/** @type {(title: string, index: number) => Column} */
function caseColumn(title, index) {
  /** @param {Row} row */
  const key = (row) => {
    const verdict = verdicts.get(row.signs[index]);
    return verdict ? `${verdict.failed ? 0 : 1} ${verdict.label}` : null;
  };
  return { title, kind: "case", key };
}

/** @param {Row} row */
function statusOf(row) {
  const flagged = row.review && row.score !== null;
  return [row.status, flagged && "flagged", row.late && "late"].filter(Boolean).join(", ");
}

/** By the names that `data-show` attributes use. Only those that some row passes. */
function allFilters() {
  /** @type {Map<string, Filter>} */
  const all = new Map();
  /** @type {(name: string, group: string, label: string, test: Filter["test"]) => void} */
  const add = (name, group, label, test) => {
    if (name === "all" || data.rows.some(test)) all.set(name, { label, group, test });
  };
  add("all", "", "Everyone", () => true);
  add("review", "", "To review", (row) => row.review);
  add("late", "", "Late", (row) => row.late);
  for (const status of new Set(data.rows.map((row) => row.status))) {
    add(`status:${status}`, "Status", status, (row) => row.status === status);
  }
  for (let band = 10; band >= 0; band--) {
    const label = band === 10 ? "Full marks" : `${band * 10}% to under ${band * 10 + 10}%`;
    add(`band:${band}`, "Mark", label, (row) => row.band === band);
  }
  for (const rule of new Set(data.rows.flatMap((row) => row.broken))) {
    add(`rule:${rule}`, "Rule", `Breaks ${rule}`, (row) => row.broken.includes(rule));
  }
  data.cases.forEach((name, index) => {
    add(`case:${name}`, "Case", `Fails ${name}`, (row) => !!verdicts.get(row.signs[index])?.failed);
  });
  return all;
}

/**
 * @template T
 * @param {T[]} items
 * @param {(item: T) => string} key
 */
function countBy(items, key) {
  /** @type {Map<string, number>} */
  const counts = new Map();
  for (const item of items) counts.set(key(item), (counts.get(key(item)) ?? 0) + 1);
  return counts;
}

/** Rows with no value come last in either direction. @type {(left: Row, right: Row) => number} */
function compareRows(left, right) {
  const [a, b] = [order.column.key(left), order.column.key(right)];
  if (a === null || b === null) return Number(a === null) - Number(b === null);
  const numbers = typeof a === "number" && typeof b === "number";
  return order.direction * (numbers ? a - b : collator.compare(String(a), String(b)));
}

function listRows() {
  const [matches, filter] = [matcher(findBox.value), filters.get(showBox.value)];
  listed = data.rows.filter((row) => filter?.test(row) && matches(row.names));
  listed.sort(compareRows);
  columns.forEach((column, index) => {
    const direction = order.direction > 0 ? "ascending" : "descending";
    matrixHead.cells[index].ariaSort = column === order.column ? direction : null;
  });
  byId("shown", HTMLElement).textContent = `${listed.length} of ${data.rows.length}`;
  matrixBody.replaceChildren();
  scroller.scrollTop = 0;
  drawMore(rowsAtOnce);
}

/** @param {number} most */
function drawMore(most) {
  const drawn = matrixBody.rows.length;
  matrixBody.append(...listed.slice(drawn, drawn + most).map(drawRow));
  moreButton.hidden = matrixBody.rows.length === listed.length;
}

/** @param {Row} row */
function drawRow(row) {
  const name = namesakes.get(row.name) === 1 ? row.name : `${row.name} (${row.id ?? row.submission})`;
  const link = make("a", { href: `#${row.anchor}` }, name);
  const facts = columns.slice(1).filter((column) => column.kind !== "case");
  return make(
    "tr",
    {},
    make("th", { scope: "row" }, link),
    ...facts.map((column) => make("td", { className: column.kind }, `${column.key(row) ?? ""}`)),
    ...data.cases.map((title, index) => {
      const { sign, label, tone } = verdicts.get(row.signs[index]) ?? {};
      return make("td", { className: tone ?? "", title: `${title}: ${label ?? "no result"}` }, sign ?? "");
    }),
  );
}

/** The cases share one tab stop, and the arrow keys move along the headings. */
function drawHead() {
  const buttons = columns.map((column, index) => {
    const tabIndex = columns[index - 1]?.kind === "case" ? -1 : 0;
    const label = column.kind === "case" ? column.title.replace(/.*\//, "") : column.title;
    const title = `Sort by ${column.title}`;
    const button = make("button", { type: "button", tabIndex, title }, label);
    button.addEventListener("click", () => {
      order = { column, direction: order.column === column ? -order.direction : 1 };
      listRows();
    });
    button.addEventListener("keydown", (event) => {
      const step = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
      if (!step || event.altKey) return;
      event.preventDefault();
      buttons[index + step]?.focus();
    });
    matrixHead.append(make("th", { scope: "col", className: column.kind }, button));
    return button;
  });
}

/** Names each folder once, above its cases. */
function drawFolders() {
  const folders = data.cases.map((name) => name.split("/").slice(0, -1).join("/"));
  folderHead.hidden = !folders.some(Boolean);
  let cell = folderHead.appendChild(make("td", { colSpan: columns.length - folders.length }));
  folders.forEach((title, index) => {
    if (title === folders[index - 1]) cell.colSpan++;
    else cell = folderHead.appendChild(make(title ? "th" : "td", { className: "folder", title }, title));
  });
}

function drawControls() {
  /** @type {Map<string, HTMLElement>} */
  const groups = new Map([["", showBox]]);
  for (const [value, { label, group }] of filters) {
    if (!groups.has(group)) groups.set(group, showBox.appendChild(make("optgroup", { label: group })));
    groups.get(group)?.append(make("option", { value }, label));
  }
  for (const { sign, label, tone } of data.verdicts) {
    const sample = make("i", { className: `sign ${tone}` }, sign);
    byId("legend", HTMLElement).append(make("span", {}, sample, ` ${label}`));
  }
}

findBox.addEventListener("input", listRows);
showBox.addEventListener("change", listRows);
moreButton.addEventListener("click", () => {
  drawMore(Infinity);
  scroller.focus();
});
addEventListener("beforeprint", () => drawMore(Infinity));
scroller.addEventListener("scroll", () => {
  if (scroller.scrollTop + 2 * scroller.clientHeight > scroller.scrollHeight) drawMore(rowsAtOnce);
});
for (const button of document.querySelectorAll("[data-show]")) {
  button.addEventListener("click", () => {
    findBox.value = "";
    showBox.value = button.getAttribute("data-show") ?? "all";
    listRows();
    showBox.focus({ preventScroll: true });
    byId("students", HTMLElement).scrollIntoView();
  });
}
drawFolders();
drawHead();
drawControls();
listRows();
