// Documents with their terms coloured by component, and their stances.

// Intentions are filled and topics underlined, so the families differ by more than colour.
function termStyles(pieces) {
  const counts = new Map();
  for (const [, k] of pieces.filter((piece) => piece.length > 1))
    counts.set(k, (counts.get(k) ?? 0) + 1);
  const styles = new Map();
  let topics = 0;
  for (const [k] of [...counts].sort((a, b) => b[1] - a[1])) {
    const own = data.components[k].colour;
    if (data.components[k].kind === 'intention') {
      styles.set(k, `background: color-mix(in srgb, ${own} 35%, transparent); font-weight: 600`);
    } else if (topics++ < 4) {
      styles.set(k, `border-bottom: 3px solid ${own}`);
    }
  }
  return styles;
}

function post({id, share, pieces}, name) {
  const otherStyle = 'border-bottom: 1px dotted #58626c';
  const styles = termStyles(pieces);
  const term = (text, style, title) => html('span', {class: 'term', style, title}, text);
  const body = pieces.map(
      ([text, k, probability]) => k === undefined ?
          text :
          term(text, styles.get(k) ?? otherStyle, `${data.components[k].name}: ${probability}%`));
  const legend = [...styles].map(([k, style]) => term(data.components[k].title, style, ''));
  if (pieces.some(([, k]) => k !== undefined && !styles.has(k)))
    legend.push(term('other topics', otherStyle, ''));
  return html(
      'div', {class: 'card post'},
      html('h3', {}, html('span', {class: 'share'}, `${percent(share)} ${name}`), id),
      html('p', {}, body), html('div', {class: 'legend'}, legend));
}

function exampleDocuments(k) {
  const own = data.documents.find(({component}) => component === k);
  if (!own) return [hint('examples.tsv has the documents of the smaller topics.')];
  return [
    html('h3', {}, 'Documents with the most of ', titleOf(data.components[k])),
    hint(
        'Each term has the colour of its likeliest component; point at it for the probability. Plain words were left out of the model.'),
    ...own.examples.map((example) => post(example, data.components[k].name))
  ];
}

const isStanceShare =
    (k) => [data.summary.stance?.from, data.summary.stance?.to].includes(data.components[k].name);

function stanceSection() {
  const {from, to, histogram} = data.summary.stance;
  const colourOf = (name) => data.components.find((own) => own.name === name).colour;
  const half = histogram.length / 2;
  const xs = histogram.map((_, i) => (i + 0.5) / half - 1);
  const plot = new Plot(
      {left: 56, top: 30, width: fullWidth - 96, height: 120}, [-1, 1], [0, extent(histogram)[1]],
      'Posts');
  plot.bars(xs.slice(0, half), histogram, 0.45 * plot.width / half, colourOf(from));
  plot.bars(xs.slice(half), histogram.slice(half), 0.45 * plot.width / half, colourOf(to));
  plot.axis(
      [[-1, shortened(from, 80)], [-0.5, '-0.5'], [0, '0'], [0.5, '0.5'], [1, shortened(to, 80)]]);
  const groups = (data.stance_groups ??
                  []).map(({title, values}) => ({title, colour: colour(6), value: values[0]}));
  return section(
      'stance', 'Stance',
      hint(`One score for each post, from -1 for ${from} to 1 for ${
          to}. Unlike the two shares, it does not depend on a post's length.`),
      figure('stances', fullWidth, 176, plot.node),
      groups.length > 0 &&
          intervalFigure(`Each group's mean stance, with ${intervalName()}`, groups));
}
