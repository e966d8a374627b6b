// Calls to the public API. A call is {endpoint, options, file}; without a file, it is JSON.

const JSON_TYPE = "application/json";
const FILE_TYPE = "application/octet-stream"; // the server tells the format from the bytes
let key = "";
let keyPrompt = null;
let wasKeyDeclined = false;

/** A refusal, in words for someone who has never heard of HTTP. */
export class Problem extends Error {
  constructor(body) {
    const advice = body.remedy === "charset" ? " Save the file again as CSV UTF-8." : "";
    super(body.status === 401 ? "This server needs an API key." : (body.reason ?? body.detail) + advice);
    this.body = body;
  }
}

function address({ endpoint, options, file }) {
  const url = new URL(`v1/${endpoint}`, location.href);
  url.username = url.password = "";
  for (const [name, values] of Object.entries(file ? options : {})) {
    for (const value of [values ?? []].flat()) url.searchParams.append(name, value);
  }
  return url.href;
}

// XMLHttpRequest, because fetch does not report an upload's progress.
function send(call, accept, { signal, onProgress }) {
  return new Promise((resolve, reject) => {
    signal.throwIfAborted();
    const request = new XMLHttpRequest();
    request.open("POST", address(call));
    request.responseType = "blob";
    request.setRequestHeader("Accept", accept);
    request.setRequestHeader("Content-Type", call.file ? FILE_TYPE : JSON_TYPE);
    if (key) request.setRequestHeader("Authorization", `Bearer ${key}`);
    if (call.file) request.upload.onprogress = (event) => onProgress(event.loaded / event.total);
    request.onload = () => resolve(request);
    request.onabort = () => reject(signal.reason);
    request.onerror = () => {
      const otherwise = call.file ? ", or the file has changed since it was chosen" : "";
      reject(new Error(`The server could not be reached${otherwise}.`));
    };
    signal.addEventListener("abort", () => request.abort());
    request.send(call.file ?? JSON.stringify(call.options));
  });
}

/** Whether a key was given. Calls that are refused together share one prompt. */
export function askForKey() {
  keyPrompt ??= new Promise((resolve) => {
    const dialog = document.querySelector("#key-dialog");
    dialog.querySelector("#key-hint").textContent = key
      ? "That key was refused. Try another."
      : "The key is forgotten when you leave this page.";
    dialog.returnValue = "";
    dialog.onclose = () => {
      wasKeyDeclined = !dialog.returnValue;
      if (!wasKeyDeclined) key = dialog.querySelector("#key").value;
      keyPrompt = null;
      resolve(!wasKeyDeclined);
    };
    dialog.showModal();
    dialog.querySelector("#key").select();
  });
  return keyPrompt;
}

/** The parsed reply, or a Blob when `accept` is not JSON. `transfer` is {signal, onProgress}. */
export async function post(call, transfer, accept = JSON_TYPE) {
  const keySent = key;
  const { status, response } = await send(call, accept, transfer);
  if (status === 200) return accept === JSON_TYPE ? JSON.parse(await response.text()) : response;
  if (status === 401 && (key !== keySent || (!wasKeyDeclined && (await askForKey())))) {
    return post(call, transfer, accept);
  }
  if (response?.type === "application/problem+json") {
    throw new Problem(JSON.parse(await response.text()));
  }
  if (status === 413) throw new Error("The file is larger than a proxy in front of the server allows.");
  throw new Error(`The server, or a proxy in front of it, answered with status ${status}.`);
}

/** The call as a shell command. It names the key's variable, never the key. */
export function curl(call) {
  const quoted = (text) => `'${text.replaceAll("'", "'\\''")}'`;
  return [
    `curl ${quoted(address(call))}`,
    key && '-H "Authorization: Bearer $YOUDEN_API_KEY"',
    `-H 'Content-Type: ${call.file ? FILE_TYPE : JSON_TYPE}'`,
    `--data-binary ${quoted(call.file ? `@./${call.file.name}` : JSON.stringify(call.options))}`,
  ].filter(Boolean).join(" \\\n  ");
}
