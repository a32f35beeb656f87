/** Asks the server. A failure has the answer's `status`, unless no answer came. */
export async function ask(endpoint, parameters, signal) {
  const response = await fetch(`api/${endpoint}?${new URLSearchParams(parameters)}`, { signal });
  if (response.ok) return response.json();
  const { error = "" } = await response.json().catch(() => ({}));
  throw Object.assign(new Error(error), { status: response.status });
}
