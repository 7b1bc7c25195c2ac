// How far a fit can be trusted, and how it was made.

function diagnosticSection() {
  const {convergence, notes} = data.summary;
  return section(
      'diagnostics', 'Diagnostics', convergence.verdict.map((line) => html('p', {}, line)),
      html('h3', {}, 'What was read and done'),
      html('ul', {class: 'hint'}, notes.map((note) => html('li', {}, note))));
}

function comparisonSection() {
  const {rows, chosen, reason} = data.summary.comparison;
  const xs = rows.map((row) => row.topics);
  const padded = (values) => {
    const [low, high] = extent(values);
    return [low - (high - low) / 10, high + (high - low) / 10];
  };
  const measures = Object.entries({
    heldout: 'Held-out log likelihood per token',
    coherence: 'Coherence',
    exclusivity: 'Exclusivity',
    stability: 'Stability'
  });
  const figures = measures.filter(([key]) => rows[0][key] !== null).map(([key, title]) => {
    const ys = rows.map((row) => row[key]);
    const plot =
        new Plot({left: 80, top: 44, width: 300, height: 140}, padded(xs), padded(ys), title);
    plot.shade(chosen, chosen, 'chosen', colour(1), 1);
    plot.line(xs, ys, colour(0), 1.5);
    plot.dots(xs, ys, colour(6));
    plot.axis(xs.map((x) => [x, number(x)]));
    return figure(`${key} by number of topics`, 400, 208, plot.node);
  });
  return section(
      'comparison', 'Number of topics', hint(`${reason} Higher is better in each plot.`),
      html('div', {class: 'traces'}, figures));
}

function traceFigure({name, rhat, ess, stride, chains}) {
  const {sweeps, warmup, search_sweeps: search} = data.summary;
  const xs = chains[0].map((_, i) => 1 + i * stride);
  // The first sweeps are far off, and would flatten the rest.
  const first = Math.floor(Math.max(warmup / 5, search < sweeps ? search + stride : 0) / stride);
  const [low, high] =
      extent(chains.flatMap((chain) => chain.slice(Math.min(first, xs.length - 1))));
  const margin = (high - low) / 20;
  const title = rhat === null ? name : `${name}: R-hat ${rhat.toFixed(2)}, ESS ${Math.round(ess)}`;
  const plot = new Plot(
      {left: 80, top: 44, width: 300, height: 140}, [0, sweeps], [low - margin, high + margin],
      title);
  plot.shade(0, warmup, 'warm-up', '#000000', 0.06);
  chains.forEach((chain, i) => plot.line(xs, chain, colour(i), 1, 0.8));
  plot.axis(numberTicks(plot.xs));
  return figure(`trace of ${name}`, 400, 208, plot.node);
}

function traceSection() {
  const legend =
      data.traces[0]
          .chains.slice(0, palette.length)
          .map(
              (_, i) => html(
                  'span', {class: 'term', style: `border-bottom: 3px solid ${colour(i)}`},
                  `chain ${i + 1}`));
  return section(
      'traces', 'Traces',
      hint(
          'Against the sweep, with warm-up shaded. After it, chains should not drift; those with different components lie apart. ' +
          'Of the components\' own parameters, the three with the worst R-hat are shown.'),
      html('div', {class: 'legend'}, legend),
      html('div', {class: 'traces'}, data.traces.map(traceFigure)));
}

function optionSection() {
  const {version, command, options} = data.summary;
  const rows = Object.entries(options).map(
      ([name, value]) => html('tr', {}, html('td', {}, name), html('td', {}, String(value))));
  return html(
      'details', {}, html('summary', {}, `Options of bayestext ${command}, version ${version}`),
      html('table', {}, rows));
}
