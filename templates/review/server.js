// Talks to casegrade. Addresses are relative, so each request carries the key.

/** @typedef {{file: string, line: number}} Place */

const statusLine = byId("status", HTMLElement);
const troubleLine = byId("trouble", HTMLElement);

/** With a body it is a POST. @type {(path: string, body?: object) => Promise<Response>} */
async function ask(path, body) {
  const post = { method: "POST", headers: { "content-type": "application/json" }, body: JSON.stringify(body) };
  const response = await fetch(path, body && post).catch(() => {
    throw new Error("casegrade is not running. Start `casegrade review` again, and open the new address.");
  });
  if (!response.ok) throw new Error(await response.text());
  return response;
}

/** The markup is casegrade's own, with all other text escaped. @type {(path: string, body?: object) => Promise<DocumentFragment>} */
async function askForHtml(path, body) {
  return make("template", { innerHTML: await (await ask(path, body)).text() }).content;
}

/** @param {unknown} error */
function messageOf(error) {
  return error instanceof Error ? error.message : String(error);
}

/** @param {string} text */
function showTrouble(text) {
  troubleLine.textContent = text;
  troubleLine.hidden = !text;
}

let lastTask = Promise.resolve();
let tasksWaiting = 0;

/**
 * Tasks run one at a time, so a key that is pressed early acts on the screen that follows.
 * When one fails, those that wait behind it are dropped: they were meant for another screen.
 * @param {() => unknown} task
 */
function enqueue(task) {
  const failuresBefore = failures;
  tasksWaiting++;
  document.body.ariaBusy = "true";
  lastTask = lastTask.then(async () => {
    try {
      if (failures === failuresBefore) await task();
    } catch (error) {
      failures++;
      showTrouble(messageOf(error));
    }
    document.body.ariaBusy = String(--tasksWaiting > 0);
  });
}
let failures = 0;
