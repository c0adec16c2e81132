import { readdirSync, readFileSync } from "node:fs";
import { gzipSync } from "node:zlib";
import { demand } from "../site/engine.ts";
import { projectFile, projectPath } from "../site/project.ts";
import { expect, gridrule, link, test } from "./visitor.ts";

test("the first answer and its picture take at most 2 MB", async ({ visitor, context, baseURL }) => {
  const files = new Set<string>();
  context.on("request", (request) => files.add(request.url().slice(baseURL?.length) || "index.html"));
  await visitor.open();
  await expect(visitor.output).toContainText("10 step(s) to exit");
  await expect(visitor.input).toContainText("NEESWE");
  expect(await visitor.pixels(0x0072b2)).toBeGreaterThan(1000);
  expect([...files].filter((file) => file.endsWith(".wasm"))).toHaveLength(1);
  const size = [...files].reduce((sum, file) => sum + gzipSync(readFileSync(`dist/${file}`)).length, 0);
  console.log(`the first answer takes ${size} bytes gzipped`);
  expect(size).toBeLessThan(2_000_000);
});

test("every built-in's samples print what the command line prints", async ({ visitor, page }) => {
  const names = readdirSync(projectPath("scenarios")).flatMap((file) => /^(.*)\.gr$/.exec(file)?.[1] ?? []);
  expect(names.length).toBeGreaterThan(30);
  await page.clock.install();
  for (const name of names) {
    await page.goto(`./#example/${name}`);
    await expect(page.locator("#title")).toHaveText(demand("check", { source: projectFile(`scenarios/${name}.gr`) }).title ?? "Untitled");
    let printed = "";
    for (const label of await page.locator("#samples option").allTextContents()) {
      await page.locator("#fill").selectOption({ label });
      await visitor.click("Use");
      await page.clock.runFor(300);
      await expect(page.locator("#bench")).toHaveAttribute("data-run", "done");
      await expect(page.locator("#status"), "it is compiled").toBeEmpty();
      printed += await visitor.output.textContent();
    }
    expect(printed, name).toBe(gridrule("run", name));
  }
});

test("params can be set", async ({ visitor, page }) => {
  await visitor.open();
  await visitor.write(visitor.input, "\n");
  await visitor.write(visitor.scenario, "param size = 3\nprint size * size");
  await expect(visitor.output).toHaveText("9");
  await page.getByLabel("Params").fill("size = 5");
  await expect(visitor.output).toHaveText("25");
});

test("`debug` is shown apart from the answer, up to a limit", async ({ visitor, page }) => {
  await visitor.open(link("simulate {\n  var n = 1\n  tick { n *= 3; debug n }\n  stop when n > 5 => n\n}"));
  await expect(visitor.output).toHaveText("9");
  await expect(page.locator("#debugged")).toHaveText("line 3: tick 1: 3\nline 3: tick 2: 9\n");
  await visitor.write(visitor.scenario, "for n in 1..50_000 { debug n }\nprint 1");
  await expect(page.locator("#debugged")).toContainText("cut off after 64 KiB");
  await visitor.write(visitor.scenario, "print 2");
  await expect(page.locator("#debugged")).toBeHidden();
});

test("a browser that refuses compiled code gets the interpreter", async ({ visitor, page, context }) => {
  const refusal = "WebAssembly.Module = new Proxy(WebAssembly.Module, { construct() { throw new WebAssembly.CompileError(); } });";
  await context.route("**/worker-*.js", async (route) => {
    const response = await route.fetch();
    await route.fulfill({ response, body: refusal + (await response.text()) });
  });
  await visitor.open();
  await expect(visitor.output).toContainText("10 step(s) to exit");
  await expect(visitor.tick).toHaveText("tick 10");
  await expect(page.locator("#status")).toHaveText("Not compiled, so slower");
});

test.describe(() => {
  test.use({ serviceWorkers: "allow" });

  test("the whole site works offline after the first visit", async ({ visitor, page, context }) => {
    await visitor.open();
    await page.waitForFunction(() => navigator.serviceWorker.controller);
    await context.setOffline(true);
    await visitor.open("#example/sokoban");
    await expect(visitor.output).toHaveText(/^\d+\s*$/);
    await visitor.follow("Gallery");
    await expect(page.locator(".card img").last()).not.toHaveJSProperty("naturalWidth", 0);
  });
});
