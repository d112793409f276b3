import { type App, expect, test } from "../support/app";
import { text, timber, withPrices } from "../support/files";
import type { Server } from "../support/server";

const made = (app: App, id: string) =>
  app.page.getByRole("list", { name: "Series made" }).getByRole("listitem").filter({ has: app.page.getByText(id, { exact: true }) });
const card = (app: App, id: string) => app.page.getByRole("group", { name: `Series ${id}`, exact: true });
const firstPrice = (server: Server, record: string) => Number(server.run("series", `${record}:PRICE`).split("\n")[1].split(",")[1]);

/** Two loaders share a set, and the first doubles PRICE for its own upload. */
async function changeForOneUpload(app: App, server: Server) {
  const file = await timber();
  server.load(file, "MAFF", (yaml) => withPrices(yaml).replace(/^name: .*/m, "name: First"));
  server.load(file, "SECOND", (yaml) => withPrices(yaml).replace(/^name: .*/m, "name: Second"));
  await app.open("/loaders/MAFF");
  await app.drop(file);
  await expect(app.headline).toContainText("36 series");
  await expect(made(app, "PRICE")).toContainText("14.63JPY/KG 2021-01");
  await app.button("Edit the series for this upload").click();
  await app.field("Expression of PRICE").fill("BASE * 2");
  await expect(app.settings.getByText("changed for this upload")).toBeVisible();
  await expect(made(app, "PRICE")).toContainText("26.6");
}

async function loadSecond(app: App) {
  await app.open("/loaders/SECOND");
  await app.drop(await timber());
  await app.load();
}

test("series changed for one upload leave the set and its other loader alone", async ({ app, server }) => {
  await changeForOneUpload(app, server);
  await app.load();
  await loadSecond(app);
  expect(firstPrice(server, "MAFF_8166")).toBeCloseTo(26.6, 10);
  expect(firstPrice(server, "SECOND_8166")).toBeCloseTo(14.63, 10);

  await app.open("/loaders/MAFF");
  await app.button("Use the set as saved").click();
  await expect(app.settings.getByText("changed for this upload")).toBeHidden();
  await app.drop(await timber());
  await app.load();
  expect(firstPrice(server, "MAFF_8166")).toBeCloseTo(14.63, 10);
});

test("updating the set names its loaders, and reaches each at its next load", async ({ app, server }) => {
  await changeForOneUpload(app, server);
  await app.button("Update the set").click();
  await expect(app.dialog).toContainText("these loaders use the change: First, Second");
  await app.expectDifferences(app.dialog, ["Expression", "BASE * 1.1", "BASE * 2"]);
  await app.button("Update", app.dialog).click();
  await expect(app.identity).toHaveText(/v1$/);
  await expect(made(app, "PRICE")).toContainText("26.6");
  expect(firstPrice(server, "SECOND_8166")).toBeCloseTo(14.63, 10);
  await loadSecond(app);
  expect(firstPrice(server, "SECOND_8166")).toBeCloseTo(26.6, 10);
});

test("saving as a new set chooses it, and choosing another drops changes", async ({ app, server }) => {
  await changeForOneUpload(app, server);
  await app.button("Save as a new set").click();
  await app.dialog.getByLabel("Name").fill("Prices");
  await app.button("Save the set").click();
  await expect(app.dialog.getByRole("alert")).toContainText("There is a series set PRICES already");
  await app.dialog.getByLabel("Name").fill("Doubled");
  await app.button("Save the set").click();
  await expect(app.field("Series set")).toHaveValue("Doubled");
  await app.load();
  expect(firstPrice(server, "MAFF_8166")).toBeCloseTo(26.6, 10);

  await app.button("Edit the series for this upload").click();
  await app.field("Expression of PRICE").fill("BASE * 3");
  await app.field("Series set").selectOption("Prices");
  await expect(app.settings.getByText("changed for this upload")).toBeHidden();
  await expect(made(app, "PRICE")).toContainText("14.63");
  await app.load();
  await loadSecond(app);
  expect(firstPrice(server, "SECOND_8166")).toBeCloseTo(14.63, 10);
});

