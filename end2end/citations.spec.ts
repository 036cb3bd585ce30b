import { readFileSync, writeFileSync } from "node:fs";
import path from "node:path";
import { expect, test } from "./harness/fixtures";
import { ask, chatAs, ELECTRONICS_QUESTION, open, refundCard, requestApproval, supervise, approvalCards, button } from "./harness/steps";

test("a citation opens its paragraph, and after an edit still shows what it said", async ({ page, shop, isMobile }) => {
  await chatAs(page, "priya");
  const reply = await ask(page, ELECTRONICS_QUESTION);
  const citation = reply.getByRole("link", { name: /^\[\d\] Return windows/ }).first();
  if (isMobile) {
    await expect(reply.locator(".source").first()).toContainText("Electronics");
  } else {
    await citation.hover();
    await expect(reply.getByRole("tooltip")).toContainText("within 10 days");
  }
  await citation.click();
  await expect(page.locator("#returns-0 mark")).toContainText("within 10 days");
  await expect(page.locator("mark")).toBeInViewport();
  await expect(page.getByText("has changed")).toBeHidden();

  const file = path.join(shop.dir, "policies/returns.md");
  writeFileSync(file, readFileSync(file, "utf8").replace("within 10 days", "within 3 days"));
  await page.getByRole("link", { name: "Back to the chat" }).click();
  await citation.click();
  await expect(page.getByText("This policy has changed since that reply.")).toBeVisible();
  await expect(page.locator("mark")).toContainText("within 10 days");
  await expect(page.locator("#returns-0")).toContainText("within 3 days");
});

test("a paragraph that has only moved is still found, far down its page", async ({ page, shop }) => {
  await chatAs(page, "priya");
  const reply = await ask(page, "Order 3918 earbuds stopped working, can I return them?");
  const file = path.join(shop.dir, "policies/returns.md");
  writeFileSync(file, readFileSync(file, "utf8").replace("\n\n", "\n\nA new first paragraph.\n\n"));
  await reply.getByRole("link", { name: /^\[\d\] Warranty/ }).click();
  await expect(page.locator(".policy mark")).toContainText("warranty repair");
  await expect(page.locator("mark")).toBeInViewport({ ratio: 1 });
  await expect(page.getByText("has changed")).toBeHidden();
});

test("a citation opens its order, whose refund moves on by itself", async ({ page, newVisitor }) => {
  await requestApproval(page);
  await page.getByRole("link", { name: /^\[\d\] Order 4471/ }).first().click();
  await expect(page.getByRole("heading", { level: 1 })).toHaveText("Order 4471");
  await expect(page.getByRole("main")).toContainText("Wireless earphones");

  const supervisor = await newVisitor();
  await supervise(supervisor);
  await button(approvalCards(supervisor), "Approve").click();
  await expect(refundCard(page).locator(".badge")).toHaveText("Issued");
});

test("an unknown page or policy says so, and leads back", async ({ page, browserLog }) => {
  browserLog.allow(/status of 404/);
  for (const address of ["/no/such/page", "/policies/none", "/policies/..%2Fcartwise"]) {
    expect((await page.request.get(address)).status(), address).toBe(404);
    await open(page, address);
    await expect(page.getByRole("alert")).toContainText("Not found");
  }
  await page.getByRole("link", { name: "Go to the chat" }).click();
  await expect(page.getByRole("heading", { name: /Hello/ })).toBeVisible();
});
