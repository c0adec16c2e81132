import { randomBytes } from "node:crypto";
import { deflateSync } from "node:zlib";
import { ENDLESS, expect, link, MAZE, test } from "./visitor.ts";

test("an endless run can be stopped, and otherwise ends at the limit", async ({ visitor, page }) => {
  await page.goto(`./${link(ENDLESS)}`);
  await visitor.click("Stop");
  await expect(page.locator("#status")).toHaveText("Stopped");
  await visitor.write(visitor.scenario, `${ENDLESS} # again`);
  await expect(page.locator("#problems")).toContainText("the time limit was reached");
  await visitor.click("Run for up to 10 minutes");
  await expect(page.locator("#status")).toHaveText("Running…");
  await visitor.write(visitor.scenario, "print 1");
  await expect(visitor.output).toHaveText("1");
});

test("running out of memory is a message, and the next run works", async ({ visitor, page }) => {
  await visitor.open(link("print 0"));
  const greedy = "var boards = [blank(9000, 9000 + n) for n in 1..100]; print boards[case].rows";
  await visitor.write(visitor.scenario, greedy);
  await expect(page.locator("#problems")).toContainText("the memory limit");
  await expect(visitor.scenario).toHaveText(greedy);
  await visitor.write(visitor.scenario, "print 1");
  await expect(visitor.output).toHaveText("1");
});

test("nesting as deep as the command line allows works, and deeper is a message", async ({ visitor, page }) => {
  const nested = (depth: number) => `print ${"(1 + ".repeat(depth)}0${")".repeat(depth)}`;
  await visitor.open(link(nested(63)));
  await expect(visitor.output).toHaveText("63");
  await visitor.write(visitor.scenario, nested(5000));
  await expect(page.locator("#problems")).toContainText("deep");
});

test("recursion works up to its limit, and deeper is a message", async ({ visitor, page }) => {
  const counting = (depth: number) => `fn down(n) = if n == 1 then 1 else 1 + down(n - 1)\nprint down(${depth})`;
  await visitor.open(link(counting(100)));
  await expect(page.locator("#status")).toBeEmpty();
  await visitor.write(visitor.scenario, counting(512));
  await expect(visitor.output).toHaveText("512");
  await visitor.write(visitor.scenario, counting(513));
  await expect(page.locator("#problems")).toContainText("more than 512 deep");
});

test("a damaged or oversized link gets a message, and leaves the visitor's work alone", async ({ visitor, page }) => {
  await visitor.open(link("print 0"));
  await visitor.write(visitor.scenario, "print 7");
  const whole = link(MAZE, "SE");
  const messages = [
    [whole.slice(0, -6), "damaged"],
    [whole.slice(0, 40) + (whole[40] === "A" ? "B" : "A") + whole.slice(41), "damaged"],
    ["#share/1/%%%", "damaged"],
    ["#puzzle", "damaged"],
    [`#share/1/${deflateSync('{"source":5}').toString("base64url")}`, "damaged"],
    [whole.replace("/1/", "/2/"), "newer version"],
    [link(MAZE, ".".repeat(20_000_000)), "too large"],
    [`#share/1/${"A".repeat(300_000)}`, "too large"],
    ["#work/elsewhere", "not in this browser"],
    ["#example/constructor", "nothing at this address"],
  ];
  for (const [fragment, words] of messages) {
    await visitor.open(fragment);
    await expect(page.getByRole("alert")).toContainText(words);
    await expect(visitor.output).toHaveText("7");
  }
});

test("work that is too large for a link or for storage says so", async ({ visitor, page }) => {
  await visitor.open(link("print 0"));
  const lines = `${randomBytes(30_000).toString("hex")}\n`.repeat(100);
  await page.locator("#picker").setInputFiles({ name: "in.txt", mimeType: "text/plain", buffer: Buffer.from(lines) });
  await expect(page.getByRole("alert")).toContainText("too large for the browser to keep");
  await visitor.click("Share");
  await expect(page.locator("#share-status")).toContainText("too large for a link");
  expect((await visitor.download("Download the input")).bytes.length).toBe(lines.length);
  await visitor.click("Done");

  page.once("dialog", (dialog) => void dialog.dismiss());
  await visitor.follow("Gallery");
  await visitor.follow("Sokoban");
  await expect(visitor.scenario).toHaveText("print 0");
});

test("text from a link stays text", async ({ visitor, page }) => {
  const markup = "<b id=planted>bold</b>";
  const source = `# ${markup}\nscenario "${markup}"\ninput { line name: text }\n# ${markup}\nconst shout = name\nprint shout`;
  await visitor.open(link(source, markup));
  for (const id of ["#title", "#about", "#output", ".result"]) await expect(page.locator(id)).toHaveText(markup);
  await page.locator(".cm-line", { hasText: "print shout" }).hover({ position: { x: 75, y: 10 } });
  await expect(page.locator(".cm-tooltip-hover")).toContainText(markup);
  await expect(page.locator("#planted")).toHaveCount(0);
  await visitor.write(visitor.input, `${markup}\n${markup}`);
  await expect(page.locator("#problems")).toContainText(markup);
  await visitor.follow("My work");
  await expect(page.locator(".shelf a")).toHaveText(markup);
  await expect(page.locator("#planted")).toHaveCount(0);
});
