import { expect, test } from "./harness/fixtures";
import { approvalCards, BROKEN_EARPHONES, button, open, PASSWORD, refundCard, requestApproval, signIn, supervise } from "./harness/steps";

test("cards arrive live, oldest first, each with all that is needed to decide", async ({ page, newVisitor }) => {
  await supervise(page);
  await expect(page.getByText("No refund is waiting")).toBeVisible();
  await requestApproval(await newVisitor());
  const count = page.getByRole("link", { name: /Approvals/ }).locator(".count");
  await expect(count).toHaveText("1");

  const card = approvalCards(page).first();
  for (const text of ["₹2,499", "Order 4471", "Wireless earphones", BROKEN_EARPHONES, "Earlier refunds"]) {
    await expect(card).toContainText(text);
  }
  await expect(card.locator(".rules li")).toContainText(["₹1,000", "₹2,000"]);

  await button(card, "Decline…").click();
  await card.getByLabel("Note to the customer").fill("Half written");
  await requestApproval(await newVisitor(), "farah", "Order 8156 was never delivered, I want my money back");
  await expect(count).toHaveText("2");
  await expect(approvalCards(page)).toContainText(["Priya", "Farah"]);
  await expect(card.getByLabel("Note to the customer")).toHaveValue("Half written");

  await card.getByRole("link", { name: "Open the conversation" }).click();
  await expect(page.getByRole("log")).toContainText(BROKEN_EARPHONES);
});

test("declining needs a note, which the customer reads and the history keeps", async ({ page, newVisitor, shop }) => {
  const priya = await newVisitor();
  await requestApproval(priya);
  await supervise(page);
  await button(page, "Decline…").click();
  await button(page, "Decline the refund").click();
  await expect(page.getByRole("alert")).toContainText("Please write a note");
  await page.getByLabel("Note to the customer").fill("The seal was broken after delivery.");
  await button(page, "Decline the refund").click();

  await expect(approvalCards(page)).toHaveCount(0);
  await expect(page.getByRole("table")).toContainText(/Declined by .*The seal was broken after delivery/);
  await expect(refundCard(priya).locator(".badge")).toHaveText("Declined");
  await expect(priya.getByRole("log")).toContainText("The seal was broken after delivery.");
  expect(shop.refunds()).toMatchObject([{ status: "declined" }]);
});

test("two supervisors see each other's decision, and a late click changes nothing", async ({ page, newVisitor, shop, browserLog }) => {
  await requestApproval(await newVisitor());
  const [asha, ravi, oldTab] = [await newVisitor(), page, await newVisitor()];
  browserLog.allow(/net::ERR_FAILED.*\/events\/inbox/);
  await oldTab.route("**/events/inbox", (route) => route.abort());
  for (const name of ["Asha", "Ravi"]) shop.run(["staff", "add", name], PASSWORD);
  for (const [supervisor, name] of [[asha, "Asha"], [ravi, "Ravi"], [oldTab, "Ravi"]] as const) {
    await open(supervisor, "/staff/approvals");
    await signIn(supervisor, name);
    await expect(approvalCards(supervisor)).toHaveCount(1);
  }

  await button(asha, "Approve").click();
  await expect(approvalCards(ravi)).toContainText("Approved by Asha");
  await expect(button(ravi, "Approve")).toHaveCount(0);
  await expect(ravi.getByRole("table")).toContainText("Approved by Asha");
  await button(ravi, "Put away").click();
  await expect(approvalCards(ravi)).toHaveCount(0);

  await button(oldTab, "Decline…").click();
  await oldTab.getByLabel("Note to the customer").fill("No.");
  await button(oldTab, "Decline the refund").click();
  await expect(oldTab.locator("#outcome")).toContainText("Approved by Asha");
  await expect.poll(() => shop.refunds()).toMatchObject([{ status: "issued" }]);
});
