// The first tab's tables: several scores ranked and compared, and each group's results.

import { area, count, estimate, pValue, percent, signed } from "./numbers.js";
import { asCell, element, redraw, showNotes, showTable, write } from "./widgets.js";

const MOST_GROUPS = 200;
const MOST_PAIRS = 45; // those of ten scores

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
    write(element("pairs-note"), `Each p allows for the number of pairs.${firstOf(MOST_PAIRS, differences)}`);
  });
}

/** `point` is the Answer of the measures at the threshold. Its groups are in the same order. */
export function showGroups(overview, options, point) {
  const groups = (overview?.report ?? overview?.comparison)?.groups;
  element("groups").hidden = !groups;
  if (!groups) return;
  const measured = point.current?.reply.groups;
  redraw(element("groups"), measured ?? overview, () => {
    const shown = groups.slice(0, MOST_GROUPS);
    const nameOf = ({ key }) => Object.values(key)[0] ?? "(missing)";
    const scores = overview.comparison?.estimates.map(({ name }) => name);
    const rates = overview.report?.measures ? ["sensitivity", "specificity"] : [];
    const rows = shown.map((group, index) => {
      const { n_positive, n_negative, auc, estimates } = group.result;
      const areas = scores
        ? scores.map((name) => asCell(estimates.find((one) => one.name === name).estimate, area))
        : [estimate(auc, "auc", area)];
      const atThreshold = rates.map((rate) => (measured ? estimate(measured[index].result, rate, percent) : "–"));
      return [nameOf(group), count(n_positive), count(n_negative), ...areas, ...atThreshold];
    });
    const headings = scores?.map((name) => `AUC of ${name}`) ?? ["AUC", "Sensitivity", "Specificity"].slice(0, 1 + rates.length);
    showTable(element("group-table"), [options.group_by, "Positive", "Negative", ...headings], rows);
    write(element("groups-note"),
      `Under each value is its 95% CI.${rates.length ? " Sensitivity and specificity are at the threshold above." : ""}` +
      firstOf(MOST_GROUPS, groups));
    const undefinedOnes = shown.flatMap((group) => (group.result.auc?.notes ?? group.result.notes)
      .filter(({ code }) => code === "one_class").map(() => `“${nameOf(group)}”`));
    const message = `A group with only one class has no AUC: ${[...new Set(undefinedOnes)].join(", ")}.`;
    showNotes(element("group-notes"), undefinedOnes.length ? [{ message }] : []);
  });
}
