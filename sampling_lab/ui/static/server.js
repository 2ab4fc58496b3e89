// The calls that api.py serves. Each rejects with a message that a student can act on.

/** `patience` is in milliseconds, or else a signal that says when to give up. */
export async function post(call, body, query = {}, patience = 300_000) {
  const url = new URL(`lab/api/${call}?${new URLSearchParams(query)}`, document.baseURI);
  let response, bytes;
  try {
    const signal = patience instanceof AbortSignal ? patience : AbortSignal.timeout(patience);
    response = await fetch(url, { method: "POST", body, signal });
    bytes = await response.arrayBuffer();
  } catch {
    throw new Error("The server did not answer. Nothing is lost: try again in a moment.");
  }
  if (response.status === 413) throw new Error("The file or text is too large for this server.");
  if (!response.ok) throw new Error(`The server failed (${response.status}). Nothing is lost: try again.`);
  if (response.headers.has("X-Refused")) throw new Error(await decoded(bytes));
  return bytes;
}

export const decoded = async (reply) => new TextDecoder().decode(await reply);
export const parsed = async (reply) => JSON.parse(await decoded(reply));
export const ask = (call, request, patience) => parsed(post(call, JSON.stringify(request), {}, patience));
