// What a reload should bring back lives after the `#`, as `#PATH?NAME=VALUE`. Pasted text never does.

export function readAddress() {
  const [, path, query] = location.hash.match(/^#?([^?]*)\??(.*)$/);
  return { path: path.split("/"), values: new URLSearchParams(query) };
}

// A value that is null or undefined is left out.
export function addressOf(path, values = {}) {
  const query = String(new URLSearchParams(Object.entries(values).filter(([, value]) => value != null)));
  return query ? `#${path}?${query}` : `#${path}`;
}

// It changes the current step of the browser's history, so that Back leaves the view.
export function keepAddress(address) {
  if (address !== location.hash) history.replaceState(null, "", address);
}
