// The code editor: the pupil's files, the line that a run is on, and an error at its line.

const EDITOR_KEYS = {
  Tab: (box) => box.execCommand(box.somethingSelected() ? "indentMore" : "insertSoftTab"),
  "Shift-Tab": "indentLess",
  "Ctrl-/": "toggleComment",
  "Cmd-/": "toggleComment",
  Backspace(box) {
    const { line, ch } = box.getCursor(), isIndent = ch > 0 && !box.getLine(line).slice(0, ch).trim();
    if (box.somethingSelected() || !isIndent || box.isReadOnly()) return CodeMirror.Pass;
    box.replaceRange("", { line, ch: Math.floor((ch - 1) / 4) * 4 }, { line, ch }, "+delete");
  },
};

// A long line wraps deeper than it began, so that its block is still plain.
function hangWhenWrapped(box, line, { style }) {
  const hang = Math.min(line.text.match(/^ */)[0].length + 2, 30);
  Object.assign(style, { textIndent: `-${hang}ch`, paddingLeft: `calc(${hang}ch + 4px)` });
}

const hasBreakpoint = (line) => line.gutterClass === "breakpoint";

class Editor {
  // It calls `marked` when a breakpoint is set or taken off.
  constructor(work, marked) {
    Object.assign(this, { work, documents: new Map(), name: null, undoMarks: [], followed: null });
    this.box = CodeMirror(byId("editor"), {
      lineNumbers: true, lineWrapping: true, indentUnit: 4, matchBrackets: true, autoCloseBrackets: true,
      extraKeys: EDITOR_KEYS, screenReaderLabel: tr("Python code. To leave it, press Escape and then Tab."),
    });
    // The keys can then scroll it without moving the caret.
    Object.assign(this.box.getScrollerElement(), { tabIndex: 0, role: "group", ariaLabel: tr("Code") });
    this.box.on("changes", () => {
      if (work.files.has(this.name)) work.writeFile(this.name, this.box.getValue());
      this.unmark(); // the lines may have moved
    });
    this.box.on("gutterClick", (box, line) => {
      box[hasBreakpoint(box.getLineHandle(line)) ? "removeLineClass" : "addLineClass"](line, "gutter", "breakpoint");
      marked();
    });
    this.box.on("renderLine", hangWhenWrapped);
    byId("file").addEventListener("change", ({ target }) => this.choose(target.value));
    // The page does not follow a mark. On a phone, a run would push its own buttons out of sight.
    this.box.on("scrollCursorIntoView", (box, event) => this.followed && event.preventDefault());
    for (const kind of ["wheel", "pointerdown", "keydown"]) byId("editor").addEventListener(kind, () => (this.followed = null), { passive: true });
    new ResizeObserver(() => {
      this.box.setSize();
      this.showMark();
    }).observe(byId("editor"));
    this.letTabLeave();
  }

  // Each is [file, number]. They move with their lines.
  get breakpoints() {
    const lines = [];
    for (const [name, document] of this.documents) document.eachLine((line) => void (hasBreakpoint(line) && lines.push([name, line.lineNo() + 1])));
    return lines;
  }

  textOf(name) {
    return this.work.files.get(name) ?? (Object.hasOwn(data.builtIn, name) ? data.builtIn[name] : undefined);
  }

  // A file that is no solver, but helps one, does not change what Start runs.
  choose(name) {
    if (this.textOf(name).includes(data.entry)) this.work.chooseSolver(name);
    this.open(name);
  }

  reset() {
    const { work, name } = this, mine = this.textOf(name), copy = work.replaceFile(name, data.files[name]);
    const asAtFirst = tr("{name} is as it was at first.", { name });
    this.open(name);
    if (!copy) return say(tr("reset"), asAtFirst);
    const undo = () => {
      const since = work.replaceFile(name, mine);
      if (work.files.get(copy) === mine) work.deleteFile(copy);
      this.open(name);
      say(tr("undone"), sentences(tr("{name} has your text again.", { name }), since && tr("What you typed since is kept as {copy}.", { copy: since })));
    };
    say(tr("reset"), sentences(asAtFirst, tr("Your text is kept as {copy}.", { copy })), { offer: [tr("Undo that"), undo] });
  }

