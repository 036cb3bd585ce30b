import { expect, test } from "./harness/fixtures";
import { ask, button, chatAs, hydrated, messageBox, replyTo, write } from "./harness/steps";

test("an order's card and a suggested question each start a conversation, and both are kept", async ({ page, isMobile }) => {
  const openMenu = async () => (isMobile ? button(page, "Conversations and orders").click() : undefined);
  await chatAs(page, "priya");
  const status = await replyTo(page, () => button(page, /Order 4471/).click());
  await expect(status).toContainText("Delivered on");

  await openMenu();
  await button(page, "New conversation").click();
  await expect(page.getByRole("heading", { name: /Hello/ })).toBeVisible();
  // What the desk says that it is doing may be gone again before a test could look.
  const doing = await page.locator(".working-place").evaluateHandle((place) => {
    const seen: string[] = [];
    new MutationObserver(() => seen.push(place.textContent)).observe(place, { childList: true, characterData: true, subtree: true });
    return seen;
  });
  const answer = await replyTo(page, () => button(page, "How long does delivery take?").click());
  await expect(answer.locator(".citation").first()).toBeVisible();
  expect(await doing.jsonValue()).toContain("Reading our policies…");
  await expect(page.locator(".working")).toBeHidden();

  await openMenu();
  const conversations = page.getByRole("navigation").locator("a[href^='/?c=']");
  await expect(conversations).toContainText(["How long does delivery take?", "4471"]);
  await conversations.last().click();
  await expect(page.getByRole("log")).toContainText("Order 4471");
  await expect(page.getByRole("log")).not.toContainText("How long");
  await expect(await ask(page, "Where is order 3918?")).toContainText("Order 3918");
});

test("a reload keeps the conversation, its buttons, a rating and a half-written message", async ({ page }) => {
  await chatAs(page, "priya");
  const reply = await ask(page, "I want a refund for order 4471");
  await button(reply, "Not helpful").click();
  await expect(button(reply, "Not helpful")).toHaveAttribute("aria-pressed", "true");
  await messageBox(page).fill("Also, one more thing");
  const before = await page.getByRole("log").innerText();

  await page.reload();
  await hydrated(page);
  expect(await page.getByRole("log").innerText()).toBe(before);
  await expect(button(reply, "Not helpful")).toHaveAttribute("aria-pressed", "true");
  await expect(messageBox(page)).toHaveValue("Also, one more thing");
  await expect(await replyTo(page, () => button(page, "Damaged or faulty").click())).toBeVisible();
  await expect(page.getByRole("log")).toContainText("₹2,499");
  await expect(button(page, "Damaged or faulty")).toBeHidden();
});

test("an empty or overlong message is refused, and the text stays", async ({ page, shop }) => {
  await chatAs(page, "priya");
  await write(page, "   ");
  await expect(page.getByRole("alert")).toContainText("empty");
  await write(page, "क".repeat(8001));
  await expect(page.getByRole("alert")).toContainText("8,000");
  await expect(messageBox(page)).toHaveValue("क".repeat(8001));
  expect(shop.sql("SELECT id FROM messages")).toEqual([]);
});

test("the page's own words follow the customer's language", async ({ page }) => {
  await chatAs(page, "priya");
  await ask(page, "ऑर्डर 4471 के ईयरफ़ोन टूटे हुए आए हैं, मुझे रिफ़ंड चाहिए");
  await expect(button(page, "भेजें")).toBeVisible();
  await expect(page.locator(".messenger")).toHaveAttribute("lang", "hi");
  await page.reload();
  await expect(button(page, "भेजें")).toBeVisible();
});
