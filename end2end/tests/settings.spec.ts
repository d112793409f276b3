import { expect, test } from "../support/app";
import { rainfall, text, timber } from "../support/files";

test("a template has completion, chips and its mistake marked", async ({ app, page }) => {
  await app.start(await timber());
  const id = app.field("Record _id");
  await id.fill("Maff.");
  await id.pressSequentially("{sourcei");
  await expect(page.getByRole("listbox", { name: "Names" }).getByRole("option")).toHaveText(["SourceID"]);
  await id.press("Enter");
  await id.press(".");
  await app.button("NameWTP").click();
  await expect(id).toHaveValue("Maff.{SourceID}.{NameWTP}");
  await expect(app.example("Record _id")).toHaveText("MAFF.260.PINE");
  await app.field("In capitals").uncheck();
  await expect(app.example("Record _id")).toHaveText("Maff.260.Pine");

  await id.fill("木_{NameWPT}");
  await expect(app.settings.locator("mark")).toHaveText("NameWPT");
  await expect(app.button("Load")).toBeDisabled();
  await app.button("Use NameWTP").click();
  await expect(app.example("Record _id")).toHaveText("木_Pine");

  await id.fill("{SourceID}");
  await expect(app.preview.getByRole("alert")).toContainText("260");
  await expect(app.button("Load")).toBeDisabled();
});

test("more properties are typed, shown on every record and saved", async ({ app, page, server }) => {
  await app.start(await timber());
  await app.button("Add a property").click();
  await app.field("Property").fill("source");
  await app.field("Value of source").fill("{NameWTP}");
  await app.link("Records").click();
  await expect(page.getByRole("columnheader", { name: "+ source" })).toBeVisible();
  await app.settings.getByLabel("Type", { exact: true }).selectOption("Number");
  await expect(app.example("Value of source")).toContainText("not a number");
  await app.field("Value of source").fill("{SourceID}1");
  await app.load();
  const rows = await server.rows("SELECT DISTINCT properties->'source' AS source FROM data.records");
  expect(rows).toEqual([{ source: 2601 }]);
});

test("dates, zone and empty texts follow their settings", async ({ app, server }) => {
  await app.start(text("tides.csv", "Year,Month,Day,Height", "2024,1,15,1.5", "2024,2,16,gone", "2024,3,17,2.5"));
  await expect(app.headline).toContainText("2 events · 2024-01-15 to 2024-03-17");
  await app.field("The date of each value").selectOption("A year column and a month column");
  await expect(app.headline).toContainText("2024-01-01 to 2024-03-01");
  await app.field("Texts that mean empty").fill("gone, 2.5");
  await app.field("Time zone").fill("Tokyo");
  await expect(app.preview.getByRole("alert")).toContainText("Use a name such as Asia/Tokyo");
  await app.field("Time zone").fill("Asia/Tokyo");
  await app.load();
  expect(server.run("export")).toContain("2024-01-01T00:00:00+09:00,value,1.5,,D2");
});

test("the YAML is the loader, both ways", async ({ app }) => {
  await app.start(rainfall());
  await app.button("YAML").click();
  const yaml = app.dialog.getByLabel("YAML", { exact: true });
  await expect(yaml).toHaveValue(/list: VALUES/);
  const written = await yaml.inputValue();
  await yaml.fill(written.replace("list: VALUES", "lst: RAIN"));
  await app.button("Apply").click();
  await expect(app.dialog.getByRole("alert")).toContainText(/lst.*line \d+/s);
  await yaml.fill(written.replace("list: VALUES", "list: RAIN"));
  await app.button("Apply").click();
  await expect(app.field("Event list")).toHaveValue("RAIN");
});

test("leaving unsaved edits asks first", async ({ app, page }) => {
  await app.start(rainfall());
  await app.field("Event list").fill("RAIN");
  const questions: string[] = [];
  page.on("dialog", (dialog) => {
    questions.push(dialog.message());
    void dialog.dismiss();
  });
  await app.link("Loads").click();
  await page.evaluate(() => history.back());
  await expect.poll(() => questions).toEqual(Array(2).fill(expect.stringContaining("not saved")));
  await expect(app.field("Event list")).toHaveValue("RAIN");

  await app.button("Save").click();
  await expect(page).toHaveURL(/RAINFALL$/);
  await app.link("Loads").click();
  await expect(page.getByText("Nothing has been loaded yet.")).toBeVisible();
  expect(questions).toHaveLength(2);
});

test("ids that were saved before any file stay when the first is dropped", async ({ app, page }) => {
  await app.createLoader("Timber", "TIMBER");
  await app.field("Record _id").fill("MAFF_{CommodityVariantID}");
  await app.save();
  await app.open(new URL(page.url()).pathname);
  await app.drop(await timber());
  await expect(app.example("Record _id")).toHaveText("MAFF_8166");
});

test("a drop does not take the page away from unsaved settings", async ({ app, page }) => {
  await app.open("/settings");
  await page.getByLabel("Scale").first().fill("1,000");
  const question = page.waitForEvent("dialog").then((dialog) => dialog.dismiss());
  await app.drop(rainfall());
  await question;
  await app.button("Save").click();
  await expect(page.getByRole("alert")).toContainText("must be a number above 0");
});

test("one change of a template asks the worker for one plan", async ({ app, page }) => {
  await app.start(await timber());
  await expect(app.counts).toContainText("621 new");
  const plans = await page.evaluateHandle(() => {
    const [asked, post] = [[] as string[], Worker.prototype.postMessage];
    Worker.prototype.postMessage = function (message: unknown) {
      asked.push(String(message));
      post.call(this, message);
    };
    return asked;
  });
  await app.field("Record _id").fill("WOOD_{CommodityVariantID}");
  await app.link("Records", app.preview).click();
  await expect(app.preview).toContainText("WOOD_8166");
  expect((await plans.jsonValue()).filter((own) => own.startsWith('{"Plan"'))).toHaveLength(1);
});
