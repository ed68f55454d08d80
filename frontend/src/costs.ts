/** Puts costs into words. The engine has worked them out, at the prices of their time. */
import { money } from "./locale";
import type { Cost, Home } from "./types";

/** What would round to nothing is said to be less than a penny. */
export function cost(home: Home, amount: Cost | undefined, whole = false): string | undefined {
  if (amount === null || amount === undefined) return undefined;
  const nothing = money(0, home.currency, whole);
  if (money(Math.abs(amount), home.currency, whole) !== nothing) {
    return money(amount, home.currency, whole);
  }
  const least = money(0.01, home.currency) === nothing ? 1 : 0.01;
  return amount > 0 ? `<\u00a0${money(least, home.currency)}` : nothing;
}

/** A sum is unknown if any part of it is. */
export const totalCost = (costs: (Cost | undefined)[]): Cost =>
  costs.reduce<Cost>(
    (a, b) => (a === null || typeof b !== "number" ? null : a + b),
    costs.length ? 0 : null,
  );

/** The mean price that an appliance or a suggestion has paid, at the times when it runs. */
export function priceOf(home: Home, id: string): Cost {
  const spent = home.overview.costs?.spent[id];
  return spent?.priced_kwh ? spent.cost / spent.priced_kwh : null;
}

export const costAt = (home: Home, kwh: number, price: Cost): string | undefined =>
  cost(home, price === null ? null : kwh * price);

/** A year is foretold from some days, so pennies would claim too much. */
export const yearlyCost = (home: Home, kwh: number, price: Cost): string | undefined =>
  price === null ? undefined : cost(home, kwh * price, Math.abs(kwh * price) >= 10);
