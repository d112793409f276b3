import { expect, test } from "../support/app";
import { rainfall, text, timber } from "../support/files";

test("a file that cannot be read says why, and nothing is kept", async ({ app, page, server }) => {
  const whole = (await timber()).content;
  const cases: [Buffer, string][] = [
    [Buffer.alloc(0), "The file is empty"],
    [whole.subarray(0, 2000), "The file is cut off"],
    [Buffer.from("%PDF-1.7\n"), "not a workbook"],
  ];
  await app.open("/");
  for (const [content, message] of cases) {
    await app.drop({ name: "prices.xlsx", content });
    await expect(page.getByRole("alert")).toContainText(message);
  }
  await app.drop(rainfall(), rainfall());
  await expect(page.getByRole("alert")).toContainText("one file at a time");
  expect(await server.rows("SELECT FROM sheetloom.files")).toEqual([]);

  await app.drop(rainfall());
  await expect(app.headline).toContainText("6 events");
});

test("a renamed sheet is found again, with a warning", async ({ app }) => {
  await app.start(await timber());
  await app.load();
  await app.drop(await timber({ sheet: "Prices 2026" }));
  await app.link(/Notes/, app.preview).click();
  await expect(app.preview.getByRole("listitem").filter({ hasText: "Raw Input Data" })).toContainText("Prices 2026");
  await expect(app.counts).toContainText("621 unchanged");
});

test("users' text stays text on every page", async ({ app, page }) => {
  const markup = "</title></textarea></script><img src=x onerror=reportError(1)>";
  await app.start(text("<b>bold.csv", `Date,${markup},Plain`, "2024-01-31,1,2", "2024-02-29,3,4"));
  await app.field("Name").fill(markup);
  await app.field("Code").fill("松");
  await app.field("Record name").fill(`${markup} {Name}`);
  await app.load();
  for (const path of ["/", "/loaders", "/loads", "/loaders/松"]) {
    await app.open(path);
    await expect(page.locator("main")).toContainText(markup);
    await expect(page.locator("img, b")).toHaveCount(0);
  }
  await expect(app.field("Record name")).toHaveValue(`${markup} {Name}`);
});

test("an address that has nothing says so", async ({ app, page, server }) => {
  for (const path of ["/loaders/NONE", "/data/NONE", "/nowhere"]) {
    expect((await page.request.get(server.url + path)).status()).toBe(404);
    await app.open(path);
    await expect(app.link("Go home")).toBeVisible();
  }
});
