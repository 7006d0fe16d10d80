// The student or the class on the screen. The address names it, so a reload keeps the place.

const stage = byId("screen", HTMLElement);
/** The student to come back to from the class. */
let lastStudent = "";

/** @type {(selector: string, within?: ParentNode) => HTMLElement | null} */
function find(selector, within = stage) {
  const found = within.querySelector(selector);
  return found instanceof HTMLElement ? found : null;
}

/** @type {(selector: string, within?: ParentNode) => HTMLElement[]} */
function findAll(selector, within = stage) {
  return [...within.querySelectorAll(selector)].filter((it) => it instanceof HTMLElement);
}

/** What the screen says of its student. It is empty on the class's screen. */
function shown() {
  return find(".student")?.dataset ?? {};
}

/** @param {string} hash */
function setAddress(hash) {
  history.replaceState(null, "", `#${hash}`);
}

/** With an empty id, the first who is still to be read. @type {(id: string, pane?: string) => Promise<void>} */
async function showStudent(id, pane = "source") {
  await closeEditor();
  stage.replaceChildren(await askForHtml(`student?student=${id}`));
  lastStudent = shown().id ?? "";
  [chosen, chosenCase] = [null, ""];
  linkPlaces(stage, goToLine);
  drawChosenLine();
  showPane(pane);
  scrollTo(0, 0);
}

async function showClass() {
  await closeEditor();
  stage.replaceChildren(await askForHtml("class"));
  setAddress("class");
}

/** Draws the screen as it is on the disk now, and keeps what the marker had open. */
async function redraw() {
  const { id } = shown();
  if (!id) return showClass();
  const fresh = await askForHtml(`student?student=${id}`);
  const scrolled = [".results", ".sources", ".rubric", ".pane", ".pane .rows", ".pane .detail"];
  const tops = scrolled.map((selector) => find(selector)?.scrollTop ?? 0);
  const [pane, wasEditing] = [find(".pane"), editor.isConnected];
  if (pane) find(".pane", fresh)?.replaceWith(pane);
  stage.replaceChildren(fresh);
  linkPlaces(stage, goToLine);
  drawChosenLine();
  if (openPane === "feedback") showPane(openPane);
  else drawTabs();
  if (wasEditing) placeEditor();
  scrolled.forEach((selector, index) => find(selector)?.scrollTo(0, tops[index]));
}

/**
 * Returns once the change is on the disk, with the id of the student whom it is about.
 * @type {(action: object, place?: Place | null) => Promise<string | null>}
 */
async function save(action, place) {
  const { id, version } = shown();
  statusLine.textContent = "Saving…";
  statusLine.className = "quiet";
  try {
    const reply = await (await ask("act", { student: id && { id, version }, place, action })).json();
    statusLine.textContent = reply.summary;
    statusLine.className = "saved";
    showTrouble("");
    return reply.student;
  } catch (error) {
    statusLine.textContent = "";
    await redraw().catch(() => {});
    throw new Error(`Not saved. ${messageOf(error)}`, { cause: error });
  }
}

/** @type {(action: object, place?: Place | null) => Promise<void>} */
async function act(action, place) {
  await closeEditor();
  const student = await save(action, place);
  // Undoing goes to the student whom it concerns.
  const isElsewhere = student && shown().id && student !== shown().id;
  await (isElsewhere ? showStudent(student) : redraw());
}

async function finish() {
  await closeEditor();
  await save({ do: "finish" });
  const { nextToDo } = shown();
  await (nextToDo ? showStudent(nextToDo) : showClass());
}

async function followAddress() {
  const [id, pane] = location.hash.slice(1).split("/");
  if (id === "class") return showClass();
  await showStudent(encodeURIComponent(id), pane).catch(async (error) => {
    if (id) await showStudent("");
    throw error;
  });
}
