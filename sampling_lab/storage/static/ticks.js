// The experiments that have been played to their end.

import { inOrder, isText, Log, newEntry } from "./log.js";

export const log = new Log("sampling-lab-ticks", { tick: (entry) => isText(entry.experiment) });

/** By id, the latest last. */
export const ticked = () => inOrder(log.entries.values()).map(({ experiment }) => experiment);

export async function tick(experiment) {
  await log.ready;
  if (ticked().at(-1) === experiment) return;
  const earlier = [...log.entries.values()].filter((entry) => entry.experiment === experiment);
  log.append([newEntry("tick", { experiment })], earlier);
}

/** Returns how many experiments got a tick. */
export function merge(entries) {
  const before = new Set(ticked());
  log.bring(entries.filter(({ experiment }) => !before.has(experiment)));
  return new Set(ticked()).size - before.size;
}
