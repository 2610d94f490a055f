import type { VNode } from "preact";
import { useEffect, useState } from "preact/hooks";
import { Changes } from "./changes.tsx";
import { Downloads } from "./downloads.tsx";
import { Now } from "./now.tsx";
import { linkTo, OfficeContext, type Place, placeNow } from "./office.ts";
import { Field, FirstSteps } from "./parts.tsx";
import { Reports } from "./reports.tsx";
import { Search } from "./search.tsx";
import { SignIn, useSignIn } from "./sign-in.tsx";
import { spelled } from "./words.ts";

const SCREENS = new Map<string, (props: { place: Place }) => VNode>([
  ["search", Search],
  ["now", Now],
  ["reports", Reports],
  ["downloads", Downloads],
  ["changes", Changes],
]);

const OWN_ZONE = Intl.DateTimeFormat().resolvedOptions().timeZone;
const ZONES = [...new Set([OWN_ZONE, "UTC", ...Intl.supportedValuesOf("timeZone")])];

export function App(): VNode {
  const { signedIn, signIn, signOut, ...attempt } = useSignIn();
  const [place, setPlace] = useState(placeNow);
  const [timeZone, setTimeZone] = useState(ZONES.find((zone) => zone === sessionStorage.getItem("zone")) ?? OWN_ZONE);
  useEffect(() => {
    const follow = (): void => setPlace(placeNow());
    addEventListener("hashchange", follow);
    return () => removeEventListener("hashchange", follow);
  }, []);
  if (!signedIn) return <SignIn onKey={signIn} {...attempt} />;

  const chooseZone = (zone: string): void => {
    sessionStorage.setItem("zone", zone);
    setTimeZone(zone);
  };
  const { partner, name, id } = signedIn.holder;
  const screen = SCREENS.has(place.screen ?? "") ? place.screen : "search";
  const Screen = SCREENS.get(screen ?? "") ?? Search;
  return (
    <OfficeContext.Provider key={id} value={{ ...signedIn, timeZone, signOut }}>
      <header>
        <p>
          <span class="brand">Fairshoe</span> <strong>{partner}</strong> <bdi class="muted">{name}</bdi>
        </p>
        <nav class="row" aria-label="Screens">
          {[...SCREENS.keys()].map((each) => (
            <a
              key={each}
              href={linkTo({ screen: each, from: place.from, to: place.to })}
              aria-current={each === screen ? "page" : undefined}
            >
              {spelled(each)}
            </a>
          ))}
        </nav>
        <div class="row">
          <Field label="Time zone">
            <select value={timeZone} onChange={({ currentTarget }) => chooseZone(currentTarget.value)}>
              {ZONES.map((zone) => (
                <option key={zone}>{zone}</option>
              ))}
            </select>
          </Field>
          <button type="button" class="button" onClick={() => signOut()}>
            Sign out
          </button>
        </div>
      </header>
      <main class="stack">
        <h1>{spelled(screen ?? "")}</h1>
        <Screen place={place} />
        <FirstSteps key={screen} />
      </main>
    </OfficeContext.Provider>
  );
}
