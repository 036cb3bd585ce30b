import { appendFileSync, readFileSync } from "node:fs";
import path from "node:path";
import { expect, test } from "./harness/fixtures";
import { button, expectAccessible, open, supervise } from "./harness/steps";

test("an edit is searched at once, and flagged where it disagrees with a setting", async ({ page }) => {
  await supervise(page, "/staff/policies");
  await page.getByRole("link", { name: "Returns and refunds" }).click();
  await expect(page.locator("#returns-0")).toContainText("10 days");
  await button(page, "Edit").click();
  const markdown = page.getByLabel("Markdown");
  await expect(markdown).toBeFocused();
  await markdown.fill((await markdown.inputValue()).replace("10 days", "3 days"));
  await expectAccessible(page);
  await button(page, "Save").click();

  await expect(page.locator("#returns-0")).toContainText(/says 3 days, but the setting .* is 10 days/);
  await expect(page.locator(".settings > div", { hasText: "A policy differs" })).toContainText("electronics");
  await page.getByLabel("A customer's question").fill("How long do I have to return earphones?");
  await button(page, "Try").click();
  await expect(page.locator(".hit").first()).toContainText(/returns-0.*Answers.*3 days/);
  await expectAccessible(page);

  await page.getByRole("link", { name: "Traces" }).click();
  await expect(page.getByText("Paragraph returns-0 says 3 days")).toBeVisible();
  await expect(page.getByRole("link", { name: "Open the policy" })).toBeVisible();
});

test("a new policy answers what none did, and its markup stays text", async ({ page }) => {
  const sentence = "Gift wrapping costs ₹30 for each item.";
  const markup = "`</textarea><img src=x onerror=alert(1)>` \\<b\\>bold\\</b\\>";
  await supervise(page, "/staff/policies");
  await page.getByLabel("A customer's question").fill("Do you offer gift wrapping?");
  await button(page, "Try").click();
  await expect(page.getByText("No paragraph answers this.")).toBeVisible();

  await button(page, "Add a policy").click();
  await page.getByLabel("File name").fill("gifts");
  await page.getByLabel("Markdown").fill(`# Gifts ${markup}\n\n${sentence}\n\n${markup}\n\n<script>alert(2)</script>\n`);
  await button(page, "Save").click();
  await expect(page.locator("#gifts-0")).toContainText(sentence);
  await button(page, "Try").click();
  await expect(page.locator(".hit").first()).toContainText(/gifts-0.*Answers/);

  for (const rendered of ["in the browser", "on the server"]) {
    await expect(page.locator("#gifts-1"), rendered).toContainText("<img src=x onerror=alert(1)>");
    await expect(page.locator("main :is(img, b), main script:not([nonce])"), rendered).toHaveCount(0);
    await open(page, page.url());
  }
  await expectAccessible(page);
});

test("a refused save says why, and loses neither text", async ({ page, shop, browserLog }) => {
  browserLog.allow(/Failed to load resource/);
  const file = path.join(shop.dir, "policies/returns.md");
  await supervise(page, "/staff/policies?file=returns");
  await button(page, "Edit").click();
  await page.getByLabel("Markdown").fill("My own version.");
  appendFileSync(file, "\nA colleague's paragraph.\n");
  await button(page, "Save").click();

  await expect(page.getByRole("alert")).toContainText("changed");
  await expect(page.getByLabel("Markdown")).toHaveValue("My own version.");
  expect(readFileSync(file, "utf8")).toContain("A colleague's paragraph.");
  await button(page, "Cancel").click();
  await expect(page.getByText("A colleague's paragraph.")).toBeVisible();
});
