// Shows the answers that page.py prepared, and keeps what a marker types until it is in a file.
// Which marks stand is for `grade` to decide, from that file.

/**
 * @typedef {"mark" | "comment"} Column
 * @typedef {{id: string, name: string, formerly: string[], seat: number, files: string}} Student
 * @typedef {Record<Column | "automatic" | "html", string> & {fingerprints: string[]}} Answer
 * @typedef {{id: string, title: string, points: number, guide: string, answers: Answer[]}} Question
 * @typedef {Record<"student" | "exercise" | "text" | "version" | "fingerprint" | "marker" | "time",
 *   string> & {column: Column, saved: boolean, most: number}} Cell
 */

/** @type {<T extends HTMLElement>(id: string, kind: new () => T) => T} */
const find = (id, kind) => {
  const found = document.getElementById(id);
  if (found instanceof kind) return found;
  throw new Error(`The page has no ${id}.`);
};
const part = (/** @type {string} */ id) => find(id, HTMLElement);
const input = (/** @type {string} */ id) => find(id, HTMLInputElement);
const fields = { mark: input("mark"), comment: find("comment", HTMLTextAreaElement) };
const questionMenu = find("question", HTMLSelectElement);
const studentMenu = find("student", HTMLSelectElement);
const welcome = find("welcome", HTMLDialogElement);
const pane = /** @type {HTMLElement} */ (part("answer").parentElement);

/** @type {{folder: string, assignment: string, version: string, taken: string[],
 *   students: Student[], questions: Question[]}} */
const { folder, assignment, version, taken, students, questions } = JSON.parse(
  part("data").textContent,
);
const inResults = new Set(taken);

// What was typed. Each cell is stored by itself, so that two tabs never overwrite each other.

const PREFIX = `linreg-marking ${folder} `;
/** @type {Map<string, Cell>} */
const cells = new Map();
let place = { marker: "", share: 1, shares: 1, all: false, question: -1, student: 0, version };
let clock = 0;

const keyOf = (/** @type {string[]} */ ...parts) => `cell ${parts.join("\t")}`;
const isCell = (/** @type {string | null} */ key) => key?.startsWith(PREFIX + keyOf());

/** @param {() => void} use */
function withStorage(use) {
  try {
    use();
  } catch {
    part("trouble").hidden = false;
  }
}

/** @param {string} key @param {object} value */
function store(key, value) {
  withStorage(() => localStorage.setItem(PREFIX + key, JSON.stringify(value)));
}

function readCells() {
  withStorage(() => {
    for (const key of Object.keys(localStorage).filter(isCell)) {
      /** @type {Cell} */
      const cell = JSON.parse(localStorage[key]);
      const name = key.slice(PREFIX.length);
      const own = cells.get(name);
      if (!own || own.time < cell.time || (own.time === cell.time && cell.saved)) {
        cells.set(name, cell);
      }
      clock = Math.max(clock, Date.parse(cell.time));
    }
  });
}

const isNew = (/** @type {Cell} */ cell) => !inResults.has(`${cell.marker} ${cell.time}`);
const unsaved = () => [...cells.values()].filter((cell) => !cell.saved && isNew(cell));

/** What was typed for a student, if the results do not have it yet.
 * @param {Question} question @param {number} student @param {Column} column */
function typed(question, student, column) {
  const { id, formerly } = students[student];
  const under = (/** @type {string} */ id) => cells.get(keyOf(id, question.id, column));
  const cell =
    under(id) ?? formerly.map(under).find((c) => c && fits(c, question.answers[student]));
  return cell && isNew(cell) ? cell : undefined;
}

/** @param {Cell} cell @param {Answer} answer */
function fits(cell, answer) {
  return answer.fingerprints.includes(cell.fingerprint);
}

/** @param {Cell} cell @param {Question} question */
function isOutOfOtherPoints(cell, question) {
  return cell.column === "mark" && Number(cell.text) > 0 && cell.most !== question.points;
}

/** @param {Question} question @param {number} student @param {Column} column */
function textOf(question, student, column) {
  const [cell, answer] = [typed(question, student, column), question.answers[student]];
  const holds = cell && fits(cell, answer) && !isOutOfOtherPoints(cell, question);
  return holds ? cell.text : answer[column];
}

/** @param {Column} column @param {string} text */
function keep(column, text) {
  const question = questions[place.question];
  if (text === textOf(question, place.student, column)) return;
  clock = Math.max(clock + 1, Date.now()); // a correction is later, even if the clock is put back
  const cell = {
    student: students[place.student].id,
    exercise: question.id,
    column,
    text,
    version,
    fingerprint: question.answers[place.student].fingerprints[0],
    marker: place.marker,
    time: new Date(clock).toISOString(),
    saved: false,
    most: question.points,
  };
  const key = keyOf(cell.student, cell.exercise, column);
  cells.set(key, cell);
  store(key, cell);
}

