import { expect, link, MAZE, test } from "./visitor.ts";

test("no screen is wider than a phone", async ({ visitor, page }) => {
  await page.setViewportSize({ width: 320, height: 700 });
  const overflow = () => page.evaluate(() => document.documentElement.scrollWidth - innerWidth);
  for (const fragment of ["", "#lesson/carry-a-key", "#play/sokoban"]) {
    await visitor.open(fragment);
    expect(await overflow(), fragment).toBe(0);
    expect((await page.locator("canvas").boundingBox())?.width).toBeGreaterThan(260);
  }
  for (const tab of ["Lessons", "Gallery", "Manual", "My work"]) {
    await visitor.follow(tab);
    await expect(page.getByRole("link", { name: tab, exact: true }).first()).toHaveAttribute("aria-current", "page");
    expect(await overflow(), tab).toBe(0);
  }
});

test("Tab reaches every control, and keys alone edit, watch and play", async ({ visitor, page }) => {
  await visitor.open(link(MAZE, "SE"));
  const tabTo = async (selector: string) => {
    for (let presses = 0; presses < 60; presses++) {
      await visitor.press("Tab");
      if (await page.evaluate((own) => document.activeElement?.matches(own), selector)) return;
    }
    throw new Error(`Tab does not reach ${selector}`);
  };
  await tabTo("#share");
  await visitor.press("Enter");
  await expect(page.getByRole("dialog")).toBeVisible();
  await visitor.press("Escape");
  await tabTo("#scenario .cm-content");
  await tabTo("#input .cm-content");
  await visitor.press("ArrowRight", ".");
  await expect(visitor.tick).toHaveText("tick 2");
  await tabTo("canvas");
  await visitor.press("Home", "ArrowRight");
  await expect(visitor.tick).toHaveText("tick 1");
  await tabTo("#show-play");
  await visitor.press("Enter", "ArrowRight", "ArrowRight");
  await expect(page.locator("#verdict")).toContainText("solved");
});

test("it follows the system's light or dark, and can be switched", async ({ visitor, page }) => {
  await page.emulateMedia({ colorScheme: "dark" });
  await visitor.open();
  await expect(page.locator("body")).toHaveCSS("background-color", "rgb(20, 23, 29)");
  expect(await visitor.pixels(0x1e232c)).toBeGreaterThan(1000);
  await visitor.click("Light or dark");
  await expect(page.locator("body")).toHaveCSS("background-color", "rgb(255, 255, 255)");
  expect(await visitor.pixels(0x1e232c)).toBe(0);
});
