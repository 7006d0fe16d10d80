// The chosen line, on which items and comments go, and the box in which a comment is written.

/** Null while the whole is meant. @type {Place | null} */
let chosen = null;
/** What the open comment is about, and what it said when it was opened. */
let edited = { place: /** @type {Place | null} */ (null), text: "" };

/** Text that Esc left unsaved, by student and place. @type {Map<string, string>} */
const drafts = new Map();

const commentBox = make("textarea", { rows: 3, ariaLabel: "Comment" });
/** @type {HTMLDivElement} */
const editor = make(
  "div",
  { className: "editor" },
  commentBox,
  make("button", { type: "button", className: "primary", onclick: () => enqueue(closeEditor) }, "Save"),
  make("small", { className: "quiet" }, " Enter saves, Shift+Enter starts a line, Esc leaves it unsaved."),
);

/** @param {Place | null} place */
function lineAt(place) {
  const sources = find(".sources");
  return place && sources && lineOf(sources, place.file, place.line);
}

/** @param {HTMLElement | null} line */
function chooseLine(line) {
  const file = line?.closest("details")?.dataset.file;
  const lines = [...(line?.parentElement?.children ?? [])];
  chosen = line && file ? { file, line: lines.indexOf(line) + 1 } : null;
  drawChosenLine();
}

/** @param {HTMLElement} line */
function goToLine(line) {
  showPane("source");
  chooseLine(line);
  revealLine(line);
  if (document.activeElement instanceof HTMLElement) document.activeElement.blur();
}

function drawChosenLine() {
  find(".chosen")?.classList.remove("chosen");
  lineAt(chosen)?.classList.add("chosen");
  const aim = chosen ? `Marking line ${chosen.line}. Esc: the whole.` : "Marking the whole. Arrow keys choose a line.";
  find(".aim")?.replaceChildren(aim);
  // One key takes one suggestion: that of the chosen line, or else the first.
  const all = findAll(".suggested");
  const offered = all.find((it) => it.dataset.place === JSON.stringify(chosen)) ?? all[0];
  for (const it of all) find("[data-action]", it)?.setAttribute("data-key", it === offered ? "s" : "");
}

/** The first step starts from the top of what is in sight. @param {number} step */
function moveLine(step) {
  const lines = findAll(".sources details[open] > .code > li");
  const [from, top] = [lineAt(chosen), find(".sources")?.getBoundingClientRect().top ?? 0];
  const inSight = () => lines.findIndex((line) => line.getBoundingClientRect().top >= Math.max(top, 0));
  const index = from ? lines.indexOf(from) + step : inSight();
  const line = lines[Math.min(Math.max(index, 0), lines.length - 1)];
  chooseLine(line ?? null);
  line?.scrollIntoView({ block: "nearest" });
}

function goToNextNote() {
  const [noted, from] = [findAll(".sources .remarked"), lineAt(chosen)];
  const isAfter = (/** @type {Node} */ line) => from && from.compareDocumentPosition(line) & Node.DOCUMENT_POSITION_FOLLOWING;
  const line = noted.find(isAfter) ?? noted[0];
  if (line) goToLine(line);
}

async function openEditor() {
  await closeEditor();
  /** @type {{place: Place | null, text: string}[]} */
  const comments = JSON.parse(find(".overall")?.dataset.comments ?? "[]");
  const comment = comments.find(({ place }) => JSON.stringify(place) === JSON.stringify(chosen));
  edited = { place: chosen, text: comment?.text ?? "" };
  commentBox.value = drafts.get(draftKey()) ?? edited.text;
  drafts.delete(draftKey());
  if (chosen) showPane("source");
  placeEditor();
}

function draftKey() {
  return JSON.stringify([shown().id, edited.place]);
}

function placeEditor() {
  (lineAt(edited.place) ?? find(".overall"))?.append(editor);
  commentBox.focus();
}

function hasUnsavedComment() {
  return editor.isConnected && commentBox.value !== edited.text;
}

/** Saves what was typed. If that fails, the box stays open with its text. */
async function closeEditor() {
  if (!hasUnsavedComment()) return editor.remove();
  const text = commentBox.value;
  await save({ do: "comment", text }, edited.place);
  edited.text = text;
  if (!hasUnsavedComment()) editor.remove();
  await redraw();
}

commentBox.addEventListener("keydown", (event) => {
  if (event.isComposing) return;
  if (event.key === "Escape") {
    if (hasUnsavedComment()) drafts.set(draftKey(), commentBox.value);
    editor.remove();
  } else if (event.key === "Enter" && !event.shiftKey) {
    // What is typed next is meant for the page, even while this is being saved.
    commentBox.blur();
    enqueue(closeEditor);
  } else return;
  event.preventDefault();
  event.stopPropagation();
});
