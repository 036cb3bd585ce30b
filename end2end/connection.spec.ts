import { expect, test } from "./harness/fixtures";
import { Relay } from "./harness/relay";
import { approvalCards, ask, button, chatAs, hydrated, messageBox, open, refundCard, requestApproval, supervise, write } from "./harness/steps";

const SEND = "**/api/visitor/send";

test.beforeEach(({ browserLog }) => browserLog.allow(/net::ERR_.*\/(events|api)\//));

test("a dropped stream resumes with nothing lost or doubled", async ({ page, newVisitor, shop }) => {
  await requestApproval(page);
  using relay = await Relay.to(shop.url);
  await open(page, relay.url);
  await ask(page, "Where is order 3918?");

  relay.cut();
  await expect(page.getByText("Reconnecting…")).toBeVisible();
  const supervisor = await newVisitor();
  await supervise(supervisor);
  await button(approvalCards(supervisor), "Approve").click();
  await expect(supervisor.getByRole("table")).toContainText("Issued");
  await write(page, "Thank you");
  await expect(page.getByText("Not sent.")).toBeVisible();

  relay.mend();
  await expect(refundCard(page).locator(".badge")).toHaveText("Issued");
  await expect(page.locator(".from-desk:has(.thumbs)")).toHaveCount(4);
  await expect(page.getByText("Thank you", { exact: true })).toHaveCount(1);
  const resumed = await page.getByRole("log").innerText();
  await page.reload();
  expect(await page.getByRole("log").innerText()).toBe(resumed);
});

test("a message whose answer was lost is sent again and counts once", async ({ page, shop }) => {
  await page.route("**/events/chat*", (route) => route.abort());
  await chatAs(page, "priya");
  await expect(page.getByText("Reconnecting…")).toBeVisible();
  await page.route(SEND, (route) => route.fetch().then(() => route.abort()), { times: 1 });
  await write(page, "Where is order 4471?");
  await Promise.all([page.waitForResponse(SEND), button(page, "Try again").click()]);

  await page.unroute("**/events/chat*");
  await expect(page.locator(".from-desk")).toContainText("Delivered on");
  await expect(page.locator(".from-customer")).toHaveCount(1);
  expect(shop.sql("SELECT id FROM messages")).toHaveLength(1);
});

test("a message that was not sent outlives a reload, and can be taken back", async ({ page, shop }) => {
  // With the stream up, its closing at the reload prompts a retry, and Playwright cannot block a page that is leaving.
  await page.route("**/events/chat*", (route) => route.abort());
  await chatAs(page, "priya");
  await expect(page.getByText("Reconnecting…")).toBeVisible();
  await page.route(SEND, (route) => route.abort());
  await write(page, "Where is order 4471?");
  await expect(page.getByText("Not sent.")).toBeVisible();
  await page.reload();
  await hydrated(page);
  await button(page, "Take back").click();
  await expect(messageBox(page)).toHaveValue("Where is order 4471?");
  await expect(page.locator(".from-customer")).toHaveCount(0);
  expect(shop.sql("SELECT id FROM messages")).toEqual([]);
});

test("a list shows that it is loading, then why it failed, and loads on another try", async ({ page }) => {
  await supervise(page);
  const gate = Promise.withResolvers<void>();
  await page.route("**/api/staff/hand-overs", (route) => gate.promise.then(() => route.abort()), { times: 1 });
  await page.getByRole("link", { name: "Hand-overs" }).click();
  await expect(page.getByText("Loading…")).toBeVisible();
  gate.resolve();
  await expect(page.getByRole("alert")).toContainText("cannot be reached");
  await button(page, "Try again").click();
  await expect(page.getByText("Nobody is waiting")).toBeVisible();
});

test("a stream starts after the event named in Last-Event-ID", { tag: "@server" }, async ({ page, shop }) => {
  await chatAs(page, "priya");
  await ask(page, "Where is order 4471?");
  const [first, second] = shop.sql("SELECT id, conversation_id FROM events ORDER BY id");
  const resumedAt = await page.evaluate(async ([conversation, lastSeen]) => {
    const response = await fetch(`/events/chat?conversation=${conversation}`, { headers: { "Last-Event-ID": lastSeen } });
    let text = "";
    for await (const piece of response.body!.pipeThrough(new TextDecoderStream())) {
      const id = /^id: ?(\d+)\n/m.exec((text += piece))?.[1];
      if (id) return Number(id);
    }
  }, [first.conversation_id, first.id].map(String));
  expect(resumedAt).toBe(second.id);
});

test("open streams do not keep the server from stopping", { tag: "@server" }, async ({ page, shop }) => {
  const [stream] = await Promise.all([page.waitForResponse("**/events/inbox"), supervise(page)]);
  expect(stream.status()).toBe(200);
  expect(await shop.kill("SIGINT")).toBe(0);
});
