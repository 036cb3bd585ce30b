import { once } from "node:events";
import { createServer, type RequestListener } from "node:http";
import { createRequire } from "node:module";
import type { AddressInfo } from "node:net";

export const STRIPE_KEY = "sk_test_cartwise";

const mock = createRequire(import.meta.url)("stripe-stateful-mock") as { createExpressApp(): RequestListener };

export interface StripeRefund {
  id: string;
  amount: number;
  metadata: Record<string, string>;
}

/** `stripe-stateful-mock` on loopback. Its own launcher would listen on every address. */
export class StripeMock {
  private readonly server = createServer(mock.createExpressApp());

  static async start(): Promise<StripeMock> {
    const stripe = new StripeMock();
    await once(stripe.server.listen(0, "127.0.0.1"), "listening");
    return stripe;
  }

  get url(): string {
    return `http://127.0.0.1:${(this.server.address() as AddressInfo).port}`;
  }

  /** Takes a payment in paise, and gives its id. */
  async charge(amount: number): Promise<string> {
    return (await this.call<{ id: string }>("/v1/charges", { amount: String(amount), currency: "inr", source: "tok_visa" })).id;
  }

  async refunds(charge: string): Promise<StripeRefund[]> {
    return (await this.call<{ data: StripeRefund[] }>(`/v1/refunds?charge=${charge}`)).data;
  }

  [Symbol.dispose](): void {
    this.server.close().closeAllConnections();
  }

  private async call<T>(path: string, form?: Record<string, string>): Promise<T> {
    const post = form && { method: "POST", body: new URLSearchParams(form) };
    const response = await fetch(this.url + path, { headers: { authorization: `Bearer ${STRIPE_KEY}` }, ...post });
    if (!response.ok) throw new Error(await response.text());
    return (await response.json()) as T;
  }
}
