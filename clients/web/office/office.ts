// What every screen works with: the service, who is signed in, and the address of the screen.
import { createContext } from "preact";
import { useContext, useEffect, useState } from "preact/hooks";
import type { KeyHolder } from "../../../shared/contract/partner-answers.ts";
import { ApiError, ConnectionError } from "../../sdk/errors.ts";
import type { Partner } from "../../sdk/partner.ts";

export interface Office {
  partner: Partner;
  holder: KeyHolder;
  timeZone: string;
  signOut(why?: string): void;
}

export const OfficeContext = createContext<Office | undefined>(undefined);

export const useOffice = (): Office => useContext(OfficeContext) as Office;

/** A screen and its choices are in the fragment, so Back and a reload keep them. */
export type Place = Record<string, string | undefined>;

export function placeNow(): Place {
  return Object.fromEntries(new URLSearchParams(location.hash.slice(1)));
}

export function linkTo(place: Place): string {
  return `#${new URLSearchParams(Object.entries(place).filter((entry): entry is [string, string] => Boolean(entry[1])))}`;
}

export function goTo(place: Place): void {
  location.hash = linkTo(place);
}

export const isKeyRefused = (error: unknown): boolean => error instanceof ApiError && error.status === 401;

export function explain(error: unknown): string {
  if (isKeyRefused(error)) return "This key is wrong, or has been retired. Ask your ops for a read key.";
  if (error instanceof ConnectionError) return "The service did not answer. Check your connection, and try again.";
  if (!(error instanceof ApiError)) return (error as Error).message;
  const { status, problem, requestId } = error;
  if (status < 500) return problem.detail;
  return `The service could not answer just now. ${problem.detail} If this goes on, give ops the request id ${requestId}.`;
}

export interface Loading<Value> {
  value?: Value;
  error?: unknown;
  retry(): void;
}

/** Loads again when `inputs` change. An answer to earlier inputs is never shown. */
export function useLoad<Value>(load: () => Promise<Value>, inputs: unknown[]): Loading<Value> {
  const { signOut } = useOffice();
  const [tries, setTries] = useState(0);
  const asked = JSON.stringify([tries, inputs]);
  const [answer, setAnswer] = useState<{ asked: string; value?: Value; error?: unknown }>();
  useEffect(() => {
    let wanted = true;
    load().then(
      (value) => wanted && setAnswer({ asked, value }),
      (error) => wanted && (isKeyRefused(error) ? signOut(explain(error)) : setAnswer({ asked, error })),
    );
    return () => {
      wanted = false;
    };
  }, [asked]);
  return { ...(answer?.asked === asked && answer), retry: () => setTries(tries + 1) };
}

/** Follows a cursor to the last page. */
export async function allPages<Page extends { cursor?: string }>(
  load: (cursor?: string) => Promise<Page>,
): Promise<Page[]> {
  const pages = [await load()];
  for (let last = pages[0]; last?.cursor; last = pages.at(-1)) pages.push(await load(last.cursor));
  return pages;
}
