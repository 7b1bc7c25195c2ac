// Effects, groups, trends and words that vary.

const topicLabel = ({name, words}) =>
    `${name}: ${words.slice(0, 3).map(([word]) => word).join(', ')}`.slice(0, 48);
const intervalName = () => `${number(100 * data.summary.options.interval)}% intervals`;

// A row for each component, in percent. Each value is [mean, lower, upper], whose ends may be null.
function intervalFigure({title, values}) {
  const rows = values.map((value, k) => [k, ...value.map((x) => 100 * (x ?? value[0]))])
                   .sort((a, b) => Math.abs(b[1]) - Math.abs(a[1]))
                   .slice(0, 100)
                   .sort((a, b) => b[1] - a[1]);
  const [low, high] = extent([0, ...rows.flatMap((row) => row.slice(1))]);
  const [margin, height] = [(high - low) / 30, 22 * rows.length];
  const plot =
      new Plot({left: 330, top: 30, width: 630, height}, [low - margin, high + margin], [0, 1], '');
  const marks = rows.map(([k, mean, lower, upper], i) => {
    const y = 41 + 22 * i;
    const x = (value) => 330 + plot.x(value);
    const stroke = lower < upper && lower * upper > 0 ? colour(0) : '#8a949e';
    return svg(
        'g', {class: 'estimate'},
        svg('title', {}, `${mean.toFixed(2)} (${lower.toFixed(2)} to ${upper.toFixed(2)})`),
        svg('text', {'x': 320, 'y': y + 4, 'text-anchor': 'end'}, topicLabel(data.components[k])),
        svg('path', {'d': `M${x(lower)} ${y}H${x(upper)}`, stroke, 'stroke-width': 2}),
        svg('circle', {cx: x(mean), cy: y, r: 4, fill: stroke}));
  });
  plot.node.replaceChildren(
      svg('path', {d: `M${330 + plot.x(0)} 30v${height}`, stroke: '#58626c'}));
  plot.axis(numberTicks(plot.xs, 8));
  return figure(
      title, 1000, height + 56, svg('text', {'x': 330, 'y': 18, 'font-size': 13}, title), plot.node,
      marks);
}

function choiceSection(id, title, explanation, label, choices, draw) {
  const holder = html('div', {});
  const show = () => holder.replaceChildren(draw(select.selectedIndex));
  const [control, select] = picker(label, choices, show);
  show();
  return section(id, title, hint(explanation), control, holder);
}

function intervalSection(id, title, explanation, label, pages) {
  return pages?.length > 0 &&
      choiceSection(
             id, title, explanation, label, pages.map((page) => page.title),
             (i) => intervalFigure(pages[i]));
}

function trendFigure(component, k) {
  const days = data.trends.map(({day}) => day);
  const [mean, lower, upper] =
      [0, 1, 2].map((part) => data.trends.map(({values}) => 100 * values[k][part]));
  const seen = data.trends.filter((step) => Number.isFinite(step.seen[k]));
  const shares = seen.map((step) => 100 * step.seen[k]);
  const plot = new Plot(
      {left: 36, top: 44, width: 344, height: 130}, extent(days), extent([0, ...upper, ...shares]),
      topicLabel(component));
  plot.dots(seen.map(({day}) => day), shares, '#58626c');
  plot.band(days, lower, upper, colour(0));
  plot.line(days, mean, colour(0), 1.5);
  plot.axis(dateTicks(plot.xs).filter((_, i) => i % 2 === 0));
  return figure(`trend of ${component.name}`, 400, 198, plot.node);
}

function variantTable(k) {
  return html(
      'table', {},
      data.variants[k].map(
          ({title, words}) => html(
              'tr', {}, html('td', {}, html('b', {}, title)), html('td', {}, words.join(' · ')))));
}

function effectSections() {
  return [
    intervalSection(
        'effects', 'Effects',
        `The change in each share, in percentage points, with ${intervalName()}. ` +
            'Those in grey may be no change at all.',
        'Effect', data.effects),
    intervalSection(
        'groups', 'Groups', `A group's mean shares, in percent, with ${intervalName()}.`, 'Group',
        data.groups),
    data.trends?.length > 0 &&
        section(
            'trends', 'Trends',
            hint(
                `Each topic's expected share, in percent, with ${intervalName()}. ` +
                'Covariates and clusters are held at their mix in the whole corpus. ' +
                'Dots are the mean shares of each step\'s own documents.'),
            html('div', {class: 'traces'}, data.components.slice(0, 100).map(trendFigure))),
    data.variants &&
        choiceSection(
            'variants', 'Words that vary',
            'What sets each version of a topic apart from the others.', 'Topic',
            data.components.map(topicLabel), variantTable),
  ];
}
