import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import Provider from "oidc-provider";
import { type App, expect, test as base } from "../support/app";

/** Each test has an OpenID Connect provider, and can restart the server to use it. */
const test = base.extend<{ useProvider: (...settings: string[]) => Promise<void> }>({
  useProvider: async ({ server }, use) => {
    const http = createServer().listen(0, "127.0.0.1");
    await once(http, "listening");
    const issuer = `http://127.0.0.1:${(http.address() as AddressInfo).port}`;
    const provider = new Provider(issuer, {
      clients: [{ client_id: "sheetloom", client_secret: "shared", redirect_uris: [`${server.url}/oidc/return`] }],
      claims: { email: ["email", "email_verified"] },
      cookies: { keys: ["signing"] },
      features: { devInteractions: { enabled: false } },
      findAccount: (_, sub) => ({
        accountId: sub,
        claims: () => ({ sub, email: `${sub.replace("-unverified", "")}@example.org`, email_verified: !sub.endsWith("-unverified") }),
      }),
    });
    const answer = provider.callback();
    http.on("request", async (request, response) => {
      const url = new URL(request.url ?? "", issuer);
      const accountId = url.searchParams.get("account");
      if (!url.pathname.startsWith("/interaction/")) {
        return answer(request, response);
      }
      if (!accountId) {
        return response.setHeader("content-type", "text/html").end('<form><input name="account" aria-label="Account"></form>');
      }
      const grant = new provider.Grant({ accountId, clientId: "sheetloom" });
      grant.addOIDCScope("openid email");
      await provider.interactionFinished(request, response, { login: { accountId }, consent: { grantId: await grant.save() } });
    });
    await use(async (...settings) => {
      await server.stop();
      await server.start(...["--oidc-issuer", issuer, "--oidc-client", "sheetloom", "--oidc-secret", "shared"], ...settings);
    });
    http.close().closeAllConnections();
  },
});

async function signIn(app: App, account: string): Promise<void> {
  await app.page.context().clearCookies();
  await app.open("/account");
  await app.link("Sign in with your organisation").click();
  await app.page.getByLabel("Account", { exact: true }).fill(account);
  await app.page.keyboard.press("Enter");
}

test("a provider lets in those who were invited, by a verified address", async ({ visitor: app, page, server, useProvider }) => {
  await useProvider();
  server.run("people", "invite", "Editor@example.org", "--role", "editor");
  for (const account of ["stranger", "editor-unverified"]) {
    await signIn(app, account);
    await expect(page.getByRole("alert")).toContainText("You have no account here");
  }
  await signIn(app, "editor");
  await expect(app.identity).toHaveText(/^Editor@example.org\s*editor$/);
  server.run("people", "disable", "editor@example.org");
  await signIn(app, "editor");
  await expect(page.getByRole("alert")).toContainText("You have no account here");
});

test("newcomers get the chosen role, but not in a browser that did not start the sign-in", async ({ visitor: app, page, useProvider }) => {
  await useProvider("--oidc-role", "viewer");
  await signIn(app, "newcomer");
  await expect(app.identity).toHaveText(/^newcomer@example.org\s*viewer$/);

  await page.context().clearCookies();
  await app.open("/");
  await app.link("Sign in with your organisation").click();
  await page.getByLabel("Account", { exact: true }).fill("newcomer");
  await page.context().clearCookies({ name: "sheetloom_oidc" });
  await page.keyboard.press("Enter");
  await expect(page.getByRole("alert")).toContainText("did not get through");
});
