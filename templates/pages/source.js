// Source code with line numbers, a little colour, and remarks under the lines in question.

const literal = /(?<literal>"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*')/;
const keyword =
  /(?<keyword>\b(?:break|case|catch|class|const|continue|def|delete|do|elif|else|enum|fn|for|function|if|import|let|match|namespace|new|private|public|return|static|struct|switch|template|throw|try|using|while)\b)/;
const syntaxes = [
  { names: /\.(c|cc|cpp|cxx|h|hh|hpp|java|js|rs)$/i, comment: /(?<comment>\/\/.*|\/\*[^]*?(?:\*\/|$))/ },
  { names: /\.py$/i, comment: /(?<comment>#.*|"""[^]*?(?:"""|$))/ },
];

/**
 * Pieces of text, each with the name of its style.
 * @param {string} name
 * @param {string} text
 * @returns {Generator<[string, string]>}
 */
function* tokens(name, text) {
  const comment = syntaxes.find((syntax) => syntax.names.test(name))?.comment;
  const pattern = comment && RegExp(`${comment.source}|${literal.source}|${keyword.source}`, "g");
  let done = 0;
  for (const match of pattern ? text.matchAll(pattern) : []) {
    const style = Object.entries(match.groups ?? {}).find(([, found]) => found)?.[0];
    yield [text.slice(done, match.index), ""];
    yield [match[0], style ?? ""];
    done = match.index + match[0].length;
  }
  yield [text.slice(done), ""];
}

/** @param {Element} source */
function drawSource(source) {
  const plain = source.querySelector("pre");
  const lines = [make("div", {})];
  const name = source.getAttribute("data-file") ?? "";
  for (const [text, className] of tokens(name, plain?.textContent ?? "")) {
    text.split("\n").forEach((piece, index) => {
      if (index > 0) lines.push(make("div", {}));
      lines.at(-1)?.append(className ? make("span", { className }, piece) : piece);
    });
  }
  const code = make("div", { className: "code" });
  lines.forEach((line, index) => {
    line.dataset.number = String(index + 1);
    code.append(line);
  });
  plain?.replaceWith(code);
  for (const remark of [...source.querySelectorAll("[data-line]")].reverse()) {
    const line = lines[Number(remark.getAttribute("data-line")) - 1];
    line?.classList.add("remarked");
    line?.after(remark);
  }
}

/** Makes a button of each place such as "main.cpp:12" whose line is shown. @param {Element} sheet */
function linkPlaces(sheet) {
  for (const place of sheet.querySelectorAll(".place")) {
    const [file, number] = [place.getAttribute("data-file"), place.getAttribute("data-line")];
    const source = [...sheet.querySelectorAll("details")].find((it) => it.dataset.file === file);
    const line = source?.querySelector(`[data-number="${number}"]`);
    if (!source || !line) continue;
    const button = make("button", { type: "button", className: "link" }, place.textContent ?? "");
    button.addEventListener("click", () => {
      source.open = true;
      line.scrollIntoView({ block: "center" });
    });
    place.replaceChildren(button);
  }
}
