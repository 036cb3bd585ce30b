import type { Page } from "@playwright/test";
import { expect, test } from "./harness/fixtures";
import { ask, button, chatAs, hydrated, messageBox, refundCard, replyTo, supervise, write } from "./harness/steps";

async function openCase(staff: Page, customer: Page): Promise<void> {
  await supervise(staff, "/staff/hand-overs");
  await expect(staff.getByText("Nobody is waiting")).toBeVisible();
  await chatAs(customer, "priya");
  await replyTo(customer, () => button(customer.locator(".chat-head"), "Talk to a person").click());
  await expect(customer.getByText("Waiting for our team")).toBeVisible();
  await expect(staff.getByRole("link", { name: /^Hand-overs/ }).locator(".count")).toHaveText("1");
  await staff.getByRole("link", { name: /Priya/ }).click();
}

test("staff take a conversation, write in it, and hand it back", async ({ page, newVisitor }) => {
  const priya = await newVisitor();
  await openCase(page, priya);
  await button(page, "Take").click();
  await expect(priya.getByRole("log")).toContainText("has joined the chat");

  await write(priya, "Where is order 4471?");
  await expect(page.getByRole("log")).toContainText("Where is order 4471?");
  await write(page, "Let me look into that.");
  await expect(priya.locator(".from-staff")).toContainText("Let me look into that.");
  await expect(messageBox(page)).toHaveValue("");
  await expect(priya.locator(".from-desk")).toHaveCount(1);
  await expect(priya.locator(".working")).toBeHidden();

  await button(page, "Hand back").click();
  await expect(priya.getByRole("log")).toContainText("The assistant is back");
  await expect(await ask(priya, "Where is order 3918?")).toContainText("Order 3918");
});

test("staff refund within what is left, once even if they must try again, and close", async ({ page, newVisitor, shop, browserLog }) => {
  const priya = await newVisitor();
  await openCase(page, priya);
  const order = page.getByRole("region", { name: "Order 3918" });
  await button(order, "Make a refund…").click();

  browserLog.allow(/(status of 400|net::ERR_FAILED).*\/api\/staff\/act/);
  await order.getByLabel("Amount, up to ₹1,999").fill("2000");
  await button(order, "Refund now").click();
  await expect(order.getByRole("alert")).toContainText("₹1,999");

  await page.route("**/api/staff/act", (route) => route.fetch().then(() => route.abort()), { times: 1 });
  await order.getByLabel(/Amount/).fill("500");
  await button(order, "Refund now").click();
  await expect(order.getByRole("alert")).toContainText("cannot be reached");
  await expect(refundCard(priya).locator(".badge")).toHaveText("Issued");
  await button(order, "Refund now").click();
  await button(order, "Make a refund…").click();
  await expect(order.getByLabel("Amount, up to ₹1,499")).toBeVisible();
  expect(shop.refunds()).toMatchObject([{ order_id: "3918", amount_minor: 50_000, status: "issued" }]);

  await button(page, "Close").click();
  await expect(priya.getByRole("log")).toContainText("closed this case");
  await page.getByRole("link", { name: "All hand-overs" }).click();
  await expect(page.getByText("Nobody is waiting")).toBeVisible();
});

test("a note on the profile is kept until the profile is cleared", async ({ page, newVisitor }) => {
  await openCase(page, await newVisitor());
  const profile = page.getByRole("region", { name: "Profile" });
  await profile.getByLabel("Note").fill("Prefers a call after six.");
  await button(profile, "Save note").click();
  await expect(button(profile, "Save note")).toBeDisabled();
  await page.reload();
  await hydrated(page);
  await expect(profile.getByLabel("Note")).toHaveValue("Prefers a call after six.");

  await button(profile, "Clear profile…").click();
  await button(profile, "Clear profile").click();
  await expect(profile.getByLabel("Note")).toHaveValue("");
});
