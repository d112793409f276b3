import { execFile } from "node:child_process";
import { mkdirSync } from "node:fs";
import { resolve } from "node:path";
import { promisify } from "node:util";
import { expect, test } from "../support/app";
import { text, timber, withPrices } from "../support/files";

const schemathesis = process.env.SCHEMATHESIS ?? resolve(import.meta.dirname, "../../target/python/bin/schemathesis");

test("the API's page needs nothing from another site, and tries a route", async ({ app, page, server }) => {
  const hosts = new Set<string>();
  page.on("request", (request) => hosts.add(new URL(request.url()).origin));
  await page.goto(`${server.url}/api-docs/`);
  await page.getByText("Whom the token acts for").click();
  await app.button("Try it out").click();
  await app.button("Execute").click();
  await expect(page.locator(".live-responses-table")).toContainText('"role": "administrator"');
  expect([...hosts]).toEqual([server.url]);
});

test("requests made from the OpenAPI file get the answers that it describes", async ({ server }, { outputDir }) => {
  test.slow();
  await server.stop();
  await server.start("--rate-limit", "1000000");
  server.load(await timber({ months: 3 }), "MAFF", withPrices);
  const stock = text("stock.yaml", "{code: STOCK, table: {name: stock}}");
  server.run("load", server.write(text("stock.csv", "Item,Count", "nut,1")), "--loader", server.write(stock));
  server.run("people", "invite", "editor", "--role", "editor");
  const token = server.run("tokens", "make", "checks", "--owner", "editor", "--role", "editor").trim();
  mkdirSync(outputDir, { recursive: true });
  const settings = ["--config-file", resolve(import.meta.dirname, "../schemathesis.toml")];
  const run = ["run", `${server.url}/api/v1/openapi.json`, "--header", `Authorization: Bearer ${token}`];
  const ended = await promisify(execFile)(schemathesis, [...settings, ...run], { cwd: outputDir }).catch((failure) => failure);
  expect(ended.code, ended.stdout ?? ended.message).toBeUndefined();
});
