import { toIso } from "../../shared/calendar.ts";
import type { PaymentReport } from "../../shared/contract/partner-answers.ts";
import { type Entry, type Payment, transactionId } from "../../shared/table/state.ts";

/** A wallet call as a partner is told of it. `ended` is the entry that wrote down its outcome. */
export function paymentReport(payment: Payment, status: PaymentReport["status"], ended?: Entry): PaymentReport {
  const { type, amount, debit, owedAt, tried } = payment;
  return {
    transactionId: transactionId(payment),
    type,
    amount,
    status,
    debit,
    owedAt: toIso(owedAt),
    endedAt: ended && toIso(ended.at),
    lastFailure: tried && { time: toIso(tried.at), cause: tried.cause },
  };
}
