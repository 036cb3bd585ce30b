import type { Page } from "@playwright/test";
import { expect, test } from "./harness/fixtures";
import { ask, button, ELECTRONICS_QUESTION, hydrated, open, PASSWORD, signIn } from "./harness/steps";

test.use({ command: "serve" });
test.beforeEach(({ shop }) => void shop.run(["staff", "add", "Asha"], PASSWORD));

const cookie = async (page: Page) => (await page.context().cookies())[0];

test("a guest can ask about the policies, and looking stores nothing", async ({ page, shop }) => {
  const rows = () => ["customers", "conversations", "sessions"].map((table) => shop.sql(`SELECT 1 FROM ${table}`).length);
  const before = rows();
  await open(page, "/policies/returns");
  await open(page, "/");
  expect(rows()).toEqual(before);
  expect(await cookie(page)).toBeUndefined();

  await expect(await ask(page, ELECTRONICS_QUESTION)).toContainText("10 days");
  await expect(await ask(page, "Please refund order 4471")).not.toContainText(/earphones|2,499/);
  await page.reload();
  await expect(page.getByRole("log")).toContainText(ELECTRONICS_QUESTION);
});

test("staff sign in, come to the page that they asked for, and stay signed in across a kill", async ({ page, shop, browserLog }) => {
  await open(page, "/staff/hand-overs");
  await expect(button(page, /demo/)).toHaveCount(0);
  for (const [name, password] of [["Asha", "not the password"], ["Nobody", PASSWORD]]) {
    await signIn(page, name, password);
    await expect(page.getByRole("alert")).toHaveText("That name and password do not match.");
  }
  await signIn(page, "asha");
  await expect(page.getByRole("heading", { level: 1 })).toHaveText("Hand-overs");

  browserLog.allow(/net::ERR_/);
  await shop.kill();
  await shop.start("serve");
  await page.reload();
  await expect(page.getByRole("heading", { level: 1 })).toHaveText("Hand-overs");
});

test("signing out ends the session everywhere, open streams included", async ({ page, newVisitor, browserLog }) => {
  await page.request.post("/api/visitor/new-conversation", { data: {} });
  const asGuest = await cookie(page);
  await open(page, "/staff/approvals");
  await signIn(page, "Asha");
  const asStaff = await cookie(page);
  expect(asStaff.value).not.toBe(asGuest.value);
  expect(asStaff).toMatchObject({ httpOnly: true, sameSite: "Lax" });

  const copy = await newVisitor();
  await copy.context().addCookies([asStaff]);
  await Promise.all([copy.waitForResponse("**/events/inbox"), copy.goto("/staff/approvals")]);
  await hydrated(copy);

  browserLog.allow(/status of 403/);
  await button(page, "Sign out").click();
  await expect(page.getByRole("heading", { level: 1 })).toHaveText("Sign in to the console");
  await expect(copy.getByText("You are signed out")).toBeVisible();
  for (const { request } of [page, copy]) {
    expect((await request.post("/api/staff/approvals", { data: {} })).status()).toBe(403);
  }
});

test("after five wrong tries even the right password must wait", { tag: "@server" }, async ({ page }) => {
  for (let tries = 0; tries < 5; tries++) await page.request.post("/session/sign-in", { form: { name: "Asha", password: "a guess" } });
  await open(page, "/staff/sign-in");
  await signIn(page, "Asha");
  await expect(page.getByRole("alert")).toContainText("Too many tries");
});

test("behind HTTPS the cookie is marked Secure", { tag: "@server" }, async ({ request }) => {
  const options = { form: { name: "Asha", password: PASSWORD }, headers: { "x-forwarded-proto": "https" }, maxRedirects: 0 };
  expect((await request.post("/session/sign-in", options)).headers()["set-cookie"]).toMatch(/; Secure/);
});
