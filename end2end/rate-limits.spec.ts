import { expect, test } from "./harness/fixtures";
import { ask, button, chatAs, messageBox, write } from "./harness/steps";

test("a customer who writes too fast is asked to wait in their language, and keeps their words", async ({ page, shop, browserLog }) => {
  browserLog.allow(/429/);
  await shop.kill("SIGTERM");
  await shop.start("demo", { CARTWISE_MESSAGES_PER_MINUTE: "1" });
  await chatAs(page, "priya");
  await ask(page, "मेरा ऑर्डर 4471 कहाँ है?");

  await write(page, "धन्यवाद");
  await expect(page.getByRole("alert")).toContainText("कुछ सेकंड रुककर");
  await button(page, "वापस लें").click();
  await expect(messageBox(page)).toHaveValue("धन्यवाद");
  expect(shop.sql("SELECT id FROM messages")).toHaveLength(1);
});
