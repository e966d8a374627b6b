// The measures of one test: six tiles and a table of cases.

import { count, estimate, percent, ratio } from "./numbers.js";
import { fromTemplate, markStale, write } from "./widgets.js";

const POPULATION = 100_000;
const FEWEST_IN_A_CLASS = 100; // so that whole cases still show the rates
const LARGEST_POPULATION = 1e12;
const BLANK = "–";

/** The same rates, written as whole cases that add up. */
function scaledUp({ sensitivity, specificity }, prevalence) {
  const rarer = Math.min(prevalence, 1 - prevalence) || 1;
  const enough = 10 ** Math.ceil(Math.log10(FEWEST_IN_A_CLASS / rarer) - 1e-9);
  const population = Math.min(Math.max(POPULATION, enough), LARGEST_POPULATION);
  const positives = Math.round(population * prevalence);
  const negatives = population - positives;
  const [tp, tn] = [Math.round(positives * sensitivity.value), Math.round(negatives * specificity.value)];
  return {
    caption: `Of ${count(population)} cases at a prevalence of ${Number((100 * prevalence).toPrecision(12))}%`,
    cells: { tp, tn, fn: positives - tp, fp: negatives - tn },
  };
}

/** The reply's own counts. Sums of weights are rounded first, so that the totals add up. */
function counted({ confusion_matrix: matrix }, isWeighted) {
  const values = Object.values(matrix);
  const scale = 10 ** Math.max(0, 3 - Math.floor(Math.log10(Math.max(...values) || 1)));
  const rounded = Object.entries(matrix).map(([name, value]) => [name, Math.round(value * scale) / scale]);
  return { caption: `The cases in the file${isWeighted ? ", weighted" : ""}`, cells: Object.fromEntries(rounded) };
}

/** Returns the function that shows an Answer of {reply, prevalence, isWeighted}. */
export function outcome(place) {
  fromTemplate(place, "outcome");
  return (answer) => {
    const { reply, prevalence, isWeighted } = answer.shown ?? {};
    markStale(place, answer);
    for (const tile of place.querySelectorAll("[data-measure]")) {
      const name = tile.dataset.measure;
      const shown = reply && estimate(reply, name, name.startsWith("lr_") ? ratio : percent);
      const [value, , limits] = tile.querySelectorAll("dd");
      write(value, shown?.value ?? BLANK);
      write(limits, shown?.limits ? `95% CI ${shown.limits}` : "");
    }
    let table = { caption: "Cases" };
    if (reply && prevalence !== undefined) table = scaledUp(reply, prevalence);
    else if (reply) table = counted(reply, isWeighted);
    write(place.querySelector("caption"), table.caption);
    for (const cell of place.querySelectorAll("[data-cell]")) {
      const names = cell.dataset.cell.split(" ");
      write(cell, table.cells ? count(names.reduce((sum, name) => sum + table.cells[name], 0)) : BLANK);
    }
  };
}
