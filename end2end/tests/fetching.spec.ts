import { execFileSync } from "node:child_process";
import type { Page } from "@playwright/test";
import { type App, expect, test } from "../support/app";
import { workbook } from "../support/files";
import type { Server } from "../support/server";
import { mailServer, site } from "../support/sites";

const days = ["2024-01-01", "2024-01-02", "2024-01-03"];
const rows = ["TTF", "NBP"].flatMap((hub) => days.map((day, at) => ({ day, hub, price: 30.5 + at })));
const lines = (write: (row: (typeof rows)[0]) => string): string => rows.map(write).join("\n");
const csv = `day,hub,price\n${lines((row) => `${row.day},${row.hub},${row.price}`)}`;

async function newLoader(app: App, url: string): Promise<void> {
  await app.open("/loaders");
  await app.button("New loader").click();
  await app.dialog.getByLabel("Name").fill("Gas");
  await app.dialog.getByLabel("Its files").selectOption("Are fetched from a URL, on a schedule");
  await app.button("Create").click();
  await app.field("URL").fill(url);
}

const unfold = (app: App, title: string): Promise<void> => app.settings.getByText(title, { exact: true }).click();

/** Takes the layout from a sample, saves it, and runs it. */
async function run(app: App, server: Server, events = 6): Promise<void> {
  await app.button("Fetch a sample").click();
  await expect(app.button("Load")).toBeEnabled();
  await app.save();
  await app.button("Run").click();
  await app.button("Run now").click();
  await expect(app.page.getByRole("table", { name: "Runs" })).toContainText("loaded");
  const stored = await server.rows("SELECT count(*)::integer, min(value), max(value) FROM data.events");
  expect(stored).toEqual([{ count: events, min: 30.5, max: 32.5 }]);
}

test("a dated text file is fetched, and has its address and next times shown", async ({ app, page, server }) => {
  const url = await site(() => csv.replaceAll(",", ";").replaceAll(".", ","));
  await newLoader(app, `${url}/{date:yyyyMMdd}_{previous:dd}.csv`);
  await page.getByLabel("Date to load", { exact: true }).fill("2026-11-09");
  await expect(page.getByLabel("Address", { exact: true })).toHaveText(`${url}/20261109_06.csv`);
  await page.getByLabel("Date to load", { exact: true }).fill("");
  await app.field("Schedule").fill("every month on day 5 at 06:30");
  await expect(page.getByLabel("Next runs")).toContainText(/-05 06:30.*-05 06:30/);
  await run(app, server);
  await app.button("Run").click();
  await app.dialog.getByLabel("Date to load").fill("2024-01-01");
  await app.dialog.getByLabel("And each date up to").fill("2024-01-03");
  await app.button("Backfill those dates").click();
  await expect(page.getByRole("cell", { name: "unchanged", exact: true })).toHaveCount(3);
});

test("a workbook is fetched", async ({ app, server }) => {
  const file = await workbook("gas.xlsx", { About: [["Notes"]], Data: [["day", "hub", "price"], ...rows.map(Object.values)] });
  await newLoader(app, `${await site(() => file.content)}/gas.xlsx`);
  await run(app, server);
});

test("XML is fetched by its records' path", async ({ app, server }) => {
  const xml = `<report><rows>${lines((row) => `<row day="${row.day}" hub="${row.hub}"><price>${row.price}</price></row>`)}</rows></report>`;
  await newLoader(app, await site(() => xml));
  await unfold(app, "How the answer is read");
  await app.field("Records path, in JSON or XML").fill("rows.row");
  await run(app, server);
});

test("a table is chosen by a click in a copy of its page", async ({ app, page, server }) => {
  const asked: string[] = [];
  const table = `<table><tr><th>day<th>hub<th>price${lines((row) => `<tr><td>${row.day}<th>${row.hub}<td>${row.price}`)}</table>`;
  const html = `<html><script src=/a.js></script><img src=/a.png><table><tr><td>Menu</table><div id=gas>${table}</div>`;
  await newLoader(app, await site((request) => (asked.push(request.url ?? ""), html)));
  await unfold(app, "How the answer is read");
  await app.button("Show the page and choose the table").click();
  await page.frameLocator("iframe").getByText("NBP").first().click();
  await expect(page.getByRole("table", { name: "Its first rows" })).toContainText("dayhubprice");
  await app.button("Use this table").click();
  await expect(app.field("Table on a web page")).toHaveValue("div#gas > table:nth-of-type(1)");
  await run(app, server);
  expect(new Set(asked)).toEqual(new Set(["/"]));
});

test("a script returns rows", async ({ app, server }) => {
  const url = await site(() => csv);
  await newLoader(app, "");
  await unfold(app, "A script in place of the URL");
  await app.field("Script, in Rhai").fill(`fetch("${url}").rows().filter(|row| row.hub == "TTF")`);
  await run(app, server, 3);
});

