// A lecture's file gives its scenes no ids. This browser does, and follows each scene through edits.

import { keepMemo, memo } from "../storage/drafts.js";
import { printOf } from "../storage/log.js";

const MOST_GONE = 200; // removed scenes that are known again if they come back

/**
 * Each of `scenes` is the prints of its fields. It is the known scene with which it shares most, if that
 * is at least half of either's. Returns the ids.
 */
export function sceneIds(lecture, scenes) {
  const name = `scenes ${lecture}`;
  const known = memo(name) ?? [];
  const candidates = scenes.flatMap((prints, place) =>
    known.flatMap(([id, old]) => {
      const shared = prints.filter((print) => old.includes(print)).length;
      const likeness = shared / (prints.length + old.length);
      return 2 * shared >= Math.min(prints.length, old.length) ? [{ place, id, likeness }] : [];
    }),
  );
  const ids = scenes.map(() => "");
  for (const { place, id } of candidates.sort((a, b) => b.likeness - a.likeness))
    if (!ids[place] && !ids.includes(id)) ids[place] = id;
  const gone = known.filter(([id]) => !ids.includes(id));
  // Another device makes the same first id, so that a draft in a backup finds its scene.
  scenes.forEach((prints, place) => {
    let id = printOf(String(prints));
    while (ids.includes(id) || gone.some(([other]) => other === id)) id = printOf(id);
    ids[place] ||= id;
  });
  keepMemo(name, [...ids.map((id, place) => [id, scenes[place]]), ...gone.slice(0, MOST_GONE)]);
  return ids;
}
