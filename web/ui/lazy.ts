// A panel whose code is fetched only when it is first shown.
import { html, nothing } from "lit";
import { until } from "lit/directives/until.js";

/** Gives a function that starts the fetch, and renders as the reason if that fails. */
export function lazily(what: string, load: () => Promise<unknown>): () => unknown {
  let loading: Promise<unknown> | undefined;
  const failure = html`<p class="card" role="alert">${what} could not be loaded. Reload the page to try again.</p>`;
  return () => {
    loading ??= load().then(
      () => nothing,
      () => failure,
    );
    return until(loading, nothing);
  };
}
