import { expect, test } from "../support/app";
import { rainfall } from "../support/files";

test("loaders are searched, sorted and paged by their URL", async ({ app, page, server }) => {
  for (let number = 10; number < 37; number++) {
    const definition = { code: `L${number}`, name: number === 20 ? "100% wool" : `Loader ${99 - number}`, layout: {} };
    await page.request.post(`${server.url}/calls/loaders/save`, { data: { definition, basis: "New", comment: "" } });
  }
  await app.open("/loaders");
  const codes = page.locator("tbody code");
  await expect(codes).toHaveCount(25);
  await app.button("Next").click();
  await expect(codes).toHaveText(["L35", "L36"]);
  await app.link("Name").click();
  await expect(codes.nth(1)).toHaveText("L36");
  await page.goBack();
  await expect(codes).toHaveText(["L35", "L36"]);

  await page.getByRole("searchbox").pressSequentially("0% w");
  await expect(codes).toHaveText(["L20"]);
  await page.reload();
  await expect(page.getByRole("searchbox")).toHaveValue("0% w");
  await expect(codes).toHaveText(["L20"]);
});

test("a code that is taken or wrong keeps what was typed", async ({ app, page }) => {
  await app.createLoader("First", "SAME");
  await expect(page).toHaveURL(/SAME/);
  await app.createLoader("Second", "same");
  await expect(app.dialog.getByRole("alert")).toContainText("SAME");
  await app.dialog.getByLabel("Code").fill("no good");
  await app.button("Create").click();
  await expect(app.dialog.getByRole("alert")).toContainText("is not a code");
  await expect(app.dialog.getByLabel("Name")).toHaveValue("Second");
});

test("deleting a loader says what stays, and that stays", async ({ app, page, server }) => {
  await app.start(rainfall());
  await app.load();
  await app.button("Delete").click();
  await expect(app.dialog).toContainText("The records, series and tables that it made stay");
  await app.button("Delete the loader").click();
  await expect(page.getByText("There are no loaders yet")).toBeVisible();
  await app.link("Loads").click();
  await expect(page.getByRole("row", { name: "rainfall.csv" })).toContainText("deleted");
  expect(await server.rows("SELECT FROM data.events")).toHaveLength(6);
});

test("a narrow window stacks the loader screen and never scrolls sideways", async ({ app, page }) => {
  await page.setViewportSize({ width: 390, height: 800 });
  await app.start(rainfall());
  await app.load();
  const [preview, settings] = [await app.preview.boundingBox(), await app.settings.boundingBox()];
  expect(settings!.y).toBeGreaterThanOrEqual(preview!.y + preview!.height);
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(390);
});