/** Every file holds all the marks, so a download that was cancelled or mislaid costs nothing. */
function save() {
  if (isRefused()) return;
  readCells();
  /** @type {Map<string, Record<string, string>>} */
  const rows = new Map();
  for (const [key, cell] of cells) {
    const { student, exercise, version, marker, fingerprint, column } = cell;
    const row = keyOf(exercise, student, version, marker);
    const filled = { [column]: cell.text, [`${column} time`]: cell.time, assignment };
    rows.set(row, { ...rows.get(row), student, exercise, version, marker, fingerprint, ...filled });
    if (!cell.saved) store(key, Object.assign(cell, { saved: true }));
  }
  const titles = ["student", "exercise", "mark", "comment", "version", "marker"];
  titles.push("mark time", "comment time", "fingerprint", "assignment");
  const lines = [...rows].sort().map(([, row]) => titles.map((title) => quoted(row[title] ?? "")));
  const link = document.createElement("a");
  const text = `\ufeff${[titles, ...lines].join("\r\n")}\r\n`;
  link.href = URL.createObjectURL(new Blob([text], { type: "text/csv" }));
  link.download = `marking-${place.marker.toLowerCase().replace(/[ .'’]+/g, "-")}.csv`;
  link.click();
  showProgress();
  part("news").textContent =
    `Your browser is saving ${link.download}. It belongs in the results folder.`;
}

/** As in tables.py, an apostrophe keeps a spreadsheet from seeing a formula. @param {string} text */
function quoted(text) {
  return `"${text.replace(/(^|[;\t\n])(?=[\s"]*[=+\-@])/g, "$1'").replaceAll('"', '""')}"`;
}

// What is shown.

/** The students whose answers to a question are this marker's. @param {Question} question */
function pile(question) {
  return [...students.keys()].filter((student) => {
    const answer = question.answers[student];
    const isTouched = answer.mark || answer.comment || textOf(question, student, "mark");
    const isOurs = students[student].seat % place.shares === place.share - 1;
    return isOurs && (place.all || !answer.automatic || isTouched);
  });
}

/** @param {Question} question @param {number} student */
function waits(question, student) {
  const mark = textOf(question, student, "mark");
  return mark ? Number(mark) > question.points : !question.answers[student].automatic;
}

const waiting = (/** @type {Question} */ q) => pile(q).filter((student) => waits(q, student));

/** @param {HTMLSelectElement} menu @param {[number, string][]} choices @param {number} chosen */
function fill(menu, choices, chosen) {
  menu.length = choices.length;
  for (const [index, [value, text]] of choices.entries()) {
    const option = menu.options[index];
    if (option.text !== text) Object.assign(option, { value, text });
  }
  menu.value = String(chosen);
}

/** How many wait in each question. A large class is too much to count again at every key.
 * @type {number[]} */
let left = [];

function showProgress() {
  const question = questions[place.question];
  left[place.question] = waiting(question).length;
  const state = (/** @type {number} */ n) => (n ? `${n} to mark` : "done");
  const titles = questions.map(({ title }, n) => `${n + 1}. ${title} (${state(left[n])})`);
  fill(questionMenu, [...titles.entries()], place.question);
  const ours = pile(question);
  const markOf = (/** @type {number} */ student) =>
    textOf(question, student, "mark") || question.answers[student].automatic || "to mark";
  fill(
    studentMenu,
    ours.map((n, rank) => [n, `${rank + 1} of ${ours.length}, ${students[n].id}: ${markOf(n)}`]),
    place.student,
  );
  const done = ours.length - left[place.question];
  Object.assign(part("progress"), { max: ours.length || 1, value: done });
  const count = new Set(unsaved().map((cell) => keyOf(cell.student, cell.exercise))).size;
  const settled = cells.size ? "All saved to a file" : "Nothing to save yet";
  part("unsaved").textContent = count ? `${count} not saved to a file` : settled;
  part("save").classList.toggle("main", count > 0);
}

/** The lines of this question's comments, the commonest first, that fit the line being typed. */
function showUsed() {
  const question = questions[place.question];
  const own = fields.comment.value.split("\n");
  const words = document.activeElement === fields.comment ? own.at(-1) : "";
  /** @type {Map<string, number>} */
  const counts = new Map();
  for (const student of students.keys()) {
    const lines = student === place.student ? [] : textOf(question, student, "comment").split("\n");
    for (const line of lines.filter(Boolean)) counts.set(line, (counts.get(line) ?? 0) + 1);
  }
  const wanted = (words && !counts.has(words) ? words : "").toLowerCase().split(" ");
  const buttons = [...counts]
    .filter(([line]) => !own.includes(line) && wanted.every((w) => line.toLowerCase().includes(w)))
    .sort((a, b) => b[1] - a[1])
    .slice(0, 30)
    .map(([line]) => {
      const button = document.createElement("button");
      button.textContent = line;
      button.onclick = () => {
        const kept = wanted.join("") ? own.slice(0, -1) : own;
        fields.comment.value = [...kept.filter(Boolean), line].join("\n");
        fields.comment.focus();
        takeComment();
      };
      return button;
    });
  part("used").replaceChildren(...buttons);
}

