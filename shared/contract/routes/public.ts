// The routes that need no token.
import * as z from "zod/mini";
import { DemoSession, GameList } from "../answers.ts";
import { DemoRequest } from "../requests.ts";
import { servedBy } from "./route.ts";

const AssetPath = z.object({ file: z.string().check(z.regex(/^[\w-]{1,80}\.js$/, "must be the name of a script")) });

export const PUBLIC_ROUTES = servedBy("public", {
  listGames: {
    method: "GET",
    path: "/v1/games",
    docs: import.meta.lean ?? { summary: "List the games, with their rules, limits and exact edges", answer: GameList },
  },
  homePage: {
    method: "GET",
    path: "/",
    docs: import.meta.lean ?? { summary: "Get a page of links to the rest", answer: "text/html" },
  },
  getOpenApi: {
    method: "GET",
    path: "/openapi.json",
    docs: import.meta.lean ?? { summary: "Get this document", answer: "application/json" },
  },
  verifyPage: {
    method: "GET",
    path: "/verify",
    docs: import.meta.lean ?? { summary: "Get the players' verifier page", answer: "text/html" },
  },
  // API Gateway takes no route that ends in a slash, but a greedy variable also matches nothing.
  belowVerifyPage: {
    method: "GET",
    path: "/verify/{rest+}",
  },
  playPage: {
    method: "GET",
    path: "/play",
    docs: import.meta.lean ?? { summary: "Get the playable table, where a launch URL lands", answer: "text/html" },
  },
  officePage: {
    method: "GET",
    path: "/office",
    docs: import.meta.lean ?? { summary: "Get the partners' back office", answer: "text/html" },
  },
  getAsset: {
    method: "GET",
    path: "/assets/{file}",
    input: { path: AssetPath },
    docs: import.meta.lean ?? {
      summary: "Get a script that the playable table loads",
      answer: "text/javascript",
      errors: ["not-found"],
    },
  },
});

export const DEMO_ROUTES = servedBy("demo", {
  createDemoSession: {
    method: "POST",
    path: "/v1/demo-sessions",
    input: { body: DemoRequest },
    docs: import.meta.lean ?? {
      summary: "Open a private table with play money",
      answer: DemoSession,
      statuses: { 201: "The new table, and its token." },
      errors: ["stopped", "not-offered"],
    },
  },
});
