// A click is lost if its target is redrawn or moved while the button is down. So such work waits for the click.

let press = null;

export const clickEnded = () => press?.promise;

function release() {
  // The `click` event follows in the same task.
  if (press) setTimeout(press.resolve);
  press = null;
}

addEventListener("pointerdown", ({ button }) => button === 0 && (press ??= Promise.withResolvers()), { capture: true });
for (const ending of ["pointerup", "pointercancel", "contextmenu"]) addEventListener(ending, release, { capture: true });
// The button may have been let go where the page could not see it.
addEventListener("pointermove", ({ buttons }) => buttons || release());
addEventListener("keydown", release);
addEventListener("blur", release);
