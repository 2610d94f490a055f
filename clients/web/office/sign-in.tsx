// The key is kept in the tab's own storage, so it outlasts a reload and ends with the tab.
import type { VNode } from "preact";
import { useEffect, useState } from "preact/hooks";
import { Partner } from "../../sdk/partner.ts";
import { explain, isKeyRefused, linkTo, type Office, placeNow } from "./office.ts";
import { Field } from "./parts.tsx";

const STORED = "fairshoe-office-key";
const CAN_WRITE =
  "This key can move money and lift stops, so it belongs on your backend alone. Ask your ops for a read key.";

interface Attempt {
  signedIn?: Pick<Office, "partner" | "holder">;
  busy?: boolean;
  problem?: string;
}

/** A link may bring a key, which must not stay in the address bar or the history. */
function keyInLink(): string | undefined {
  const { key, ...place } = placeNow();
  if (key) history.replaceState(null, "", linkTo(place));
  return key;
}

export function useSignIn(): Attempt & Pick<Office, "signOut"> & { signIn(apiKey: string): void } {
  const [attempt, setAttempt] = useState<Attempt>({ busy: true });

  function signOut(problem?: string): void {
    sessionStorage.removeItem(STORED);
    setAttempt({ problem });
  }

  async function signIn(apiKey: string): Promise<void> {
    setAttempt({ busy: true });
    try {
      const partner = new Partner({ url: new URL(".", location.href).href, apiKey, retries: 2 });
      const holder = await partner.key();
      if (holder.role !== "read") return signOut(CAN_WRITE);
      sessionStorage.setItem(STORED, apiKey);
      setAttempt({ signedIn: { partner, holder } });
    } catch (error) {
      // After any other failure the stored key may still be good, and a reload tries it again.
      if (isKeyRefused(error)) signOut(explain(error));
      else setAttempt({ problem: explain(error) });
    }
  }

  useEffect(() => {
    const first = keyInLink() ?? sessionStorage.getItem(STORED);
    if (first) signIn(first);
    else setAttempt({});
    addEventListener("hashchange", () => {
      const key = keyInLink();
      if (key) signIn(key);
    });
  }, []);
  return { ...attempt, signIn, signOut };
}

export function SignIn({ onKey, busy, problem }: Attempt & { onKey(apiKey: string): void }): VNode {
  const submit = (event: SubmitEvent): void => {
    event.preventDefault();
    const form = event.currentTarget as HTMLFormElement;
    onKey(String(new FormData(form).get("key")).trim());
    form.reset();
  };
  return (
    <main class="door">
      <form class="panel stack" onSubmit={submit}>
        <p class="brand">Fairshoe</p>
        <h1>Back office</h1>
        <Field label="Read key">
          <input name="key" type="password" autocomplete="off" required />
        </Field>
        {problem && (
          <p class="notice bad" role="alert">
            {problem}
          </p>
        )}
        <button type="submit" class="button primary" disabled={busy}>
          {busy ? "Signing in…" : "Sign in"}
        </button>
        <p class="muted">
          The key stays in this tab until you close it or sign out. Your ops make one with{" "}
          <code>fairshoe partner add-key PARTNER --name NAME --role read</code>.
        </p>
      </form>
    </main>
  );
}
