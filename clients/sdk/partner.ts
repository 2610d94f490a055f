import type {
  Activity,
  Session as AnySession,
  Change,
  ChangePage,
  DailyReport,
  KeyHolder,
  LaunchedSession,
  MovementPage,
  MovementRow,
  RoundPage,
  RoundReport,
  RoundRow,
  SharedTable,
  Stop,
  StopList,
  TablePage,
  Transfer,
} from "../../shared/contract/partner-answers.ts";
import type { SessionRequest, StopRequest, TableRequest, TransferRequest } from "../../shared/contract/requests.ts";
import type {
  DailyQuery,
  PARTNER_ROUTES,
  PageQuery,
  RowsQuery,
  SessionsQuery,
} from "../../shared/contract/routes/partner.ts";
import type { AnswerOf, RequestOf } from "../../shared/contract/routes/route.ts";
import type { RouteName } from "../../shared/contract/routes.ts";
import { type Call, Transport, type TransportOptions } from "./transport.ts";

/** As a backend's key gets it. A key that only reads gets no history link, as the types of `call` say. */
export type Session = AnySession & Pick<LaunchedSession, "historyUrl" | "historyToken">;
export type SessionPage = { sessions: Session[]; cursor?: string };

type Routes = typeof PARTNER_ROUTES;

export interface PartnerOptions extends Omit<TransportOptions, "renewToken"> {
  url: string;
  apiKey: string;
}

export type RecordsFilter = Omit<RowsQuery, "format">;
export type DailyFilter = Omit<DailyQuery, "format">;

/** A player's id may also be given as a whole number. */
type WithNumber<Body, Field extends keyof Body> = {
  [Key in keyof Body]: Key extends Field ? Body[Key] | number : Body[Key];
};

export interface CsvPage {
  csv: string;
  cursor?: string;
  completeThrough: string;
}

const CSV_ROUTES = { rounds: "listRoundRecords", movements: "listMovements", daily: "getDailyReport" } as const;

/** For a partner's backend: a key that can write must never reach a browser. Ids and references are the partner's own. */
export class Partner {
  readonly #transport: Transport;

  constructor({ url, apiKey, ...options }: PartnerOptions) {
    this.#transport = new Transport(url, apiKey, options);
  }

  /** Calls any of the partner's routes, by its `operationId`. The methods below are short ways to write this. */
  async call<Name extends keyof Routes>(name: Name, request: RequestOf<Routes[Name]>): Promise<AnswerOf<Routes[Name]>> {
    return (await this.#transport.send(name, request as Call)).body as AnswerOf<Routes[Name]>;
  }

  /** Opens a session. The same call again renews its token. */
  putSession(id: string, body: WithNumber<SessionRequest, "player">): Promise<LaunchedSession> {
    return this.call("putSession", { path: { id }, body });
  }

  getSession(id: string): Promise<Session> {
    return this.call("getSession", { path: { id } }) as Promise<Session>;
  }

  /** The status is `closing` while a bet is undecided, and the balance is final only once it is `closed`. */
  closeSession(id: string): Promise<Session> {
    return this.call("closeSession", { path: { id } }) as Promise<Session>;
  }

  /** Moves money once for each reference, however often it is called. */
  transfer(session: string, reference: string, body: TransferRequest): Promise<Transfer> {
    return this.call("putTransfer", { path: { id: session, reference }, body });
  }

  /** Opens a shared table. The same call again shows its seats. */
  putTable(id: string, body: TableRequest): Promise<SharedTable> {
    return this.call("putTable", { path: { id }, body });
  }

  closeTable(id: string): Promise<SharedTable> {
    return this.call("closeTable", { path: { id } });
  }

  /** What happened in one seat's round, by its `roundId` or any of its transaction ids. */
  findRound(id: string): Promise<RoundReport> {
    return this.call("findRound", { path: { id } });
  }

  sessionPage(query: SessionsQuery = {}): Promise<SessionPage> {
    return this.call("listSessions", { query }) as Promise<SessionPage>;
  }

  async *sessions(query: SessionsQuery = {}): AsyncGenerator<Session, void> {
    for await (const page of this.#pages<SessionPage>("listSessions", query)) yield* page.sessions;
  }

  /** The open shared tables, as a lobby shows them. */
  tablePage(query: PageQuery = {}): Promise<TablePage> {
    return this.call("listTables", { query });
  }

  async *tables(query: PageQuery = {}): AsyncGenerator<SharedTable, void> {
    for await (const page of this.#pages<TablePage>("listTables", query)) yield* page.tables;
  }

  roundPage(query: RecordsFilter = {}): Promise<RoundPage> {
    return this.call("listRoundRecords", { query });
  }

  movementPage(query: RecordsFilter = {}): Promise<MovementPage> {
    return this.call("listMovements", { query });
  }

  async *rounds(query: RecordsFilter = {}): AsyncGenerator<RoundRow, void> {
    for await (const page of this.#pages<RoundPage>("listRoundRecords", query)) yield* page.rounds;
  }

  async *movements(query: RecordsFilter = {}): AsyncGenerator<MovementRow, void> {
    for await (const page of this.#pages<MovementPage>("listMovements", query)) yield* page.movements;
  }

  daily(query: DailyFilter): Promise<DailyReport> {
    return this.call("getDailyReport", { query });
  }

  async csv<Kind extends keyof typeof CSV_ROUTES>(
    kind: Kind,
    query: Kind extends "daily" ? DailyFilter : RecordsFilter,
  ): Promise<CsvPage> {
    const { body, headers } = await this.#transport.send(CSV_ROUTES[kind], { query: { ...query, format: "csv" } });
    return {
      csv: body as string,
      cursor: headers.get("fairshoe-cursor") ?? undefined,
      completeThrough: headers.get("fairshoe-complete-through") as string,
    };
  }

  setStop(body: WithNumber<StopRequest, "target">): Promise<Stop> {
    return this.call("setStop", { body });
  }

  stops(query: { cursor?: string | undefined } = {}): Promise<StopList> {
    return this.call("listStops", { query });
  }

  /** Who is seated and what the wallet has yet to confirm, for a page of tables. */
  activity(query: PageQuery = {}): Promise<Activity> {
    return this.call("getActivity", { query });
  }

  /** Newest first. */
  async *changes(query: PageQuery = {}): AsyncGenerator<Change, void> {
    for await (const page of this.#pages<ChangePage>("listChanges", query)) yield* page.changes;
  }

  /** Whose key this is, and whether it can write. */
  key(): Promise<KeyHolder> {
    return this.call("getKey", {});
  }

  async *#pages<Page extends { cursor?: string }>(
    name: RouteName,
    query: { cursor?: string },
  ): AsyncGenerator<Page, void> {
    let { cursor } = query;
    do {
      const page = await this.#transport.send(name, { query: { ...query, cursor } }).then(({ body }) => body as Page);
      yield page;
      cursor = page.cursor;
    } while (cursor);
  }
}
