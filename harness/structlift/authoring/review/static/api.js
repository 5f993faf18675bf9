// Requests to the review server.

// A restarted server has a new token. Opening its address hands that to the tabs that still hold unsaved edits.
localStorage.setItem("token", new URLSearchParams(location.search).get("token"));

export const address = (path, query) =>
  `/api/${path}?${new URLSearchParams({ ...query, token: localStorage.getItem("token") })}`;

/** Reads, or with a `body` writes. */
export async function request(path, query = {}, body = null) {
  const write = { method: "PUT", headers: { "Content-Type": "application/json" }, body: JSON.stringify(body) };
  const response = await fetch(address(path, query), body ? write : {}).catch(() => {
    throw new Error(`The server does not answer. Start it again with --port ${location.port}, and keep this tab open.`);
  });
  if (response.ok) return response.json();
  const isJson = response.headers.get("Content-Type")?.includes("json");
  const message = isJson ? (await response.json()).error : await response.text();
  throw Object.assign(new Error(message), { isConflict: response.status === 409 });
}
