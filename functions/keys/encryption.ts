// An encrypted value is `<key version>.<nonce, ciphertext and tag>`. It opens only for the `place` it was encrypted for.
import { createCipheriv, createDecipheriv } from "node:crypto";
import { present } from "../../shared/assert.ts";
import type { Vault } from "../../shared/table/draft.ts";
import type { TableRef } from "../../shared/table/state.ts";
import type { Ports } from "../runtime/ports.ts";
import { activeKey, type Key, type Keyring } from "./keyring.ts";

const [NONCE_BYTES, TAG_BYTES] = [12, 16];

export function encryptedBy(encrypted: string): (key: Key) => boolean {
  return ({ version }) => encrypted.startsWith(`${version}.`);
}

export function encrypt(ports: Ports, keyring: Keyring, place: string, secret: Uint8Array): string {
  const [{ version, encryption }, nonce] = [activeKey(keyring, ports.now()), ports.random(NONCE_BYTES)];
  const cipher = createCipheriv("aes-256-gcm", encryption, nonce).setAAD(Buffer.from(place));
  const bytes = Buffer.concat([nonce, cipher.update(secret), cipher.final(), cipher.getAuthTag()]);
  return `${version}.${bytes.toString("base64url")}`;
}

export function decrypt(keyring: Keyring, place: string, encrypted: string): Buffer {
  const { encryption } = present(keyring.find(encryptedBy(encrypted)), `the key that encrypted ${place}`);
  const bytes = Buffer.from(encrypted.slice(encrypted.indexOf(".") + 1), "base64url");
  const decipher = createDecipheriv("aes-256-gcm", encryption, bytes.subarray(0, NONCE_BYTES));
  decipher.setAAD(Buffer.from(place)).setAuthTag(bytes.subarray(-TAG_BYTES));
  return Buffer.concat([decipher.update(bytes.subarray(NONCE_BYTES, -TAG_BYTES)), decipher.final()]);
}

export function vaultFor(ports: Ports, keyring: Keyring, { partner, id }: TableRef): Vault {
  const place = (shoe: number): string => `seed#${partner}#${id}#${shoe}`;
  return {
    create(shoe) {
      const seed = ports.random(32);
      return { seed, encrypted: encrypt(ports, keyring, place(shoe), seed) };
    },
    open: (shoe, encrypted) => decrypt(keyring, place(shoe), encrypted),
    nonce: () => ports.random(16).toString("hex"),
    exposed: (encrypted) => keyring.find(encryptedBy(encrypted))?.jwk.revokedAt !== undefined,
  };
}
