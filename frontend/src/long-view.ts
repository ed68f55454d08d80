/** What panel/long_view.py sends, and what the user can do about an appliance's past. */
import type { ReactiveControllerHost } from "lit";
import { nameOf } from "./home";
import { fullDate, isoDate, t } from "./locale";
import type { Request } from "./requests";
import type { Command, Cost, Home, Past, Periods, Send } from "./types";

export interface LongView extends Periods {
  /** What the energy that has a price cost, and whether more than a trace of it has none. */
  costs: Record<string, Cost[]>;
  unpriced: Record<string, boolean[]>;
  has_earlier: boolean;
  /** Since when the whole house is known, if any of what is shown is from before that. */
  house_since: number | null;
}

export interface Trend {
  starts: number[];
  lowest_w: (number | null)[];
}

/** The answer to the latest question. The last answer stays until the next has come. */
export class Answer<T, Asked extends Command = Command> {
  last?: { asked: Asked; value: T };
  error = "";
  private latest?: Asked;

  constructor(private readonly host: ReactiveControllerHost) {}

  async ask(send: Send, asked: Asked) {
    this.latest = asked;
    const [value, error] = await send(asked).then(
      (reply) => [reply as T, ""] as const,
      (refusal: Error) => [undefined, refusal.message] as const,
    );
    if (asked !== this.latest) return;
    this.last = value && { asked, value };
    this.error = error;
    this.host.requestUpdate();
  }
}

export const givePast = (home: Home, past: Past, first: number): Request => ({
  command: { type: "give_past", plug: past.plug },
  form: {
    title: t("past_title", { name: nameOf(home, past.appliance), plug: past.plug_name }),
    text: t("past_text", { date: fullDate(past.until) }),
    fields: [
      {
        name: "since",
        label: t("past_since"),
        hint: t("past_hint", { date: fullDate(first) }),
        value: isoDate(first),
        dates: [isoDate(first), isoDate(past.until - 1)],
      },
    ],
    submit: t("past_submit"),
  },
  done: () => t("past_started"),
});

export const takePastBack = (past: Past): Request => ({
  command: { type: "take_past_back", plug: past.plug },
  form: {
    title: t("past_remove"),
    text: t("past_remove_text", { plug: past.plug_name }),
    submit: t("past_remove"),
    destructive: true,
  },
  done: () => t("past_removed"),
});
