// The line that says how things stand. It may offer one thing to do next.

// `good` is true, false, or neither. An offer is a caption and what its button does.
function say(title, message, { good, cost = "", offer } = {}) {
  byId("news").className = good === undefined ? "" : good ? "good" : "bad";
  for (const [id, text] of Object.entries({ outcome: title, cost, message })) {
    if (byId(id).textContent === text) continue; // a screen reader says each change
    byId(id).textContent = text;
    byId("status").scrollTop = 0;
  }
  const [caption, action] = offer ?? [], button = byId("offer");
  if (!offer && document.activeElement === button) byId("start").focus();
  Object.assign(button, { hidden: !offer, textContent: caption ?? "", onclick: action });
}

const sentences = (...some) => some.filter(Boolean).join(" ");

// "A, B and C", cut short so that the line has room for what follows.
function listed(names, most = 4) {
  if (names.length > most) return tr("{some} and {rest:,} more", { some: names.slice(0, most - 1).join(", "), rest: names.length - most + 1 });
  return names.length > 1 ? tr("{some} and {last}", { some: names.slice(0, -1).join(", "), last: names.at(-1) }) : names.join();
}

// For counts that change too often to be read out.
function sayBusy(text) {
  byId("busy").textContent = text;
}

function sayFailure(error) {
  sayBusy("");
  if (error instanceof Refusal) return say(error.at ? tr("syntax error") : tr("cannot go on"), error.message, { good: false });
  const reason = error.message.trim().split("\n").at(-1);
  say(tr("Python stopped"), tr("Try again. If it fails again, the browser may be too old, or short of memory. It said: {reason}", { reason }), { good: false });
}
