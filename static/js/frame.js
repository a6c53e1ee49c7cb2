// In another site's frame the owner cookie is not kept, so a token of the frame's own stands in for it.
import { readLocal, writeLocal } from "./storage.js";

const TOKEN_KEY = "frame-token";
const HAS_EDITS_KEY = "frame-has-edits";
const createToken = () => Array.from(crypto.getRandomValues(new Uint8Array(16)), (byte) => byte.toString(16).padStart(2, "0")).join("");

export const frameToken = window === top ? null : (readLocal(TOKEN_KEY) ?? createToken());

// The link hands the frame's tables over to the browser's own list. A fragment is never sent to a server.
function showTablesLink() {
  const link = document.getElementById("frame-tables");
  if (link) Object.assign(link, { hash: `claim=${frameToken}`, hidden: false });
}

export function recordFrameEdit() {
  if (!frameToken) return;
  writeLocal(HAS_EDITS_KEY, "1");
  showTablesLink();
}

if (frameToken) writeLocal(TOKEN_KEY, frameToken);
if (frameToken && readLocal(HAS_EDITS_KEY)) showTablesLink();
