// One dyad through time.

const dayLength = 86400000;
const isoDate = (day) => new Date(day * dayLength).toISOString().slice(0, 10);

function dateTicks([first, last], most) {
  if (last - first < 90) {
    return numberTicks([0, last - first], most / 2)
        .filter(([day]) => Number.isInteger(day))
        .map(([day]) => [first + day, isoDate(first + day)]);
  }
  const months = [1, 2, 3, 6, 12, 24, 60, 120, 240, 600, 1200, 12000].find(
      (m) => (last - first) / 30.4 / m <= (m < 12 ? 0.8 : 1) * most);
  const ticks = [];
  const year = new Date(first * dayLength).getUTCFullYear();
  for (let month = Math.floor(12 * year / months) * months;; month += months) {
    const day = Date.UTC(Math.floor(month / 12), month % 12) / dayLength;
    if (!(day <= last)) return ticks;
    if (day >= first) ticks.push([day, isoDate(day).slice(0, months < 12 ? 7 : 4)]);
  }
}

const dyadName = ({source, target}) => `${source} → ${target}`;

function curveOf({roots, ...lines}) {
  const values = (line) => line && unpack(line).map((value) => roots ? value ** 2 : value);
  return Object.fromEntries(Object.entries(lines).map(([part, line]) => [part, values(line)]));
}

// Panels over one period, each with an axis that fits what the period shows.
class DyadPanels {
  constructor(dyad, period) {
    const {days} = data.events;
    Object.assign(this, {dyad, period, top: 56});
    this.middles = days.slice(1).map((end, step) => (days[step] + end) / 2);
    this.observed = dyad.steps.map((step) => this.middles[step]);
    this.nodes =
        [svg('text', {'x': 50, 'y': 20, 'font-size': 16, 'font-weight': 'bold'}, dyadName(dyad))];
  }

  shown(values, xs = this.middles) {
    return values.filter((_, i) => xs[i] >= this.period[0] && xs[i] <= this.period[1]);
  }

  add(title, height, values) {
    const {days} = data.events;
    const plot = new Plot(
        {left: 50, top: this.top, width: fullWidth - 76, height}, this.period,
        extent([0, ...values]), title);
    this.top += height + 54;
    for (const [start, end, hostility] of this.dyad.disputes)
      plot.shade(start, end + 1, 'dispute', '#000000', hostility >= 4 ? 0.13 : 0.05);
    if (this.middles.length > data.summary.steps)
      plot.shade(days[data.summary.steps], days.at(-1), 'forecast', '#f0e442', 0.3);
    plot.axis(dateTicks(this.period, isNarrow ? 5 : 12));
    this.nodes.push(plot.node);
    return plot;
  }

  // Bands in the forecast can be far wider than anything in the data, and may leave the panel.
  reach({mean, lower, upper}) {
    return [mean, lower, upper.slice(0, data.summary.steps)].flatMap((line) => this.shown(line));
  }

  draw(plot, {mean, lower, upper, trend}, stroke) {
    plot.band(this.middles, lower, upper, stroke);
    plot.line(this.middles, mean, stroke, trend ? 0.7 : 1.2, trend ? 0.6 : 1);
    if (trend) plot.line(this.middles, trend, stroke, 2);
  }

  addCurve(title, height, curve, stroke) {
    const plot = this.add(title, height, this.reach(curve));
    this.draw(plot, curve, stroke);
    return plot;
  }

  addVolume() {
    const {rate, counts} = this.dyad;
    const {days} = data.events;
    const plot = this.add(
        `Events in each ${data.summary.options.step}${rate ? ', and their rate' : ''}`, 90,
        [1, ...this.shown(counts, this.observed)]);
    plot.bars(this.observed, counts, 0.8 * (plot.x(days[1]) - plot.x(days[0])), '#aab2ba');
    if (rate) this.draw(plot, curveOf(rate), '#1d2329');
  }

  addIntensities() {
    const [conflict, cooperation] = [this.dyad.conflict, this.dyad.cooperation].map(curveOf);
    const turned = Object.fromEntries(
        ['mean', 'lower', 'upper'].map((part) => [part, conflict[part].map((value) => -value)]));
    const plot = this.add(
        'Intensity: cooperation up, conflict down', 190,
        [...this.reach(cooperation), ...this.reach(conflict).map((value) => -value)]);
    this.draw(plot, cooperation, colour(0));
    this.draw(plot, turned, colour(1));
  }

  addScore() {
    const {lowest, highest} = data.summary.score;
    const twoSided = lowest < 0 && highest > 0;
    const title = twoSided ? 'Mean score: cooperation up, conflict down' :
                             `Mean score, on a scale from ${lowest} to ${highest}`;
    const plot = this.addCurve(title, 150, curveOf(this.dyad.score), '#1d2329');
    if (twoSided) plot.line(this.period, [0, 0], colour(1));
  }

  addFrame({component, share, curve, means}) {
    const {title, colour: stroke} = data.components[component];
    const name = `${percent(share)}: ${title}`;
    if (curve) return this.addCurve(name, 70, curveOf(curve), stroke);
    const shares = unpack(means);
    return this.add(name, 70, this.shown(shares, this.observed))
        .dots(this.observed, shares, stroke);
  }
}

function dyadFigure(dyad, period) {
  const panels = new DyadPanels(dyad, period);
  if (dyad.conflict) panels.addIntensities();
  panels.addVolume();
  if (dyad.score) panels.addScore();
  for (const frame of dyad.frames) panels.addFrame(frame);
  return figure(dyadName(dyad), fullWidth, panels.top - 24, panels.nodes);
}

function dyadSection() {
  const {days, dyads} = data.events;
  const holder = html('div', {});
  const total = (dyad) => number(dyad.counts.reduce((a, b) => a + b));
  const [label, select] =
      picker('Dyad', dyads.map((d) => `${dyadName(d)} (${total(d)} events)`), show);
  const [from, to] =
      [days[0], days.at(-1)].map((day) => html('input', {type: 'date', value: isoDate(day)}));
  from.onchange = to.onchange = show;

  function show() {
    const dyad = dyads[select.selectedIndex];
    const typed = [from, to].map((input) => input.valueAsNumber / dayLength);
    const period = [Math.max(typed[0], days[0]), Math.min(typed[1], days.at(-1))];
    const notes = [
      dyad.conflict &&
          'Intensity adds up the scores of a step\'s events, those above zero apart from those below. The mean score ignores how many there are.',
      (dyad.score || dyad.rate || dyad.frames[0].curve) &&
          `A thin line is each step's posterior mean, a band its ${
              Math.round(
                  100 * data.summary.curves.interval)}% interval, and a thick line the trend.`,
      !dyad.frames[0].curve &&
          `Dots are mean shares in steps with events; bayestext curves with --dyad ${dyad.source}:${
              dyad.target} makes all of its curves.`,
      dyad.disputes.length > 0 && 'Grey marks disputes, darker where force was used.',
      days.length - 1 > data.summary.steps && 'Yellow marks the forecast.',
      dyad.frames.length < data.components.length &&
          `The last panels are the shares of the dyad's ${dyad.frames.length} largest frames.`,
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
              number(data.summary.dyads)} dyads; contexts.tsv has all.`),
      label, html('label', {}, 'From ', from), html('label', {}, 'to ', to), holder);
}
