import { writeFileSync } from "node:fs";
import path from "node:path";
import type { Page } from "@playwright/test";
import { expect, test } from "./harness/fixtures";
import { ask, button, chatAs, hydrated, open, refundCard, replyTo, supervise, write } from "./harness/steps";

function markup(where: string): string {
  const breakOut = `</title></textarea></script><b>${where}</b>`;
  // The desk's sentences shorten a long item name.
  return where === "item" ? breakOut : `${breakOut}<script>alert(1)</script><img id="injected" src="x" onerror="alert(1)">`;
}

/** As the browser drew it, and again as the server renders it. */
async function expectAsText(page: Page, ...places: string[]): Promise<void> {
  for (const reload of [true, false]) {
    for (const place of places) await expect(page.getByRole("main")).toContainText(markup(place));
    await expect(page.locator("#injected, b")).toHaveCount(0);
    if (reload) await page.reload();
    await hydrated(page);
  }
}

test("markup in a message, item, name or note stays text on every page", async ({ page, newVisitor, shop }) => {
  shop.sql("UPDATE orders SET items = json_set(items, '$[0].name', ?) WHERE id = '4471'", markup("item"));
  shop.sql("UPDATE customers SET name = ? WHERE id = 'priya'", markup("name"));
  const priya = await newVisitor();
  await chatAs(priya, "priya");
  await expectAsText(priya, "item", "name");
  await ask(priya, "Order 4471 arrived broken, I want a refund");
  await replyTo(priya, () => button(refundCard(priya), "Yes").click());
  await replyTo(priya, () => button(priya, "Talk to a person").click());

  await supervise(page, "/staff/hand-overs");
  await page.locator(".hand-over").click();
  await write(page, markup("reply"));
  await expect(priya.getByRole("log")).toContainText(markup("reply"));
  await write(priya, markup("message"));
  await page.getByLabel("Note").fill(markup("profile"));
  await button(page, "Save note").click();
  await expect(button(page, "Save note")).toBeDisabled();
  await expectAsText(page, "item", "name", "message", "reply");
  await expect(page.getByLabel("Note")).toHaveValue(markup("profile"));
  await expect(page).toHaveTitle(`${markup("name")} · Cartwise Desk`);
  await page.getByRole("link", { name: "All hand-overs" }).click();
  await expectAsText(page, "name", "message");
  await page.locator(".hand-over").click();
  await button(page, "Hand back").click();
  await expect(page.getByText("With the desk")).toBeVisible();

  await page.getByRole("link", { name: /Approvals/ }).click();
  await expectAsText(page, "item", "name", "message");
  await button(page, "Decline…").click();
  await page.getByLabel("Note to the customer").fill(markup("note"));
  await button(page, "Decline the refund").click();
  await expect(page.getByRole("table")).toBeVisible();
  await expectAsText(page, "note");
  await expectAsText(priya, "item", "message", "reply", "note");
  await open(priya, "/orders/4471");
  await expectAsText(priya, "item");
});

test("markup in a policy or from the writer stays text", async ({ page, shop }) => {
  writeFileSync(path.join(shop.dir, "policies/gifts.md"), `# \`${markup("heading")}\`\n\n\`${markup("paragraph")}\`\n`);
  await chatAs(page, "priya");
  await replyTo(page, () => button(page, /Order 4471/).click());
  // No model can be made to say this, and the check would withhold it. So it goes straight into the store.
  const citation = { n: 1, id: "gifts-0", title: markup("heading"), text: markup("paragraph"), source: { document: "gifts" } };
  const said = JSON.stringify({ said: { run: null, text: `${markup("writer")} [1]`, citations: [citation] } });
  shop.sql("INSERT INTO events (id, conversation_id, at, body) SELECT MAX(id) + 1, conversation_id, at, ? FROM events", said);
  await expectAsText(page, "heading", "paragraph", "writer");
  await page.locator(".citation").last().click();
  await expect(page.locator(".policy mark")).toBeVisible();
  await expectAsText(page, "heading", "paragraph");
});

test("the content security policy stops a script that got into a page", { tag: "@server" }, async ({ page, browserLog }) => {
  browserLog.allow(/Content Security Policy/);
  await supervise(page);
  for (const address of ["/", "/policies/returns", "/staff/sign-in", "/staff/approvals"]) {
    await open(page, address);
    await page.evaluate(() => document.body.insertAdjacentHTML("afterbegin", `<p id="bait" onclick="this.remove()">Bait</p>`));
    await page.locator("#bait").dispatchEvent("click");
    await expect(page.locator("#bait"), address).toBeAttached();
  }
});
