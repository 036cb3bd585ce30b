import { expect, test } from "./harness/fixtures";
import { approvalCards, ask, BROKEN_EARPHONES, button, chatAs, hydrated, open, refundCard, replyTo } from "./harness/steps";

test("a refund goes from request to paid across a killed server", async ({ page, newVisitor, shop, browserLog }) => {
  await open(page, "/");
  await page.getByRole("main").getByRole("button", { name: /Priya/ }).click();
  await expect(page.getByRole("heading", { name: /Hello, Priya/ })).toBeVisible();
  await ask(page, BROKEN_EARPHONES);
  await expect(refundCard(page)).toContainText("₹2,499");
  await replyTo(page, () => button(refundCard(page), "Yes").click());
  await expect(refundCard(page).locator(".badge")).toHaveText("Awaiting approval");

  browserLog.allow(/net::ERR_.*\/events\//);
  await shop.kill();
  await expect(page.getByText("Reconnecting…")).toBeVisible();
  await shop.start();
  await expect(page.getByText("Reconnecting…")).toBeHidden();

  const supervisor = await newVisitor();
  await supervisor.goto("/staff/approvals");
  await button(supervisor, "Continue as the demo supervisor").click();
  await button(approvalCards(supervisor), "Approve").click();

  await expect(refundCard(page).locator(".badge")).toHaveText("Issued");
  await expect(refundCard(page).locator(".progress li:not(.reached)")).toHaveCount(0);
  await expect(page.getByText(/was issued on/)).toHaveCount(1);
  expect(shop.refunds()).toMatchObject([{ order_id: "4471", amount_minor: 249_900, status: "issued" }]);

  await supervisor.getByRole("link", { name: "Traces" }).click();
  await expect(supervisor.getByRole("main").getByText("propose_refund").filter({ visible: true }).first()).toBeVisible();
  await expect(supervisor.getByRole("link", { name: BROKEN_EARPHONES })).toBeVisible();
});

test("a small refund is paid once without a supervisor, also on a double click", async ({ page, shop }) => {
  await chatAs(page, "arjun");
  await ask(page, "My jute bag order 5208 was the wrong item, refund it");
  await page.reload();
  await hydrated(page);
  await button(refundCard(page), "Yes").dblclick();
  await expect(refundCard(page).locator(".badge")).toHaveText("Issued");
  await expect(refundCard(page).getByRole("button")).toHaveCount(0);
  expect(shop.refunds()).toMatchObject([{ order_id: "5208", amount_minor: 49_900, status: "issued" }]);
});

test("No withdraws the offer", async ({ page, shop }) => {
  await chatAs(page, "priya");
  await ask(page, BROKEN_EARPHONES);
  await button(refundCard(page), "No").click();
  await expect(refundCard(page).locator(".badge")).toHaveText("Withdrawn");
  expect(shop.refunds()).toMatchObject([{ status: "withdrawn" }]);
});
