// The first tab's tables: several scores ranked and compared, and each group's results.

import { area, count, estimate, pValue, percent, signed } from "./numbers.js";
import { asCell, element, redraw, showNotes, showTable, write } from "./widgets.js";

const MOST_GROUPS = 200;
const MOST_PAIRS = 45; // those of ten scores
const BLANK = { value: "–", limits: "\u00a0" }; // as high as a value, so that the table stays still

const keyOf = ({ key }) => Object.values(key)[0];
const nameOf = (group) => keyOf(group) ?? "(missing)";
const firstOf = (most, { length }) => (length > most ? ` These are the first ${most} of ${count(length)}.` : "");

export function showComparison(comparison) {
  element("comparison").hidden = element("pairs-part").hidden = !comparison;
  if (!comparison) return;
  redraw(element("comparison"), comparison, () => {
    const { estimates, differences, omnibus } = comparison;
    const ranked = estimates.map(({ name, estimate: found }) => [name, ...Object.values(asCell(found, area))]);
    showTable(element("ranking"), ["Score", "AUC", "95% CI"], ranked);
    const p = pValue(omnibus.p_value);
    write(element("omnibus"), omnibus.p_value === null ? "" :
      `The test that all these AUCs are equal gives p ${p.startsWith("<") ? p : `= ${p}`}.`);
    const pairs = differences.slice(0, MOST_PAIRS).map(({ name, baseline, difference, p_value_adjusted }) => [
      `${name} minus ${baseline}`, asCell(difference, signed), pValue(p_value_adjusted),
    ]);
    showTable(element("pairs"), ["Pair", "Difference, 95% CI", "p"], pairs);
    const allowance = "Each interval is for its own pair, and each p allows for the number of pairs.";
    write(element("pairs-note"), differences.length > 1 ? allowance + firstOf(MOST_PAIRS, differences) : "");
  });
}

/** `point` is the Answer of the measures at the threshold. */
export function showGroups(overview, options, point) {
  const groups = (overview?.report ?? overview?.comparison)?.groups;
  element("groups").hidden = !groups;
  if (!groups) return;
  redraw(element("groups"), point.current ?? overview, () => {
    const shown = groups.slice(0, MOST_GROUPS);
    const scores = overview.comparison?.estimates.map(({ name }) => name);
    const measured = new Map(point.current?.reply.groups?.map((group) => [keyOf(group), group.result]));
    const rates = overview.report?.measures ? ["Sensitivity", "Specificity"] : [];
    const rows = shown.map((group) => {
      const { n_positive, n_negative, auc, estimates } = group.result;
      const areas = scores
        ? scores.map((name) => asCell(estimates.find((one) => one.name === name).estimate, area))
        : [estimate(auc, "auc", area)];
      const measures = measured.get(keyOf(group));
      const atThreshold = rates.map((rate) => (measures ? estimate(measures, rate.toLowerCase(), percent) : BLANK));
      return [nameOf(group), ...areas, ...atThreshold, count(n_positive), count(n_negative)];
    });
    const ofAreas = scores?.map((name) => `AUC of ${name}`) ?? ["AUC"];
    showTable(element("group-table"), [options.group_by, ...ofAreas, ...rates, "Positive", "Negative"], rows);

    const when = point.current && !measured.size ? "come when a threshold is set above" : "are at the threshold above";
    const ofRates = rates.length ? ` Sensitivity and specificity ${when}.` : "";
    write(element("groups-note"), `Under each value is its 95% CI.${ofRates}${firstOf(MOST_GROUPS, groups)}`);
    const lopsided = shown.filter(({ result }) => !result.n_positive || !result.n_negative);
    const names = lopsided.map((group) => `“${nameOf(group)}”`).join(", ");
    showNotes(element("group-notes"), names ? [{ message: `A group without both classes has no AUC: ${names}.` }] : []);
  });
}
