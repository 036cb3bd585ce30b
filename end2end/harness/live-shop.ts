import { readFileSync, writeFileSync } from "node:fs";
import path from "node:path";
import type { FrameLocator, Page } from "@playwright/test";
import { test as base, expect } from "./fixtures";
import { Shop } from "./shop";
import { Mailbox, Site, SMTP_LOGIN, WEBHOOK_SECRET } from "./stand-ins";
import { PASSWORD } from "./steps";
import { STRIPE_KEY, StripeMock } from "./stripe";

export const MEERA = "meera@example.com";
export const OWNER = "owner@example.com";
export const SITE_SECRET = "a secret that the site and the desk share";
export const SECRETS = {
  CARTWISE_STRIPE_KEY: STRIPE_KEY,
  CARTWISE_SMTP_PASSWORD: SMTP_LOGIN.password,
  CARTWISE_WEBHOOK_SECRET: WEBHOOK_SECRET,
  CARTWISE_SITE_SECRET: SITE_SECRET,
};

/** Two orders as Shopify exports them: Meera's, paid by card, and one from somebody known only by phone. */
function shopifyExport(charge: string): string {
  const ago = (days: number) => `${new Date(Date.now() - days * 86_400_000).toISOString().slice(0, 10)} 10:15:00 +0530`;
  return [
    "Name,Email,Financial Status,Paid at,Fulfillment Status,Fulfilled at,Currency,Subtotal,Shipping,Taxes,Total,Created at," +
      "Lineitem quantity,Lineitem name,Lineitem price,Lineitem sku,Billing Name,Cancelled at,Payment Method,Payment Reference," +
      "Refunded Amount,Outstanding Balance,Id,Phone",
    `#1001,${MEERA},paid,${ago(6)},fulfilled,${ago(5)},INR,2400.00,0.00,0.00,2400.00,${ago(6)},1,Cast iron teapot,2400.00,POT-1,Meera Nair,,Stripe,${charge},0.00,0.00,7001,`,
    `#1002,,paid,${ago(4)},fulfilled,${ago(3)},INR,350.00,0.00,0.00,350.00,${ago(4)},1,Assam tea,350.00,TEA-1,Kabir Shah,,Cash on Delivery (COD),,0.00,0.00,7002,+919800000002`,
  ].join("\n");
}

interface Fixtures {
  mailbox: Mailbox;
  site: Site;
  stripe: StripeMock;
  /** The payment for order 1001. */
  charge: string;
}

/** A shop that is not the demo, set up by its commands and settings alone, with stand-ins for all that is outside it. */
export const test = base.extend<Fixtures>({
  mailbox: async ({ browserName }, use) => {
    void browserName;
    using mailbox = new Mailbox();
    await mailbox.start();
    await use(mailbox);
  },
  site: async ({ browserName }, use) => {
    void browserName;
    using site = new Site();
    await site.start();
    await use(site);
  },
  stripe: async ({ browserName }, use) => {
    void browserName;
    using stripe = await StripeMock.start();
    await use(stripe);
  },
  charge: async ({ stripe }, use) => use(await stripe.charge(240_000)),

  shop: [
    async ({ mailbox, site, stripe, charge }, use, testInfo) => {
      const shop = new Shop([]);
      try {
        writeFileSync(path.join(shop.dir, "orders_export.csv"), shopifyExport(charge));
        shop.run(["orders", "import", path.join(shop.dir, "orders_export.csv")]);
        shop.run(["staff", "add", "Asha"], PASSWORD);
        // The first start only picks the port, which `public_url` has to name.
        await shop.start("serve");
        await shop.kill();
        const file = path.join(shop.dir, "cartwise.toml");
        const settings = readFileSync(file, "utf8")
          .replace(`"My shop"`, `"Nilgiri Tea"`)
          .replace(/^# public_url.*/m, `public_url = "${shop.url}"`)
          .replace("[notify]", `[notify]\nemails = ["${OWNER}"]\nwebhook = "${site.origin}/hook"`)
          .replace("[widget]", `[widget]\norigins = ["${site.origin}"]`)
          .replace("[payouts]", `[payouts]\nprovider = "stripe"\nbase_url = "${stripe.url}"`);
        writeFileSync(file, `${settings}\n[mail]\nhost = "127.0.0.1"\nport = ${mailbox.port}\nfrom = "help@example.com"\n`);
        await shop.start("serve", { ...SECRETS, CARTWISE_SMTP_USER: SMTP_LOGIN.user, CARTWISE_LOG: "debug,sqlx=warn" });
        site.widgetTag = `<script src="${shop.url}/widget.js" defer></script>`;
        await use(shop);
        if (testInfo.status !== testInfo.expectedStatus) await testInfo.attach("server log", { body: shop.log });
        const written = shop.log + shop.run(["traces", "export"]);
        for (const secret of [...Object.values(SECRETS), "panicked"]) expect(written).not.toContain(secret);
      } finally {
        await shop.remove();
      }
    },
    { scope: "test", timeout: 900_000 },
  ],
});

/** Opens the site's page and the chat on it. */
export async function openWidget(page: Page, site: Site): Promise<FrameLocator> {
  await page.goto(site.origin);
  await page.getByRole("button", { name: "Help" }).click();
  const chat = page.frameLocator("iframe");
  await expect(chat.locator("body[data-hydrated]")).toBeAttached();
  return chat;
}

export async function askForCode(chat: Page | FrameLocator, address: string): Promise<void> {
  await chat.getByLabel("E-mail address on your order").fill(address);
  await chat.getByRole("button", { name: "Send me a code" }).click();
  await expect(chat.getByRole("status")).toHaveText(`If we have an order with this address, a code is on its way to it: ${address}`);
}

export async function mailedCode(mailbox: Mailbox): Promise<string> {
  return (await mailbox.expect(MEERA, /^\d{6}\b/)).text!.slice(0, 6);
}

export async function enterCode(chat: Page | FrameLocator, code: string): Promise<void> {
  await chat.getByLabel("6-digit code").fill(code);
  await chat.getByRole("button", { name: "Sign in" }).click();
}

export { expect };
