// The sections that every fit has.

function heading() {
  const {summary} = data;
  const title = {
    events: 'International events',
    jti: 'Topics and intentions',
    lda: 'Topics',
    stm: 'Topics and their structure',
    pixels: 'Bars in a grid of pixels'
  }[summary.command];
  document.title = title;
  const events = summary.command === 'events';
  const facts = [
    [events ? 'events' : 'tokens', summary.tokens],
    events ? ['dyads', summary.dyads] : ['documents', summary.contexts],
    ['distinct words', summary.vocabulary],
    [events ? 'frames' : 'components', summary.components],
    [summary.chains > 1 ? 'chains' : 'chain', summary.chains],
    ['sweeps', summary.sweeps],
  ];
  return html(
      'header', {}, html('h1', {}, title),
      html(
          'div', {class: 'facts'},
          facts.map(([name, value]) => html('div', {}, html('b', {}, number(value)), name))));
}

function verdictSection() {
  const {convergence, finished, notes} = data.summary;
  const title = (finished ? '' : 'Stopped early. ') +
      (convergence.converged ? 'Another seed would give the same results' : 'What you can rely on');
  return html(
      'section', {id: 'verdict'},
      html(
          'div', {class: convergence.converged && finished ? 'verdict good' : 'verdict'},
          html('h3', {}, title), convergence.verdict.map((line) => html('p', {}, line))),
      html('ul', {class: 'hint'}, notes.map((note) => html('li', {}, note))));
}

function componentCard({name, kind, share, stability, stable, words}) {
  const tint = kind === 'intention' ? '#f7dfb0' : '#cfe5f3';
  const rows = words.map(([word, probability]) => {
    const end = 100 * probability / (words[0][1] || 1);
    const style = `background: linear-gradient(to right, ${tint} ${end}%, transparent ${end}%)`;
    return html('div', {class: 'word', style, title: `probability ${probability}`}, word);
  });
  const mark = stability !== null &&
      html('p', {class: stable ? 'stability' : 'stability low'},
           `${stable ? 'stable' : 'depends on the seed'}: ${stability.toFixed(2)}`);
  return html(
      'div', {class: 'card'}, html('h3', {}, html('span', {}, percent(share)), name), mark, rows);
}

function componentSection() {
  const rank = (c) => c.share + (c.kind === 'intention' ? 1 : 0);
  const waiting = [...data.components].sort((a, b) => rank(b) - rank(a));
  const cards = html('div', {class: 'cards'});
  const more = html('button', {}, 'Show more');
  more.onclick = () => {
    cards.append(...waiting.splice(0, 200).map(componentCard));
    more.hidden = waiting.length === 0;
  };
  more.onclick();
  return section(
      'components', data.events ? 'Frames' : 'Components',
      hint(
          'Each with its share of all tokens and its most probable words. A bar shows a word\'s ' +
          'probability beside the first.' +
          (data.summary.chains > 1 ?
               ' Its stability is the share of the other chains that found it too.' :
               '')),
      cards, more);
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
