import type { Locator, Page } from "@playwright/test";
import { expect, test } from "./harness/fixtures";
import { ask, button, chatAs, ELECTRONICS_QUESTION, expectAccessible, open, supervise } from "./harness/steps";

const MARKUP = `<img src=x onerror="alert(1)"><script>alert(2)</script> & <b>bold</b>`;

interface Line {
  step: number;
  tool: string | null;
  error: string | null;
}

function chart(page: Page, title: string): Locator {
  return page.getByRole("region", { name: title, exact: true });
}

function stat(page: Page, label: string): Locator {
  return page.locator(".stat", { has: page.getByText(label, { exact: true }) }).locator(".stat-value");
}

function runRows(page: Page): Locator {
  return page.locator(".run-table tbody tr");
}

test("a real run appears in the charts without a reload, and a bar lists its runs", async ({ page, newVisitor }) => {
  await supervise(page, "/staff/traces");
  await expect(page.getByText("No runs in this period")).toBeVisible();
  await expectAccessible(page);
  await page.getByRole("searchbox").fill("half typed");

  const priya = await newVisitor();
  await chatAs(priya, "priya");
  await ask(priya, "Where is my order 4471?");
  await ask(priya, "Where is my order 9999?");

  await expect(stat(page, "Runs")).toHaveText("2");
  await expect(runRows(page)).toHaveCount(2);
  await expect(page.getByRole("searchbox")).toHaveValue("half typed");
  await expect(chart(page, "Steps per run").locator(".mark:not([aria-label*='Runs: 0'])")).not.toHaveCount(0);
  const errors = chart(page, "Tool errors by tool");
  await errors.getByText("As a table").click();
  await expect(errors.getByRole("row", { name: "get_order" }).getByRole("cell")).toHaveText(["1", "2", "50%"]);
  await expectAccessible(page);

  const bar = errors.locator(".mark", { hasText: "get_order" });
  await bar.hover();
  expect(await bar.evaluate((mark) => getComputedStyle(mark, "::after").content)).toContain("Error rate: 50%");
  await bar.click();
  await expect(page).toHaveURL(/failed=get_order/);
  await expect(runRows(page)).toHaveText([/9999/]);
  await expect(runRows(page)).toBeInViewport();
  await page.getByRole("link", { name: "Error from get_order" }).click();
  await expect(runRows(page)).toHaveCount(2);
});

test("the filter is in the address, and follows a reload and the Back button", async ({ page, shop }) => {
  shop.run(["ask", "--as", "priya", "Where is my order 4471? Q&A 100%"]);
  shop.run(["ask", "--as", "arjun", "I want to talk to a person"]);
  await supervise(page, "/staff/traces");

  await page.getByRole("searchbox").fill("q&a 100%");
  await button(page, "Search").click();
  await expect(runRows(page)).toHaveText([/4471/]);
  await page.getByRole("combobox", { name: "Outcome" }).selectOption("Handed over");
  await expect(page.getByText("No runs match")).toBeVisible();
  await page.goBack();
  await expect(runRows(page)).toHaveText([/4471/]);
  await expect(page.getByRole("combobox", { name: "Outcome" })).toHaveValue("");

  await open(page, page.url());
  await expect(page.getByRole("searchbox")).toHaveValue("q&a 100%");
  await expect(runRows(page)).toHaveText([/4471/]);
  await page.getByRole("link", { name: "Clear all filters" }).click();
  await expect(runRows(page)).toHaveCount(2);
  await expect(page.getByRole("searchbox")).toHaveValue("");

  await page.getByLabel("First day").fill("2020-01-01");
  await page.getByLabel("Last day").fill("2020-01-31");
  await button(page, "Show").click();
  await expect(page.getByText("No runs in this period")).toBeVisible();
  await page.getByRole("link", { name: "All time" }).click();
  await expect(stat(page, "Hand-overs")).toHaveText("1");
  await expect(page.getByLabel("First day")).not.toHaveValue("2020-01-01");
});

