// What a reload should bring back lives after the `#`, as `#PATH?NAME=VALUE`. Pasted text never does.

// The address of the view that is open.
let current = null;

export function readAddress() {
  current = location.hash;
  const [, path, query] = current.match(/^#?([^?]*)\??(.*)$/);
  return { path: path.split("/").map(decoded), values: new URLSearchParams(query) };
}

// Unlike `decodeURIComponent`, this accepts a stray `%`.
const decoded = (text) => new URLSearchParams(`part=${text}`).get("part");

// A value that is null or undefined is left out.
export function addressOf(path, values = {}) {
  const query = String(new URLSearchParams(Object.entries(values).filter(([, value]) => value != null)));
  return query ? `#${path}?${query}` : `#${path}`;
}

// It changes the current step of the browser's history, so that Back leaves the view.
export function keepAddress(address) {
  // After a click on a link, the old view lives on until `hashchange`. Its timers must not undo the click.
  if (location.hash !== current || address === current) return;
  history.replaceState(null, "", address);
  current = location.hash;
}
