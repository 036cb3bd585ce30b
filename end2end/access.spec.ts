import { globSync, readFileSync } from "node:fs";
import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import path from "node:path";
import { expect, test } from "./harness/fixtures";
import { repository } from "./harness/shop";
import { ask, BROKEN_EARPHONES, chatAs, open, requestApproval, supervise } from "./harness/steps";

const source = (pattern: string) => globSync(path.join(repository, pattern)).map((file) => readFileSync(file, "utf8")).join("\n");

/** Read from the source, so that a new function is covered without anyone remembering to add it. */
function serverFunctions(): string[] {
  return [...source("app/src/**/*.rs").matchAll(/^\s*#\[server\b[^\]]*\]/gm)].map(([attribute]) => {
    const [prefix, endpoint] = ["prefix", "endpoint"].map((key) => new RegExp(`${key} = "([^"]+)"`).exec(attribute)?.[1]);
    expect(prefix && endpoint, `${attribute} names its prefix and endpoint`).toBeTruthy();
    return `${prefix}/${endpoint}`;
  });
}

function staffPages(): string[] {
  const nested = /<ParentRoute path=path!\("\/staff"\)[^>]*>(.*)<\/ParentRoute>/s.exec(source("app/src/routes.rs"))?.[1] ?? "";
  return [...nested.matchAll(/path!\("\/?([^"]*)"\)/g)].map(([, route]) => `/staff/${route.replace(/:\w+/g, "1")}`);
}

test.describe("who may do what", { tag: "@server" }, () => {
  test("a customer reaches no staff page, function or stream", async ({ page, newVisitor, shop }) => {
    await requestApproval(page);
    const [stranger, supervisor] = [await newVisitor(), await newVisitor()];
    await supervise(supervisor);
    const functions = serverFunctions().filter((address) => !address.startsWith("/api/visitor/"));
    expect(functions).toContain("/api/staff/decide");
    expect(staffPages()).toContain("/staff/approvals");
    const [{ id: conversation }] = shop.sql("SELECT id FROM conversations");

    for (const { request } of [page, stranger]) {
      for (const address of ["/staff", "/staff/", ...staffPages()]) {
        const response = await request.get(address, { maxRedirects: 0 });
        expect(response.headers().location, address).toMatch(/^\/staff\/sign-in\?/);
      }
      for (const address of functions) {
        const data = { refund: shop.refunds()[0].id, decision: "approve" };
        expect((await request.post(address, { data })).status(), address).toBe(403);
      }
      for (const address of ["/events/inbox", `/events/case?conversation=${String(conversation)}`]) {
        expect((await request.get(address)).status(), address).toBe(403);
      }
    }
    expect(shop.refunds()).toMatchObject([{ status: "awaiting_approval" }]);
    for (const address of functions) {
      const response = await supervisor.request.post(address, { data: "not a request" });
      expect(response.status(), `${address} is there for staff`).toBe(400);
    }
  });

  test("a customer reaches nothing of another's", async ({ page, newVisitor, shop }) => {
    await chatAs(page, "priya");
    const reply = await ask(page, BROKEN_EARPHONES);
    const citation = (await reply.locator(".source[href^='/policies/']").first().getAttribute("href")) ?? "";
    const conversation = new URL(citation, shop.url).searchParams.get("c");
    const { run } = JSON.parse(shop.run(["traces", "export"]).split("\n")[0]) as { run: string };
    const yes = { choice: { answer: { refund: shop.refunds()[0].id, accept: true } } };
    const [arjun, stranger] = [await newVisitor(), await newVisitor()];
    await chatAs(arjun, "arjun");

    for (const { request } of [arjun, stranger]) {
      const responses = [
        await request.get(`/?c=${conversation}`),
        await request.get("/orders/4471"),
        await request.get(`/events/chat?conversation=${conversation}`),
        await request.post("/api/visitor/chat", { data: { conversation } }),
        await request.post("/api/visitor/order", { data: { id: "4471" } }),
        await request.post("/api/visitor/send", { data: { conversation, id: "1", input: yes } }),
        await request.post("/api/visitor/rate", { data: { conversation, run, helpful: true } }),
      ];
      for (const response of responses) {
        expect(response.status(), response.url()).toBe(404);
        expect(await response.text()).not.toMatch(/earphones|2,499/i);
      }
      expect(await (await request.get(citation)).text()).not.toContain("<mark");
    }
    expect(await (await page.request.get(citation)).text()).toContain("<mark");
    expect(shop.refunds()).toMatchObject([{ status: "offered" }]);
  });

  test("a request from another origin changes nothing", async ({ page, shop }) => {
    await requestApproval(page);
    await supervise(page);
    const data = { refund: shop.refunds()[0].id, decision: "approve" };
    const foreign: Record<string, string>[] = [{ origin: "http://other.example" }, { "sec-fetch-site": "same-site" }];
    for (const headers of foreign) {
      expect((await page.request.post("/api/staff/decide", { data, headers })).status()).toBe(403);
    }
    expect((await page.request.get("/api/staff/decide", { params: data })).status()).toBe(405);
    expect(shop.refunds()).toMatchObject([{ status: "awaiting_approval" }]);
  });

  test("a form on another site cannot sign a supervisor out", async ({ page, shop, browserLog }) => {
    await supervise(page);
    // Another port is another origin, and yet the browser sends the cookie.
    const form = `<link rel="icon" href="data:,"><form method="post" action="${shop.url}/session/sign-out"><button>Go</button></form>`;
    const site = createServer((_, response) => response.writeHead(200, { "content-type": "text/html" }).end(form));
    await once(site.listen(0, "127.0.0.1").unref(), "listening");
    browserLog.allow(/status of 403/);
    await page.goto(`http://127.0.0.1:${(site.address() as AddressInfo).port}`);
    const [response] = await Promise.all([page.waitForResponse("**/session/sign-out"), page.getByText("Go").click()]);
    site.close();
    expect(response.status()).toBe(403);
    expect((await page.request.post("/api/staff/approvals", { data: {} })).status()).toBe(200);
  });

  test("the demo's roles count only for a direct local request, and not at all under serve", async ({ page, shop }) => {
    await chatAs(page, "priya");
    await supervise(page);
    const statuses = async (headers: Record<string, string> = {}) => [
      (await page.request.get("/orders/4471", { headers })).status(),
      (await page.request.post("/api/staff/approvals", { data: {}, headers })).status(),
      (await page.request.post("/session/demo-customer", { form: { customer: "priya" }, headers, maxRedirects: 0 })).status(),
      (await page.request.post("/session/demo-supervisor", { form: { next: "" }, headers, maxRedirects: 0 })).status(),
    ];
    expect(await statuses({ host: "shop.example" })).toEqual([404, 403, 404, 404]);
    expect(await statuses({ "x-forwarded-for": "127.0.0.1" })).toEqual([404, 403, 404, 404]);
    await page.goto("about:blank");
    await shop.kill();
    await shop.start();
    expect(await statuses()).toEqual([200, 200, 303, 303]);

    await shop.kill();
    await shop.start("serve");
    expect(await statuses()).toEqual([404, 403, 404, 404]);
    await open(page, "/");
    await expect(page.locator("body")).not.toContainText(/Priya|Supervisor/);
  });

  test("an oversized or malformed request is refused", async ({ page, shop }) => {
    await chatAs(page, "priya");
    const [{ id: conversation }] = shop.sql("SELECT id FROM conversations");
    const send = (text: string) => page.request.post("/api/visitor/send", { data: { conversation, id: "1", input: { text } } });
    expect((await send("a".repeat(200_000))).status()).toBe(413);
    const tooLong = await send("a".repeat(8001));
    expect([tooLong.status(), await tooLong.text()]).toEqual([400, expect.stringContaining("8,000")]);
    expect((await send(" ")).status()).toBe(400);
    expect(shop.sql("SELECT id FROM messages")).toEqual([]);
  });
});
