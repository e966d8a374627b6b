// The second tab: what a test's two rates, or a paper's 2×2 table, mean at a prevalence.

import { Answer, PAUSE_FOR, pause } from "./answer.js";
import { post } from "./api.js";
import { attempt, estimate, percent, ratio, readCount, readShare, signed } from "./numbers.js";
import { outcome } from "./outcome.js";
import { takeaway } from "./takeaway.js";
import { SVG, element, markInvalid, markStale, percentage, showFigure, showTable, statusLine } from "./widgets.js";

const MEASURES = [
  ["sensitivity", "Sensitivity", percent],
  ["specificity", "Specificity", percent],
  ["ppv", "PPV", percent],
  ["npv", "NPV", percent],
  ["lr_positive", "LR+", ratio],
  ["lr_negative", "LR−", ratio],
  ["diagnostic_odds_ratio", "Diagnostic odds ratio", ratio],
  ["false_positive_rate", "False positive rate", percent],
  ["false_negative_rate", "False negative rate", percent],
  ["accuracy", "Accuracy", percent],
  ["balanced_accuracy", "Balanced accuracy", percent],
  ["prevalence", "Prevalence", percent],
  ["predicted_prevalence", "Called positive", percent],
  ["youden_j", "Youden's J", signed],
  ["f1", "F1", signed],
  ["mcc", "Matthews' correlation", signed],
  ["cohen_kappa", "Cohen's kappa", signed],
  ["lift", "Lift", ratio],
];
const CELLS = ["tp", "fp", "fn", "tn"];
const panel = element("calculator-panel");
const rates = ["sensitivity", "specificity", "prevalence"].map((name) => element(`given-${name}`));
const sliders = [...rates, element("table-prevalence")].map((input) => percentage(input, calculate));
const state = { predicted: new Answer(calculate), figure: new Answer(calculate), measured: new Answer(calculate) };
const showStatus = statusLine(element("calculator-status"));
const showOutcome = outcome(panel.querySelector(".outcome"));
const offer = takeaway(panel.querySelector(".takeaway"), calculate);

function callOfRates() {
  const [sensitivity, specificity, prevalence] = rates.map((input) => readShare(input));
  return { endpoint: "predictive-values", options: { sensitivity, specificity, prevalence } };
}

function callOfTable() {
  const counts = CELLS.map((name) => [name, readCount(element(`given-${name}`))]);
  const box = element("table-prevalence");
  const prevalence = box.value.trim() ? readShare(box, true) : undefined;
  return { endpoint: "measures", options: { confusion_matrix: Object.fromEntries(counts), prevalence } };
}

function askOfRates(call) {
  const { sensitivity, specificity, prevalence } = call.options;
  state.predicted.ask(call, async (transfer) => {
    await pause(PAUSE_FOR.numbers);
    const given = { sensitivity: { value: sensitivity }, specificity: { value: specificity } };
    return { reply: { ...(await post(call, transfer)), ...given }, prevalence };
  });
  state.figure.ask(call, (transfer) => pause(PAUSE_FOR.figure).then(() => post(call, transfer, SVG)));
}

function askOfTable(call) {
  state.measured.ask(call, (transfer) => pause(PAUSE_FOR.numbers).then(() => post(call, transfer)));
}

/** Asks what the boxes now call for, and shows what is known. */
export function calculate() {
  const isTable = element("from-table").checked;
  const { value: call, invalid } = attempt(isTable ? callOfTable : callOfRates);
  if (call && !isTable) askOfRates(call);
  else for (const answer of [state.predicted, state.figure]) answer.forget();
  if (call && isTable) askOfTable(call);
  else state.measured.forget();
  render(isTable, call, invalid);
}

function render(isTable, call, invalid) {
  const { predicted, figure, measured } = state;
  for (const part of panel.querySelectorAll("[data-from]")) part.hidden = isTable !== (part.dataset.from === "table");
  markInvalid(panel, invalid);
  showStatus([predicted, measured, figure], { invalid });
  showOutcome(predicted);
  showFigure(element("calculator-figure"), figure);

  const reply = measured.shown;
  const rows = MEASURES.map(([field, name, written]) => {
    const { value, limits } = reply ? estimate(reply, field, written) : { value: "–", limits: "" };
    return [name, value, limits];
  });
  showTable(element("all-measures"), ["Measure", "Value", "95% CI"], rows);
  markStale(element("all-measures"), measured);
  if (measured.current && call.options.prevalence === undefined) {
    const own = measured.current.prevalence.value;
    element("table-prevalence").placeholder = own === null ? "" : percent(own).replace("%", "");
  }
  for (const place of sliders) place();
  offer(call, [isTable ? "2x2 table" : "predictive values"]);
}

for (const input of panel.querySelectorAll("[type=radio], #given-table input")) input.oninput = calculate;
