// Lectures on the shelf. Each is the text of its file, and goes by the title in it.

import { lectureTitle } from "../storage/former.js";
import * as shelf from "../storage/shelf.js";

export const KIND = "lecture";

export function addLecture(text, name = "My lecture") {
  const title = shelf.freeName(KIND, lectureTitle(text) ?? name);
  return shelf.add(KIND, title, text || `lecture: ${title}\nformat: 3\n`, { isFromFile: Boolean(text) });
}

export function setText(id, text, box) {
  const [title, before] = [text, shelf.get(id).fields.text].map(lectureTitle);
  const name = title && title !== before ? { name: shelf.freeName(KIND, title, id) } : {};
  return shelf.change(id, { text, ...name }, box);
}
