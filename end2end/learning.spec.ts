import { writeFileSync } from "node:fs";
import type { Page } from "@playwright/test";
import { expect, test } from "./harness/fixtures";
import { ask, button, chatAs, expectAccessible, hydrated, supervise } from "./harness/steps";

const MISROUTED = "do you do monogram stitching on towels";
const REWORDED = "is monogram stitching possible";

function correction(page: Page) {
  return page.getByRole("form", { name: "Correction" });
}

test("a misrouted message is corrected on its trace, and another wording is then routed right", async ({
  page,
  shop,
  newVisitor,
}) => {
  const intents = () => shop.sql("SELECT intent FROM runs ORDER BY started_at").map(({ intent }) => intent);
  const arjun = await newVisitor();
  await chatAs(arjun, "arjun");
  await ask(arjun, REWORDED);
  const reply = await ask(arjun, MISROUTED);
  expect(intents()).not.toContain("human");
  await reply.locator(".thumbs button").last().click();

  await supervise(page, "/staff/traces");
  await page.getByRole("link", { name: "Review queue" }).click();
  await expect(page).toHaveURL(/with=to_review/);
  await page.getByRole("link", { name: MISROUTED, exact: true }).click();
  await correction(page).getByLabel("Intent and tool").selectOption("human");
  await button(page, "Save correction").click();
  await expect(correction(page).getByRole("status")).toContainText("The router has learnt this");
  await ask(arjun, REWORDED);

  expect(intents().at(-1)).toBe("human");
  const [times] = shop.sql("SELECT MAX(started_at + total_ms) - (SELECT at FROM corrections) AS ms FROM runs");
  expect(times?.ms).toBeLessThan(5_000);
});

test("a correction is kept, becomes an eval case, and can be withdrawn", async ({ page, shop, browserLog }) => {
  browserLog.allow(/400.*correction/);
  shop.run(["ask", "--as", "arjun", MISROUTED]);
  await supervise(page, `/staff/traces/${String(shop.sql("SELECT id FROM runs")[0]?.id)}`);
  const [form, status] = [correction(page), correction(page).getByRole("status")];
  await form.getByLabel("Intent and tool").selectOption("refund");
  await form.getByLabel("Sum asked for").fill("lots");
  await button(form, "Save correction").click();
  await expect(form.getByRole("alert")).toContainText("is not an amount");
  await form.getByLabel("Intent and tool").selectOption("human");
  await button(form, "Save correction").click();
  await expect(status).toContainText("learnt");

  await page.reload();
  await hydrated(page);
  await expect(form.getByLabel("Intent and tool")).toHaveValue("human");
  await button(form, "Make it an eval case").click();
  await expect(status).toContainText("evals/corrections.jsonl");
  await expectAccessible(page);
  expect(shop.run(["eval", `${shop.dir}/evals/corrections.jsonl`, "--trials", "1"])).toMatch(/human\s+1\s+1\.000/);

  await button(form, "Withdraw").click();
  await expect(status).toContainText("withdrawn");
  expect(shop.sql("SELECT run FROM corrections")).toEqual([]);
});

test("the Evals page shows a comparison by kind, with the cases that flipped", async ({ page, shop }) => {
  // The chooser under another spelling of its name stands for a tuned model that is no better.
  const cases = `${shop.dir}/case.jsonl`;
  writeFileSync(cases, JSON.stringify({ kind: "person", who: "arjun", text: "I want a person", handed_over: true }));
  shop.run(["tune", "export", "--examples", "1", "--held-out", "1"]);
  shop.run(["tune", "compare", "cartwise-smollm2-360m:latest", "--cases", cases]);

  await supervise(page, "/staff/evals");
  const tuning = page.getByRole("region", { name: "Tuned chooser" });
  await expect(tuning).toContainText("not better overall");
  await expect(tuning.getByRole("group", { name: "held-out messages" }).getByRole("row").last()).toContainText("all7");
  await tuning.getByText("Cases that flipped").click();
  await expectAccessible(page);
});
