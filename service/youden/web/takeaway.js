// Downloads and the curl command, for the call whose results are on the screen.

import { Answer } from "./answer.js";
import { curl, post } from "./api.js";
import { fromTemplate, made, statusLine, write } from "./widgets.js";

const LONGEST_PART = 40; // of a file's name, in characters

/** Words that any system takes in a file's name. */
function fileName(parts) {
  const words = (part) => [...part.replace(/[^\p{L}\p{M}\p{N}_]+/gu, "-")].slice(0, LONGEST_PART).join("");
  return parts.map(words).join("-").replace(/-+/g, "-").replace(/^-|-$/g, "");
}

function save(blob, download) {
  const link = made("a", { download, href: URL.createObjectURL(blob) });
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

/** Returns the function that offers a call, whose downloads are named for `parts`, or none. */
export function takeaway(place, onChange) {
  fromTemplate(place, "takeaway");
  const [command, copy] = [place.querySelector("pre"), place.querySelector(".copy")];
  const buttons = place.querySelectorAll("[data-type]");
  const showStatus = statusLine(place.querySelector(".status"));
  const download = new Answer(onChange);
  let offered = "";
  let wanted = null; // the button of a download that has not come yet
  let isCopied = false;

  for (const button of buttons) {
    button.onclick = () => {
      wanted = button;
      download.withdraw();
      onChange();
    };
  }
  copy.onclick = async () => {
    getSelection().selectAllChildren(command);
    // Only HTTPS and localhost have navigator.clipboard.
    await (navigator.clipboard?.writeText(command.textContent) ?? document.execCommand("copy"));
    isCopied = true;
    onChange();
  };

  return (call, parts) => {
    const asked = JSON.stringify([call, parts]);
    if (asked !== offered) [offered, wanted, isCopied] = [asked, null, false];
    if (wanted) {
      const { type, extension } = wanted.dataset;
      const name = fileName(extension === "html" ? [...parts, "report"] : parts);
      download.ask(type, async (transfer) => {
        save(await post(call, transfer, type), `${name}.${extension}`);
        wanted = null;
      });
    } else download.withdraw();

    for (const button of [...buttons, copy]) button.disabled = !call;
    if (call) {
      place.querySelector("[data-extension=html]").hidden = call.endpoint !== "report";
      place.querySelector("[data-extension=csv]").hidden = call.endpoint === "report";
    }
    write(command, call ? curl(call) : "");
    write(copy, isCopied ? "Copied" : "Copy the curl call");
    showStatus([download]);
  };
}
