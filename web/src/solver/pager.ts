/** The solutions to the latest question, by index. Their order is fixed, so a new worker finds the same again. */
export class Pager<T> {
  private listing?: { question: string; found: Promise<T | null>[]; rest: AsyncGenerator<T, void> };

  /** The solution at `index`, or null if there are fewer. */
  at(question: unknown, index: number, begin: () => AsyncGenerator<T, void>): Promise<T | null> {
    const key = JSON.stringify(question);
    if (this.listing?.question !== key) {
      void this.listing?.rest.return();
      this.listing = { question: key, found: [], rest: begin() };
    }
    const { found, rest } = this.listing;
    while (found.length <= index) found.push(rest.next().then(({ value }) => value ?? null));
    return found[index];
  }
}