test("a new set is made from scratch, with a cycle and an unknown base marked", async ({ app, page }) => {
  await app.start(await timber());
  await app.button("New", page.getByRole("group", { name: "Series set setting" })).click();
  await app.dialog.getByLabel("Name", { exact: true }).fill("Changes");
  await app.button("Add a series").click();
  await app.button("Add a series").click();
  await card(app, "SERIES").getByLabel("Based on").selectOption("SERIES_2");
  await app.dialog.getByLabel("Expression of SERIES_2").fill("BASE + SERIES");
  await expect(card(app, "SERIES")).toContainText("SERIES → SERIES_2 → SERIES");
  await app.button("Save the set").click();
  await expect(app.dialog.getByRole("alert")).toContainText("cannot be made of itself");

  await app.button("Remove the series", card(app, "SERIES_2")).click();
  await expect(card(app, "SERIES")).toContainText("There is no series “SERIES_2” here");
  await card(app, "SERIES").getByLabel("Based on").selectOption("VALUE");
  await app.dialog.getByLabel("Expression of SERIES").fill("change(BASE)");
  await app.button("Save the set").click();
  await expect(app.field("Series set")).toHaveValue("Changes");
  await expect(app.field("Source currency")).toHaveValue("{ConvertedCurrency}");
  await expect(made(app, "VALUE")).toContainText("13,300");
  await expect(app.headline).toContainText("18 series of the set Changes");
  await app.link("Series", app.preview).click();
  await app.preview.getByRole("checkbox", { name: "SERIES" }).check();
  await expect(app.preview.getByRole("table", { name: "Values" }).getByRole("row").nth(1)).toHaveText(/2026-09\s*14,160\s*370/);
  await app.load();
  await expect(app.outcome).toContainText("18 series");
});

test("a record leads to a converted series, with no second drop", async ({ app, server }) => {
  server.load(text("metals.csv", "Month,Copper", ",$/mt", "2024M01,9000", "2024M02,9500"), "METAL");
  await app.open("/data/METAL_COPPER");
  await app.link("Convert it, or add series").click();
  await app.button("New series set").click();
  await app.dialog.getByLabel("Name", { exact: true }).fill("By the kilo");
  await app.dialog.getByLabel("Units of VALUE").fill("KG");
  await app.button("Save the set").click();
  await expect(made(app, "VALUE")).toContainText("USD/KG");
  await app.load();
  expect(server.run("series", "METAL_COPPER:VALUE")).toMatch(/,9\n.*,9\.5\n/);
});

test("a set is edited on its own page, and is not deleted while in use", async ({ app, page, server }) => {
  server.load(await timber(), "MAFF", withPrices);
  await app.open("/sets");
  await app.link("Prices").click();
  await card(app, "SOURCE_PRICE").getByLabel("Id", { exact: true }).fill("RAW");
  await page.keyboard.press("Tab");
  await expect(card(app, "PRICE").getByLabel("Based on")).toHaveValue("RAW");
  await app.button("Save").click();
  await app.button("Update", app.dialog).click();
  await expect(app.identity).toHaveText(/v2$/);
  await app.button("Delete").click();
  await app.button("Delete it").click();
  await expect(page.getByRole("alert")).toContainText("is used by timber-69");
});

test("types are made from the workbook, and values are checked against them", async ({ app, page, server }) => {
  await app.start(await timber());
  await app.button("New", page.getByRole("group", { name: "Record type setting" })).click();
  await expect(app.dialog.getByLabel("Type of CommodityVariantID")).toHaveValue("Dimension (number)");
  await app.dialog.getByLabel("Name", { exact: true }).fill("Timber");
  await app.button("Add a property", app.dialog).click();
  await app.dialog.getByLabel("Property", { exact: true }).last().fill("listed");
  await app.dialog.getByLabel("Type of listed").selectOption("Date");
  await app.button("Save the type").click();
  await app.button("New", page.getByRole("group", { name: "Event type setting" })).click();
  await expect(app.dialog.getByLabel("Type of value")).toHaveValue("Number");
  await app.dialog.getByLabel("Name", { exact: true }).fill("TimberPrice");
  await app.button("Save the type").click();

  await app.button("Add the properties of Timber not in the workbook").click();
  await app.field("Value of listed").fill("soon");
  await expect(app.example("Value of listed")).toContainText("not a date");
  await expect(app.button("Load")).toBeDisabled();
  await app.field("Value of listed").fill("2020-04-01");
  await app.load();
  expect(await server.rows("SELECT DISTINCT type, properties->>'listed' AS listed FROM data.records")).toEqual([
    { type: "Timber", listed: "2020-04-01" },
  ]);
  await app.link("Types").click();
  await expect(page.getByRole("row").filter({ has: app.link("timber") })).toHaveCount(2);
});