  // Each file has its own undo and its own place, so each keeps a document.
  open(name = this.textOf(this.name) === undefined ? this.work.solver : this.name) {
    const { work, box, documents } = this;
    if (this.textOf(name) === undefined) work.writeFile(name, data.blankFile);
    const text = this.textOf(name);
    if (!documents.has(name)) documents.set(name, CodeMirror.Doc(text, "python"));
    this.name = name;
    if (box.getDoc() !== documents.get(name)) box.swapDoc(documents.get(name));
    if (box.getValue() !== text) box.setValue(text); // it came from a file, or from another tab
    box.setOption("readOnly", !work.files.has(name));
    this.showNames();
    this.showMark();
  }

  // Among lessons, the built-in solvers would be the answers.
  showNames() {
    const { work, name } = this, option = (each) => new Option(each, each, false, each === name);
    const builtIn = Object.keys(data.builtIn).filter((each) => !work.lessonKeys.length || [name, work.solver].includes(each));
    const group = Object.assign(element("optgroup", ""), { label: tr("Built in") });
    group.append(...builtIn.map(option));
    byId("file").replaceChildren(...[...work.files.keys()].map(option), ...(builtIn.length ? [group] : []));
    byId("runs").textContent = name !== work.solver ? tr("Start runs {solver}", work) : work.files.has(name) ? "" : tr("To change it, press New file");
    byId("reset").hidden = !Object.hasOwn(data.files, name);
    byId("delete-file").hidden = !work.canDelete(name);
  }

  // Each line is [file, number], and the innermost call is last. A message goes under that.
  mark(lines, message = "", kind = "beat") {
    this.box.operation(() => { // which lays the editor out once, and not for each line
      const [name, number] = lines.at(-1) ?? [];
      this.unmark();
      if (this.textOf(name) === undefined) return;
      if (name !== this.name) this.open(name);
      for (const [file, caller] of lines.slice(0, -1)) if (file === name && caller !== number) this.tint(caller, "caller");
      const line = this.tint(number, message ? "at-fault" : "lit");
      if (kind === "line") this.tint(number, "line-moment");
      if (message) {
        const widget = this.box.addLineWidget(line, element("div", message, "fault"));
        this.undoMarks.push(() => widget.clear());
      }
      this.followed = line; // it is kept in view, until the user turns to the editor
      this.box.scrollIntoView({ line: line.lineNo(), ch: 0 }, 24);
    });
    if (message) this.showMark();
  }

  // A line's height includes its message. If they do not both fit, the top is shown.
  showMark() {
    const { box, followed } = this;
    if (!followed || box.getLineHandle(followed.lineNo() ?? -1) !== followed) return;
    box.scrollIntoView({ line: followed.lineNo(), ch: 0 }, 24); // which draws it, and so measures it
    const top = box.heightAtLine(followed, "local");
    box.scrollIntoView({ left: 0, right: 0, top, bottom: top + followed.height });
  }

  tint(number, className) {
    const document = this.box.getDoc(), line = document.addLineClass(number - 1, "background", className);
    this.undoMarks.push(() => document.removeLineClass(line, "background", className));
    return line;
  }

  unmark() {
    this.followed = null;
    for (const undo of this.undoMarks.splice(0)) undo();
  }

  // Tab indents, except just after Escape: else the keyboard could never get out.
  letTabLeave() {
    let mayLeave = false;
    byId("editor").addEventListener("keydown", (event) => {
      if (mayLeave && event.key === "Tab") event.stopPropagation();
      if (event.key !== "Shift") mayLeave = event.key === "Escape";
    }, { capture: true });
  }
}
