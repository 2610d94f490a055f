// What a sitting keeps across a reload, beside the SDK's journal.
import { type Note, note } from "../parts/note.ts";
import type { Memory, State, Times } from "./state/state.ts";

const SESSIONS_KEPT = 20;

export interface Notes {
  memory: Note<Memory>;
  /** All tabs share these, so that a new one does not put off a reality check. */
  times: Note<Times>;
}

export function notesOf(session: string): Notes {
  const sessions = note<Record<string, Times | undefined>>("localStorage", "times");
  return {
    memory: note("sessionStorage", session),
    times: {
      read: () => sessions.read()?.[session],
      write: (times) =>
        sessions.write(
          Object.fromEntries(Object.entries({ ...sessions.read(), [session]: times }).slice(-SESSIONS_KEPT)),
        ),
    },
  };
}

/** Writes the notes, and gives the state with the times that another tab has written. */
export function remembered(state: State, notes: Notes): State {
  if (state.access === "read") return state;
  const shared = notes.times.read();
  const times = {
    startedAt: Math.min(state.startedAt, shared?.startedAt ?? state.now),
    checkedAt: Math.max(state.checkedAt, shared?.checkedAt ?? 0),
  };
  if (JSON.stringify(times) !== JSON.stringify(shared)) notes.times.write(times);
  const { facts, squeeze, lastBets, untimed, warningsRead } = state;
  const { nets, countedThrough, seeds } = facts;
  notes.memory.write({ nets, countedThrough, seeds, squeeze, lastBets, untimed, warningsRead });
  return { ...state, ...times };
}
