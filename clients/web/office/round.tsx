// One seat's round, with the answer to "what happened to my money?" first.
import type { VNode } from "preact";
import { useState } from "preact/hooks";
import type { RoundReport } from "../../../shared/contract/partner-answers.ts";
import { betEntries } from "../../../shared/rules/settle.ts";
import { Facts, Field, Find, Section, Table, Time } from "./parts.tsx";
import { money, PAYMENT_STATUSES, spelled, VOID_REASONS, WALLET_REASONS } from "./words.ts";

function play({ status, reason, walletCode, winner, staked, returned = 0, currency }: RoundReport): string {
  const stake = money(staked, currency);
  switch (status) {
    case "debiting":
      return `The bet of ${stake} is waiting for the wallet to answer its debit.`;
    case "accepted":
      return `The bet of ${stake} is accepted, and its cards are still to be dealt.`;
    case "forfeit":
      return `The bet of ${stake} was forfeited: the player's device never opened it, and its lock held no valid seed.`;
    case "void": {
      const why = [reason && VOID_REASONS[reason], walletCode && WALLET_REASONS[walletCode]].filter(Boolean).join(": ");
      return `The bet of ${stake} was voided, because ${why}. It was neither won nor lost.`;
    }
    case "dealt": {
      const result = winner === "tie" ? "The hands tied" : `The ${spelled(winner ?? "")} hand won`;
      return `${result}. The player staked ${stake}, and the bets returned ${money(returned, currency)}.`;
    }
  }
}

function payment({ status, payments: [debit, after] }: RoundReport): string {
  if (status === "void" && !debit) return "The stake went back to the seat's balance.";
  if (debit?.status === "refused") return "The wallet took no money.";
  if (!after) return "";
  if (after.status === "pending")
    return `The wallet has not yet confirmed the ${after.type}, which is sent again until it does.`;
  return after.type === "rollback"
    ? "The wallet has confirmed the rollback, so any stake that it took is back with the player."
    : "The wallet has confirmed the credit.";
}

const SUITS: Record<string, [sign: string, name: string]> = {
  C: ["♣", "clubs"],
  D: ["♦", "diamonds"],
  H: ["♥", "hearts"],
  S: ["♠", "spades"],
};

function Hand({ side, hand }: { side: string; hand: NonNullable<RoundReport["player"]> }): VNode {
  return (
    <p class="row hand">
      <span class={`tag ${side}`}>
        {spelled(side)} {hand.total}
      </span>
      {hand.cards.map((card, at) => {
        const [rank, [sign, suit] = []] = [card[0]?.replace("T", "10"), SUITS[card[1] ?? ""]];
        return (
          <span key={at} class={`face ${suit}`} role="img" aria-label={`${rank} of ${suit}`}>
            {rank}
            {sign}
          </span>
        );
      })}
    </p>
  );
}

function PlayerLink({ url }: { url: string }): VNode {
  const [said, say] = useState("");
  const copy = (): Promise<void> =>
    navigator.clipboard.writeText(url).then(
      () => say("Copied."),
      () => say("The browser would not copy it. Select the link, and copy it yourself."),
    );
  return (
    <div class="row controls">
      <Field label="The link to send the player">
        <input readOnly value={url} onFocus={({ currentTarget }) => currentTarget.select()} />
      </Field>
      <button type="button" class="button" onClick={copy}>
        Copy
      </button>
      <a class="button" href={url} target="_blank" rel="noreferrer">
        Open
      </a>
      <span role="status">{said}</span>
    </div>
  );
}

export function Round({ round }: { round: RoundReport }): VNode {
  const { roundId, playerId, session, game, table, seat, currency, player, banker, url, payments } = round;
  const inMoney = (units: number | undefined): string => (units === undefined ? "–" : money(units, currency));
  return (
    <Section title={`Round ${round.round}`}>
      <p class="notice" id="story">
        {play(round)} {payment(round)}
      </p>
      {player && banker && (
        <div class="row hands">
          <Hand side="player" hand={player} />
          <Hand side="banker" hand={banker} />
        </div>
      )}
      <Facts
        of={{
          Player: <Find id={playerId} />,
          Session: <Find id={session} />,
          Game: game,
          Placed: <Time at={round.placedAt} />,
          Ended: <Time at={round.endedAt} />,
          Table: `${table}, seat ${seat}`,
          "Round id": <span class="id">{roundId}</span>,
        }}
      />
      <h3>Bets</h3>
      <Table
        name="Bets"
        rows={betEntries(round.bets)}
        whenEmpty="None."
        columns={[
          ["Bet", ([name]) => spelled(name)],
          ["Stake", ([, bet]) => inMoney(bet.stake), "number"],
          ["Returned, with the stake", ([, bet]) => inMoney(bet.returned), "number"],
          ["Commission", ([, bet]) => inMoney(bet.commission), "number"],
        ]}
      />
      <h3>Wallet calls</h3>
      <Table
        name="Wallet calls"
        rows={payments}
        whenEmpty="None. With a transfer wallet, a bet is paid from the seat's balance."
        columns={[
          ["Call", ({ type }) => spelled(type)],
          ["Amount", ({ amount }) => inMoney(amount), "number"],
          ["What became of it", ({ status }) => PAYMENT_STATUSES[status]],
          ["Due", ({ owedAt }) => <Time at={owedAt} />],
          ["Ended", ({ endedAt }) => <Time at={endedAt} />],
          ["Last failure", ({ lastFailure }) => lastFailure?.cause ?? "–"],
          ["Transaction id", ({ transactionId }) => <span class="id">{transactionId}</span>],
        ]}
      />
      {url && <PlayerLink url={url} />}
    </Section>
  );
}
