// What the run's buttons do. Python runs ahead at full speed, and the page plays its record.

const FULL_SPEED = 1e9;

class Session {
  // It calls `on.goTo` with the key of a sheet to show, and `on.judged` when a lesson has been.
  constructor(work, grid, editor, pythons, on) {
    Object.assign(this, { work, grid, editor, pythons, on, job: null, stepper: null, follows: true });
    this.panel = new Panel((lines, kind) => this.markLines(lines, kind));
    this.clock = new Clock(byId("speed"), (beats, wantsLines) => this.advance(beats, wantsLines));
    byId("speed").append(new Option(tr("Full speed"), FULL_SPEED));
  }

  // All that a run depends on.
  get question() {
    return this.questionOn(this.work.front, this.work.solver);
  }

  questionOn(sheet, solver = sheet.settings.Solver) {
    return { sheet: sheet.toJSON(), files: Object.fromEntries(this.work.files), solver };
  }

  get run() {
    return this.stepper?.run;
  }

  get isCurrent() {
    return JSON.stringify(this.asked) === JSON.stringify(this.question);
  }

  // Whether the code is no longer that of the run.
  get isEdited() {
    const { solver, files } = this.asked;
    return solver !== this.work.solver || Object.entries(files).some(([name, text]) => this.work.files.get(name) !== text);
  }

  // A run that is under way goes on, even if a click has moved the active cell.
  start() {
    if (!this.stepper || this.isEdited || this.run?.hasEnded) this.begin();
    this.setPlaying(true);
  }

  pause() {
    if (this.stepper) this.setPlaying(false);
  }

  order(name) {
    const { grid } = this, chosen = grid.active, goesBack = name.endsWith("back");
    if (goesBack && (!this.stepper || this.isEdited)) return this.stepper && this.dropEdited();
    const isOutdated = this.run?.hasEnded && ["step", "line"].includes(name) && !this.isCurrent;
    if (!this.stepper || this.isEdited || isOutdated) this.begin();
    // The cell was clicked for Go to, so Start must not take it for a new start.
    if (name === "goto" && !grid.drawing.lesson) grid.select(this.startCell, this.startCell, { scrolls: false });
    this.setPlaying(false);
    this.stepper.order(name, chosen);
  }

  scrub(beat) {
    if (this.isEdited) return this.dropEdited();
    this.setPlaying(false);
    this.stepper.jump(beat < this.run.beats ? beat : this.run.end);
  }

  advance(beats, wantsLines) {
    if (this.isEdited) return this.dropEdited();
    this.follows = this.grid.sees(this.run.focus);
    this.stepper.advance(beats, wantsLines);
  }

  dropEdited() {
    this.clear();
    say(tr("ready"), tr("The code has changed, so that run is over. Press Start, Step or Line to run the new code."));
  }

  // A built-in solver goes by its name without ".py".
  takeBreakpoints() {
    this.stepper?.setBreakpoints(this.editor.breakpoints.map(([name, line]) => [this.work.files.has(name) ? name : `${name}.py`, line]));
  }

  clear() {
    this.job?.abort();
    this.clock.stop();
    Object.assign(this, { job: null, asked: null, stepper: null, answer: null, isPlaying: false });
    this.editor.unmark();
    this.grid.showStill();
    this.showControls();
    sayBusy("");
    const { lesson, variant_of } = this.work.front;
    const first = lesson || variant_of ? tr("Change the code, and press Start.") : tr("Click an open cell, and press Start.");
    say(tr("ready"), sentences(first, tr("Or press Step, to go one move at a time.")));
  }

  async check() {
    this.clear();
    this.editor.open(this.work.solver);
    const { work, question } = this;
    say(tr("checking"), tr("Trying {solver} in other mazes. Clear stops that.", question));
    const answer = await this.ask("check", question, { progress: sayBusy });
    if (!answer) return;
    if ("passed" in answer) work.ticks.enter(work.frontKey, question.files, answer);
    this.on.judged();
    const offer = answer.sheet ? undefined : this.nextThing(answer);
    if (answer.sheet) this.on.goTo(work.findOrAdd(answer.sheet));
    say(answer.title, answer.message, { good: answer.good, offer });
  }

  // For code that came from elsewhere. One file that cannot run does not hold up the others.
  async checkLessons() {
    this.clear();
    const { work } = this, keys = work.ticks.missing, { signal } = (this.job = new AbortController());
    for (const key of keys) {
      const question = this.questionOn(work.sheets.get(key));
      say(tr("checking"), tr("Trying {solver} in the lesson {lesson}. Clear stops that.", { solver: question.solver, lesson: question.sheet.name }));
      const answer = await this.pythons.ask("judge", question, { signal }).catch((error) => error);
      if (signal.aborted) return;
      if (answer instanceof Refusal) continue;
      if (answer instanceof Error) return sayFailure(answer);
      work.ticks.enter(key, question.files, answer);
      this.on.judged();
    }
    const failed = keys.filter((key) => !work.ticks.has(key)), names = failed.map((key) => work.sheets.get(key).name);
    if (!keys.length && !work.lessonKeys.some((key) => work.ticks.has(key))) return say(tr("checked"), tr("No lesson has been worked on yet."));
    if (!failed.length) return say(tr("Check passed"), tr("Each lesson that you have worked on has its tick."), { good: true });
    const words = tr("Not passed yet: {names}. Press Start there to see why.", { names: listed(names) });
    say(tr("checked"), words, { good: false, offer: [tr("Go to {sheet}", { sheet: names[0] }), () => this.on.goTo(failed[0])] });
  }

