// Web Storage, which a browser may deny to a page in another site's frame. Such a page starts afresh each time.
function readItem(storageName, key) {
  try {
    return window[storageName].getItem(key);
  } catch {
    return null;
  }
}

function writeItem(storageName, key, value) {
  try {
    window[storageName].setItem(key, value);
  } catch {}
}

export const readSession = (key) => readItem("sessionStorage", key);
export const writeSession = (key, value) => writeItem("sessionStorage", key, value);
export const readLocal = (key) => readItem("localStorage", key);
export const writeLocal = (key, value) => writeItem("localStorage", key, value);
