import { expect, link, MAZE, test } from "./visitor.ts";

test("edits run again as one types, and mistakes are marked at their place", async ({ visitor, page }) => {
  await visitor.open(link("# 🐭\nprint 1"));
  await expect(page.locator("#scenario .is-keyword")).toHaveText("print");
  await visitor.scenario.focus();
  await visitor.press("ControlOrMeta+End");
  await page.keyboard.type(" + 41");
  await expect(visitor.output).toHaveText("42");
  await expect(page.locator("#scenario .is-number")).toHaveText(["1", "41"]);
  await page.keyboard.type(" + szie");
  await expect(page.locator(".cm-lintRange-error")).toHaveText("szie");
  await expect(page.locator("#problems")).toContainText("[scenario:2:16]");
  await expect(visitor.output).toBeEmpty();
});

test("completion, hover and formatting", async ({ visitor, page }) => {
  await visitor.open(link("const side=3\nprint "));
  await visitor.scenario.focus();
  await visitor.press("ControlOrMeta+End");
  await page.keyboard.type("sid");
  await page.getByRole("option", { name: /^side/ }).click();
  await expect(visitor.output).toHaveText("3");

  await page.locator("#scenario .is-keyword").first().hover();
  await expect(page.locator(".cm-tooltip-hover")).toContainText("const");

  await visitor.click("Format");
  await expect(visitor.scenario).toContainText("const side = 3");
  await visitor.scenario.press("ControlOrMeta+z");
  await expect(visitor.scenario).toContainText("const side=3");
});

test("an input is typed, and its mistakes are shown", async ({ visitor, page }) => {
  await visitor.open(link(MAZE, "SE"));
  await visitor.write(visitor.input, "S#E\n...");
  await expect(visitor.output).toHaveText("4");
  await visitor.write(visitor.input, "S?E");
  await expect(page.locator("#problems")).toContainText("[input:1:2]");
});

test("files are dropped or picked", async ({ visitor, page }) => {
  await visitor.open(link(MAZE, "SE"));
  const drop = async (bytes: Buffer) => {
    const dataTransfer = await page.evaluateHandle((content) => {
      const transfer = new DataTransfer();
      transfer.items.add(new File([new Uint8Array(content)], "in.txt"));
      return transfer;
    }, [...bytes]);
    await visitor.scenario.dispatchEvent("drop", { dataTransfer });
  };
  await drop(Buffer.from("\ufeffS..E\r\n", "utf16le"));
  await expect(visitor.output).toHaveText("3");
  await drop(Buffer.from([0x89, 0x50, 0, 0, 0, 1, 0xff]));
  await expect(page.getByRole("alert")).toContainText("in.txt is not a text file");
  await drop(Buffer.from("S.E"));
  await expect(visitor.output).toHaveText("2");
  await expect(page.getByRole("alert")).toBeHidden();

  const buffer = Buffer.from('input { line n }\nprint 2 * n\nsample "21" => "42"');
  await page.locator("#picker").setInputFiles({ name: "double.gr", mimeType: "text/plain", buffer });
  await expect(visitor.output).toHaveText("42");
  await visitor.follow("My work");
  await expect(page.locator(".shelf li")).toHaveCount(3);
});

test("cells are painted by mouse and by keys, and a stroke can be undone", async ({ visitor, page }) => {
  await visitor.open(link(MAZE, "S.E\n...\n...\n"));
  await visitor.click("Paint");
  await page.getByLabel("Brush #").check();
  await page.getByLabel("(0, 1): .").hover();
  await page.mouse.down();
  await page.getByLabel("(1, 1): .").hover();
  await page.mouse.up();
  await expect(visitor.output).toHaveText("6");

  await page.getByLabel("(1, 1): #").focus();
  await visitor.press("ArrowDown", "Space");
  await expect(visitor.output).toHaveText("-1");
  await visitor.click("Undo in the input");
  await expect(visitor.output).toHaveText("6");

  await page.getByLabel("Brush E").check();
  await page.getByLabel("(1, 0): .").click();
  await expect(visitor.output).toHaveText("1");
  await visitor.click("Text");
  await expect(visitor.input.locator(".cm-line")).toHaveText(["S#.", "E#.", "...", ""]);
});

test("an input is generated", async ({ visitor, page }) => {
  await visitor.open();
  await page.locator("#fill").selectOption("max");
  await visitor.click("Generate");
  await expect(visitor.input).toContainText(/^10 10 \d+/);
  await expect(visitor.output).toHaveText(/^\d+ step\(s\) [^\n]*\n$/);
});
