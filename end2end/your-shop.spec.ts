import { createHmac } from "node:crypto";
import type { FrameLocator } from "@playwright/test";
import { askForCode, enterCode, expect, mailedCode, MEERA, openWidget, OWNER, SITE_SECRET, test } from "./harness/live-shop";
import { Site } from "./harness/stand-ins";
import { approvalCards, button, expectAccessible, hydrated, open, signIn } from "./harness/steps";

test.use({
  launchOptions: async ({ launchOptions }, use) => use({ ...launchOptions, args: ["--test-third-party-cookie-phaseout"] }),
});

const REQUEST = "The teapot from order 1001 arrived broken, I want a refund";
const SLOW = { timeout: 120_000 };

async function write(chat: FrameLocator, text: string): Promise<void> {
  await chat.locator(".composer textarea").fill(text);
  await chat.locator(".composer textarea").press("Enter");
}

function siteToken(claims: object): string {
  const [encode, iat] = [(part: object) => Buffer.from(JSON.stringify(part)).toString("base64url"), Math.floor(Date.now() / 1000)];
  const signed = `${encode({ alg: "HS256", typ: "JWT" })}.${encode({ aud: "cartwise-desk", iat, exp: iat + 300, ...claims })}`;
  return `${signed}.${createHmac("sha256", SITE_SECRET).update(signed).digest("base64url")}`;
}

