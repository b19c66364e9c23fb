// One kind of request, of which only the latest matters. Dropping one cancels it in the server.
export class Channel {
  #controller = null;

  constructor(path) {
    this.path = `api/${path}`;
  }

  cancel() {
    this.#controller?.abort();
  }

  // Calls handlers[event.event] for each event. The last is "done" or "error", unless cancelled.
  async ask(job, handlers) {
    this.cancel();
    const { signal } = (this.#controller = new AbortController());
    let ended = false;
    for await (const event of this.#events(job, signal)) {
      if (signal.aborted) return;
      if (!ended) handlers[event.event]?.(event);
      ended ||= event.event === "done" || event.event === "error";
    }
    if (!ended && !signal.aborted) {
      handlers.error({ reason: "offline", message: "The server does not answer. Is synth serve still running?" });
    }
  }

  async *#events(job, signal) {
    try {
      const headers = { "Content-Type": "application/json" };
      const response = await fetch(this.path, { method: "POST", headers, body: JSON.stringify(job), signal });
      if (!response.ok) return yield await response.json();
      const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
      let line = "";
      for (let chunk; !(chunk = await reader.read()).done; ) {
        const [ending, ...starts] = chunk.value.split("\n");
        line += ending;
        for (const start of starts) {
          yield JSON.parse(line);
          line = start;
        }
      }
    } catch {
      // The reply is cut short, which `ask` reports.
    }
  }
}
