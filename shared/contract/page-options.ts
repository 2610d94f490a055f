// What a partner sets for a session's page. The service keeps these and hands them to the page, so no link can change them.
import * as z from "zod/mini";
import { isSafeLink, originOf } from "../address.ts";
import { between, matching } from "./fields.ts";

const Link = z
  .string()
  .check(
    z.maxLength(1000),
    z.refine(isSafeLink, "Expected an https URL, an http one on localhost, or an app's link such as mycasino://lobby"),
  );
const Origin = Link.check(
  z.refine(
    (text) => !isSafeLink(text) || (originOf(text) === text && !text.endsWith("/")),
    "Expected an origin, with no path",
  ),
);

/** Java, PHP and POSIX write a locale as zh_CN. */
const Language = matching(/^[A-Za-z]{2,3}([-_][A-Za-z0-9]{2,8}){0,3}$/, "a language tag such as es or zh-Hant").check(
  z.overwrite((tag) => tag.replaceAll("_", "-")),
);

const brand = {
  name: z.optional(
    z.string().check(
      z.maxLength(40),
      z.refine((name) => /\S/.test(name) && !/[\p{Cc}\p{Cs}\p{Bidi_Control}]/u.test(name), "Expected one line of text"),
    ),
  ),
  color: z.optional(matching(/^#[0-9A-Fa-f]{6}$/, "a colour such as #1a7f5a")),
};

const safeguards = {
  /** From one of the player's bets to their next, at any table. */
  minRoundSeconds: z.optional(between(1, 60)),
  noSkip: z.optional(z.boolean()),
  realityCheckMinutes: z.optional(between(1, 1440)),
};

export const PAGE_OPTIONS = {
  language: z.optional(Language),
  lobbyUrl: z.optional(Link),
  cashierUrl: z.optional(Link),
  /** The site that frames the page, where that is not the site of `lobbyUrl` or `cashierUrl`. */
  hostOrigin: z.optional(Origin),
  brand: z.optional(z.strictObject(brand)),
  safeguards: z.optional(z.strictObject(safeguards)),
};

/** As a table's view has them. A later release may add more. */
export const PageOptions = z.object({
  ...PAGE_OPTIONS,
  brand: z.optional(z.object(brand)),
  safeguards: z.optional(z.object(safeguards)),
});
export type PageOptions = z.infer<typeof PageOptions>;

/** The page's part of a session's request, or undefined if it has none. */
export function pageOptionsIn(request: object): PageOptions | undefined {
  const options = PageOptions.parse(request);
  return Object.keys(options).length > 0 ? options : undefined;
}
