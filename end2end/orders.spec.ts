import type { Page } from "@playwright/test";
import { readFileSync, writeFileSync } from "node:fs";
import path from "node:path";
import { expect, test } from "./harness/fixtures";
import type { Shop } from "./harness/shop";
import { button, expectAccessible, open, PASSWORD, signIn, supervise } from "./harness/steps";

const SHEET = 'Parchi,Email,Item,Total,Delivered on\nA/1 #7,zoe@example.com,<b>Lamp</b>,"₹1,250",03/04/2026\n';

async function choose(page: Page, text: string): Promise<void> {
  await page.getByLabel("CSV or XLSX file").setInputFiles({ name: "march.csv", mimeType: "text/csv", buffer: Buffer.from(text) });
}

function paidOn(shop: Shop, order: string): number | undefined {
  const orders = JSON.parse(shop.run(["orders", "list", "--json"])) as { order_id: string; paid_minor: number }[];
  return orders.find((listed) => listed.order_id === order)?.paid_minor;
}

test.describe("in a shop of one's own", () => {
  test.use({ command: "serve" });

  test("a sheet is previewed, mapped and imported, and its order is found", async ({ page, shop }) => {
    await shop.kill();
    const settings = path.join(shop.dir, "cartwise.toml");
    writeFileSync(settings, readFileSync(settings, "utf8").replace(/^demo = true/m, "demo = false"));
    shop.run(["staff", "add", "owner"], `${PASSWORD}\n`);
    await shop.start("serve");
    await open(page, "/staff/orders/import");
    await signIn(page, "owner");

    const outcome = page.getByRole("region", { name: "Outcome" });
    await choose(page, SHEET);
    await expect(outcome).toContainText("No column was recognised as the order number");
    await expectAccessible(page);
    await page.getByLabel(/^Parchi/).selectOption("order_id");
    await expect(outcome).toContainText("day-first or month-first");
    await page.getByLabel("03/04 means").selectOption("day");
    await expect(outcome).toContainText("1 order in 1 row: 1 added");
    await expect(page.getByRole("row", { name: /A\/1 #7/ })).toContainText("3 Apr 2026");
    await expectAccessible(page);
    expect(paidOn(shop, "A/1 #7")).toBeUndefined();

    await button(page, "Import").click();
    await expect(outcome.getByRole("heading")).toHaveText("Imported");
    expect(paidOn(shop, "A/1 #7")).toBe(125_000);

    await page.getByRole("link", { name: "All orders" }).click();
    await expect(page.getByText("Last import: march.csv")).toBeVisible();
    await page.getByRole("searchbox").fill("ZOE@example.com");
    await button(page, "Search").click();
    await expect(page.locator("tbody tr")).toHaveCount(1);
    await page.getByRole("link", { name: "A/1 #7" }).click();
    await expect(page.getByRole("region", { name: "Order" })).toContainText("<b>Lamp</b>");
    await page.reload();
    await expect(page.getByRole("heading", { level: 1 })).toHaveText("Order A/1 #7");
  });
});

test("staff record a refund made elsewhere, and are told when it passes what was paid", async ({ page, shop }) => {
  await supervise(page, "/staff/orders/view?id=5208");
  page.on("dialog", (dialog) => void dialog.accept());
  await page.getByLabel("Already refunded elsewhere").fill("600");
  await button(page, "Record").click();
  await expect(page.getByRole("region", { name: "Refunds" })).toContainText("Made elsewhere, and recorded by Supervisor");
  await expect(page.getByRole("alert")).toContainText("More was refunded than was paid");
  expect(shop.refunds()).toMatchObject([{ order_id: "5208", amount_minor: 60_000, status: "issued" }]);
  await expectAccessible(page);

  await button(page, "Always review this customer").click();
  await expect(button(page, "Stop always reviewing")).toBeVisible();
  expect(shop.sql("SELECT id FROM customers WHERE always_review = 1")).toMatchObject([{ id: "arjun" }]);

  await page.getByRole("link", { name: "All orders" }).click();
  await expect(page.getByText("Order 5208: More was refunded")).toBeVisible();
  await button(page, "Pause automatic refunds").click();
  await expect(button(page, "Resume automatic refunds")).toBeVisible();
  await open(page, "/staff/orders");
  await expect(page.getByText("Automatic refunds are paused")).toBeVisible();
  await expectAccessible(page);
});

test("an upload is refused to a visitor, and in the demo @server", async ({ page }) => {
  const upload = () => page.request.post("/staff/orders-file?confirmed=yes", { data: SHEET });
  expect((await upload()).status()).toBe(403);
  await supervise(page);
  const refused = await upload();
  expect(refused.status()).toBe(400);
  expect(await refused.text()).toContain("demo shop");
});
