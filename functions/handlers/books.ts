import { livePorts } from "../aws/ports.ts";
import { booksHandler } from "../books/worker.ts";

export const handler = booksHandler(livePorts());
