// An answer from the server, which knows whether it is to the question now being asked.
// Everything that the page shows of a reply is held in one of these, so nothing stale passes for new.

const answers = [];

export class Answer {
  /** The last value that came, which may be to an earlier question. */
  value;
  /** Why the present question has no answer. */
  problem;
  isPending = false;
  /** How much of an upload is done. */
  share;
  #question;
  #running;
  #onChange;

  constructor(onChange) {
    this.#onChange = onChange;
    answers.push(this);
  }

  /** The value, if it answers the present question. */
  get current() {
    return this.#question && !this.isPending && !this.problem ? this.value : undefined;
  }

  /** The value to show: the current one, or the last while the next is on its way. */
  get shown() {
    return this.isPending ? this.value : this.current;
  }

  /** Runs `work(transfer)`, unless the question, which is anything JSON can hold, is the same. */
  ask(question, work) {
    const written = JSON.stringify(question);
    if (written === this.#question) return;
    this.withdraw();
    this.#question = written;
    this.#run(work);
  }

  /** Asks nothing. The value stays, to be shown as out of date. */
  withdraw() {
    this.#running?.abort();
    this.#question = this.problem = this.share = undefined;
    this.isPending = false;
  }

  forget() {
    this.withdraw();
    this.value = undefined;
  }

  async #run(work) {
    const { signal } = (this.#running = new AbortController());
    const onProgress = (share) => {
      if (signal.aborted) return;
      this.share = share;
      this.#onChange();
    };
    this.isPending = true;
    const [outcome] = await Promise.allSettled([work({ signal, onProgress })]);
    if (signal.aborted) return;
    Object.assign(this, { isPending: false, share: undefined, problem: outcome.reason });
    if (outcome.status === "fulfilled") this.value = outcome.value;
    this.#onChange();
  }

  /** Has every question that failed asked again. */
  static retry() {
    const failed = answers.filter((answer) => answer.problem);
    for (const answer of failed) answer.withdraw();
    for (const answer of failed) answer.#onChange();
  }
}

/** Lets a key or a slider settle: work that is overtaken meanwhile sends nothing. */
export const pause = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));
export const PAUSE_FOR = { numbers: 30, figure: 200, upload: 600 };
