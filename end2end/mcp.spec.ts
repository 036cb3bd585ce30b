import type { ElicitResult } from "@modelcontextprotocol/sdk/types.js";
import { Assistant, TRANSPORTS } from "./harness/assistant";
import { expect, test } from "./harness/fixtures";
import { button, expectAccessible, PASSWORD, refundCard } from "./harness/steps";

const YES: ElicitResult = { action: "accept", content: { confirm: true } };

test.use({ command: "serve" });

for (const transport of TRANSPORTS) {
  test(`over ${transport}, an assistant lists the tools and completes a refund on the customer's yes alone @server`, async ({ shop }) => {
    const answers: ElicitResult[] = [{ action: "cancel" }, { action: "accept", content: { confirm: false } }, { action: "decline" }, YES];
    await using arjun = await Assistant.connect(shop, transport, "arjun", answers);
    const { tools } = await arjun.client.listTools();
    expect(tools.map(({ name, annotations }) => [name, annotations?.readOnlyHint, annotations?.destructiveHint])).toEqual([
      ["get_order", true, false],
      ["search_policies", true, false],
      ["propose_refund", false, true],
      ["hand_over", false, false],
    ]);
    const order = await arjun.call("get_order", { order_id: "5208" });
    expect(order.structuredContent).toMatchObject({ paid_minor: 49_900, items: [{ name: "Jute bag, large" }], refunds: [] });
    const found = await arjun.call("search_policies", { query: "What is your return policy for electronics?" });
    expect(found.structuredContent).toMatchObject({ paragraphs: [{ text: expect.stringContaining("10 days"), answers: true }, {}, {}] });
    const { contents } = await arjun.client.readResource({ uri: "cartwise://policies/returns" });
    expect(contents).toMatchObject([{ text: expect.stringContaining("10 days") }]);

    for (const status of ["offered", "withdrawn", "withdrawn", "issued"]) {
      expect(await arjun.askForRefund("5208")).toMatchObject({ refund: { status, amount_minor: 49_900 }, link: null });
    }
    expect(await arjun.askForRefund("5208")).toMatchObject({ outcome: "refused" });
    expect(arjun.questions).toEqual(answers.map(() => expect.stringContaining("₹499")));
    expect(shop.refunds().map(({ status }) => status)).toEqual(["withdrawn", "withdrawn", "issued"]);

    const steps = shop.run(["traces", "export"]).trim().split("\n").map((line) => JSON.parse(line) as { tool?: string; source: string });
    const traced = new Set(steps.filter(({ source }) => source === "mcp").map(({ tool }) => tool));
    expect([...traced].sort()).toEqual(["get_order", "propose_refund", "search_policies"]);
    expect(arjun.protocolErrors).toEqual([]);
  });

  test(`over ${transport}, another customer's order cannot be reached @server`, async ({ shop }) => {
    await using arjun = await Assistant.connect(shop, transport, "arjun", [YES]);
    const absent = await arjun.call("get_order", { order_id: "9999" });
    expect(absent.isError).toBe(true);
    expect(await arjun.call("get_order", { order_id: "4471" })).toEqual(absent);
    expect(await arjun.call("propose_refund", { order_id: "4471", reason: "damaged" })).toEqual(absent);
    expect(await arjun.call("get_order", { order_id: "4471", customer_id: "priya" })).toMatchObject({ isError: true });
    expect([arjun.questions, shop.refunds()]).toEqual([[], []]);
  });

  test(`over ${transport}, a client without elicitation gets a link at which the customer accepts`, async ({ shop, page }) => {
    // On standard input the link must work with no server.
    if (transport === "stdio") await shop.kill();
    await using arjun = await Assistant.connect(shop, transport, "arjun");
    await page.goto((await arjun.askForRefund("5208")).link ?? "");
    await expectAccessible(page);
    expect(shop.refunds()).toMatchObject([{ status: "offered" }]);
    await button(page, "Yes, refund ₹499").click();
    await expect(refundCard(page)).toHaveAttribute("data-status", "issued");
    await expect(page.getByRole("button")).toHaveCount(0);
    expect((await arjun.call("get_order", { order_id: "5208" })).structuredContent).toMatchObject({ refunds: [{ status: "issued" }] });
  });
}

test("staff see an assistant's calls in the console, and their answer reaches it @server", async ({ shop, page }) => {
  await using priya = await Assistant.connect(shop, "http", "priya");
  await priya.call("hand_over", { reason: "Wants the earphones repaired" });
  shop.run(["staff", "add", "Meera"], PASSWORD);
  await expect(await page.request.post("/session/sign-in", { form: { name: "Meera", password: PASSWORD } })).toBeOK();
  await page.goto("/staff/traces?by=mcp");
  await page.getByRole("link", { name: /Wants the earphones repaired/ }).click();
  await expect(page.getByRole("main")).toContainText("MCP client");

  const [{ id: conversation }] = shop.sql("SELECT id FROM conversations");
  const data = { conversation, id: "reply", action: { write: "Please post them to us." } };
  await expect(await page.request.post("/api/staff/act", { data })).toBeOK();
  const { contents } = await priya.client.readResource({ uri: "cartwise://staff-messages" });
  expect(contents).toMatchObject([{ text: expect.stringContaining("Please post them to us.") }]);
  // The desk is silent where staff hold the conversation, so the next call begins another.
  expect((await priya.call("get_order", { order_id: "4471" })).isError).toBe(false);
  expect(shop.sql("SELECT id FROM conversations")).toHaveLength(2);
});
