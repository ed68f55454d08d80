/** The little of Home Assistant's frontend that the panel relies on, and the subscription. */
import type { Command, FeedEvent, Reply } from "./types";

const DOMAIN = "appliance_finder";
const RETRY_MS = 3000;
// The integration refuses anything longer, so there is no need to send the rest.
const LARGEST_FILE_BYTES = 20_000_000;

interface Connection {
  subscribeMessage(
    callback: (event: FeedEvent) => void,
    message: { type: string },
    options: { resubscribe: boolean },
  ): Promise<() => Promise<void>>;
  addEventListener(name: "disconnected", listener: () => void): void;
  removeEventListener(name: "disconnected", listener: () => void): void;
}

export interface Hass {
  connection: Connection;
  locale: { language: string; time_format: string };
  config: { time_zone: string };
  dockedSidebar: string;
  callWS(message: { type: string }): Promise<Reply>;
  fetchWithAuth(path: string, init: RequestInit): Promise<Response>;
  loadBackendTranslation(category: string, domain: string): Promise<(key: string) => string>;
}

interface Refusal {
  message?: string;
  translation_key?: string;
}

/** Returns the id under which Home Assistant keeps a file, which may be too large for a message. */
async function upload(hass: Hass, file: File): Promise<string> {
  const body = new FormData();
  body.append("file", file.slice(0, LARGEST_FILE_BYTES + 1), "upload");
  const response = await hass.fetchWithAuth("/api/file_upload", { method: "POST", body });
  if (response.status === 413) throw { translation_key: "file_too_large" } satisfies Refusal;
  return (await response.json()).file_id;
}

/** Sends a command. Rejects with an Error whose message is in the user's language. */
export async function send(hass: Hass, command: Command, fallback: string): Promise<Reply> {
  try {
    const file = command.file_id instanceof File && {
      file_id: await upload(hass, command.file_id),
    };
    return await hass.callWS({ ...command, ...file, type: `${DOMAIN}/${command.type}` });
  } catch (error) {
    const { message, translation_key: key } = error as Refusal;
    const localize = key ? await hass.loadBackendTranslation("exceptions", DOMAIN) : undefined;
    const translated = localize?.(`component.${DOMAIN}.exceptions.${key}.message`);
    throw new Error(translated || message || fallback);
  }
}

/**
 * Subscribes until the returned function is called. The connection's own resubscribing gives up
 * when, after a restart, it comes before the integration has loaded.
 */
export function follow(connection: Connection, hear: (event: FeedEvent) => void): () => void {
  let unsubscribe: (() => Promise<void>) | undefined;
  let timer: number | undefined;
  let stopped = false;

  function leave() {
    unsubscribe?.().catch(() => undefined);
    unsubscribe = undefined;
    clearTimeout(timer);
  }

  function retry() {
    leave();
    if (stopped) return;
    hear({ closed: true });
    timer = setTimeout(subscribe, RETRY_MS);
  }

  function disconnected() {
    // Its id means nothing on the next connection, or something else.
    unsubscribe = undefined;
    retry();
  }

  async function subscribe() {
    const listener = (event: FeedEvent) => ("closed" in event ? retry() : hear(event));
    try {
      const message = { type: `${DOMAIN}/subscribe` };
      const made = await connection.subscribeMessage(listener, message, { resubscribe: false });
      leave();
      unsubscribe = made;
      if (stopped) leave();
    } catch {
      retry();
    }
  }

  connection.addEventListener("disconnected", disconnected);
  void subscribe();
  return () => {
    stopped = true;
    connection.removeEventListener("disconnected", disconnected);
    leave();
  };
}
