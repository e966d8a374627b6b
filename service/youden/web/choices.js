// The form that says which of a file's columns is which.

import { Invalid, readNumber } from "./numbers.js";
import { element, made, redraw, write } from "./widgets.js";

const LIKELY_LABEL = /^(label|class|outcome|target|truth|diagnosis|y|y_true)$/i;
const LIKELY_SCORE = /^(score|prob|probability|risk|y_score|y_prob|y_pred)$/i;
const DESIGN = ["weight_column", "frequency_column", "cluster_column", "time_column"];
export const form = element("columns");
const fields = form.elements;

/** Keeps the choice if it is still on offer. */
function fill(select, names, blank, otherwise = "") {
  const chosen = names.includes(select.value) ? select.value : otherwise;
  const blanks = blank === null ? [] : [new Option(blank, "")];
  select.replaceChildren(...blanks, ...names.map((name) => new Option(name, name)));
  select.value = chosen;
}

function likeliest(columns, pattern, candidates) {
  const named = columns.find(({ name }) => pattern.test(name.trim()));
  return (named ?? (candidates.length === 1 ? candidates[0] : undefined))?.name;
}

function otherScore(name) {
  const row = element("other-score").content.firstElementChild.cloneNode(true);
  row.querySelector("input").value = row.querySelector("span").textContent = name;
  row.querySelector("select").setAttribute("aria-label", `On ${name}, positives score`);
  return row;
}

export function clearChoices() {
  form.reset();
  for (const select of form.querySelectorAll("[data-filled]")) select.replaceChildren();
}

/** Offers what a reply of `columns` lists. */
export function offerColumns(table) {
  redraw(form, table, () => {
    const columns = table.columns.filter(({ kind }) => !["list", "struct", "empty"].includes(kind));
    const numeric = columns.filter(({ kind }) => kind === "number");
    const [names, numbers] = [columns, numeric].map((some) => some.map(({ name }) => name));
    const label = likeliest(columns, LIKELY_LABEL, columns.filter(({ values }) => values?.length === 2));
    const score = likeliest(columns, LIKELY_SCORE, numeric.filter(({ name }) => name !== label));
    fill(fields.sheet, table.sheets, null, table.sheet);
    fill(fields.label_column, names, "Choose…", label);
    fill(fields.score_column, names, "Choose…", score);
    fill(fields.group_by, names, "nothing");
    for (const name of DESIGN) fill(fields[name], name === "cluster_column" ? names : numbers, "none");
    element("other-scores").replaceChildren(...numbers.map(otherScore));
  });
}

/** Offers the true class's values. `found` is {labels, positive}, once it is known. */
export function offerClasses(found) {
  const select = fields.positive_label;
  const blank = found?.positive ? `${found.positive} (auto)` : "Choose…";
  redraw(select, found, () => fill(select, found?.labels ?? [], blank));
}

/** Each other score's row, with what is chosen in it. */
function otherScores() {
  return [...element("other-scores").children].map((row) => {
    const { value: name, checked } = row.querySelector("input");
    const isTaken = name === fields.score_column.value || name === fields.label_column.value;
    return { row, name, isTaken, isChosen: checked && !isTaken, direction: row.querySelector("select").value };
  });
}

/** The choices, as a table's options. With other scores, they are those of `compare-many`. */
export function chosen() {
  const named = [...form.querySelectorAll("select[name]")].filter(({ value }) => value);
  const options = Object.fromEntries(named.map(({ name, value }) => [name, value]));
  const others = otherScores().filter(({ isChosen }) => isChosen);
  if (!others.length || !options.score_column) return options;
  const { score_column: name, direction, ...rest } = options;
  const scores = [{ name, direction }, ...others];
  const namesOf = (some) => some.map((score) => score.name);
  return { ...rest, score_columns: namesOf(scores), lower: namesOf(scores.filter((score) => score.direction)) };
}

export function chosenHorizon() {
  if (!fields.time_column.value) return undefined;
  const horizon = readNumber(fields.horizon);
  if (horizon < 0) throw new Invalid(fields.horizon, "type a time of 0 or more.");
  return horizon;
}

/** Shows the parts of the form that apply, and names the choices that a closed part hides. */
export function showChoices(hasColumns) {
  const hasSheets = fields.sheet.length > 0;
  form.hidden = !hasColumns && !hasSheets;
  for (const field of fields) field.disabled = !hasColumns && field !== fields.sheet;
  fields.sheet.parentElement.hidden = !hasSheets;
  element("horizon-field").hidden = !fields.time_column.value;
  const others = otherScores();
  for (const { row, isTaken, isChosen } of others) {
    row.hidden = isTaken;
    row.querySelector("select").hidden = !isChosen;
  }
  element("compare").hidden = others.every(({ isTaken }) => isTaken);
  write(element("compared"), others.filter(({ isChosen }) => isChosen).map(({ name }) => name).join(", "));
  write(element("design"), DESIGN.map((name) => fields[name].value).filter(Boolean).join(", "));
}
