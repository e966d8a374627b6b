// The tabs, and the ways that a file arrives.

import { calculate } from "./calculator.js";
import { sampleFile } from "./sample.js";
import { open } from "./study.js";
import { element } from "./widgets.js";

const tabs = [element("file-tab"), element("calculator-tab")];

function select(chosen) {
  for (const tab of tabs) {
    tab.ariaSelected = tab === chosen;
    tab.tabIndex = tab === chosen ? 0 : -1;
    element(tab.getAttribute("aria-controls")).hidden = tab !== chosen;
  }
  if (chosen === tabs[1]) calculate();
}

for (const [index, tab] of tabs.entries()) {
  tab.onclick = () => select(tab);
  tab.onkeydown = ({ key }) => {
    const next = tabs[{ ArrowLeft: 1 - index, ArrowRight: 1 - index, Home: 0, End: 1 }[key]];
    next?.focus();
    next?.click();
  };
}

function receive(file, isSample = false) {
  if (!file) return;
  // The curl call reads the file from disk, where the sample is not until it is saved.
  element("save-sample").hidden = !isSample;
  select(tabs[0]);
  open(file);
}

const sample = sampleFile();
Object.assign(element("save-sample"), { href: URL.createObjectURL(sample), download: sample.name });
element("sample").onclick = () => receive(sample, true);
element("choose").onclick = () => element("file").click();
element("file").onchange = ({ target }) => {
  receive(target.files[0]);
  target.value = ""; // so that the same file can be chosen again after an edit
};

// The whole window takes a drop, since a near miss would otherwise open the file in its place.
for (const type of ["dragover", "dragleave", "drop"]) {
  addEventListener(type, (event) => {
    if (!event.dataTransfer.types.includes("Files")) return;
    event.preventDefault();
    element("drop").classList.toggle("dragged", type === "dragover");
    if (type === "drop") receive(event.dataTransfer.files[0]);
  });
}