/** @param {Cell} cell @param {Question} question @param {Answer} answer */
function newsOf(cell, question, answer) {
  const { text, most } = cell;
  if (text && !fits(cell, answer)) return `This answer has changed since you gave it ${text}.`;
  if (isOutOfOtherPoints(cell, question)) return `You gave it ${text} when it was out of ${most}.`;
  const differs = answer.mark && answer.mark !== text;
  return differs ? `The results have ${answer.mark} for this answer.` : "";
}

let markBefore = "";

function showFields() {
  const question = questions[place.question];
  const answer = question.answers[place.student];
  const cell = typed(question, place.student, "mark");
  fields.mark.value = markBefore = textOf(question, place.student, "mark");
  fields.mark.placeholder = answer.automatic;
  fields.comment.value = textOf(question, place.student, "comment");
  part("news").textContent = cell ? newsOf(cell, question, answer) : "";
  isRefused();
  showProgress();
  showUsed();
}

/** @param {number | undefined} student */
function show(student) {
  const question = questions[place.question];
  store("place", Object.assign(place, { student: student ?? 0 }));
  const { id, name, files } = students[place.student];
  const isEmpty = student === undefined;
  part("who").textContent = isEmpty ? "Nothing here waits for you" : name ? `${name} (${id})` : id;
  part("answer").innerHTML = isEmpty ? "" : question.answers[student].html + files;
  part("marks").hidden = studentMenu.hidden = isEmpty;
  part("lost").hidden = true;
  for (const image of part("answer").querySelectorAll("img")) {
    image.onerror = () => part("lost").removeAttribute("hidden");
    image.src = part(`picture-${image.dataset.picture}`).textContent;
  }
  pane.scrollTop = 0;
  showFields();
}

/** @param {number} index @param {number} [student] */
function showQuestion(index, student = -1) {
  place.question = index;
  left = questions.map((question) => waiting(question).length);
  const question = questions[index];
  const ours = pile(question);
  part("guide").innerHTML = question.guide;
  part("most").textContent = `out of ${question.points}`;
  show(ours.includes(student) ? student : (waiting(question)[0] ?? ours[0]));
}

// What the marker does.

/** The mark as a file holds it, or null if it is no mark for this question. */
function parsedMark() {
  const text = fields.mark.value.normalize("NFKC").trim().replace(",", ".");
  if (/^\.?$/.test(text)) return "";
  const isMark = /^\d*\.?\d*$/.test(text) && Number(text) <= questions[place.question].points;
  return isMark ? String(Number(text)) : null;
}

function isRefused() {
  const refused = parsedMark() === null;
  const most = questions[place.question].points;
  fields.mark.setAttribute("aria-invalid", String(refused));
  part("problem").textContent = refused ? `A mark is a number from 0 to ${most}.` : "";
  return refused;
}

function toMark() {
  fields.mark.focus();
  fields.mark.select();
}

/** Go to another answer, unless the mark in hand is refused. @param {() => void} go */
function move(go) {
  if (isRefused()) showProgress();
  else go();
  toMark();
}

/** @param {1 | -1} way */
function step(way) {
  const ours = pile(questions[place.question]);
  const beyond = ours.filter((student) => (student - place.student) * way > 0);
  if (beyond.length) show(beyond.at(way > 0 ? 0 : -1));
}

/** It never moves on to another question, whose first answer would get a mark meant for this. */
function nextUnmarked() {
  const rest = waiting(questions[place.question]);
  if (rest.length) return show(rest.find((student) => student > place.student) ?? rest[0]);
  const more = questions.some((question) => waiting(question).length);
  part("news").textContent = more
    ? "This question is done. Press Alt and ↓ for the next one."
    : "Everything is marked. Save to a file, and put it in the results folder.";
  pane.scrollTop = 0;
}

function takeComment() {
  keep("comment", fields.comment.value.trim());
  showProgress();
  showUsed();
}

fields.mark.addEventListener("input", () => {
  keep("mark", parsedMark() ?? markBefore); // 25 out of 3 must not leave a 2 behind
  isRefused();
  showProgress();
});
fields.comment.addEventListener("input", takeComment);

