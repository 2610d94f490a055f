/** What a player's token says. Only the service can check that it is true. */
export interface Grant {
  partner: string;
  table: string;
  session: string;
  scope: "play" | "read";
  expiresAt?: number;
  /** The session has options for its page, which are then worth a read. */
  page?: true;
}
