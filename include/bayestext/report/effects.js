// Effects, groups, trends and words that vary.

const intervalName = () => `${number(100 * data.summary.options.interval)}% intervals`;

// Each of the `items` has a title, a colour and a value: [mean, lower, upper], whose ends may be
// null.
function intervalFigure(name, items) {
  const rows = items.map((item) => ({...item, value: item.value.map((x) => x ?? item.value[0])}))
                   .sort((a, b) => Math.abs(b.value[0]) - Math.abs(a.value[0]))
                   .slice(0, 100)
                   .sort((a, b) => b.value[0] - a.value[0]);
  const [low, high] = extent([0, ...rows.flatMap(({value}) => value)]);
  const [left, pitch] = isNarrow ? [16, 36] : [340, 22];
  const [margin, height] = [(high - low) / 30, pitch * rows.length];
  const plot = new Plot(
      {left, top: 30, width: fullWidth - left - 20, height}, [low - margin, high + margin], [0, 1],
      '');
  const x = (value) => left + plot.x(value);
  const marks = rows.map(({title, colour, value: [mean, lower, upper]}, i) => {
    const y = 19 + pitch * (i + 1);
    const label =
        isNarrow ? {x: left, y: y - 10} : {'x': left - 10, 'y': y + 4, 'text-anchor': 'end'};
    return svg(
        'g', {class: 'estimate'},
        svg('title', {}, `${mean.toFixed(2)} (${lower.toFixed(2)} to ${upper.toFixed(2)})`),
        svg('text', label, shortened(title, 325)),
        svg('path', {'d': `M${x(lower)} ${y}H${x(upper)}`, 'stroke': colour, 'stroke-width': 2}),
        svg('circle', {
          'cx': x(mean),
          'cy': y,
          'r': 4,
          'stroke': colour,
          'stroke-width': 2,
          'fill': lower < upper && lower * upper > 0 ? colour : 'white'
        }));
  });
  plot.node.replaceChildren(svg('path', {d: `M${x(0)} 30v${height}`, stroke: '#aab2ba'}));
  plot.axis(numberTicks(plot.xs, isNarrow ? 5 : 8));
  return figure(
      name, fullWidth, height + 56,
      svg('text', {'x': left, 'y': 18, 'font-size': 13}, shortened(name, fullWidth - left - 80)),
      plot.node, marks);
}

// In percent. A stance has its own section.
function shareFigure({title, values}) {
  const items =
      values.map((value, k) => ({...data.components[k], value: value.map((x) => x && 100 * x)}));
  return intervalFigure(title, items.filter((_, k) => !isStanceShare(k)));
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
             (i) => shareFigure(pages[i]));
}

function trendFigure(component, k) {
  const days = data.trends.map(({day}) => day);
  const [mean, lower, upper] =
      [0, 1, 2].map((part) => data.trends.map(({values}) => 100 * values[k][part]));
  const seen = data.trends.filter((step) => Number.isFinite(step.seen[k]));
  const shares = seen.map((step) => 100 * step.seen[k]);
  const plot = new Plot(
      {left: 36, top: 44, width: 344, height: 130}, extent(days), extent([0, ...upper, ...shares]),
      component.title);
  plot.dots(seen.map(({day}) => day), shares, '#9aa3ab');
  plot.band(days, lower, upper, component.colour);
  plot.line(days, mean, component.colour, 1.5);
  plot.axis(dateTicks(plot.xs, 6));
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
            'A hollow dot may be no change at all.',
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
            html(
                'div', {class: 'traces'},
                componentOrder.slice(0, 100).map((k) => trendFigure(data.components[k], k)))),
    data.variants &&
        choiceSection(
            'variants', 'Words that vary',
            'What sets each version of a topic apart from the others.', 'Topic',
            data.components.map(({title}) => title), variantTable),
  ];
}
