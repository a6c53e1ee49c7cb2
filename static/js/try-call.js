// Sends the API page's examples and shows the answers. A call that needs an upload uses that of the upload example.
const PLACEHOLDER = "{dataset}";

// Points the calls that need an upload at `dataset`, or with no argument back at the placeholder.
function setUpload(dataset) {
  for (const { elements } of document.querySelectorAll("[data-needs-upload]")) {
    elements.path.value = elements.path.defaultValue.replace(PLACEHOLDER, dataset?.id ?? PLACEHOLDER);
    elements.token.value = dataset?.delete_token ?? "";
  }
}

function createRequest(form) {
  const { body, file, token } = form.elements;
  const request = { method: form.dataset.call, headers: token?.value ? { Authorization: `Bearer ${token.value}` } : {} };
  if (file) {
    request.body = new FormData();
    request.body.append("file", new Blob([file.value]), "example.csv");
  } else if (body) {
    request.body = body.value;
    request.headers["Content-Type"] = "application/json";
  }
  return request;
}

async function sendCall(form) {
  const { path, file } = form.elements;
  const output = form.querySelector("pre");
  if (path.value.includes(PLACEHOLDER)) await sendCall(document.querySelector("[data-call] [name=file]").form);
  output.hidden = false;
  if (path.value.includes(PLACEHOLDER)) {
    output.textContent = "Not sent: it needs an upload, and the upload example failed. Its answer is shown there.";
    return;
  }
  try {
    const response = await fetch(path.value, createRequest(form));
    const text = await response.text();
    const json = text && response.headers.get("Content-Type")?.includes("json") && JSON.parse(text);
    output.textContent = `${response.status} ${response.statusText}\n${json ? JSON.stringify(json, null, 2) : text}`;
    if (response.ok && file) setUpload(json);
    if (response.ok && form.dataset.call === "DELETE") setUpload();
  } catch (error) {
    output.textContent = `No answer: ${error.message}`;
  }
}

addEventListener("submit", (event) => {
  if (!event.target.dataset.call) return;
  event.preventDefault();
  sendCall(event.target);
});
