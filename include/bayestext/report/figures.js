// Elements and plots. Text enters the page only as text nodes and attribute values.

// Okabe and Ito's colours, which stay apart under the common kinds of colour blindness.
const palette = ['#0072b2', '#d55e00', '#009e73', '#cc79a7', '#e69f00', '#56b4e9', '#000000'];
const colour = (index) => palette[index % palette.length];
const percent = (share) => `${(100 * share).toFixed(1)}%`;
const number = (value) => value.toLocaleString('en-US', {maximumSignificantDigits: 9});
const extent = (values) =>
    values.reduce(([low, high], v) => [Math.min(low, v), Math.max(high, v)], [Infinity, -Infinity]);

// Figures are drawn about as wide as they are shown, so that their text can be read on a phone.
const fullWidth = Math.min(Math.max(document.documentElement.clientWidth - 40, 340), 1000);
const isNarrow = fullWidth < 640;
const shortened = (text, pixels) =>
    text.length * 6.6 > pixels ? `${text.slice(0, pixels / 6.6 - 1)}…` : text;

function fill(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  for (const child of children.flat(Infinity)) {
    if (child) element.append(child);
  }
  return element;
}

const html = (tag, attributes, ...children) =>
    fill(document.createElement(tag), attributes, children);
const svg = (tag, attributes, ...children) =>
    fill(document.createElementNS('http://www.w3.org/2000/svg', tag), attributes, children);
const hint = (text) => html('p', {class: 'hint'}, text);
const section = (id, title, ...children) => html('section', {id}, html('h2', {}, title), children);

function unpack({low, high, bytes}) {
  return Array.from(atob(bytes), (c) => low + (high - low) * c.charCodeAt(0) / 255);
}

function picker(label, choices, onChange) {
  const select = html('select', {}, choices.map((choice) => html('option', {}, choice)));
  select.onchange = onChange;
  return [html('label', {}, label, ' ', select), select];
}

function figure(name, width, height, ...children) {
  const image =
      svg('svg', {
        'viewBox': `0 0 ${width} ${height}`,
        'font-family': 'sans-serif',
        'font-size': 12,
        'role': 'img',
        'aria-label': name
      },
          svg('rect', {width, height, fill: 'white'}), children);
  const button = html('button', {}, 'Save SVG');
  button.onclick = () => {
    const file = new Blob([new XMLSerializer().serializeToString(image)], {type: 'image/svg+xml'});
    html('a', {href: URL.createObjectURL(file), download: `${name}.svg`}).click();
  };
  return html('figure', {}, image, button);
}

// Multiples of 1, 2 or 5 times a power of ten, as [place, label].
function numberTicks([low, high], most = 4) {
  const power = 10 ** Math.floor(Math.log10((high - low) / most));
  const step = power * [1, 2, 5, 10].find((m) => (high - low) / (m * power) <= most + 1e-9);
  const ticks = [];
  for (let i = Math.ceil(low / step); i * step <= high && ticks.length <= most; ++i) {
    ticks.push([i * step, number(i * step + 0)]);
  }
  return ticks;
}

// One panel of a figure. Marks are clipped to its box.
class Plot {
  constructor({left, top, width, height}, xs, ys, title) {
    const widen = ([low, high]) => high > low ? [low, high] : [low - 1, high + 1];
    Object.assign(this, {left, top, width, height, xs: widen(xs), ys: widen(ys)});
    this.marks = svg('svg', {x: left, y: top, width, height});
    const grid = numberTicks(this.ys).map(
        ([value, label]) =>
            [svg('path', {d: `M${left} ${top + this.y(value)}h${width}`, stroke: '#e3e6e9'}),
             svg('text', {
               'x': left - 6,
               'y': top + this.y(value) + 4,
               'text-anchor': 'end',
               'fill': '#58626c'
             },
                 label),
    ]);
    this.node =
        svg('g', {},
            svg('text', {'x': left, 'y': top - 8, 'font-size': 13}, shortened(title, width + 20)),
            grid, this.marks);
  }

  x(value) {
    return this.width * (value - this.xs[0]) / (this.xs[1] - this.xs[0]);
  }

  y(value) {
    return this.height - 1 - (this.height - 2) * (value - this.ys[0]) / (this.ys[1] - this.ys[0]);
  }

  points(xs, ys) {
    return xs.map((x, i) => `${this.x(x).toFixed(1)},${this.y(ys[i]).toFixed(1)}`);
  }

  axis(ticks) {
    for (const [value, label] of ticks) {
      const [x, y] = [this.left + this.x(value), this.top + this.height];
      this.node.append(
          svg('path', {d: `M${x} ${y}v4`, stroke: '#58626c'}),
          svg('text', {x, 'y': y + 16, 'text-anchor': 'middle', 'fill': '#58626c'}, label));
    }
  }

  line(xs, ys, stroke, width = 1, opacity = 1) {
    this.marks.append(svg('polyline', {
      'points': this.points(xs, ys).join(' '),
      'fill': 'none',
      stroke,
      opacity,
      'stroke-width': width,
      'stroke-linejoin': 'round'
    }));
  }

  band(xs, lower, upper, fill) {
    const outline = [...this.points(xs, lower), ...this.points(xs, upper).reverse()];
    this.marks.append(
        svg('polygon', {class: 'band', points: outline.join(' '), fill, opacity: 0.2}));
  }

  dots(xs, ys, stroke) {
    const d = this.points(xs, ys).map((point) => `M${point}h0`).join('');
    this.marks.append(
        svg('path', {d, stroke, 'stroke-width': 3, 'stroke-linecap': 'round', 'opacity': 0.7}));
  }

  bars(xs, ys, width, stroke = '#58626c') {
    const d = this.points(xs, ys).map((point) => `M${point}V${this.height}`).join('');
    this.marks.append(svg('path', {d, stroke, 'stroke-width': Math.max(width, 0.7)}));
  }

  shade(from, to, kind, fill, opacity) {
    const width = Math.max(this.x(to) - this.x(from), 1);
    this.marks.append(
        svg('rect', {class: kind, x: this.x(from), width, height: this.height, fill, opacity},
            svg('title', {}, kind)));
  }
}
