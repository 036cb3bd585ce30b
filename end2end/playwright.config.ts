import { existsSync } from "node:fs";
import path from "node:path";
import { defineConfig } from "@playwright/test";

// With none on PATH, Playwright uses the one that it installed itself.
const executablePath = (process.env.PATH ?? "")
  .split(path.delimiter)
  .flatMap((folder) => ["chromium", "chromium-browser"].map((name) => path.join(folder, name)))
  .find((file) => existsSync(file));

export default defineConfig({
  // The tests share one Ollama, which on a small machine runs one model call at a time.
  workers: 1,
  timeout: 180_000,
  expect: { timeout: 30_000 },
  forbidOnly: true,
  reporter: "list",
  use: { launchOptions: { executablePath }, actionTimeout: 30_000, screenshot: "only-on-failure" },
  projects: [
    { name: "desktop", use: { viewport: { width: 1280, height: 800 } } },
    {
      name: "phone",
      // That tag marks tests of the server alone, to which the screen makes no difference.
      grepInvert: /@server/,
      use: { viewport: { width: 375, height: 740 }, isMobile: true, hasTouch: true },
    },
  ],
});
