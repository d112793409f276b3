import { expect, test } from "../support/app";
import { rainfall, timber, withPrices } from "../support/files";

test("versions are saved, compared and restored", async ({ app, page, server }) => {
  server.load(rainfall(), "RAIN");
  await app.open("/loaders/RAIN");
  await app.field("Event list").fill("DAILY");
  await app.save("One list for each frequency");
  await app.field("Record _id").fill("WET_{Name}");
  await app.button("Add a calculated field").click();
  await app.field("Field").fill("inches");
  await app.field("Expression of inches").fill("value / 25");
  await app.save();
  await expect(app.identity).toHaveText(/v3$/);

  await app.link("Versions").click();
  const list = page.getByRole("list", { name: "Versions" }).getByRole("listitem");
  await expect(list).toHaveText([/Version 3.*Record _id, inches/, /Version 2.*One list for each.*Event list/, /Version 1/]);
  const comparison = page.getByRole("region", { name: "Comparison" });
  await comparison.getByLabel("Compare", { exact: true }).selectOption("Version 1");
  await app.expectDifferences(
    comparison,
    ["Record _id", "RAIN_{Name}", "WET_{Name}"],
    ["Event list", "VALUES", "DAILY"],
    ["inches", "None", "value / 25"],
  );
  await app.link("As YAML").click();
  await expect(comparison.locator("del")).toContainText(["RAIN_{Name}", "list: VALUES"]);
  await app.link("On a file").click();
  await app.drop(rainfall());
  await expect(comparison.getByRole("row", { name: "RAIN_NORTH" })).toContainText("WET_NORTH");
  await expect(comparison).toContainText("Values: 6 would change");
  await expect(comparison.getByRole("row", { name: /WET_NORTH:DAILY:ID_20240131000000 inches/ })).toContainText("0.5");

  await app.button("Restore version 1").click();
  await app.button("Restore as a new version").click();
  await expect(list.first()).toContainText(/Version 4.*Restored version 1/);
  await app.link("Back to the settings").click();
  await expect(app.field("Record _id")).toHaveValue("RAIN_{Name}");
  await expect(app.identity).toHaveText(/v4$/);
});

test("saving a loader that its last file would not pass warns first", async ({ app, person, server }) => {
  server.load(rainfall(), "RAIN");
  await app.open("/loaders/RAIN");
  await app.field("Record _id").fill("RAIN_{Nome}");
  await app.button("Save").click();
  await expect(app.dialog.getByRole("alert")).toContainText(/A file like the last will not load.*Nome/);
  await app.button("Save it anyway").click();
  await expect(app.identity).toHaveText(/v2$/);

  const uploader = await person("uploader");
  await uploader.open("/loaders/RAIN");
  await uploader.drop(rainfall());
  await expect(uploader.preview).toContainText("Ask an editor to mend it.");
});

test("deleting the latest version leaves it on the load that used it", async ({ app, page, server }) => {
  server.load(rainfall(), "RAIN");
  server.load(rainfall(), "RAIN", (yaml) => yaml.replace("list: VALUES", "list: SECOND"));
  await app.open("/loaders/RAIN");
  await app.field("Event _dsid").fill("UNSAVED");
  await app.button("Delete").click();
  await expect(app.dialog).toContainText("a load that used version 2 still shows it");
  await app.button("Delete the version").click();
  await expect(app.identity).toHaveText(/v1unsaved$/);
  await expect(app.field("Event list")).toHaveValue("VALUES");
  await expect(app.field("Event _dsid")).toHaveValue("UNSAVED");
  await app.field("Event list").fill("THIRD");
  await app.save();
  await expect(app.identity).toHaveText(/v3$/);

  await app.link("v2").click();
  await expect(page.getByRole("heading", { name: /version 2/ })).toContainText("since deleted");
  await expect(page.getByRole("row", { name: "Event list" })).toContainText("SECOND");
});

test("a save over someone else's is stopped, and loses neither", async ({ app, person, page, server }) => {
  server.load(rainfall(), "RAIN");
  const other = await person("editor");
  await Promise.all([app.open("/loaders/RAIN"), other.open("/loaders/RAIN")]);
  await other.field("Time zone").fill("Asia/Tokyo");
  await other.field("Event list").fill("THEIRS");
  await other.save("The gauges are in Japan");
  await other.page.close();

  await app.field("Event _dsid").fill("GAUGES");
  await app.field("Event list").fill("MINE");
  await app.save("Mine");
  await expect(app.dialog).toContainText("The gauges are in Japan");
  await app.expectDifferences(app.dialog, ["Time zone", "UTC", "Asia/Tokyo"], ["Event list", "VALUES", "THEIRS"]);
  await expect(app.dialog.getByRole("table").last().getByRole("cell")).toHaveText(["Event list", "THEIRS", "MINE"]);
  expect(await server.rows("SELECT version FROM sheetloom.loaders")).toEqual([{ version: 2 }]);

  await app.button("Save both changes").click();
  await expect(app.identity).toHaveText(/v3$/);
  await page.reload();
  await expect(app.field("Time zone")).toHaveValue("Asia/Tokyo");
  await expect(app.field("Event _dsid")).toHaveValue("GAUGES");
  await expect(app.field("Event list")).toHaveValue("MINE");
});

test("a loader is duplicated, and exported and imported with its set", async ({ app, page, server }) => {
  server.load(await timber(), "MAFF", withPrices);
  await app.open("/loaders/MAFF");
  await app.button("Duplicate").click();
  await app.button("Create").click();
  await expect(app.identity).toContainText("MAFF_COPY");
  await expect(app.field("Record _id")).toHaveValue("MAFF_COPY_{CommodityVariantID}");

  await app.button("YAML").click();
  const download = page.waitForEvent("download");
  await app.link("Export it, with its set and types").click();
  const exported = await (await download).path();
  await server.rows("UPDATE sheetloom.loaders SET deleted_at = now(); UPDATE sheetloom.shared_versions SET is_current = false");

  await app.open("/loaders");
  await app.button("Import").click();
  await app.dialog.getByLabel("Choose its YAML file").setInputFiles(exported);
  await expect(app.dialog.getByLabel("YAML", { exact: true })).toHaveValue(/needs:/);
  await app.button("Import", app.dialog).click();
  await expect(page.getByRole("list", { name: "Series made" }).getByRole("listitem")).toHaveCount(4);
  await app.link("Series sets").click();
  await expect(page.getByRole("row", { name: "Prices" })).toContainText("timber-69 (copy)");
});
