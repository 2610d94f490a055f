// What an address may be trusted with.

/** Whether `host` is this machine. It is a name and perhaps a port, as in a URL or a Host header. */
export function isLoopback(host = ""): boolean {
  return /^(127(\.\d{1,3}){3}|([\w-]+\.)*localhost|\[::1])(:\d+)?$/i.test(host);
}

/** The origin that a browser reports for a page at `address`. `URL` gives "null" for an app's own scheme. */
export function originOf(address: string): string {
  const { protocol, host } = new URL(address);
  return `${protocol}//${host}`;
}

/** The schemes that browsers and systems keep for scripts, files, shares and their own tools. One letter is a drive. */
const SYSTEM_SCHEME =
  /^(.|.*script|mocha|data|blob|about|view-source|.*file.*|content|assets?|jar|mk|its|mhtml|res|resource|shell|search(-ms)?|intent|android-app|(ms|moz|chrome|safari|x-apple)-.*|chrome|edge|devtools|[st]?ftps?|smb|cifs|afp|nfs|(web)?davs?|wss?):$/;
/** Where Capacitor and Cordova serve the device's files. */
const DEVICE_FILES = /^\/+_(capacitor|app)_(file|content)_/;

/** Whether a player may be sent there: to a secure site or into an app, with no user name to hide the host behind. */
export function isSafeLink(text: string): boolean {
  if (!/^[a-z][a-z\d+.-]*:\/[^\s\p{C}]+$/iu.test(text) || !URL.canParse(text)) return false;
  const { protocol, host, pathname, username, password } = new URL(text);
  if (username || password) return false;
  if (/^https?:$/.test(protocol)) return /^https?:\/\//i.test(text) && (protocol === "https:" || isLoopback(host));
  return !SYSTEM_SCHEME.test(protocol) && !DEVICE_FILES.test(pathname);
}
