import { AxeBuilder } from "@axe-core/playwright";
import { expect, type Locator, type Page } from "@playwright/test";

export const BROKEN_EARPHONES = "My earphones from order 4471 arrived broken, I want a refund";
export const ELECTRONICS_QUESTION = "What is your return policy for electronics?";
export const PASSWORD = "correct horse battery";

export async function hydrated(page: Page): Promise<void> {
  await expect(page.locator("body[data-hydrated]")).toBeAttached();
}

export async function open(page: Page, address: string): Promise<void> {
  await page.goto(address);
  await hydrated(page);
}

/** Opens the chat as one of the demo's sample customers. */
export async function chatAs(page: Page, customer: string): Promise<void> {
  await expect(await page.request.post("/session/demo-customer", { form: { customer } })).toBeOK();
  await open(page, "/");
}

/** Opens a staff page as the demo's supervisor. */
export async function supervise(page: Page, address = "/staff/approvals"): Promise<void> {
  await expect(await page.request.post("/session/demo-supervisor", { form: { next: "" } })).toBeOK();
  await open(page, address);
}

export async function signIn(page: Page, name: string, password = PASSWORD): Promise<void> {
  await page.getByLabel("Name").fill(name);
  await page.getByLabel("Password").fill(password);
  await Promise.all([page.waitForEvent("load"), button(page, "Sign in").click()]);
  await hydrated(page);
}

export function button(within: Page | Locator, name: string | RegExp): Locator {
  return within.getByRole("button", { name, exact: true });
}

export function messageBox(page: Page): Locator {
  return page.locator(".composer textarea");
}

export function refundCard(page: Page): Locator {
  return page.locator("article.refund");
}

export function approvalCards(page: Page): Locator {
  return page.locator("article.approval");
}

export async function write(page: Page, text: string): Promise<void> {
  await messageBox(page).fill(text);
  await messageBox(page).press("Enter");
}

/** Does something in the chat, and gives the desk's reply once it is complete. */
export async function replyTo(page: Page, action: () => Promise<void>): Promise<Locator> {
  const replies = page.locator(".from-desk:has(.thumbs)");
  const earlier = await replies.count();
  await action();
  await expect(replies).toHaveCount(earlier + 1, { timeout: 120_000 });
  return replies.nth(earlier);
}

export function ask(page: Page, text: string): Promise<Locator> {
  return replyTo(page, () => write(page, text));
}

/** Leaves a refund waiting for a supervisor: by default, priya's ₹2,499 on 4471. */
export async function requestApproval(page: Page, customer = "priya", text = BROKEN_EARPHONES): Promise<void> {
  await chatAs(page, customer);
  await ask(page, text);
  await replyTo(page, () => button(refundCard(page), "Yes").click());
  await expect(refundCard(page)).toHaveAttribute("data-status", "awaiting_approval");
}

/** No serious finding by axe in either colour scheme, and nothing wider than the screen. */
export async function expectAccessible(page: Page): Promise<void> {
  for (const colorScheme of ["dark", "light"] as const) {
    // Without motion, so that no colour is measured half-way through a transition.
    await page.emulateMedia({ colorScheme, reducedMotion: "reduce" });
    const { violations } = await new AxeBuilder({ page }).analyze();
    const serious = violations.filter(({ impact }) => impact === "serious" || impact === "critical");
    const findings = serious.flatMap(({ id, nodes }) => nodes.map(({ html }) => `${id}: ${html}`));
    expect(findings, `${page.url()} in ${colorScheme}`).toEqual([]);
  }
  const width = await page.evaluate(() => document.documentElement.scrollWidth);
  expect(width, `the width of ${page.url()}`).toBeLessThanOrEqual(page.viewportSize()?.width ?? 0);
}