test("a JSON API is asked for each set with a secret, which is then found nowhere", async ({ app, page, server }) => {
  const [secret, answers] = ["0071 planted/word", [] as Promise<string>[]];
  page.on("response", (response) => answers.push(response.text().catch(() => "")));
  const url = await site((request, body) => {
    const list = days.map((day, at) => ({ day, quote: { price: 30.5 + at }, echo: request.url }));
    return request.headers.authorization === `Bearer ${secret}` && body.startsWith("hub=") ? JSON.stringify({ data: { list } }) : undefined;
  });
  await newLoader(app, `${url}/?site={site}&key={API key}`);
  await unfold(app, "Variables");
  await app.button("Paste sets").click();
  await app.dialog.getByRole("textbox").fill("site\nTTF\nNBP\nPEG\nZEE & Co");
  await app.button("Replace the variables").click();
  await app.field("Variable").fill("hub");
  await app.field("Variable").blur();
  await expect(app.field("URL")).toHaveValue(`${url}/?site={hub}&key={API key}`);
  const addresses = page.getByLabel("Address", { exact: true });
  await app.field("URL").fill(`${url}/?site={hub}`);
  await addresses.getByText("and 1 more").click();
  await expect(addresses.locator("code")).toHaveText(["TTF", "NBP", "PEG", "ZEE%20%26%20Co"].map((own) => `${url}/?site=${own}`));
  await app.field("URL").fill(`${url}/?key={API key}`);
  await unfold(app, "Secrets");
  await app.button("Add a secret").click();
  await app.field("Secret").fill("API key");
  await app.button("Set the value").click();
  await app.dialog.getByLabel("Value").fill(secret);
  await app.button("Set it").click();
  await expect(app.settings).toContainText(`It is set, for ${url}.`);
  await unfold(app, "Headers and body");
  await app.button("Add a header").click();
  await app.field("Header").fill("Authorization");
  await app.field("Its value").fill("Bearer {API key}");
  await app.field("Request body").fill("hub={hub}");
  await unfold(app, "How the answer is read");
  await app.field("Records path, in JSON or XML").fill("data.list");
  await run(app, server, 12);
  await expect(page.getByRole("table", { name: "Runs" })).toContainText(`${url}/?key=****`);

  const paths = ["loaders/GAS", "loaders/GAS/versions", "runs", "runs/1", "loads/1", "loads/1/file", "records", "events"];
  for (const path of [...paths.map((own) => `api/v1/${own}`), "loaders/GAS", "runs", "audit"]) {
    answers.push(page.request.get(`${server.url}/${path}`).then((own) => own.text()));
  }
  const backup = server.write({ name: "all.dump", content: Buffer.of() });
  server.run("backup", backup);
  const dump = execFileSync("pg_restore", ["--file=-", backup], { encoding: "utf8" });
  const everything = [...(await Promise.all(answers)), server.printed, dump].join("\n");
  expect(everything).toContain("/?key=****");
  expect(everything).not.toMatch(new RegExp(`planted|${Buffer.from("planted").toString("hex")}`));
});

async function save(page: Page, server: Server, code: string, more: object): Promise<void> {
  const columns = [{ heading: "day", role: "date" }, { heading: "hub", role: "property" }, { heading: "price", role: "value" }];
  const data = { code, layout: { regions: [{ sheet: "Sheet1", headings: [{ row: 1 }], columns }] }, ...more };
  await expect(await page.request.put(`${server.url}/api/v1/loaders/${code}`, { data })).toBeOK();
}

test("a failure reaches a mail server and a webhook", async ({ app, page, server }) => {
  const [mails, hooks] = [[] as string[], [] as string[]];
  await server.stop();
  server.env.SHEETLOOM_SMTP = await mailServer(mails);
  await server.start();
  const alerts = { email: ["team@example.org"], webhook: await site((_, body) => (hooks.push(body), "")) };
  await save(page, server, "GAS", { source: { url: await site(() => undefined) }, alerts });
  await app.open("/runs?loader=GAS");
  await app.button("Run").click();
  await app.button("Run now").click();
  await expect(page.getByRole("table", { name: "Runs" })).toContainText("The server answered 403");
  await expect.poll(() => [mails.length, hooks.length]).toEqual([1, 1]);
  expect(mails[0]).toContain("Subject: Sheetloom: GAS failed");
  expect(JSON.parse(hooks[0])).toMatchObject({ kind: "failure", link: `${server.url}/runs?loader=GAS` });
  for (const path of ["/", "/loaders/GAS"]) {
    await app.open(path);
    await expect(page.getByRole("status").filter({ hasText: "The last run of GAS failed." })).toContainText("403");
  }
});

test("of 200 runs on two servers each loads once, though one server is killed", async ({ app, server }) => {
  test.slow();
  const [second, codes] = [server.beside(), Array.from({ length: 10 }, (_, at) => `GAS${at}`)];
  await second.start();
  // From the 31st on, answers wait until each server has asked for four.
  const killed = Promise.withResolvers<void>();
  let asked = 0;
  const url = await site(async (request) => {
    await (++asked > 30 ? killed.promise : undefined);
    return `day,hub,price\n${request.url?.slice(1)},TTF,1`;
  });
  for (const code of codes) {
    await save(app.page, server, code, { source: { url: `${url}/{date}` } });
  }
  await Promise.all(codes.map((code) => app.page.request.post(`${server.url}/api/v1/loaders/${code}/runs?date=2024-01-01&until=2024-01-20`)));
  const count = async (rows: string): Promise<number> => Number((await server.rows(`SELECT count(*) FROM ${rows}`))[0].count);
  await expect.poll(() => asked).toBe(38);
  await second.remove("SIGKILL");
  killed.resolve();
  await expect.poll(() => count("sheetloom.runs WHERE state = 'loaded'"), { timeout: 200_000 }).toBe(200);
  expect([await count("sheetloom.loads"), await count("data.events")]).toEqual([200, 200]);
  expect(await count("sheetloom.runs WHERE attempts > 1")).toBe(4);
});
