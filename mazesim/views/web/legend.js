// The key to the colours and signs on the maze.

function legendItems(run) {
  const item = (name, sign, words, className) => {
    const swatch = element("i", sign, name), entry = element("li", words, className);
    swatch.style.background = `var(--${name})`;
    entry.prepend(swatch);
    return entry;
  };
  return [
    ...run.named.map(([kind]) => item(kind, POINTERS[kind].sign, POINTERS[kind].words, "named")),
    item("player", "", tr("player"), "usual"),
    item("trail", "", tr("trail"), "usual"),
    run.beats !== undefined && item("look", "", tr("looked at"), "usual"),
    run.beats === undefined && run.route.length && item("route", "", tr("shortest path"), "usual"),
    item("start", "S", tr("start"), "usual"),
    run.ground.has("finish") && item("finish", "F", tr("finish"), "usual"),
    run.ground.has("stair") && item("stair", "^", tr("stair"), "usual"),
    run.ground.costs.size && item("terrain-5", "5", tr("cost to enter"), "usual"),
  ].filter(Boolean);
}
