// An exercise that the checker marks: a function in an editor, or a value in a field.

import { editableCode } from "./code.ts";
import { button, find, make, say } from "./dom.ts";
import { labelled, student, textField } from "./fields.ts";
import type { Problem } from "./messages.ts";
import { createOutput } from "./output.ts";
import { SITE } from "./python.ts";
import { badge, record } from "./results.ts";
import * as store from "./store.ts";
import { createToolbar } from "./toolbar.ts";

export type ExerciseSettings = {
  id: string;
  kind: string;
  title: string;
  personal: boolean;
  source: string;
  field?: { name: string; form: string; hint: string };
};

type Feedback = {
  status: string;
  message: string;
  details: string;
  line: number | null;
  section: { title: string; address: string } | null;
};
type Outcome = { problem?: Problem | null; feedback?: Feedback };

const STALE = "Out of date: you have changed something since this was shown.";
const NAME_HINT = "Your data are drawn from it. It stays in this browser.";

function describe({ status, message, details, section }: Feedback) {
  const verdict = make("strong", {}, status === "passed" ? "✓ Passed. " : "✗ Not yet. ");
  const words = message.split("`").map((text, i) => (i % 2 ? make("code", {}, text) : text));
  const box = make("div", { className: "live-feedback" }, make("p", {}, verdict, ...words));
  box.dataset.right = String(status === "passed");
  if (details) box.append(make("pre", { tabIndex: 0 }, details));
  if (section) {
    const link = make("a", { href: new URL(section.address, SITE).href }, section.title);
    box.append(make("p", {}, "See ", section.address ? link : section.title, "."));
  }
  return box;
}

export function setUpExercise(element: HTMLElement, settings: ExerciseSettings) {
  const { id, kind, title, personal, source, field } = settings;
  const input = find(element, ".cell_input");
  const output = createOutput();
  const verdict = make("div", { ariaLive: "polite" });
  const stale = make("p", { className: "live-note live-stale" }, STALE);
  const name = personal ? textField("name", () => run()) : undefined;
  /** The work behind what is shown. */
  let sent: string | undefined;

  const check = () => send("practice.mark", work());
  const run = () => send("practice.run", { id, student: student(), working: work().working });
  const checkButton = button("Check", check, "live-main");
  const runButton = button(kind === "predict" ? "Run the code" : "Run", run);

  find(input, "pre").textContent = source;
  input.hidden = kind === "predict";
  const code = input.hidden
    ? undefined
    : editableCode(input, {
        key: `${field ? "working" : "answer"}/${id}`,
        label: `${field ? "Your working for" : "Your answer to"} ${title}`,
        source,
        run: field ? run : check,
      });

  function work() {
    const answer = store.get(`answer/${id}`) ?? (field ? "" : source);
    return {
      id,
      student: personal ? student() : "",
      answer,
      working: store.get(`working/${id}`) ?? "",
    };
  }

  async function send(task: string, args: object): Promise<void> {
    if (toolbar.busy()) return;
    if (name && !student()) {
      say(toolbar.status, "Type your name first: this exercise gives you data of your own.");
      return name.focus();
    }
    const mine = JSON.stringify(work());
    sent = mine;
    output.clear();
    verdict.replaceChildren();
    stale.hidden = true;
    const done = await toolbar.call<Outcome>(task, args, (news) => {
      if ("stream" in news) output.add(news.stream, news.text);
    });
    if (!done) return;
    const { problem, feedback } = done.result;
    if (problem) {
      output.add("error", problem.text);
      say(toolbar.status, "Your code has an error.");
    } else if (feedback) verdict.append(describe(feedback));
    else if (output.element.hidden) say(toolbar.status, "Done. It prints nothing.");
    if (mine === JSON.stringify(work())) code?.blame((problem ?? feedback)?.line ?? null);
    if (task === "practice.mark" && feedback?.status !== "untouched") {
      record(id, feedback?.status === "passed");
    }
  }

  const buttons = [
    checkButton,
    ...(field ? [runButton] : []),
    ...(code ? [code.edit, code.reset] : []),
  ];
  const toolbar = createToolbar(...buttons);
  toolbar.element.append(badge(id));
  if (name) {
    input.before(labelled("Your name", name, NAME_HINT));
    const sample = element.previousElementSibling;
    if (sample?.matches(".live-for-another")) sample.remove();
  }
  if (field) {
    const answer = textField(`answer/${id}`, check, field.form === "..." ? "" : field.form);
    element.append(labelled(make("code", {}, `${field.name} =`), answer, field.hint));
  }
  element.append(toolbar.element, stale, output.element, verdict);

  store.watch(() => {
    const shown = !output.element.hidden || verdict.hasChildNodes();
    stale.hidden = !shown || sent === JSON.stringify(work());
    // Running the code first would give the prediction away.
    runButton.hidden = kind === "predict" && store.get(`result/${id}`) === undefined;
  });
  if (code && !element.closest(".live-offer")) {
    code.edit.hidden = true;
    code.open();
  }
}
