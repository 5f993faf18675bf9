// Requests to the review server.

export const address = (path, query) => `/api/${path}?${new URLSearchParams(query)}`;

/** Reads, or with a `body` writes. The error for a conflict carries the file's present `version`. */
export async function request(path, query = {}, body = null) {
  const write = { method: "PUT", headers: { "Content-Type": "application/json" }, body: JSON.stringify(body) };
  const response = await fetch(address(path, query), body ? write : {}).catch(() => {
    throw new Error(`The server does not answer. Start it again with --port ${location.port}, and keep this tab open.`);
  });
  if (response.ok) return response.json();
  const isJson = response.headers.get("Content-Type")?.includes("json");
  const { error, version } = isJson ? await response.json() : { error: await response.text() };
  throw Object.assign(new Error(error), { isConflict: response.status === 409, version });
}
