import type { Command } from "commander";
import type { KeyInfo } from "../../../shared/contract/ops.ts";
import { listing, wholeNumber } from "../output.ts";
import { opsAction, opsChange, type Report } from "./ops-command.ts";

function keyReport(data: { keys: KeyInfo[] }): Report {
  const rows = data.keys.map(({ version, kid, status, activeAt, revokedAt }) => [
    version,
    kid,
    status,
    activeAt,
    revokedAt,
  ]);
  return { data, text: listing(["Version", "kid", "Status", "Active from", "Revoked"], rows, "There are no keys.") };
}

export function keys(program: Command): void {
  const group = program.command("keys").description("manage the house's keys, which sign records and encrypt seeds");

  opsAction(group.command("list").description("list the key versions"), async (ops) =>
    keyReport(await ops("listKeys", {})),
  );
  opsChange(
    group.command("rotate").description("add a version, while live shoes, tokens and old receipts keep working"),
    async (ops) => keyReport(await ops("rotateKeys", {})),
  );
  opsChange<[number]>(
    group
      .command("revoke")
      .description("withdraw a leaked version for good")
      .argument("<version>", "as `keys list` shows it", wholeNumber("The version", 1, 9_999_999_999)),
    async (ops, [version]) => keyReport(await ops("revokeKey", { version })),
  );
}
