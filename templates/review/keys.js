// Keys and clicks. A key presses the first button on the screen that has it.

/** @type {Record<string, (button: HTMLElement) => unknown>} */
const commands = {
  finish,
  next: () => showStudent(shown().next ?? ""),
  previous: () => showStudent(shown().previous ?? ""),
  back: () => showStudent(lastStudent),
  overview: () => (shown().id ? showClass() : showStudent(lastStudent)),
  undo: () => act({ do: "undo" }),
  redo: () => act({ do: "redo" }),
  comment: openEditor,
  item: openItem,
  points: openPoints,
  find: openFinder,
  help: () => byId("help", HTMLDialogElement).showModal(),
  publish,
  download,
  replyToAll,
};
/** After these, the marker types text. */
const keysThatOpenABox = "cigmx/";
/** What is typed while a box is on its way. Null when none is. @type {string | null} */
let typedAhead = null;

/** @param {HTMLElement} button */
function press(button) {
  const { action, command, pane, query } = button.dataset;
  if (pane) return showPane(pane, query);
  if (command) return commands[command](button);
  if (!action) return showDetail(button);
  const suggested = button.closest("[data-place]")?.getAttribute("data-place");
  const onLine = button.hasAttribute("data-on-line") ? chosen : null;
  return act(JSON.parse(action), suggested ? JSON.parse(suggested) : onLine);
}

/** Whether the next key names an item to edit. */
let isPickingItem = false;

/** @param {string} key */
function pickItem(key) {
  isPickingItem = !isPickingItem;
  [statusLine.textContent, statusLine.className] = [isPickingItem ? "Press the key of the item to edit." : "", ""];
  const row = findAll(".item").find((it) => find("[data-key]", it)?.dataset.key === key);
  const pencil = row && find(".edit", row);
  if (pencil) openItem(pencil);
}

/** @param {string} key @param {boolean} hasShift */
function onKey(key, hasShift) {
  if (key === "t" || isPickingItem) return pickItem(key);
  const step = { ArrowDown: 1, ArrowUp: -1 }[key];
  if (step) return openPane === "source" ? moveLine(hasShift ? 10 * step : step) : moveRow(step);
  const page = { PageDown: 1, PageUp: -1, " ": hasShift ? -1 : 1 }[key];
  if (page) return find(openPane === "source" ? ".sources" : ".pane .detail")?.scrollBy(0, page * innerHeight * 0.7);
  if (key === "n") return goToNextNote();
  if (key === "Escape" && shown().id) {
    showTrouble("");
    find(":focus")?.blur();
    return openPane === "source" ? chooseLine(null) : showPane("source");
  }
  const button = findAll("[data-key]", document).find((it) => it.dataset.key === key);
  return button && !button.matches(":disabled") && press(button);
}

document.addEventListener("keydown", (event) => {
  const { key, target, shiftKey } = event;
  const hasControl = (event.ctrlKey || event.metaKey) && !event.getModifierState("AltGraph");
  if (!(target instanceof HTMLElement) || document.querySelector("dialog[open]")) return;
  if (target.matches("textarea, select, input:not([type=checkbox])")) {
    if (key === "Escape") target.blur();
    if (key === "Enter" && hasControl) target.closest("form")?.requestSubmit();
    return;
  }
  const isScrolling = ["ArrowDown", "ArrowUp", "PageDown", "PageUp", " "].includes(key);
  const isUndo = hasControl && key.toLowerCase() === "z";
  const isOurs = isScrolling ? !!shown().id : key.length === 1 || key === "Enter" || key === "Escape";
  const isForTheTarget = (key === "Enter" || key === " ") && target.matches("a, button, summary, input");
  if (!isOurs || isForTheTarget || event.altKey || (hasControl && !isUndo)) return;
  event.preventDefault();
  if (typedAhead !== null) {
    if (key.length === 1 && !hasControl) typedAhead += key;
    return;
  }
  // A key that is held down must not finish students unread.
  if (event.repeat && !isScrolling && !"jk".includes(key)) return;
  enqueue(() => onKey(isUndo ? (shiftKey ? "y" : "u") : key, shiftKey));
  if (keysThatOpenABox.includes(key)) {
    typedAhead = "";
    lastTask.then(() => (typedAhead = null));
  }
});

document.addEventListener("focusin", ({ target }) => {
  if (!typedAhead || !(target instanceof HTMLInputElement || target instanceof HTMLTextAreaElement)) return;
  const text = typedAhead;
  typedAhead = "";
  // After the box has been given its text and its selection.
  queueMicrotask(() => {
    target.setRangeText(text, target.selectionStart ?? 0, target.selectionEnd ?? 0, "end");
    target.dispatchEvent(new Event("input"));
  });
});

document.addEventListener("click", ({ target, detail }) => {
  if (!(target instanceof HTMLElement)) return;
  if (target.closest("[data-close]")) return target.closest("dialog")?.close();
  if (target instanceof HTMLInputElement && target.hasAttribute("data-all")) {
    for (const box of target.closest("table")?.querySelectorAll("input") ?? []) box.checked = target.checked;
  }
  const button = target.closest("[data-action], [data-command], [data-pane], [data-detail]");
  if (button instanceof HTMLElement) {
    // After a click with the mouse, Enter still finishes the student.
    if (detail > 0) button.blur();
    const student = shown().id;
    return enqueue(() => student === shown().id && press(button));
  }
  const line = target.closest(".sources .code > li");
  if (!(line instanceof HTMLElement) || target.closest(".editor") || !getSelection()?.isCollapsed) return;
  const isComment = !!target.closest(".comment");
  chooseLine(line.matches(".chosen") && !isComment ? null : line);
  if (isComment) enqueue(openEditor);
});

stage.addEventListener("submit", (event) => {
  const form = event.target;
  if (!(form instanceof HTMLFormElement)) return;
  event.preventDefault();
  if (form.matches(".own-input")) runOwnInput(form);
  else enqueue(() => act({ do: "divide", markers: field(form, "markers").value }));
});

/** Another tab or another marker may have been at work meanwhile. */
async function redrawIfChanged() {
  const { id, version } = shown();
  const fresh = id && find(".student", await askForHtml(`student?student=${id}`));
  if (fresh && fresh.dataset.version !== version && !editor.isConnected) await redraw();
}

addEventListener("focus", () => enqueue(redrawIfChanged));
addEventListener("hashchange", () => enqueue(followAddress));
addEventListener("beforeunload", (event) => {
  if (hasUnsavedComment() || statusLine.textContent === "Saving…") event.preventDefault();
});
enqueue(followAddress);
