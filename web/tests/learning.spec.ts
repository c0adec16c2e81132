import { readdirSync } from "node:fs";
import { content } from "../site/content.ts";
import { projectPath } from "../site/project.ts";
import { expect, test } from "./visitor.ts";

test("each lesson refuses its start and accepts its solution", async ({ visitor, page }) => {
  const { lessons } = content();
  expect(lessons.length).toBeGreaterThanOrEqual(10);
  await page.goto("./#lessons");
  await page.locator(".card").first().click();
  for (const { title, solution, next } of lessons) {
    await expect(page.locator("#title")).toHaveText(title);
    await visitor.click("Check my answer");
    await expect(page.locator("#lesson-result")).toContainText("Not yet");
    await visitor.write(visitor.scenario, solution);
    await visitor.click("Check my answer");
    await visitor.follow(next ? "Next lesson" : "On to the gallery");
  }
  await visitor.follow("Lessons");
  await expect(page.locator(".card .solved")).toHaveCount(lessons.length);
});

test("a lesson keeps its work, and its first answer alone does not pass", async ({ visitor, page }) => {
  await visitor.open("#lesson/read-the-input");
  await visitor.write(visitor.scenario, 'input { grid of ".oM" }\nprint 5');
  await page.reload();
  await expect(visitor.output).toHaveText("5");
  await visitor.click("Check my answer");
  await expect(page.locator("#lesson-result")).toContainText("test 2 of 3 fails");
  page.once("dialog", (dialog) => void dialog.dismiss());
  await visitor.click("Start again");
  await expect(visitor.scenario).toContainText("print 5");
  page.once("dialog", (dialog) => void dialog.accept());
  await visitor.click("Start again");
  await expect(visitor.output).toHaveText("(1, 1)");
});

test("the gallery has a picture of every built-in, which opens it", async ({ visitor, page }) => {
  await page.goto("./#gallery");
  const pictures = page.locator(".card img");
  await expect(pictures).toHaveCount(readdirSync(projectPath("scenarios")).filter((file) => file.endsWith(".gr")).length);
  for (const picture of await pictures.all()) await expect(picture).not.toHaveJSProperty("naturalWidth", 0);
  await visitor.follow("The Tamworth Two");
  await expect(visitor.output).toHaveText("49");
  await page.goBack();
  await visitor.follow("Play Sokoban");
  await expect(page.locator("#score")).toContainText("you: 0 ticks");
});

test("the manual is searched, and an example opens in the editor", async ({ visitor, page }) => {
  await page.goto("./#manual");
  await expect(page.getByRole("link", { name: "Tutorial", exact: true }).first()).toHaveAttribute("aria-current", "page");
  await page.getByRole("searchbox").fill("no such words xyzzy");
  await expect(page.locator(".results")).toContainText("No section");
  await page.getByRole("searchbox").fill("weighted CELLS");
  await visitor.follow("Cookbook › Weighted cells");
  await expect(page.getByRole("heading", { name: "Weighted cells" })).toBeInViewport();
  await page.locator("#at-weighted-cells ~ .snippet a").first().click();
  await expect(visitor.output).toHaveText("16");
});

test("every link in the manual leads to a page and a heading of the site", () => {
  const { manual, gallery } = content();
  const targets = new Set(["#lessons", ...gallery.flatMap(({ exhibits }) => exhibits.map(({ name }) => `#example/${name}`))]);
  for (const { name, sections, snippets } of manual) {
    for (const { anchor } of [{ anchor: "" }, ...sections]) targets.add(`#manual/${name}/${anchor}`);
    for (const number of snippets.keys()) targets.add(`#snippet/${name}/${number}`);
  }
  const links = manual.flatMap(({ html }) => Array.from(html.matchAll(/href="(#.*?)"/g), ([, href]) => href));
  expect(links.length).toBeGreaterThan(100);
  expect(links.filter((href) => !targets.has(href))).toEqual([]);
});
