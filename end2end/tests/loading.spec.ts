import { expect, test } from "../support/app";
import { rainfall, timber } from "../support/files";

test("a loader is made, previewed and loaded, and its data outlives the server", async ({ app, page, server }) => {
  await app.createLoader("Timber prices", "MAFF");
  await expect(page.getByRole("heading", { name: "Timber prices" })).toBeVisible();
  await app.drop(await timber());
  await expect(app.headline).toHaveText("9 records (9 new) · 621 events · 2021-01-01 to 2026-09-01");
  await expect(app.example("Record _id")).toHaveText("MAFF_8166");

  await app.field("Event list").fill("PRICES");
  await app.field("Event _id").fill("{CommodityVariantID}_{year}{month}");
  await expect(app.example("Event _id")).toHaveText("MAFF_8166:PRICES:8166_202101");
  await app.field("Field the values go to").fill("input_price");
  await app.button("Add a calculated field").click();
  await app.field("Field").fill("real_price");
  await app.field("Expression of real_price").fill("input_price * ConvertedFactor");
  await expect(app.example("Expression of real_price")).toHaveText("15.2");

  await app.link("Records").click();
  await app.link("MAFF_8166").click();
  const first = page.getByRole("table", { name: "Events" }).getByRole("row").nth(1).getByRole("cell");
  await expect(first).toHaveText(["MAFF_8166:PRICES:8166_202101", "2021-01-01", "13300", "15.2", "C3"]);
  await app.load();

  await server.stop();
  await server.start();
  await app.open("/loaders/MAFF");
  const upload = page.getByRole("region", { name: "Loads" }).getByRole("row").nth(1);
  await expect(upload).toContainText(/timber-69\.xlsx.*621.*2021-01-01 to 2026-09-01/);
  expect(server.run("export", "--record", "MAFF_8166")).toContain(
    "MAFF_8166,PRICES,8166_202101,2021-01-01T00:00:00+00:00,input_price,13300,,C3",
  );
  await app.drop(await timber());
  await expect(app.counts).toContainText(/0 new.*0 revised.*621 unchanged/);

  const served = await (await page.request.get(`${server.url}/loaders/MAFF`)).text();
  expect(served.includes('class="example">MAFF_8166:PRICES:8166_202101<')).toBe(true);
});

test("next month's file takes a drop and Load", async ({ app, page }) => {
  await app.start(rainfall());
  await app.load();
  await app.start(await timber());
  await app.load();
  await expect(page).toHaveURL(/\/loaders\/TIMBER$/);

  await app.start(await timber({ months: 70, firstPrice: 13400 }));
  await expect(page).toHaveURL(/\/loaders\/TIMBER$/);
  await expect(app.counts).toContainText(/9 new.*1 revised.*620 unchanged/);
  await app.link("Records").click();
  await expect(page.getByRole("row", { name: "TIMBER_8166" })).toContainText("there already");
  await app.load();
  await expect(app.counts).toContainText(/0 new.*0 revised.*630 unchanged/);
  await expect(page.getByRole("region", { name: "Loads" }).getByRole("row")).toHaveCount(3);
  await expect(page.locator(".identity")).toHaveText(/v1$/);
});

test("both examples load with nothing typed", async ({ app }) => {
  await app.open("/");
  await app.button("Try an example").click();
  await expect(app.headline).toContainText("6 records (6 new) · 324 events");
  await expect(app.settings.getByRole("radio", { name: /Three sheets/ })).toBeChecked();
  await app.load();

  await app.link("Home").click();
  await app.button("one with a row for each value").click();
  await expect(app.headline).toContainText("8 records (8 new) · 432 events");
  await expect(app.settings.getByRole("radio", { name: /One sheet/ })).toBeChecked();
  await app.load();
});

test("Stop leaves nothing of a load", async ({ app, page, server }) => {
  await app.start(await timber());
  await expect(app.counts).toContainText("621 new");
  // Holds the load at its last step, with all its events written.
  const other = await server.connect();
  await other.query("BEGIN; LOCK TABLE sheetloom.loads IN SHARE MODE");
  await app.button("Load").click();
  await expect(app.outcome).toContainText("9 of 9 records, 621 of 621 events");
  await expect(page.getByRole("progressbar")).toHaveAttribute("value", "621");
  await app.button("Stop").click();
  await expect(app.outcome).toContainText("stopped, and nothing was saved");
  await other.end();
  expect(await server.rows("SELECT record FROM data.records")).toEqual([]);
  await app.load();
});

test("a tab that is closed leaves nothing of its load", async ({ app, page, person, server }) => {
  await app.start(await timber());
  await expect(app.counts).toContainText("621 new");
  const other = await server.connect();
  await other.query("BEGIN; LOCK TABLE sheetloom.loads IN SHARE MODE");
  await app.button("Load").click();
  await expect(app.outcome).toContainText("621 of 621 events");
  await page.close();
  const next = await person("editor");
  await next.start(await timber());
  await other.end();
  await next.load();
  await expect(next.outcome).toContainText("Load 1 saved");
});

test("a record that another loader feeds is marked", async ({ app, page }) => {
  await app.start(rainfall());
  await app.load();
  await app.createLoader("Second", "SECOND");
  await expect(page).toHaveURL(/SECOND/);
  await app.drop(rainfall());
  await expect(app.headline).toContainText("2 records (2 new)");
  await app.field("Record _id").fill("RAINFALL_{Name}");
  await app.link("Records").click();
  await expect(page.getByRole("row", { name: "RAINFALL_NORTH" })).toContainText("also fed by RAINFALL");
});

test("a server that has gone is reported, and what was typed stays", async ({ app, server }) => {
  await app.start(rainfall());
  await expect(app.counts).toContainText("6 new");
  await server.stop();
  await app.field("Event list").fill("RAIN");
  await expect(app.preview.getByRole("alert")).toContainText("The server does not answer");
  await server.start();
  await app.button("Try again").click();
  await app.load();
  expect(await server.rows("SELECT DISTINCT list FROM data.events")).toEqual([{ list: "RAIN" }]);
});

test("the server previews a file that the browser cannot, also after a restart", async ({ app, page, server }) => {
  const crashing = "self.onmessage = () => self.postMessage({ crash: 'out of memory' });";
  await page.context().route("**/start-worker.js", (route) => route.fulfill({ contentType: "text/javascript", body: crashing }));
  await app.createLoader("Timber prices", "MAFF");
  await app.drop(await timber());
  await expect(app.headline).toContainText("621 events");
  await app.field("Record _id").fill("WOOD_{CommodityVariantID}");
  await app.link("Records").click();
  await expect(app.link("WOOD_8166")).toBeVisible();
  await expect(app.button("Load")).toBeEnabled();
  await server.stop();
  await server.start();
  await app.link("WOOD_8166").click();
  await expect(page.getByRole("table", { name: "Events" })).toContainText("13300");
  await app.load();
});
