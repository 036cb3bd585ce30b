import type { Locator, Page } from "@playwright/test";
import { expect, test } from "./harness/fixtures";
import { approvalCards, ask, BROKEN_EARPHONES, button, chatAs, expectAccessible, messageBox, open, refundCard, replyTo, requestApproval, supervise } from "./harness/steps";

async function tabTo(page: Page, target: Locator, key = "Tab"): Promise<void> {
  await expect(target).toBeVisible();
  for (let presses = 0; presses < 60; presses++) {
    if (await target.evaluate((element) => element === document.activeElement)) break;
    await page.keyboard.press(key);
  }
  await expect(target).toBeFocused();
}

test("the chat works by keyboard alone", async ({ page }) => {
  await chatAs(page, "priya");
  await tabTo(page, messageBox(page));
  await page.keyboard.type(BROKEN_EARPHONES);
  const reply = await replyTo(page, () => page.keyboard.press("Enter"));
  await tabTo(page, button(page, "Yes"), "Shift+Tab");
  await page.keyboard.press("Enter");
  await expect(refundCard(page).locator(".badge")).toHaveText("Awaiting approval");
  await expect(messageBox(page)).toBeFocused();

  await tabTo(page, reply.locator(".citation").first(), "Shift+Tab");
  await expect(page.getByRole("tooltip")).toContainText("Wireless earphones");
  await page.keyboard.press("Enter");
  await expect(page.getByRole("heading", { level: 1 })).toHaveText("Order 4471");
});

test("approvals work by keyboard alone, and a key struck twice decides one refund", async ({ page, newVisitor, shop }) => {
  await requestApproval(await newVisitor());
  await requestApproval(await newVisitor(), "farah", "Order 8156 was never delivered, I want my money back");
  await supervise(page);
  const cards = approvalCards(page);
  for (const key of ["a", "j", "j"]) await page.keyboard.press(key);
  await expect(cards.last()).toBeFocused();
  for (const key of ["k", "a", "a"]) await page.keyboard.press(key);
  await expect(cards).toHaveCount(1);
  await page.keyboard.press("a");

  for (const key of ["j", "d"]) await page.keyboard.press(key);
  await expect(page.getByLabel("Note to the customer")).toBeFocused();
  await page.keyboard.press("Escape");
  await expect(button(page, "Approve")).toBeVisible();
  await page.keyboard.press("d");
  await expect(page.getByLabel("Note to the customer")).toBeFocused();
  await page.keyboard.type("a parcel just arrived");
  await page.keyboard.press("Control+Enter");
  await expect(cards).toHaveCount(0);
  await expect(page.getByRole("table")).toContainText("a parcel just arrived");
  const statuses = () => Object.fromEntries(shop.refunds().map((refund) => [refund.order_id, refund.status]));
  await expect.poll(statuses).toEqual({ 4471: "issued", 8156: "declined" });
});

test("axe finds nothing serious on the customer's pages", async ({ page, browserLog, isMobile }) => {
  await open(page, "/");
  await expectAccessible(page);
  await chatAs(page, "priya");
  await expectAccessible(page);
  const reply = await ask(page, BROKEN_EARPHONES);
  await expectAccessible(page);
  if (isMobile) {
    await button(page, "Conversations and orders").click();
    await expectAccessible(page);
    await page.keyboard.press("Escape");
  }
  for (const source of ["/orders/", "/policies/"]) {
    await reply.locator(`.source[href^='${source}']`).first().click();
    await expect(page.getByRole("link", { name: "Back to the chat" })).toBeVisible();
    await expectAccessible(page);
    await page.goBack();
  }
  browserLog.allow(/status of 404/);
  await open(page, "/no/such/page");
  await expectAccessible(page);
});

test("axe finds nothing serious on the pages where staff act", async ({ page, newVisitor }) => {
  await open(page, "/staff/sign-in?problem=wrong");
  await expectAccessible(page);
  const priya = await newVisitor();
  await requestApproval(priya);
  await replyTo(priya, () => button(priya, "Talk to a person").click());

  await supervise(page);
  await expectAccessible(page);
  await button(page, "Approve").click();
  await expect(page.getByRole("table")).toContainText("Issued");
  await expectAccessible(page);
  await open(page, "/staff/hand-overs");
  await expectAccessible(page);
  await page.getByRole("link", { name: /Priya/ }).click();
  await button(page, "Make a refund…").click();
  await expectAccessible(page);
});
