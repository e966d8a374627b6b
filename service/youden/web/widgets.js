// What both tabs are made of. A user's text only ever goes in through textContent.

import { Answer } from "./answer.js";
import { askForKey } from "./api.js";
import { estimate, parsed } from "./numbers.js";

export const SVG = "image/svg+xml";
const OPTION_WORDS = [
  ["`missing` to `drop`", "“Missing values” to “drop the rows”"],
  ['`missing: "adjust"`', "“adjust for missing classes”"],
  ["`missing` to `adjust`", "“Missing values” to “adjust for missing classes”"],
  [", or use `multiclass`", ""],
  ["change the direction", "change “Positives score”"],
  ["`positive_label`", "“Positive class”"],
  ["`label_column`", "“True class”"],
  ["`score_column`", "“Score”"],
  ["`time_column`", "“Follow-up time”"],
  ["`", ""],
];
const drawn = new WeakMap();

export const element = (id) => document.getElementById(id);
export const made = (tag, properties) => Object.assign(document.createElement(tag), properties);

/** A server's message, with options called what the page calls them. */
export function plain(message) {
  const reworded = OPTION_WORDS.reduce((text, [name, words]) => text.replaceAll(name, words), message);
  return reworded.charAt(0).toUpperCase() + reworded.slice(1);
}

/** Leaves text alone that is already right, so that it stays selected and is not read out again. */
export function write(place, text) {
  if (place.textContent !== text) place.textContent = text;
}

/** Calls `draw` only when `place` was last drawn from something else. */
export function redraw(place, from, draw) {
  if (drawn.get(place) === from) return;
  drawn.set(place, from);
  draw();
}

export function fromTemplate(place, name) {
  place.append(element(name).content.cloneNode(true));
  return place;
}

/** Returns the function that shows a line's news: a bad input, a problem, progress, or a hint. */
export function statusLine(place) {
  const [alert, status, progress, button] = fromTemplate(place, "status-line").children;
  return (answers, { invalid, hint = "" } = {}) => {
    const problem = answers.find((answer) => answer.problem)?.problem;
    const pending = !invalid && !problem && answers.find((answer) => answer.isPending);
    const isUploading = pending && pending.share < 1;
    const fault = invalid ?? problem;
    write(alert, fault && !fault.isUnfinished ? plain(fault.message) : "");
    if (fault) write(status, fault.isUnfinished ? fault.message : "");
    else write(status, pending ? (isUploading ? "Uploading…" : "Working…") : hint);
    progress.hidden = !pending;
    if (isUploading) progress.value = pending.share;
    else progress.removeAttribute("value");

    const code = problem?.body?.status;
    button.hidden = Boolean(invalid) || !problem || [400, 413, 415, 422].includes(code);
    write(button, code === 401 ? "Enter the key" : "Try again");
    button.onclick = async () => {
      if (code !== 401 || (await askForKey())) Answer.retry();
    };
  };
}

export function markInvalid(panel, invalid) {
  for (const input of panel.querySelectorAll("input[type=text]")) {
    input.setAttribute("aria-invalid", input === invalid?.input && !invalid.isUnfinished);
  }
}

/** Dims what does not answer the present question. */
export function markStale(place, answer) {
  place.classList.toggle("stale", !answer.current);
  place.setAttribute("aria-busy", answer.isPending);
}

export function showFigure(place, answer) {
  markStale(place, answer);
  redraw(place, answer.value, () => {
    const address = answer.value && URL.createObjectURL(answer.value);
    for (const image of place.querySelectorAll("img")) {
      URL.revokeObjectURL(image.src);
      if (address) image.src = address;
      else image.removeAttribute("src");
    }
  });
}

/** Fills a table. A row's first cell names it, and a cell is text or an estimate's two texts. */
export function showTable(table, headings, rows) {
  const line = (cells) => {
    const row = made("tr");
    row.append(...cells);
    return row;
  };
  const cell = (content) => {
    const filled = made("td", { textContent: content.value ?? content });
    if (content.limits) filled.append(" ", made("small", { textContent: content.limits }));
    return filled;
  };
  table.createTHead().replaceChildren(line(headings.map((textContent) => made("th", { scope: "col", textContent }))));
  (table.tBodies[0] ?? table.createTBody()).replaceChildren(
    ...rows.map(([textContent, ...rest]) => line([made("th", { scope: "row", textContent }), ...rest.map(cell)])),
  );
}

/** An Estimate that has no notes of its own, as a table's cell. */
export const asCell = (value, written) => estimate({ value }, "value", written);

export function showNotes(list, notes) {
  const messages = [...new Set(notes.map((note) => plain(note.message)))];
  redraw(list, messages.join(), () =>
    list.replaceChildren(...messages.map((textContent) => made("li", { textContent }))),
  );
}

/** Calls `step(1)` for the Up key and `step(-1)` for Down. */
export function onArrows(input, step) {
  input.onkeydown = (event) => {
    const way = { ArrowUp: 1, ArrowDown: -1 }[event.key];
    if (!way) return;
    event.preventDefault();
    step(way);
  };
}

/** The next round percentage: by ones, or for a prevalence near 0 or 100, by its leading digit. */
function stepped(value, way, isPrevalence) {
  const nudged = value + way * 1e-9;
  const fromEnd = Math.min(nudged, 100 - nudged);
  const size = isPrevalence ? 10 ** Math.min(0, Math.floor(Math.log10(fromEnd > 1e-6 ? fromEnd : 0.1))) : 1;
  const next = Number(((way > 0 ? Math.ceil(nudged / size) : Math.floor(nudged / size)) * size).toPrecision(12));
  const isAllowed = isPrevalence ? next > 0 && next < 100 : next >= 0 && next <= 100;
  return isAllowed ? next : value;
}

/** Ties a percentage to the arrow keys and to the slider after it. Returns what places the slider. */
export function percentage(input, onChange) {
  const slider = input.nextElementSibling;
  const isOdds = "odds" in slider.dataset; // a log-odds scale leaves room for rare conditions
  const shown = () => parsed((input.value || input.placeholder).replace("%", ""));
  const set = (value) => {
    input.value = value;
    onChange();
  };
  const fromSlider = () =>
    isOdds ? Number((100 / (1 + Math.exp(-slider.valueAsNumber))).toPrecision(3)) : slider.valueAsNumber;
  if (isOdds) Object.assign(slider, { min: -9.2, max: 4.6, step: 0.05, value: 0 });
  slider.oninput = () => set(fromSlider());
  input.oninput = onChange;
  onArrows(input, (way) => set(stepped(Math.min(Math.max(shown(), 0), 100) || 0, way, isOdds)));
  return () => {
    const value = shown();
    if (!(value >= 0 && value <= 100)) return;
    slider.setAttribute("aria-valuetext", `${value}%`);
    if (value === fromSlider()) return; // moving it again would undo a key's small step
    slider.value = isOdds ? Math.max(-99, Math.min(99, Math.log(value / (100 - value)))) : value;
  };
}
