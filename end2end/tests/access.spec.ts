import { type App, expect, PASSWORD, test } from "../support/app";
import { rainfall, text } from "../support/files";

async function enter(app: App, button: string, password: string, name?: string): Promise<void> {
  if (name) {
    await app.page.getByLabel("Name or email address").fill(name);
  }
  await app.page.getByLabel("Password").fill(password);
  await app.button(button).click();
}

test("the first link leads to a loaded file, and signing in leads back to the page", async ({ visitor: app, page, server }) => {
  await app.open(server.firstLink);
  await enter(app, "Start", PASSWORD, "first");
  await app.button("Try an example").click();
  await app.load();

  await app.link("first").click();
  await app.button("Sign out").click();
  await expect(page).toHaveURL(/sign-in$/);
  await app.open(server.firstLink);
  await expect(page.getByRole("alert")).toContainText("was used already");
  await app.open("/loads?search=orchard");
  await enter(app, "Sign in", "not the password", "first");
  await expect(page.getByRole("alert")).toHaveText("The name or the password is wrong.");
  await enter(app, "Sign in", PASSWORD);
  await expect(page).toHaveURL(/loads\?search=orchard$/);
  await expect(page.getByRole("row", { name: "orchard" })).toContainText("first");
});

test("an invited uploader drops and loads, sees no settings, and is shut out when disabled", async ({ app, browser, page, server, watched }) => {
  server.load(text("first.csv", "Date,North,South", "2024-01-31,12.5,8", "2024-02-29,14,9.5"), "RAIN");
  await app.open("/people");
  await app.button("Invite").click();
  await app.dialog.getByLabel("Email address").fill("uploader@example.org");
  await app.dialog.getByLabel("Role").selectOption({ label: "Uploader: also loads files" });
  await app.button("Make their link").click();
  const link = await app.dialog.getByLabel("One-time link").innerText();
  await app.button("Copy").click();
  await expect(app.button("Copied")).toBeVisible();
  await app.button("Done").click();

  const uploader = watched(await browser.newPage());
  await uploader.open(link);
  await enter(uploader, "Start", PASSWORD);
  await expect(uploader.page.getByRole("heading", { name: "Load a workbook" })).toBeVisible();
  await uploader.ready();
  await uploader.drop(text("other.csv", "Year,Ships", "2020,1", "2021,2"));
  await expect(uploader.page.getByRole("alert")).toContainText("None of your loaders fits other.csv");
  await uploader.start(rainfall());
  await expect(uploader.counts).toContainText("2 new");
  await expect(uploader.settings).toHaveCount(0);
  await expect(uploader.page.locator(".page-head").getByRole("button")).toHaveText(["Load"]);
  await uploader.load();

  await app.button("Disable", page.getByRole("row", { name: "uploader@" })).click();
  await app.button("Disable", app.dialog).click();
  await expect(page.getByRole("row", { name: "uploader@" })).toContainText("disabled");
  await uploader.link("Data").click();
  await expect(uploader.page.getByRole("alert")).toContainText("You are signed out");
  await app.link("Audit").click();
  await expect(page.getByRole("row", { name: "rainfall.csv" })).toContainText("uploader@example.org");
  await uploader.page.close();
});

test("a restricted loader is hidden from a viewer until they are chosen", async ({ app, person, server }) => {
  server.load(rainfall(), "RAIN");
  const viewer = await person("viewer");
  const restrict = async (isChosen: boolean) => {
    await app.button("Access").click();
    await app.dialog.getByLabel("Who sees it").selectOption("Only chosen people");
    await app.dialog.getByLabel("viewer (viewer)").setChecked(isChosen);
    await app.button("Save access").click();
    await expect(app.dialog).toBeHidden();
    await viewer.open("/data");
  };
  await app.open("/loaders/RAIN");
  await restrict(false);
  await expect(app.identity).toContainText("restricted");
  await expect(viewer.page.locator("main")).toContainText("There are no records yet");
  await restrict(true);
  await viewer.link("RAIN_NORTH").click();
  await expect(viewer.button("Download")).toBeVisible();
  await expect(viewer.button("Set a property by hand")).toHaveCount(0);
  await viewer.link("RAIN").click();
  await expect(viewer.page.getByRole("row", { name: "Time zone" })).toContainText("UTC");
  await expect(viewer.page.locator(".page-head").getByRole("button")).toHaveCount(0);
});

test("a token is shown once, reads what a data page offers, and is revoked", async ({ app, page, request, server }) => {
  server.load(rainfall(), "RAIN");
  await app.open("/account");
  await app.button("New token").click();
  await app.dialog.getByLabel("Label").fill("Report");
  await app.dialog.getByLabel("Reaches").selectOption("Only rainfall");
  await app.button("Make the token").click();
  const headers = { Authorization: `Bearer ${await app.dialog.getByLabel("Token", { exact: true }).innerText()}` };

  await app.open("/data/RAIN_SOUTH");
  await app.button("Use this in…").click();
  const url = await app.dialog.getByLabel("Excel").innerText();
  await expect(app.dialog.getByLabel("curl")).toHaveText(`curl -H 'Authorization: Bearer TOKEN' '${url}'`);
  expect(await (await request.get(url, { headers })).text()).toMatch(/^time,RAIN_SOUTH:VALUES.value\n2024-01-\S+,8\n/);

  await app.open("/account");
  await expect(page.getByRole("row", { name: "Report" })).toContainText("viewer of RAIN");
  await app.button("Revoke").click();
  await app.button("Revoke it").click();
  await expect(page.locator("main")).toContainText("There are no tokens yet");
  expect((await request.get(url, { headers })).status()).toBe(401);
});
