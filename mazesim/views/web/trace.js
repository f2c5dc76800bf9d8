// What the solver was doing at any time: its calls, its variables, their replies and its prints.
// record.py says how times are counted. It follows the rules of timeline.py.

const BEAT = 2 ** 27, FOR_EVER = 2 ** 53;
const LEAD_IN = 20, MOST_WINDOWS = 40, MOST_TRIES = 3;
const beatAt = (at) => Math.floor(at / BEAT);

// Every moment of one stretch of a run. This undoes window_data in replay.py.
class LineWindow {
  constructor(data) {
    Object.assign(this, { data, start: data.start, end: data.end, lines: fromTable(data.lines) });
    this.times = fromGaps(data.beats).map((beat, n) => beat * BEAT + data.counts[n]);
    for (const name of ["kind", "depth", "heard", "printed"]) this[name] = fromTable(data[name]);
  }

  // Equal values have one place. Each part is a name and such a place.
  value(place) {
    const [text, ...parts] = this.data.values[place];
    return { text, parts: fromPlaces(parts) };
  }

  lineOf(n) {
    return this.lines[this.data.stacks[n].at(-1)];
  }

  moment(n) {
    const calls = this.data.stacks[n].map((call) => ({ line: this.lines[call], variables: this.data.variables[call], shared: this.data.shared[call] }));
    const replies = this.heard[n].map((reply) => this.data.replies[reply]);
    return { window: this, n, calls, replies, kind: this.kind[n], depth: this.depth[n], printed: this.printed[n] };
  }

  // The last moment of the same kind, against which a change is seen.
  before(n) {
    const earlier = n ? this.kind.lastIndexOf(this.kind[n], n - 1) : -1;
    return earlier < 0 ? null : this.moment(earlier);
  }
}

class Trace {
  // `again(start, seeks)` makes the run again, for another window. A replay cannot.
  constructor({ files, windows, last, prints, hasBreaks }, again = null) {
    Object.assign(this, { files, hasBreaks, again, trouble: "", making: null });
    this.windows = windows.map((each) => new LineWindow(each));
    this.last = last && new LineWindow(last).moment(0);
    this.printBeats = prints.map(([beats]) => beats);
    const pieces = prints.map(([, text]) => [...text]); // Python counts an emoji as one letter
    this.letters = pieces.flat();
    this.printEnds = fromGaps([0, ...pieces.map((piece) => piece.length)]);
  }

  known(at) {
    return this.windows.find(({ start, end }) => start <= at && at < end);
  }

  // The last moment of this beat up to this time, if it is known.
  moment(at) {
    const window = this.known(at), n = window ? countBelow(window.times, at + 1) - 1 : -1;
    return n >= 0 && beatAt(window.times[n]) === beatAt(at) ? window.moment(n) : null;
  }

  // From this time on, the first moment that fits; or else the first time that is not known.
  scan(at, until, fits) {
    for (let window; at <= until && (window = this.known(at)); at = window.end) {
      for (let n = countBelow(window.times, at); window.times[n] <= until; n++) {
        if (fits(window, n)) return { found: window.times[n] };
      }
    }
    return at <= until ? { gap: at } : {};
  }

  // Whether this time is known, after making the run again if need be.
  async has(at) {
    while (this.making) await this.making;
    const early = Math.max(beatAt(at) - LEAD_IN, 0) * BEAT;
    let start = this.known(early) ? at : early;
    for (let tries = 0; tries < MOST_TRIES && this.again && !this.known(at); tries++, start = at) {
      if (start % BEAT === BEAT - 1) start = this.scan(start - BEAT + 1, start, () => false).gap;
      await this.make(start);
    }
    return Boolean(this.known(at));
  }

  // Gives the start of the new window. With `seeks`, that is the next breakpoint.
  async make(start, seeks = null) {
    const take = ({ window, files }) => {
      this.files = files;
      this.windows.push(new LineWindow(window));
      if (this.windows.length > MOST_WINDOWS) this.windows.splice(1, 1);
      return window.start;
    };
    const giveUp = ({ message }) => void Object.assign(this, { again: null, trouble: message });
    return (this.making = this.again(start, seeks).then(take, giveUp).finally(() => (this.making = null)));
  }

  // How many letters it had printed.
  printedBy(at) {
    return this.moment(at)?.printed ?? this.printEnds[countBelow(this.printBeats, beatAt(at))];
  }
}
