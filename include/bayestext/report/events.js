// One dyad through time.

const dayLength = 86400000;
const isoDate = (day) => new Date(day * dayLength).toISOString().slice(0, 10);

function dateTicks([first, last]) {
  if (last - first < 90) {
    return numberTicks([0, last - first], 7)
        .filter(([day]) => Number.isInteger(day))
        .map(([day]) => [first + day, isoDate(first + day)]);
  }
  const months = [1, 2, 3, 6, 12, 24, 60, 120, 240, 600, 1200, 12000].find(
      (m) => (last - first) / 30.4 / m <= 12);
  const ticks = [];
  const year = new Date(first * dayLength).getUTCFullYear();
  for (let month = Math.floor(12 * year / months) * months;; month += months) {
    const day = Date.UTC(Math.floor(month / 12), month % 12) / dayLength;
    if (!(day <= last)) return ticks;
    if (day >= first) ticks.push([day, isoDate(day).slice(0, months < 12 ? 7 : 4)]);
  }
}

function dyadFigure(dyad, period) {
  const {days} = data.events;
  const middles = days.slice(1).map((end, step) => (days[step] + end) / 2);
  const observed = dyad.steps.map((step) => middles[step]);
  const name = `${dyad.source} → ${dyad.target}`;
  const nodes = [svg('text', {'x': 56, 'y': 20, 'font-size': 16, 'font-weight': 'bold'}, name)];
  let top = 52;
  const panel = (title, height, ys) => {
    const plot = new Plot({left: 56, top, width: 910, height}, period, ys, title);
    top += height + 52;
    for (const [start, end, hostility] of dyad.disputes) {
      plot.shade(start, end + 1, 'dispute', '#000000', hostility >= 4 ? 0.13 : 0.05);
    }
    if (middles.length > data.summary.steps)
      plot.shade(days[data.summary.steps], days.at(-1), 'forecast', '#f0e442', 0.3);
    plot.axis(dateTicks(period));
    nodes.push(plot.node);
    return plot;
  };
  const curvePanel = (title, height, curve, stroke, floor) => {
    const [mean, lower, upper, trend] =
        ['mean', 'lower', 'upper', 'trend'].map((part) => unpack(curve[part]));
    const plot = panel(title, height, extent([...floor, ...lower, ...upper, ...mean]));
    plot.band(middles, lower, upper, stroke);
    plot.line(middles, mean, stroke, 0.7, 0.6);
    plot.line(middles, trend, stroke, 2);
  };

  const counts = panel('Events', 60, [0, extent(dyad.counts)[1]]);
  counts.bars(observed, dyad.counts, 0.8 * (counts.x(days[1]) - counts.x(days[0])));
  if (dyad.score) curvePanel('Score', 150, dyad.score, '#000000', []);
  dyad.frames.forEach(({component, share, curve, means}, i) => {
    const frame = data.components[component];
    const words = frame.words.slice(0, 6).map(([word]) => word).join(', ');
    const title = `${frame.name} (${percent(share)}): ${
        words.length > 120 ? words.slice(0, 120) + '…' : words}`;
    if (curve) {
      curvePanel(title, 80, curve, colour(i), [0]);
    } else {
      const shares = unpack(means);
      panel(title, 80, [0, extent(shares)[1]]).dots(observed, shares, colour(i));
    }
  });
  return figure(name, 1000, top - 24, nodes);
}

function dyadSection() {
  const {days, dyads} = data.events;
  const holder = html('div', {});
  const total = (dyad) => number(dyad.counts.reduce((a, b) => a + b));
  const [label, select] =
      picker('Dyad', dyads.map((d) => `${d.source} → ${d.target} (${total(d)} events)`), show);
  const [from, to] =
      [days[0], days.at(-1)].map((day) => html('input', {type: 'date', value: isoDate(day)}));
  from.onchange = to.onchange = show;

  function show() {
    const dyad = dyads[select.selectedIndex];
    const typed = [from, to].map((input) => input.valueAsNumber / dayLength);
    const period = [Math.max(typed[0], days[0]), Math.min(typed[1], days.at(-1))];
    const notes = [
      (dyad.score || dyad.frames[0].curve) &&
          `A thin line is each step's posterior mean, a band its ${
              Math.round(
                  100 * data.summary.curves.interval)}% interval, and a thick line the trend.`,
      !dyad.frames[0].curve &&
          `Dots are mean shares in steps with events; fit with --dyad ${dyad.source}:${
              dyad.target} for their intervals.`,
      dyad.disputes.length > 0 && 'Grey marks disputes, darker where force was used.',
      days.length - 1 > data.summary.steps && 'Yellow marks the forecast.',
      dyad.frames.length < data.components.length &&
          `These are the dyad's ${dyad.frames.length} largest frames.`,
    ];
    holder.replaceChildren(
        hint(notes.filter(Boolean).join(' ')),
        dyadFigure(dyad, period[0] < period[1] ? period : [days[0], days.at(-1)]));
  }

  show();
  return section(
      'dyads', 'Dyads through time',
      dyads.length < data.summary.dyads &&
          hint(`This page has room for ${number(dyads.length)} of the ${
              number(data.summary.dyads)} dyads; the tables have all.`),
      label, html('label', {}, 'From ', from), html('label', {}, 'to ', to), holder);
}