test("a run shows its waterfall, its prompt and its paragraphs with scores", async ({ page, shop }) => {
  shop.run(["ask", "--as", "priya", ELECTRONICS_QUESTION]);
  await supervise(page, "/staff/traces");
  await page.getByRole("link", { name: ELECTRONICS_QUESTION }).click();

  const search = page.locator(".step", { has: page.getByText("search_policies", { exact: true }) });
  await search.locator("summary").click();
  await expect(search.locator(".hit", { hasText: "returns-0" })).toContainText(/score \d\.\d\d.*within 10 days/);
  const write = page.locator(".step.write");
  await write.evaluate((step: HTMLDetailsElement) => (step.open = true));
  await expect(write.locator("pre", { hasText: "10 days" }).first()).toBeVisible();
  await expectAccessible(page);

  await search.getByRole("link", { name: "returns-0" }).click();
  await expect(page.locator("#returns-0")).toContainText("Electronics");
});

test("markup in a message and in a model's output stays text", async ({ page, shop }) => {
  shop.run(["ask", "--as", "priya", `Do you sell ${MARKUP}`]);
  // No real model can be made to write this, so it is put where its output is stored.
  const common = { source: "chooser", start_ms: 1, ms: 1, tokens: { prompt: 1, completion: 1 }, error: MARKUP };
  const steps = ["choose", "tool", "check"].map((kind) => ({ ...common, kind, name: MARKUP, args: MARKUP, result: MARKUP }));
  shop.sql("UPDATE run_records SET reply = ?, steps = ?", MARKUP, JSON.stringify(steps));
  shop.sql("UPDATE runs SET unanswered = ?", MARKUP);

  await supervise(page, `/staff/traces?q=${encodeURIComponent(MARKUP)}&question=${encodeURIComponent(MARKUP)}`);
  const injected = page.locator("main :is(img, b), main script:not([nonce])");
  await expect(page.getByRole("searchbox")).toHaveValue(MARKUP);
  await expect(chart(page, "Questions that no paragraph answered").locator(".mark")).toContainText(MARKUP);
  await expect(injected).toHaveCount(0);

  await runRows(page).getByRole("link").click();
  for (const rendered of ["in the browser", "on the server"]) {
    await expect(page.locator(".exchange p"), rendered).toHaveText([`Do you sell ${MARKUP}`, MARKUP]);
    await expect(page.locator(".step.check .notice"), rendered).toHaveText(`Withheld: ${MARKUP}`);
    await expect(injected, rendered).toHaveCount(0);
    await open(page, page.url());
  }
  await expectAccessible(page);
});

test("a wrong filter, a missing run and a server that is away are each explained", async ({ page, shop, browserLog }) => {
  browserLog.allow(/Failed to load resource/);
  await supervise(page, "/staff/traces?outcome=great");
  await expect(page.getByRole("alert")).toContainText("`outcome` is wrong");
  await open(page, "/staff/traces/no-such-run");
  await expect(page.getByRole("alert")).toContainText("There is no such run.");

  await shop.kill();
  await page.getByRole("link", { name: "All runs" }).click();
  await expect(page.getByRole("alert").first()).toContainText("cannot be reached");
  await shop.start();
  await expect(page.getByText("No runs in this period")).toBeVisible();
});

test("the demo fills itself with history whose numbers equal the export's @server", async ({ page, shop }) => {
  test.setTimeout(600_000);
  await supervise(page, "/staff/traces");
  await button(page, "Fill with history").click();
  await expect(page.getByText(/Running sample conversations/)).toBeVisible();
  await expect(stat(page, "Runs")).toBeVisible({ timeout: 120_000 });
  await expect(button(page, "Fill with history")).toBeHidden({ timeout: 500_000 });
  await expect(runRows(page).first()).toContainText("The courier was rude");

  const lines = shop.run(["traces", "export"]).trim().split("\n").map((line) => JSON.parse(line) as Line);
  const calls = lines.filter(({ tool }) => tool !== null);
  await expect(stat(page, "Runs")).toHaveText(String(lines.filter(({ step }) => step === 0).length));
  await expect(page.getByText(`${calls.filter(({ error }) => error !== null).length} of ${calls.length} calls`)).toBeVisible();
  await expect(chart(page, "How conversations ended")).toContainText(/Refund issued.*Thumbs up.*Thanked.*Closed by staff/);

  const refunds = shop.refunds();
  expect(refunds.map(({ status }) => status)).toEqual(expect.arrayContaining(["issued", "awaiting_approval"]));
  expect(refunds.filter(({ order_id }) => ["4471", "3918", "5208"].includes(order_id))).toEqual([]);
  await page.getByRole("link", { name: "Older" }).click();
  await expect(runRows(page).last()).toContainText("Hello there");
  await expectAccessible(page);
});
