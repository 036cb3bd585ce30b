import { test as base, type BrowserContext, expect, type Page } from "@playwright/test";
import { type Command, Shop } from "./shop";

/** The errors and warnings of every page in a test. Any that the test did not allow fails it. */
export class BrowserLog {
  private readonly entries: string[] = [];
  private readonly allowed: RegExp[] = [];

  watch(context: BrowserContext): void {
    context.on("weberror", (thrown) => this.entries.push(String(thrown.error())));
    context.on("console", (message) => {
      if (["error", "warning"].includes(message.type())) this.entries.push(`${message.text()} (${message.location().url})`);
    });
  }

  /** Chromium logs each failed request, also one that the test itself made fail. */
  allow(pattern: RegExp): void {
    this.allowed.push(pattern);
  }

  unexpected(): string[] {
    return this.entries.filter((entry) => !this.allowed.some((pattern) => pattern.test(entry)));
  }
}

interface Fixtures {
  /** How the shop is served: `test.use({ command: "serve" })`. */
  command: Command;
  shop: Shop;
  browserLog: BrowserLog;
  /** Opens another person's browser, with cookies of its own. */
  newVisitor: () => Promise<Page>;
}

export const test = base.extend<Fixtures>({
  command: ["demo", { option: true }],

  shop: [
    async ({ command }, use, testInfo) => {
      const shop = new Shop();
      try {
        await shop.start(command);
        await use(shop);
        if (testInfo.status !== testInfo.expectedStatus) await testInfo.attach("server log", { body: shop.log });
        expect(shop.log).not.toContain("panicked");
      } finally {
        await shop.remove();
      }
    },
    // The first start on a machine pulls the models and trains the router.
    { timeout: 900_000 },
  ],

  baseURL: ({ shop }, use) => use(shop.url),

  browserLog: async ({ context }, use) => {
    const log = new BrowserLog();
    log.watch(context);
    await use(log);
    expect(log.unexpected(), "errors and warnings in the browser").toEqual([]);
  },

  page: async ({ page, browserLog }, use) => {
    void browserLog;
    await use(page);
  },

  newVisitor: async ({ browser, browserLog }, use) => {
    const contexts: BrowserContext[] = [];
    await use(async () => {
      const context = await browser.newContext();
      contexts.push(context);
      browserLog.watch(context);
      return context.newPage();
    });
    await Promise.all(contexts.map((context) => context.close()));
  },
});

export { expect };
