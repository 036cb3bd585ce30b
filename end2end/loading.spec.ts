import { expect, test } from "./harness/fixtures";
import { binary } from "./harness/shop";
import { BROKEN_EARPHONES, button, hydrated, messageBox, refundCard, requestApproval, supervise } from "./harness/steps";

test("pages read well before the WASM arrives, and their buttons wait for it", async ({ page }) => {
  await requestApproval(page);
  await supervise(page);
  const gate = Promise.withResolvers<void>();
  await page.route("**/*.wasm", (route) => gate.promise.then(() => route.continue()));

  await page.goto("/staff/approvals", { waitUntil: "commit" });
  await expect(page.getByText(BROKEN_EARPHONES)).toBeVisible();
  await expect(button(page, "Approve")).toBeDisabled();
  await page.goto("/", { waitUntil: "commit" });
  await expect(refundCard(page)).toBeInViewport();
  await expect(messageBox(page)).toBeDisabled();

  gate.resolve();
  await hydrated(page);
  await expect(messageBox(page)).toBeEnabled();
});

test("assets are named by their content and cached for good, and pages never", { tag: "@server" }, async ({ request }) => {
  const page = await request.get("/");
  expect(page.headers()["cache-control"]).toBe("no-store");
  const assets = new Set((await page.text()).match(/\/assets\/[\w-]+\.\w+/g));
  expect(assets.size).toBe(3);
  for (const asset of assets) expect((await request.get(asset)).headers()["cache-control"]).toContain("immutable");
  await expect(await request.get("/healthz")).toBeOK();
});

test("the WASM is served compressed, in at most 600 KB of Brotli", { tag: "@server" }, async ({ request }) => {
  test.skip(/[\\/]debug[\\/]/.test(binary), "a debug build's client is neither optimised nor compressed");
  const [wasm] = /\/assets\/[\w-]+\.wasm/.exec(await (await request.get("/")).text()) ?? [""];
  const served = async (accepted: string) => (await request.get(wasm, { headers: { "accept-encoding": accepted } })).headers();
  const usual = await served("gzip, deflate, br, zstd");
  expect(usual).toMatchObject({ "content-encoding": "br", "content-type": "application/wasm" });
  expect(Number(usual["content-length"])).toBeLessThanOrEqual(600_000);
  // Over plain HTTP to another machine, browsers accept only gzip.
  expect(await served("gzip, deflate")).toMatchObject({ "content-encoding": "gzip" });
});
