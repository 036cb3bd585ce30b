import { randomUUID } from "node:crypto";
import { readFileSync, writeFileSync } from "node:fs";
import path from "node:path";
import type { Page } from "@playwright/test";
import { expect, test } from "./harness/fixtures";
import type { Shop } from "./harness/shop";
import { button, expectAccessible, open, PASSWORD, refundCard, replyTo, signIn } from "./harness/steps";
import { STRIPE_KEY, StripeMock } from "./harness/stripe";

test.use({ command: "serve" });

/** Serves the demo's orders as a real shop's, whose refunds are not paid at once. */
async function goLive(shop: Shop, stripe?: StripeMock): Promise<void> {
  await shop.kill();
  const settings = path.join(shop.dir, "cartwise.toml");
  const payouts = stripe ? `[payouts]\nprovider = "stripe"\nbase_url = "${stripe.url}"\n` : "";
  writeFileSync(settings, readFileSync(settings, "utf8").replace("demo = true", "") + payouts);
  shop.run(["staff", "add", "Asha"], PASSWORD);
  await shop.start("serve", { CARTWISE_STRIPE_KEY: STRIPE_KEY });
}

/** Gives the order to this visitor, who then accepts a refund of it. */
async function acceptRefund(page: Page, shop: Shop, order: string): Promise<void> {
  const conversation = (await (await page.request.post("/api/visitor/new-conversation", { data: {} })).json()) as string;
  const customer = shop.sql("SELECT customer_id FROM conversations WHERE id = ?", conversation)[0].customer_id;
  shop.sql("UPDATE customers SET name = 'Kabir' WHERE id = ?", customer);
  shop.sql("UPDATE orders SET customer_id = ? WHERE id = ?", customer, order);
  await open(page, "/");
  const input = { choice: { refund: { order, request: { reason: "damaged", items: "everything", amount: "unstated" } } } };
  await replyTo(page, async () => expect(await page.request.post("/api/visitor/send", { data: { conversation, id: randomUUID(), input } })).toBeOK());
  await replyTo(page, () => button(refundCard(page), "Yes").click());
}

async function openToPay(page: Page): Promise<Page> {
  await open(page, "/staff/to-pay");
  await signIn(page, "Asha");
  return page;
}

const list = (page: Page, name: string) => page.getByRole("region", { name });
const count = (page: Page) => page.getByRole("link", { name: /^To pay/ }).locator(".count");

test("a customer who paid cash gives a UPI id, and hears of the refund once staff have paid", async ({ page, shop, newVisitor, browserLog }) => {
  await goLive(shop);
  const staff = await openToPay(await newVisitor());
  await expect(staff.getByText("Nothing for you to pay")).toBeVisible();
  await acceptRefund(page, shop, "7034");
  await expect(list(staff, "Pay by hand")).toContainText("has not given a UPI id yet");
  await expect(count(staff)).toHaveText("1");
  await staff.getByLabel("Payment reference").fill("=UTR 4021");

  browserLog.allow(/status of 400/);
  await page.getByLabel("Your UPI id").fill("kabir@example.com");
  await button(page, "Save").click();
  await expect(page.getByRole("alert")).toContainText("That is not a UPI id");
  await page.getByLabel("Your UPI id").fill("Kabir@bank");
  await button(page, "Save").click();
  await expect(refundCard(page)).toContainText("The money will go to kabir@bank");
  await expect(list(staff, "Pay by hand")).toContainText("kabir@bank");
  await expect(page.getByRole("log")).not.toContainText("was issued");
  await expectAccessible(page);
  await expectAccessible(staff);

  await button(staff, "Record as paid").click();
  await expect(staff.locator("#outcome")).toHaveText("₹749 for Kabir: recorded as paid.");
  await expect(count(staff)).toHaveCount(0);
  await expect(page.getByRole("log")).toContainText("was issued");
  await expect(page.getByLabel("Your UPI id")).toHaveCount(0);

  const [download] = await Promise.all([staff.waitForEvent("download"), staff.getByRole("link", { name: /CSV/ }).click()]);
  const csv = readFileSync(await download.path(), "utf8");
  expect(csv).toMatch(/,7034,.*,749\.00,INR,issued,.*,by_hand,'=UTR 4021,Asha\r\n/);
  expect(shop.run(["refunds", "export"])).toBe(csv);
  expect((await page.request.get("/staff/refunds.csv")).status()).toBe(403);
});

test("Stripe pays by itself, and a payout that it cannot pay shows in the console", async ({ page, shop, newVisitor }) => {
  using stripe = await StripeMock.start();
  const charge = await stripe.charge(49_900);
  shop.sql("UPDATE orders SET payment_id = ? WHERE id = '5208'", charge);
  shop.sql("UPDATE orders SET payment_id = ?, cash_on_delivery = 0 WHERE id = '7034'", await stripe.charge(10_000));
  await goLive(shop, stripe);
  const staff = await openToPay(await newVisitor());

  await acceptRefund(page, shop, "5208");
  await expect(refundCard(page)).toHaveAttribute("data-status", "issued");
  const paid = await stripe.refunds(charge);
  expect(paid).toMatchObject([{ amount: 49_900, metadata: { order: "5208" } }]);
  await expect(list(staff, "Recently paid")).toContainText(`Stripe: ${paid[0].id}`);

  const other = await newVisitor();
  await acceptRefund(other, shop, "7034");
  await expect(refundCard(other)).toHaveAttribute("data-status", "failed");
  await expect(list(staff, "Failed or stuck")).toContainText("greater than unrefunded amount");
  await expect(count(staff)).toHaveText("1");
  await expectAccessible(staff);
  await button(staff, "Mark as dealt with").click();
  await expect(count(staff)).toHaveCount(0);
  expect(shop.log).not.toContain(STRIPE_KEY);
});

test("a restored shop stays paused until staff have reconciled", async ({ page, shop, newVisitor }) => {
  await goLive(shop);
  const customer = await newVisitor();
  await acceptRefund(customer, shop, "5208");
  await customer.close();
  const backup = shop.run(["backup", shop.dir]).trim();
  expect(() => shop.run(["restore", backup])).toThrow(/--replace/);
  expect(() => shop.run(["restore", backup, "--replace"])).toThrow(/in use/);
  await shop.kill();
  expect(shop.run(["restore", backup, "--replace"])).toContain("paused");
  await shop.start("serve");

  await openToPay(page);
  const paused = page.getByRole("heading", { name: "Payouts and automatic refunds are paused" });
  await expect(paused).toBeVisible();
  await expectAccessible(page);
  await page.getByLabel("Payment reference").fill("UTR 4022");
  await button(page, "Record as paid").click();
  await expect(list(page, "Recently paid")).toContainText("UTR 4022");
  await page.getByLabel("Every refund paid since then is recorded").check();
  await button(page, "Resume payouts").click();
  await expect(paused).toHaveCount(0);
  expect(shop.sql("SELECT * FROM switches")).toEqual([]);
});
