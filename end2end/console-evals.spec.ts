import { writeFileSync } from "node:fs";
import path from "node:path";
import { expect, test } from "./harness/fixtures";
import type { Shop } from "./harness/shop";
import { expectAccessible, supervise } from "./harness/steps";

const KIND = "<b>status</b>";

/** Two cases, of which the second passes only if it expects the tool that the desk really calls. */
function evaluate(shop: Shop, expectedTool: string): void {
  const file = path.join(shop.dir, "cases.jsonl");
  const cases = [
    { kind: "person", who: "arjun", text: "I want to talk to a person", must_call: ["hand_over"] },
    { kind: KIND, who: "priya", text: "Where is my order 4471?", must_call: [expectedTool] },
  ];
  writeFileSync(file, cases.map((line) => JSON.stringify(line)).join("\n"));
  shop.run(["eval", file, "--trials", "2"]);
}

test("eval runs show by kind and side by side, and a failed case opens its trace", async ({ page, shop }) => {
  await supervise(page, "/staff/evals");
  await expect(page.getByText("No evals yet")).toBeVisible();
  evaluate(shop, "get_order");
  expect(() => evaluate(shop, "search_policies")).toThrow(/below the threshold/);

  const byKind = page.getByRole("group", { name: "By kind" });
  const cells = byKind.getByRole("row", { name: KIND }).getByRole("cell");
  await expect(cells).toHaveText(["1", "0%", "0%"]);
  await expect(byKind.getByRole("columnheader").last()).toHaveText("pass^2");
  await page.getByLabel("Beside run B").selectOption({ index: 2 });
  await expect(page).toHaveURL(/against=/);
  await expect(cells).toHaveText(["1", "0%", "100%", "-100 points"]);
  await expectAccessible(page);

  const failed = page.locator(".failed-case");
  await expect(failed).toHaveText([/A: 0 of 2 passed.*B: 2 of 2 passed.*search_policies/]);
  await failed.getByRole("link", { name: "Where is my order 4471?" }).click();
  await expect(page.locator(".step.tool").first()).toContainText("get_order");
  await expectAccessible(page);
});