test("an imported order is refunded from the widget, with third-party cookies blocked", async ({ page, shop, site, mailbox, stripe, charge, newVisitor }) => {
  test.slow();
  let chat = await openWidget(page, site);
  const thirdPartyCookie = await chat.locator("body").evaluate(() => {
    document.cookie = "probe=1; SameSite=None; Secure";
    return document.cookie;
  });
  expect(thirdPartyCookie, "the browser blocks third-party cookies").toBe("");

  await write(chat, REQUEST);
  await expect(chat.getByText("I can look at an order once I know that it is yours")).toBeVisible(SLOW);
  await expect(chat.locator("body")).not.toContainText("2,400");
  await chat.getByRole("link", { name: "Sign in" }).click();
  await askForCode(chat, "Meera@Example.com");
  await enterCode(chat, await mailedCode(mailbox));
  await expect(chat.getByText("Signed in · Meera Nair")).toBeVisible();

  chat = await openWidget(page, site);
  await expect(chat.locator(".from-customer")).toContainText([REQUEST]);
  await write(chat, REQUEST);
  await expect(chat.locator("article.refund")).toContainText("₹2,400", SLOW);
  await button(chat.locator("article.refund"), "Yes").click();
  await expect(chat.locator("article.refund")).toHaveAttribute("data-status", "awaiting_approval");
  await expectAccessible(page);
  await page.goto("about:blank");

  const notice = await mailbox.expect(OWNER, /awaits approval/);
  expect(notice.subject).toMatch(/^Nilgiri Tea: A refund of ₹2,400 on order #?1001 awaits approval$/);
  await expect.poll(() => site.calls).toMatchObject([{ type: "refund.awaiting_approval", data: { amount_minor: 240_000, currency: "INR" } }]);
  const staff = await newVisitor();
  await open(staff, /http\S+/.exec(notice.text!)![0]);
  await signIn(staff, "Asha");
  await approvalCards(staff).getByRole("button", { name: /^Approve/ }).click();

  await mailbox.expect(MEERA, /Your refund of ₹2,400 on order #?1001 was issued on [^[]*$/);
  const paid = await stripe.refunds(charge);
  expect(paid).toMatchObject([{ amount: 240_000 }]);
  const row = shop.run(["refunds", "export"]).split("\n").find((line) => line.includes(paid[0].id));
  for (const cell of ["1001", "2400", "issued"]) expect(row).toContain(cell);
  chat = await openWidget(page, site);
  await expect(chat.locator("article.refund")).toHaveAttribute("data-status", "issued");
  await chat.getByRole("link", { name: "[1] Order #1001" }).last().click();
  await expect(chat.getByText("Refund · #1001")).toBeVisible();
  await chat.getByRole("link", { name: "Back to the chat" }).click();

  await chat.getByRole("button", { name: "Sign out" }).click();
  await expect(chat.getByRole("link", { name: "Sign in" })).toBeVisible();
  await expect(chat.locator("article.refund")).toHaveCount(0);
});

test("an unknown address gets the same page and no mail, and a wrong code opens nothing", async ({ page, mailbox, browserLog }) => {
  browserLog.allow(/status of 400/);
  await open(page, "/");
  await page.getByRole("link", { name: "Sign in" }).click();
  await expect(page.getByLabel("E-mail address on your order")).toBeVisible();
  await expectAccessible(page);
  await askForCode(page, "nobody@example.com");
  await button(page, "Get a new code").click();
  await askForCode(page, MEERA);
  const code = await mailedCode(mailbox);
  expect(mailbox.for("nobody@example.com")).toEqual([]);

  await enterCode(page, code === "000000" ? "000001" : "000000");
  await expect(page.getByRole("alert")).toContainText("That code is wrong");
  await expectAccessible(page);
  await page.reload();
  await hydrated(page);
  await enterCode(page, code);
  await expect(page.getByRole("button", { name: /Cast iron teapot/ })).toBeVisible();
});

test("a link from staff survives a preview, works once, and ends when its customer is erased", async ({ page, shop, newVisitor, browserLog }) => {
  browserLog.allow(/status of 40[04]/);
  const staff = await newVisitor();
  await open(staff, "/staff/links");
  await signIn(staff, "Asha");
  await staff.getByLabel("Order number").fill("1002");
  await button(staff, "Make a link").click();
  await expect(staff.getByText("Kabir Shah (+919800000002)")).toBeVisible();
  await expectAccessible(staff);
  const link = await staff.locator(".made-link").innerText();

  const preview = await newVisitor();
  await open(preview, link);
  await expectAccessible(preview);
  await open(page, link);
  await button(page, "Continue").click();
  await expect(page.getByRole("button", { name: /Assam tea/ })).toBeVisible();
  await button(preview, "Continue").click();
  await expect(preview.getByRole("alert")).toContainText("This link has been used");

  expect(shop.run(["customers", "link", "+91 98000 00002"])).toContain(`${shop.url}/enter#`);
  expect(JSON.parse(shop.run(["customers", "export", "--order", "1002"]))).toMatchObject([{ profile: [{ name: "Kabir Shah" }] }]);
  expect(() => shop.run(["customers", "erase", "+919800000002"])).toThrow(/would erase Kabir Shah.*--yes/);
  shop.run(["customers", "erase", "+919800000002", "--yes"]);
  await open(page, "/");
  await expect(page.getByRole("link", { name: "Sign in" })).toBeVisible();
});

test("the site's token signs its customer in, and its absence signs them out", async ({ page, shop, site, browserLog }) => {
  browserLog.allow(/status of 400/);
  site.widgetTag = `<script src="${shop.url}/widget.js" data-token-url="/token" defer></script>`;
  site.token = siteToken({ email: MEERA });
  await expect((await openWidget(page, site)).getByText("Signed in · Meera Nair")).toBeVisible();
  site.token = "";
  await expect((await openWidget(page, site)).getByRole("link", { name: "Sign in" })).toBeVisible();
  site.token = siteToken({ email: MEERA, aud: "another-service" });
  await expect((await openWidget(page, site)).getByRole("alert")).toContainText("its `aud` is not cartwise-desk");
});

test("only the listed site can frame the widget, and nobody any other page @server", async ({ page, site, request, browserLog }) => {
  browserLog.allow(/frame-ancestors/);
  const ancestors = async (address: string) => /frame-ancestors (.*)/.exec((await request.get(address)).headers()["content-security-policy"])?.[1];
  expect(await ancestors("/widget")).toBe(site.origin);
  for (const address of ["/", "/sign-in", "/enter", "/staff/sign-in", "/staff/approvals"]) expect(await ancestors(address), address).toBe("'none'");

  using unlisted = new Site();
  await unlisted.start();
  unlisted.widgetTag = site.widgetTag;
  await page.goto(unlisted.origin);
  const refusal = page.waitForEvent("console", (message) => message.text().includes("frame-ancestors"));
  await page.getByRole("button", { name: "Help" }).click();
  await refusal;
  await expect(page.frameLocator("iframe").locator(".messenger")).toHaveCount(0);
});