  async showRoute() {
    this.clear();
    const answer = await this.ask("route", { sheet: this.work.front });
    if (!answer) return;
    this.grid.showStill(answer.route);
    say(tr("shortest path"), answer.message, { good: answer.route.length > 0 });
  }

  async begin() {
    this.clear();
    this.editor.open(this.work.solver);
    const { question, grid: { area, active } } = this;
    const stepper = new Stepper({ shown: () => stepper === this.stepper && this.show(), stopped: () => this.setPlaying(false) });
    Object.assign(this, { asked: structuredClone(question), stepper, startCell: active });
    this.takeBreakpoints();
    const answer = await this.ask("start", { ...question, area: [1, 1, area.rows, area.cols] }, {
      preview: (film) => this.load(film, { isWhole: false }),
      alive: (moves) => this.run && sayBusy(trCount("Still running: {count:,} move", "Still running: {count:,} moves", moves)),
    });
    if (!answer) return;
    const { asked, job: { signal } } = this, { film } = (this.answer = answer);
    if ("passed" in answer) this.work.ticks.enter(this.work.frontKey, question.files, answer);
    const again = (start, seeks) => this.pythons.ask("window", { ...asked, packed: film.packed, start, seeks }, { signal });
    this.load(film, { again: async (start, seeks) => (await again(start, seeks)) ?? Promise.reject(new Error()) });
  }

  // Null if it failed, which the user is told, or if Clear has been pressed meanwhile.
  async ask(name, question, listeners = {}) {
    const { signal } = (this.job = new AbortController());
    const heard = Object.entries({ ...listeners, working: () => sayBusy("") });
    const unlessCleared = heard.map(([kind, hear]) => [kind, (news) => signal.aborted || hear(news)]);
    sayBusy(tr("Python is loading…"));
    try {
      const answer = await this.pythons.ask(name, question, { signal, ...Object.fromEntries(unlessCleared) });
      if (signal.aborted) return null;
      sayBusy("");
      return answer;
    } catch (error) {
      if (signal.aborted) return null;
      this.clear();
      sayFailure(error);
      if (error.at) this.editor.mark([error.at], error.message);
      return null;
    }
  }

  load(film, options) {
    const { stepper } = this;
    stepper.load(film, options);
    this.grid.show(this.run);
    this.showControls();
    this.setPlaying(this.isPlaying);
    stepper.show(stepper.at, this.isPlaying ? null : 0);
  }

  setPlaying(isPlaying) {
    const { stepper } = this, wasPlaying = this.isPlaying;
    this.isPlaying = isPlaying;
    if (isPlaying) Object.assign(stepper, { orders: [], remark: "" });
    if (isPlaying && this.run) this.clock.start();
    else this.clock.stop();
    if (!this.run?.hasEnded) this.sayUnderWay();
    if (this.run && wasPlaying && !isPlaying) stepper.show(stepper.at); // which fetches its lines
  }

  show() {
    const { run, stepper, grid } = this;
    if (this.follows) grid.bringIntoView(run.focus);
    this.follows = true;
    grid.replies = stepper.moment?.replies;
    if (run.namedAtTheEnd.length) grid.showLegend();
    grid.draw();
    showPosition(run);
    this.panel.show(stepper);
    if (run.hasEnded) this.end();
    else this.sayUnderWay();
  }

  // Lines mean nothing in code that has been changed since.
  markLines(lines, kind) {
    const named = lines.map(([name, number]) => [Object.hasOwn(this.asked.files, name) ? name : name.replace(/\.py$/, ""), number]);
    const { outcome, message } = this.run.hasEnded && kind !== "caller" ? this.answer.film : { outcome: "escaped" };
    this.editor.mark(this.isEdited ? [] : named, outcome === "escaped" ? "" : message, kind);
  }

  sayUnderWay() {
    const { stepper, run, isPlaying } = this, observation = run ? stepper.observation : "", moment = run && stepper.moment;
    const next = moment?.kind === "line" ? tr("Line {line} is next.", { line: moment.calls.at(-1).line[1] }) : "";
    const usual = isPlaying
      ? tr("{solver} is on its way. Pause holds it, and Clear ends it.", this.asked)
      : sentences(next, tr("Step goes on by one move, and Line by one line. Start runs on."));
    const words = sentences(stepper.remark, observation || usual);
    say(isPlaying ? tr("running") : tr("paused"), words, { offer: observation ? [tr("Go to the end"), () => this.order("end")] : undefined });
  }

  end() {
    const { film, title, message, good } = this.answer;
    this.clock.stop();
    this.isPlaying = false;
    say(title || film.outcomeInWords, sentences(this.stepper.remark, message), { good, cost: film.cost, offer: this.nextThing(this.answer) });
    this.on.judged();
  }

  nextThing({ passed, sheet }) {
    const { work } = this, next = work.lessonKeys[work.lessonKeys.indexOf(work.frontKey) + 1];
    const origin = work.lessonKeys.find((key) => work.sheets.get(key).name === work.front.variant_of);
    if (passed && origin) return [tr("Back to the lesson"), () => this.on.goTo(origin)];
    if (passed && next) return [tr("Next lesson"), () => this.on.goTo(next)];
    if (sheet) return [tr("Show that maze"), () => this.on.goTo(work.findOrAdd(sheet))];
  }

  showControls() {
    byId("controls").classList.toggle("has-run", Boolean(this.run));
    byId("panel").hidden = !this.run;
  }
}
