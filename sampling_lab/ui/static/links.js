// @ts-check
// Links within the app, followed without loading the app again.

/** Whether a click asks for this tab, and not for a new one. */
export const isPlain = (/** @type {MouseEvent} */ event) =>
  !(event.ctrlKey || event.metaKey || event.shiftKey);

/**
 * Another experiment of the lesson on screen is a matter for its page, which knows the visitor's network.
 * Any other link is followed as Forward would follow it. `st.switch_page` would leave an entry in the
 * history with the old path and the new settings, and so break Back.
 * @param {any} host
 * @param {string} link
 */
export function follow(host, link) {
  if (link.startsWith(`${host.data.lesson}?experiment=`)) return host.setTriggerValue("go", link);
  if (new URL(link, location.href).href !== location.href) history.pushState({}, "", link);
  dispatchEvent(new PopStateEvent("popstate"));
}
