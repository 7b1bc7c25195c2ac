// What the page opens with.

const plural = (count, noun) => `${number(count)} ${noun}${count === 1 ? '' : 's'}`;

function heading() {
  const {summary} = data;
  const title = {
    events: 'International events',
    jti: 'Topics and intentions',
    lda: 'Topics',
    stm: 'Topics and their structure',
    pixels: 'Bars in a grid of pixels'
  }[summary.command] ??
      'Components';
  document.title = title;
  const facts = data.events ?
      `${plural(summary.tokens, 'event')} in ${plural(summary.dyads, 'dyad')}, from ${
          summary.period.join(' to ')}` :
      `${plural(summary.contexts, 'document')} with ${plural(summary.tokens, 'token')} of ${
          plural(summary.vocabulary, 'term')}`;
  return html('header', {}, html('h1', {}, title), hint(facts));
}

function verdictLine() {
  const {convergence, finished, chains, components} = data.summary;
  const stable = convergence.stable_components;
  const kind = data.components.some(({kind}) => kind === 'intention') ? 'topics and intentions' :
                                                                        componentsName;
  let line = `${stable} of the ${components} ${
      kind} would recur under another seed. Quote numbers with their intervals.`;
  if (convergence.converged) line = 'Another seed would give the same results.';
  if (chains === 1) line = 'One chain cannot show what depends on the seed.';
  if (!finished) line = 'This run was stopped early, so its results may depend on the seed.';
  return html(
      'p', {id: 'verdict', class: convergence.converged && finished ? 'verdict good' : 'verdict'},
      line, ' ', html('a', {href: '#diagnostics'}, 'Details'));
}

const listOf = (lead, items) => items.length > 0 &&
    html('div', {}, html('h3', {}, lead),
         html('ul', {}, items.map((item) => html('li', {}, item))));
const signed = (value, digits) => `${value > 0 ? '+' : ''}${value.toFixed(digits)}`;

function largestComponents() {
  const largest =
      componentOrder.map((k) => data.components[k]).filter(({kind}) => kind !== 'intention');
  return listOf(
      `The largest ${componentsName}`,
      largest.slice(0, 5).map((own) => [titleOf(own), `: ${percent(own.share)}`]));
}

function clearestEffects() {
  const clear =
      (data.effects ?? [])
          .flatMap(({title, values}) => values.map((value, k) => ({title, value, k})))
          .filter(({value: [, lower, upper], k}) => lower * upper > 0 && !isStanceShare(k));
  clear.sort((a, b) => Math.abs(b.value[0]) - Math.abs(a.value[0]));
  return listOf(
      'The largest effects whose intervals leave out zero',
      clear.slice(0, 5).map(({title, value, k}) => {
        const [mean, lower, upper] = value.map((share) => signed(100 * share, 1));
        return [
          titleOf(data.components[k]), `: ${mean} points (${lower} to ${upper}) for ${title}`
        ];
      }));
}

function largestTrends() {
  if (!(data.trends?.length > 1)) return false;
  const ends = [data.trends[0], data.trends.at(-1)];
  const changes =
      data.components.map((component, k) => [component, ...ends.map(({values}) => values[k])])
          .filter(([, first, last]) => last[1] > first[2] || last[2] < first[1]);
  changes.sort((a, b) => Math.abs(b[2][0] - b[1][0]) - Math.abs(a[2][0] - a[1][0]));
  return listOf(
      `The largest changes from ${ends.map(({day}) => isoDate(day)).join(' to ')}`,
      changes.slice(0, 5).map(
          ([
            component, first, last
          ]) => [titleOf(component), ` went from ${percent(first[0])} to ${percent(last[0])}`]));
}

function stanceFindings() {
  const {stance} = data.summary;
  if (!stance) return false;
  const sum = (counts) => counts.reduce((a, b) => a + b);
  const toward = sum(stance.histogram.slice(stance.histogram.length / 2)) / sum(stance.histogram);
  return listOf('Stance', [
    `${percent(toward)} of the posts lean toward ${stance.to}, and the rest toward ${stance.from}`,
    stance.cross_validated_auc === null ?
        'Without labels, that split is rough: use the score to rank posts and compare groups' :
        `On labelled posts that it was not fitted to, the score has an AUC of ${
            stance.cross_validated_auc.toFixed(2)}`
  ]);
}

function conflictPeaks() {
  const peaks = (data.events?.dyads ?? []).filter(({conflict}) => conflict).map((dyad) => {
    const means = curveOf(dyad.conflict).mean.slice(0, data.summary.steps);
    const peak = extent(means)[1];
    return {dyad, peak, day: data.events.days[means.indexOf(peak)]};
  });
  peaks.sort((a, b) => b.peak - a.peak);
  return listOf(
      'Where conflict peaked highest',
      peaks.slice(0, 5).map(
          ({dyad, peak, day}) => `${dyadName(dyad)} in the ${data.summary.options.step} of ${
              isoDate(day)}, at an intensity of ${number(Number(peak.toPrecision(3)))}`));
}

function findingSection() {
  return html(
      'section', {id: 'findings'}, verdictLine(),
      html(
          'div', {class: 'columns'},
          listOf('What surprised the earlier fit', data.summary.news?.surprises?.slice(0, 5) ?? []),
          conflictPeaks(), stanceFindings(), clearestEffects(), largestTrends(),
          !data.pixels && largestComponents()));
}
