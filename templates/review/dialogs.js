// Finding a student, making an item, giving points, and publishing.

/** @typedef {{id: string, name: string, names: string, mark: string, state: string, marker: string | null}} Listed */

const finder = byId("finder", HTMLDialogElement);
const queryBox = byId("query", HTMLInputElement);
const foundList = byId("found", HTMLDivElement);
const itemForm = byId("item-form", HTMLFormElement);
const pointsForm = byId("points-form", HTMLFormElement);
/** @type {Listed[]} */
let students = [];
/** The name of the item in the dialog, and of the part. Empty for a new item, and for the mark. */
let [editedItem, editedPart] = ["", ""];

async function openFinder() {
  [students, queryBox.value] = [[], ""];
  finder.showModal();
  students = await (await ask("students")).json();
  drawFound();
}

function drawFound() {
  const matches = matcher(queryBox.value);
  // A name comes before a marker or a state that happens to hold the same letters.
  const named = students.filter((it) => matches(it.names));
  const others = students.filter((it) => matches(`${it.names} ${it.state} ${it.marker ?? ""}`));
  const found = [...new Set([...named, ...others])];
  const rows = found.slice(0, 200).map(({ id, name, mark, state, marker }) => {
    const tone = { Held: "doubt", Finished: "good" }[state] ?? "";
    const facts = [make("small", { className: "quiet" }, marker ?? ""), make("small", { className: `badge ${tone}` }, state)];
    return make("a", { href: `#${id}`, onclick: () => finder.close() }, make("span", {}, name), ...facts, make("b", {}, mark));
  });
  rows[0]?.setAttribute("aria-current", "true");
  foundList.replaceChildren(...rows);
  const rest = found.length > rows.length ? `; the first ${rows.length} are listed` : "";
  byId("found-count", HTMLElement).textContent = `${found.length} of ${students.length}${rest}`;
}

queryBox.addEventListener("input", drawFound);
queryBox.addEventListener("keydown", (event) => {
  const current = find("[aria-current]", foundList);
  const next = { ArrowDown: current?.nextElementSibling, ArrowUp: current?.previousElementSibling }[event.key];
  if (next) {
    current?.removeAttribute("aria-current");
    next.setAttribute("aria-current", "true");
    next.scrollIntoView({ block: "nearest" });
  } else if (event.key === "Enter" || event.key === "Escape") {
    finder.close();
    const chosenId = () => find("[aria-current]", foundList)?.getAttribute("href")?.slice(1);
    if (event.key === "Enter") enqueue(() => chosenId() && showStudent(chosenId() ?? ""));
  } else return;
  event.preventDefault();
  event.stopPropagation();
});

/** @type {(form: HTMLFormElement, name: string) => HTMLInputElement | HTMLSelectElement} */
function field(form, name) {
  const found = form.elements.namedItem(name);
  if (found instanceof HTMLInputElement || found instanceof HTMLSelectElement) return found;
  throw new Error(`the form has no ${name}`);
}

/** @type {(form: HTMLFormElement, values: Record<string, string>) => void} */
function openForm(form, values) {
  for (const [name, value] of Object.entries(values)) field(form, name).value = value;
  find(".trouble", form)?.replaceChildren();
  form.closest("dialog")?.showModal();
  form.querySelector("input")?.select();
}

/** The form comes back, with what was typed, unless it is saved. @type {(form: HTMLFormElement, action: object, place?: Place | null) => void} */
function submit(form, action, place) {
  const dialog = form.closest("dialog");
  dialog?.close();
  enqueue(() =>
    act(action, place).catch((error) => {
      failures++;
      find(".trouble", form)?.replaceChildren(messageOf(error));
      dialog?.showModal();
    }),
  );
}

/** @param {HTMLElement} button */
function openItem({ dataset }) {
  const targets = findAll("[data-target]").map((group) => group.dataset.target ?? "");
  // In an assignment, the chosen line's folder says which exercise is meant.
  const likely = targets.find((it) => it.split(" ")[1]?.split("/")[0] === chosen?.file.split("/")[0]);
  const { item = "", text = "", points = "", is_credit = false, target = likely ?? targets[0] } = JSON.parse(dataset.form ?? "{}");
  editedItem = item;
  field(itemForm, "target").replaceChildren(...targets.map((it) => make("option", {}, it)));
  byId("item-title", HTMLElement).textContent = item ? "Edit the item" : "New item";
  byId("item-reach", HTMLElement).textContent = item
    ? `A change applies to everyone who has it: ${dataset.users} so far.`
    : `It is applied to ${chosen ? `line ${chosen.line}` : "this student"}, and gets a key for the others.`;
  byId("remove-item", HTMLElement).hidden = !item;
  openForm(itemForm, { text, points, effect: is_credit ? "credit" : "off", target });
}

itemForm.addEventListener("submit", (event) => {
  event.preventDefault();
  const [text, points, effect, target] = ["text", "points", "effect", "target"].map((it) => field(itemForm, it).value);
  submit(itemForm, { do: "save-item", item: editedItem, text, points, is_credit: effect === "credit", target }, chosen);
});
byId("remove-item", HTMLElement).addEventListener("click", () => submit(itemForm, { do: "remove-item", item: editedItem }));

/** @param {HTMLElement} button */
function openPoints({ dataset: { part = "", most, points = "" } }) {
  editedPart = part;
  byId("points-title", HTMLElement).textContent = part ? `Points for ${part}` : "Set the mark";
  byId("points-advice", HTMLElement).textContent = part
    ? `From 0 to ${most}. Its items count from there. Leave it empty to start from ${most}.`
    : "It replaces the checks, the items, the rules and lateness. Leave it empty to go back to them.";
  openForm(pointsForm, { points });
}

pointsForm.addEventListener("submit", (event) => {
  event.preventDefault();
  const points = field(pointsForm, "points").value;
  submit(pointsForm, editedPart ? { do: "set-part", part: editedPart, points } : { do: "set-mark", points });
});

async function publish() {
  await closeEditor();
  [statusLine.textContent, statusLine.className] = ["Publishing…", "quiet"];
  try {
    byId("message-text", HTMLElement).replaceChildren(await askForHtml("publish", {}));
  } finally {
    statusLine.textContent = "";
  }
  showTrouble("");
  await redraw();
  byId("message", HTMLDialogElement).showModal();
}

/** @param {HTMLElement} button */
function replyToAll(button) {
  const ticked = button.closest("details")?.querySelectorAll("input[value]:checked") ?? [];
  const chosenStudents = [...ticked].map((box) => JSON.parse(box.getAttribute("value") ?? ""));
  return act({ do: "reply-to-all", students: chosenStudents, reply: button.dataset.reply });
}
