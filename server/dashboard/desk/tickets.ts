// Which job answers which question. A ticket is the Idempotency-Key that the question was submitted with, so submitting
// it again, after a reload or a lost reply, finds the same job. The server refuses a ticket that is another question's.
import { randomId } from "./ids";

const name = "tenbin.tickets";
const mostKept = 200;

let tickets = new Map<string, string>();

/** Other tabs write them too. Where the browser refuses storage, they last as long as the page. */
function withTickets<T>(act: () => T): T {
  try {
    tickets = new Map(JSON.parse(localStorage.getItem(name) ?? "[]") as [string, string][]);
    const result = act();
    localStorage.setItem(name, JSON.stringify([...tickets].slice(-mostKept)));
    return result;
  } catch {
    return act();
  }
}

export function hasTicket(question: string): boolean {
  return withTickets(() => tickets.has(question));
}

export function ticketFor(question: string): string {
  return withTickets(() => {
    const ticket = tickets.get(question) ?? randomId();
    tickets.set(question, ticket);
    return ticket;
  });
}

export function dropTicket(question: string): void {
  withTickets(() => tickets.delete(question));
}
