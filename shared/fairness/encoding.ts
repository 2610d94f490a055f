import { base64urlnopad, hex } from "@scure/base";

export const toHex = (bytes: Uint8Array): string => hex.encode(bytes);
export const fromHex = (text: string): Uint8Array => hex.decode(text);
export const toBase64Url = (bytes: Uint8Array): string => base64urlnopad.encode(bytes);
/** It throws for any text that `toBase64Url` would not have written. */
export const fromBase64Url = (text: string): Uint8Array => base64urlnopad.decode(text);