part("marks").addEventListener("keydown", (event) => {
  const { key, target } = event;
  if (event.ctrlKey || event.metaKey || event.altKey || event.isComposing) return;
  const way = key === "ArrowDown" ? 1 : key === "ArrowUp" ? -1 : 0;
  const choices = [fields.comment, ...part("used").querySelectorAll("button")];
  const choice = /** @type {(EventTarget | null)[]} */ (choices).indexOf(target);
  const isInText = choice === 0 && fields.comment.selectionEnd < fields.comment.value.length;
  if (target === fields.mark && /^[\p{L} ]$/u.test(key)) {
    fields.comment.focus(); // and the letter goes there
    fields.comment.selectionStart = fields.comment.value.length;
    if (key !== " ") return;
  } else if (key === "Enter" && !event.shiftKey && (target === fields.mark || choice === 0)) {
    const lacksMark = choice === 0 && waits(questions[place.question], place.student);
    move(lacksMark ? () => {} : nextUnmarked);
  } else if (way && target === fields.mark) move(() => step(way));
  else if (way && choice >= 0 && !isInText && choices[choice + way]) choices[choice + way].focus();
  else if (key === "Escape") toMark();
  else if (key === "PageDown") pane.scrollBy(0, pane.clientHeight * 0.8);
  else if (key === "PageUp") pane.scrollBy(0, pane.clientHeight * -0.8);
  else return;
  event.preventDefault();
});

addEventListener("keydown", (event) => {
  if (welcome.open) return;
  if ((event.ctrlKey || event.metaKey) && event.key.toLowerCase() === "s") save();
  else if (event.altKey && ["ArrowDown", "ArrowUp"].includes(event.key)) {
    const next = place.question + (event.key === "ArrowDown" ? 1 : questions.length - 1);
    move(() => showQuestion(next % questions.length));
  } else return;
  event.preventDefault();
});

part("answer").addEventListener("click", ({ target }) => {
  if (!(target instanceof HTMLButtonElement)) return;
  const figure = /** @type {HTMLElement} */ (target.parentElement);
  const [image] = figure.getElementsByTagName("img");
  if (target.name === "turn") {
    const angle = (Number.parseInt(image.style.rotate || "0", 10) + 90) % 360;
    image.style.rotate = `${angle}deg`;
    figure.classList.toggle("turned", angle % 180 > 0);
  } else target.textContent = figure.classList.toggle("enlarged") ? "Shrink" : "Enlarge";
  fields.mark.focus({ preventScroll: true });
});

part("previous").onclick = () => move(() => step(-1));
part("next").onclick = () => move(() => step(1));
part("unmarked").onclick = () => move(nextUnmarked);
part("save").onclick = () => move(save);
questionMenu.onchange = () => move(() => showQuestion(Number(questionMenu.value)));
studentMenu.onchange = () => move(() => show(Number(studentMenu.value)));
input("all").onchange = () => {
  place.all = input("all").checked;
  showQuestion(place.question, place.student);
  toMark();
};

function begin() {
  const { marker, share, shares, all, question, student } = place;
  part("marker").textContent = shares > 1 ? `${marker}, share ${share} of ${shares}` : marker;
  input("name").value = marker;
  input("share").valueAsNumber = share;
  input("shares").valueAsNumber = shares;
  input("share").max = String(shares);
  input("all").checked = all;
  const first = questions.findIndex((question) => waiting(question).length);
  if (question < 0) showQuestion(Math.max(first, 0));
  else showQuestion(question, student);
  if (marker) toMark();
  else welcome.showModal();
}

part("marker").onclick = () => welcome.showModal();
input("shares").oninput = () => input("share").setAttribute("max", input("shares").value);
part("start").onsubmit = (event) => {
  event.preventDefault();
  place.marker = input("name").value.normalize("NFC").trim().replace(/ +/g, " ");
  place.share = input("share").valueAsNumber;
  place.shares = input("shares").valueAsNumber;
  welcome.close();
  begin();
};
welcome.onclose = () => place.marker || welcome.showModal();

addEventListener("storage", ({ key }) => {
  if (!isCell(key)) return;
  readCells();
  showFields();
});
// A private window forgets its storage, and gives no sign that it will.
addEventListener("beforeunload", (event) => unsaved().length && event.preventDefault());

withStorage(() => {
  place = { ...place, ...JSON.parse(localStorage[`${PREFIX}place`] ?? "{}") };
});
readCells();
// A newer page starts at what waits, or the first key would overwrite the last mark given.
if (place.version !== version) {
  const goesOn = place.question >= 0 && waiting(questions[place.question]).length > 0;
  Object.assign(place, { version, question: goesOn ? place.question : -1, student: -1 });
}
begin();
