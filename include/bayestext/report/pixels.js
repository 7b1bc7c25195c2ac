// The bars emerging.

function tileRows(name, rows) {
  const [side, dot, margin] = [5, 12, 150];
  const size = side * dot;
  const nodes = rows.map(([label, picture], row) => {
    const top = 28 + row * (size + 12);
    const tiles = data.components.map(({kind}, k) => svg('rect', {
                                        'x': margin + k * (size + 10),
                                        'y': top,
                                        'width': size,
                                        'height': size,
                                        'stroke-width': 5,
                                        'stroke': kind === 'intention' ? '#e69f00' : '#0072b2'
                                      }));
    const dots = unpack(picture).map((probability, i) => {
      const [k, pixel] = [Math.floor(i / side ** 2), i % side ** 2];
      const grey = Math.round(255 * side * probability);
      return svg('rect', {
        'x': margin + k * (size + 10) + pixel % side * dot,
        'y': top + Math.floor(pixel / side) * dot,
        'width': dot,
        'height': dot,
        'fill': `rgb(${grey},${grey},${grey})`,
        'shape-rendering': 'crispEdges'
      });
    });
    return [svg('text', {'x': 0, 'y': top + size / 2 + 5, 'font-size': 15}, label), tiles, dots];
  });
  return figure(name, 1000, 28 + rows.length * (size + 12), nodes);
}

function pixelSection() {
  const {truth, posterior, states} = data.pixels;
  const row = ({sweep, phi}) => [`Sweep ${sweep}`, phi];
  const spread =
      new Set([0, 0.2, 0.4, 0.6, 0.8, 1].map((power) => Math.round(states.length ** power) - 1));
  const holder = html('div', {});
  const slider = html('input', {type: 'range', max: states.length - 1, value: 0});
  slider.oninput = () => holder.replaceChildren(tileRows('one sweep', [row(states[slider.value])]));
  slider.oninput();

  const sweeps = states.map(({sweep}) => sweep);
  const perplexities = states.map(({perplexity}) => perplexity);
  const plot = new Plot(
      {left: 56, top: 30, width: 910, height: 140}, [0, sweeps.at(-1)], extent(perplexities),
      'Held-out perplexity by the query sampler, against the sweep');
  plot.line(sweeps, perplexities, colour(0), 1.5);
  plot.axis(numberTicks(plot.xs, 10));
  return section(
      'pixels', 'The bars emerge',
      hint(
          'Each tile is a component\'s distribution over the 25 pixels. Topics have a blue frame and ' +
          'intentions an orange one. Order within a family means nothing.'),
      tileRows(
          'bars',
          [
            ...[...spread].map((i) => row(states[i])), ['Posterior mean', posterior],
            ['Truth', truth]
          ]),
      html('label', {}, 'Step through the run ', slider), holder,
      figure('perplexity', 1000, 196, plot.node));
}
