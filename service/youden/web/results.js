// The first tab's one render: the state in, the screen out.

import { showChoices } from "./choices.js";
import { area, count, estimate, percent } from "./numbers.js";
import { outcome } from "./outcome.js";
import { showComparison, showGroups } from "./tables.js";
import { takeaway } from "./takeaway.js";
import { element, markInvalid, percentage, showFigure, showNotes, statusLine, write } from "./widgets.js";

const panel = element("file-panel");
const [threshold, slider, prevalence] = ["threshold", "threshold-slider", "prevalence"].map(element);
const showOutcome = outcome(panel.querySelector(".outcome"));
const [showStatus, showFigureStatus, showPointStatus] = ["status", "figure-status", "point-status"].map((id) =>
  statusLine(element(id)),
);

/** The thresholds that the slider stops at. The curve's first is beyond every score. */
export const stopsOf = (report) => report.roc.thresholds.slice(1).sort((a, b) => a - b);

/** For a box, and for a sentence. Going down, a summary's bin ends a hair under a round number. */
function inWords(value, { report, isBinned }, isTyped) {
  const round = Number(value.toPrecision(15));
  if (isBinned && !isTyped && report.direction === "lower" && round > value) return [`< ${round}`, `below ${round}`];
  return [String(value), `${value} or ${report.direction}`];
}

function describe(result, { sheet, horizon }) {
  const { n_positive, n_negative, n_dropped, n_censored, positive_label } = result;
  const parts = [`${count(n_positive)} positive (“${positive_label}”) and ${count(n_negative)} negative cases`];
  if (horizon !== undefined) parts[0] += ` by time ${horizon}`;
  if (sheet) parts[0] += ` in the sheet “${sheet}”`;
  if (n_censored) parts.push(`${count(n_censored)} censored`);
  if (n_dropped) parts.push(`${count(n_dropped)} dropped`);
  return parts.join("; ");
}

function showArea({ report, isBinned }) {
  const { auc, binning_bounds: bounds } = report.auc;
  const { value, limits } = estimate(report.auc, "auc", area);
  write(element("auc"), value);
  write(element("auc-interval"), limits && `95% CI ${limits}`);
  write(element("meaning"), auc.value === null ? "" :
    `A random positive case scores ${report.direction} than a random negative one ` +
    `${percent(auc.value)} of the time, a tie counting half; chance is 50%.`);
  write(element("binned"), !isBinned || !bounds ? "" :
    "So that this large file need not be sent again, its scores were put in fine bins. " +
    `Without them its AUC is between ${(Math.floor(bounds.lower * 1e4) / 1e4).toFixed(4)} and ` +
    `${(Math.ceil(bounds.upper * 1e4) / 1e4).toFixed(4)}, and its best threshold may differ a little. Downloads use every row.`);
}

function showPoint(state, overview, at) {
  const { measures, thresholds, groups } = overview.report;
  const best = measures.threshold_used;
  const { expected } = thresholds;
  write(element("best"),
    `Calling a score of ${inWords(best, overview)[1]} positive gives the highest sensitivity plus specificity in this file` +
    (expected?.sensitivity == null || expected.specificity === null ? ", and will do a little worse on new cases." :
      `; on new cases, expect about ${Math.round(100 * expected.sensitivity)}% sensitivity and ${Math.round(100 * expected.specificity)}% specificity.`));

  const isTyped = state.threshold === "typed";
  if (!isTyped) threshold.value = inWords(state.threshold ?? best, overview)[0];
  if (thresholds.prevalence !== null) prevalence.placeholder = percent(thresholds.prevalence).replace("%", "");
  const stops = stopsOf(overview.report);
  slider.max = stops.length - 1;
  if (!at) return;
  const cut = at.threshold ?? best;
  const above = stops.findIndex((stop) => stop >= cut);
  slider.value = above < 0 ? slider.max : above;
  slider.setAttribute("aria-valuetext", threshold.value);
  write(element("rule"),
    `A case is called positive when its score is ${inWords(cut, overview, isTyped)[1]}.` +
    (groups ? " These measures are of all groups together." : "") +
    (overview.isBinned && isTyped && !groups ? " The figure marks the nearest edge of a bin." : ""));
}

/** The call that gives what is on the screen, and the words that name its downloads. */
function offered({ file, options }, at, sheets) {
  const names = [file.name.replace(/(\.[a-z\d]+)?(\.gz|\.zst)?$/i, ""), ...(sheets.length > 1 ? [options.sheet] : [])];
  if (options.score_columns) {
    return [{ endpoint: "compare-many", file, options }, [...names, options.score_columns.join(" vs ")]];
  }
  // A threshold that was left alone is left out, so that the report says how it was chosen.
  return at ? [{ endpoint: "report", file, options: { ...options, ...at } }, [...names, options.score_column]] : [];
}

/** Returns the render. `onChange` is called when one of its own controls is used. */
export function renderer(onChange) {
  const placePrevalence = percentage(prevalence, onChange);
  const offer = takeaway(panel.querySelector(".takeaway"), onChange);

  return (state, { choice, at, drawFigure }) => {
    const overview = state.overview.current;
    const { report, comparison } = overview ?? {};
    const hasPoint = Boolean(report?.measures);
    write(element("file-name"), state.file.name);
    element("drop").classList.add("filled");
    showChoices(Boolean(state.table.current));
    showStatus([state.table, state.classes, state.summary, state.overview], choice);
    markInvalid(panel, choice.invalid ?? at.invalid);

    element("results").hidden = !overview;
    element("area").hidden = !report;
    element("operating-point").hidden = !hasPoint;
    showComparison(comparison);
    showGroups(overview, choice.whole?.options, state.point);
    showOutcome(state.point);
    showFigure(element("figure"), state.figure);
    if (!overview) return offer();

    if (report) showArea(overview);
    write(element("counts"), describe(report ?? comparison, choice.whole.options));
    // The report's notes of a field are of parts that the page does not show.
    const ofFile = (report?.notes ?? []).filter(({ field }) => !(field in report) || field.startsWith("n_"));
    showNotes(element("notes"), [...(overview.notes ?? []), ...ofFile, ...(report?.auc ?? comparison).notes]);
    showFigureStatus([state.figure]);
    Object.assign(element("draw"), { hidden: !drawFigure, onclick: drawFigure });
    element("figure").classList.toggle("undrawn", Boolean(drawFigure) && !state.figure.value);
    if (hasPoint) showPoint(state, overview, at.value);
    placePrevalence();
    showPointStatus([state.point], at);
    offer(...offered(choice.whole, hasPoint ? at.value : {}, state.table.current.sheets));
  };
}
