import { readFileSync } from "node:fs";
import { expect, test } from "../support/app";
import { rainfall, text, timber, withPrices } from "../support/files";

test("records are found by id, name and property", async ({ app, page, server }) => {
  server.load(await timber(), "MAFF");
  server.load(rainfall(), "RAIN");
  await app.open("/data");
  const ids = page.locator("tbody .id");
  await expect(ids).toHaveCount(11);
  for (const [search, found] of [
    ["8167", ["MAFF_8167"]],
    ["japan larch", ["MAFF_8169"]],
    ["name=south", ["RAIN_SOUTH"]],
  ] as const) {
    await page.getByRole("searchbox").fill(search);
    await expect(ids).toHaveText(found);
  }
  await app.link("RAIN_SOUTH").click();
  await expect(page.getByRole("list", { name: "Read-out" })).toContainText("RAIN_SOUTH:VALUES.value7");
  await app.link("Events and their cells").click();
  await expect(page.getByRole("table", { name: "Events" }).getByRole("row").nth(1)).toHaveText(/2024-03-31\s*7\s*C4 load 2/);
});

test("series are charted, read out, zoomed, overlaid and downloaded", async ({ app, page, server }) => {
  server.load(await timber(), "MAFF", withPrices);
  await app.open("/data/MAFF_8166");
  await expect(page.getByRole("row", { name: "YEARLY" })).toContainText("incomplete");
  await page.getByRole("checkbox", { name: "PRICE", exact: true }).check();
  const [plot, readOut] = [page.getByRole("img", { name: "Chart" }), page.getByRole("list", { name: "Read-out" })];
  await expect(readOut.getByRole("listitem")).toHaveCount(2);
  await plot.hover({ position: { x: 1, y: 100 } });
  await expect(readOut.getByRole("listitem")).toHaveText([/13,300JPY\/MT 2021-01/, /14\.63JPY\/KG 2021-01/]);
  await plot.press("ArrowRight");
  await expect(readOut).toContainText("2021-02");
  await plot.dragTo(plot, { sourcePosition: { x: 2, y: 100 }, targetPosition: { x: 120, y: 100 } });
  await expect(page.locator(".time-axis")).toContainText("Apr 2021");

  await app.button("Overlay another record's series").click();
  await app.dialog.getByLabel("Search records").fill("cedar");
  await expect(app.dialog.getByLabel("Record", { exact: true })).toHaveValue("MAFF_8167");
  await expect(async () => {
    await app.button("Overlay", app.dialog).click();
    await expect(app.dialog).toBeHidden({ timeout: 500 });
  }).toPass();
  await expect(readOut).toContainText("MAFF_8167:SOURCE_PRICE");

  await app.button("Download").click();
  await app.dialog.getByLabel("Format").selectOption("CSV");
  const download = page.waitForEvent("download");
  await app.link("Download the file").click();
  const lines = readFileSync(await (await download).path(), "utf8").trim().split("\n");
  expect(lines[0]).toBe("time,MAFF_8166:SOURCE_PRICE,MAFF_8166:PRICE,MAFF_8167:SOURCE_PRICE");
  expect(lines).toHaveLength(70);
});

test("a price converts once Settings has rates and the record a factor", async ({ app, page, server }) => {
  server.load(text("rates.csv", "Date,USD,GBP", "2024-01-15,1.0,0.8", "2024-01-16,1.5,0.9", "2024-02-15,2,1"), "FX");
  const oil = text("oil.csv", "Month,Crude", "2024M01,100", "2024M02,80", "2024M03,90");
  const series = "series: {units: $/bbl, definitions: [{id: RAW}, {id: EURO, base: RAW, currency: EUR, units: MT}]}";
  server.load(oil, "OIL", (yaml) => yaml + series);
  const path = "/data/OIL_CRUDE?show=EURO";
  const reasons = page.getByRole("list", { name: "Why values are missing" });
  await app.open(path);
  await expect(reasons).toContainText("BBL_per_MT");
  await app.button("Set a property by hand").click();
  await app.dialog.getByLabel("Property").fill("BBL_per_MT");
  await app.dialog.getByLabel("Value").fill("7.5");
  await app.button("Save", app.dialog).click();
  await expect(reasons).toContainText("There are no rates for USD");

  await app.link("Settings").click();
  await expect(page.locator("output")).toHaveText("0.01 USD/LB");
  await app.button("Take them from a loader").click();
  await app.dialog.getByLabel("Loader").selectOption("rates");
  await app.button("Take the rates").click();
  await expect(page.getByLabel("Record of its rate")).toHaveCount(2);
  await app.button("Save").click();
  await expect(app.button("Save")).toBeDisabled();

  server.load(oil, "OIL", (yaml) => yaml + series);
  await app.open(path);
  await expect(page.getByRole("term").filter({ hasText: "BBL_per_MT" })).toContainText("set by hand");
  await expect(page.getByRole("table", { name: "Values" }).locator("tbody tr")).toHaveText([/2024-03\s*–/, /2024-02.*300/, /2024-01.*600/]);
  await expect(reasons).toContainText("No USD rate for the value of 2024-03-01");
});
