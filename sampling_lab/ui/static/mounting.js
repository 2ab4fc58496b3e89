// Puts a piece of our own interface into a Streamlit component.

import { element } from "./parts.js";

export const styles = (href) =>
  new Promise((done) =>
    document.head.append(element("link", { rel: "stylesheet", href, onload: done, onerror: done })),
  );

const formStyles = styles(new URL("forms.css", import.meta.url));

/** Streamlit's notice of a lost connection takes the keyboard in mid-word. Our parts go on without it. */
export async function closeConnectionNotice(dialog) {
  if (dialog?.role !== "dialog" || dialog.querySelector("h2")?.textContent !== "Connection error")
    return false;
  await null; // React must finish opening it,
  dialog.querySelector("[aria-label=Close]").click();
  await null; // and closing it.
  return true;
}

async function keepKeyboard({ target, relatedTarget }) {
  if (await closeConnectionNotice(relatedTarget)) target.focus({ preventScroll: true });
}

/** A base for what is mounted. Listeners that take its `signal` end with it. */
export class Part {
  root = element("div", { class: "lab-forms", "data-own-keys": "", onfocusout: keepKeyboard });
  #life = new AbortController();
  signal = this.#life.signal;

  /** @type {(data: any) => unknown} */
  open() {}
  /** @type {(data: any) => unknown} */
  update() {}

  destroy() {
    this.#life.abort();
    this.root.remove();
  }
}

/** Streamlit calls again whenever the data or the theme changes. The part stays. */
export async function mountPart(host, Kind, ...needs) {
  await Promise.all([formStyles, ...needs]);
  const parent = host.parentElement;
  if (!parent.isConnected) return;
  const isNew = !parent.mounted?.root.isConnected;
  if (isNew) parent.append((parent.mounted = new Kind()).root);
  const part = Object.assign(parent.mounted, { host });
  // Streamlit's theme can differ from the system's; its text colour tells which one is on.
  const [red] = getComputedStyle(parent).color.match(/[\d.]+/);
  part.root.style.colorScheme = red > 128 ? "dark" : "light";
  if (isNew) part.open(host.data);
  part.update(host.data);
}
