const PATIENCE_MS = 20_000;

/** Asks the server. A failure has the API's `code`, or "timeout", unless no answer could be read. */
export async function ask(endpoint, parameters, signal) {
  const request = new AbortController();
  const timer = setTimeout(() => request.abort(Object.assign(new Error(), { code: "timeout" })), PATIENCE_MS);
  signal?.throwIfAborted();
  signal?.addEventListener("abort", () => request.abort());
  try {
    const response = await fetch(`api/${endpoint}?${new URLSearchParams(parameters)}`, { signal: request.signal });
    const answer = await response.json();
    if (!response.ok) throw Object.assign(new Error(answer.error), { code: answer.code });
    return answer;
  } finally {
    clearTimeout(timer);
  }
}
