// Finds the lines of a listing, and links to them.

/** @type {(within: ParentNode, file: string | null | undefined, number: number) => HTMLElement | null} */
function lineOf(within, file, number) {
  const source = [...within.querySelectorAll("details")].find((it) => it.dataset.file === file);
  const line = source?.querySelector(".code")?.children[number - 1];
  return line instanceof HTMLElement ? line : null;
}

/** @param {HTMLElement} line */
function revealLine(line) {
  line.closest("details")?.setAttribute("open", "");
  line.scrollIntoView({ block: "center" });
}

/**
 * Makes a button of each place such as "main.cpp:12" whose line is shown.
 * @param {Element} sheet
 * @param {(line: HTMLElement) => void} reveal
 */
function linkPlaces(sheet, reveal) {
  for (const place of sheet.querySelectorAll(".place[data-file]")) {
    const line = lineOf(sheet, place.getAttribute("data-file"), Number(place.getAttribute("data-line")));
    if (!line) continue;
    const button = make("button", { type: "button", className: "link" }, place.textContent ?? "");
    button.addEventListener("click", () => reveal(line));
    place.replaceChildren(button);
  }
}
