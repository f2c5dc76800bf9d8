// Under the source: the solver's calls and their variables, what it was answered, and what it printed.

const MOST_PRINTED = 10_000; // letters: more would take too long to lay out at every beat

class Panel {
  // It calls `showLines` with the lines of the calls, the chosen one last.
  constructor(showLines) {
    Object.assign(this, { showLines, unfolded: new Set() });
    new ResizeObserver(() => this.showNewest()).observe(byId("prints"));
  }

  // `out` counts outward from the innermost call.
  show(stepper, out = 0) {
    const { moment, trace, at } = stepper, calls = moment?.calls.slice(0, moment.calls.length - out) ?? [];
    this.showVariables(moment, calls.at(-1), out, stepper.excuse);
    this.showCalls(moment, out, (chosen) => this.show(stepper, chosen));
    byId("answers").replaceChildren(...(moment?.replies ?? []).map(replyRow));
    this.showPrints(trace, trace.printedBy(at));
    this.showNewest();
    this.showLines(calls.map(({ line }) => line).filter(([file]) => file), out ? "caller" : moment?.kind);
  }

  showVariables(moment, call, out, excuse) {
    if (!call) return byId("variables").replaceChildren(element("p", excuse, "faint"));
    const { window, depth } = moment, before = window.before(moment.n), name = window.value(call.variables).text;
    // The call may have been waiting for others then.
    const earlier = before?.calls[before.calls.length - 1 - (before.depth - depth + out)]?.variables;
    const earlierShared = before?.calls.find(({ line: [file] }) => file === call.line[0])?.shared;
    const scope = (title, place, old) => {
      const rows = this.rows(window, place, old, title);
      return rows.length ? [element("h3", title), ...rows] : [];
    };
    const isSameCall = earlier !== undefined && window.value(earlier).text === name;
    const rows = [...scope(tr("In {name}", { name }), call.variables, isSameCall ? earlier : undefined), ...scope(tr("Globals"), call.shared, earlierShared)];
    byId("variables").replaceChildren(...(rows.length ? rows : [element("p", window.data.values[1] ? tr("None yet.") : "", "faint")]));
  }

  // A row for each part of a value. What is not as in the `old` value is marked.
  rows(window, place, old, path) {
    const before = old === undefined ? null : window.value(old).parts;
    return window.value(place).parts.map(([name, part]) => {
      const { text, parts } = window.value(part), own = `${path}/${name || text}`;
      const hasChanged = before && !before.some(([each, was]) => each === name && was === part);
      const row = element(parts.length ? "summary" : "div", "", hasChanged ? "variable changed" : "variable");
      row.append(element("b", name), name && name !== "…" ? " = " : " ", element("span", text));
      if (!parts.length) return row;
      const box = element("details", ""), was = name ? before?.find(([each]) => each === name)?.[1] : undefined;
      const fill = () => box.replaceChildren(row, ...(this.unfolded.has(own) ? this.rows(window, part, was, own) : []));
      box.open = this.unfolded.has(own);
      row.addEventListener("click", () => {
        if (!this.unfolded.delete(own)) this.unfolded.add(own);
        fill();
        row.focus();
      });
      fill();
      return box;
    });
  }

  showCalls(moment, out, choose) {
    const rows = [...(moment?.calls ?? [])].reverse().map(({ line: [file, number], variables }, n) => {
      const name = moment.window.value(variables).text, row = element("button", tr("{file}, line {line}", { file: name === "<module>" || !name ? file : name, line: number }));
      const onclick = () => {
        choose(n);
        byId("calls").children[n].focus();
      };
      return Object.assign(row, { onclick, title: file, ariaPressed: String(n === out) });
    });
    const more = moment ? moment.depth - rows.length : 0;
    byId("calls").replaceChildren(...rows, ...(more ? [element("p", tr("and {count:,} more", { count: more }), "faint")] : []));
  }

  showPrints({ letters }, count) {
    byId("prints-part").hidden = !letters.length;
    const text = (count > MOST_PRINTED ? "…" : "") + letters.slice(Math.max(count - MOST_PRINTED, 0), count).join("");
    if (text !== byId("prints").textContent) byId("prints").textContent = text;
  }

  showNewest() {
    for (const box of [byId("prints"), byId("answers")]) box.scrollTop = box.scrollHeight;
  }
}

function replyRow([call, answer, place]) {
  const row = element("div", `${call} → `);
  row.append(element("b", answer), element("span", place ? ` ${address(place)}` : "", "faint"));
  return Object.assign(row, { title: place ? tr("It looked at {cell}", { cell: address(place) }) : "" });
}
