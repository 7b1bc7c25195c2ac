// The topics or frames: a map, a list, search and a slider for relevance.

// Sievert and Shirley's: at 1 it is a term's probability, and at 0 its lift.
const relevance = (lambda) => ([, probability, lift]) =>
    lambda * Math.log(probability + 1e-9) + (1 - lambda) * Math.log(lift + 1e-9);
const rankedTerms =
    ({terms}, lambda) => [...terms].sort((a, b) => relevance(lambda)(b) - relevance(lambda)(a));
const usualLambda = 0.6;
const componentsName = data.events ? 'frames' : 'topics';

// Intentions first, in their own order, and then by size.
const componentOrder = data.components.map((_, k) => k).sort((a, b) => {
  const rank = ({share, kind}) => kind === 'intention' ? 2 : share;
  return rank(data.components[b]) - rank(data.components[a]);
});

// A component has one colour and one title in every section.
componentOrder.forEach((k, rank) => {
  const component = data.components[k];
  const words = rankedTerms(component, usualLambda).slice(0, 3).map(([word]) => word);
  component.colour = rank < 6 ?
      colour(rank) :
      `hsl(${Math.round(rank * 137.5) % 360}, 55%, ${[32, 44, 54][rank % 3]}%)`;
  component.title = `${component.name} (${words.join(', ')})`;
});

const swatch = (component) =>
    html('span', {class: 'swatch', style: `background: ${component.colour}`});
const titleOf = (component) => [swatch(component), component.title];
const stabilityMark = ({stability, stable}) => stability !== null &&
    html('span', {class: stable ? 'stability' : 'stability low'},
         `${stable ? 'stable' : 'depends on the seed'}: ${stability.toFixed(2)}`);

// Circles with the areas of the shares, pushed apart where they would hide each other.
function mapCircles(side) {
  const shown = data.map.reduce((sum, [k]) => sum + data.components[k].share, 0);
  const spans = [1, 2].map((axis) => extent(data.map.map((point) => point[axis])));
  const circles = data.map.map(([k, ...place], i) => {
    const r = Math.max(5, 0.24 * side * Math.sqrt(data.components[k].share / shown));
    const [x, y] = spans.map(
        ([low, high], axis) =>
            side * (0.1 + 0.8 * (place[axis] - low + 1e-9) / (high - low + 2e-9)));
    return {k, r, x: x + Math.cos(i) / 10, y: y + Math.sin(i) / 10};
  });
  for (let round = 0; round < 60; ++round) {
    for (const a of circles) {
      for (const b of circles) {
        const distance = Math.hypot(a.x - b.x, a.y - b.y);
        const push = distance > 0 ? Math.max(a.r + b.r + 2 - distance, 0) / distance / 2 : 0;
        [a.x, a.y] = [a.x + push * (a.x - b.x), a.y + push * (a.y - b.y)];
      }
      [a.x, a.y] = [a.x, a.y].map((value) => Math.min(Math.max(value, a.r + 2), side - a.r - 2));
    }
  }
  return circles;
}

function mapFigure(choose) {
  const side = 440;
  return figure(`map of the ${componentsName}`, side, side, mapCircles(side).map(({k, x, y, r}) => {
    const {name, title, share, colour, stable, stability} = data.components[k];
    const label = /_\d+$/.test(name) ? String(k) : name;
    const mark =
        svg('g', {'class': 'bubble', 'data-component': k},
            svg('title', {}, `${title} (${percent(share)})`), svg('circle', {
              'cx': x,
              'cy': y,
              r,
              'fill': colour,
              'fill-opacity': 0.45,
              'stroke': colour,
              'stroke-width': 2,
              'stroke-dasharray': stable || stability === null ? 'none' : '4 3'
            }),
            r > 7 && svg('text', {x, 'y': y + 4, 'text-anchor': 'middle'}, label));
    mark.onclick = () => choose(k);
    return mark;
  }));
}

// A bar is a term's count in the whole corpus, and its coloured part the count in this component.
function termBars(component, lambda, matches) {
  const terms = rankedTerms(component, lambda).filter((term, i) => i < 15 || matches(term));
  const whole = ([, probability, lift]) =>
      Math.max(probability / (lift || 1), own([, probability]));
  const own = ([, probability]) => probability * component.share;
  const longest = extent(terms.map(whole))[1] || 1;
  return terms.map((term) => {
    const [word, probability, , code] = term;
    const [inside, all] = [own(term), whole(term)].map((size) => 100 * size / longest);
    const style = `background: linear-gradient(to right, ${component.colour} ${inside}%, ` +
        `#d5dade ${inside}% ${all}%, transparent ${all}%)`;
    return html(
        'div', {class: matches(term) ? 'word found' : 'word', title: `probability ${probability}`},
        html('span', {}, word, code && html('small', {}, ` ${code}`)), html('i', {style}));
  });
}

function componentSection() {
  const search = html('input', {type: 'search', placeholder: 'a word'});
  const slider = html('input', {type: 'range', min: 0, max: 1, step: 0.1, value: usualLambda});
  const [shownLambda, status] = [html('output', {}), hint('')];
  const [detail, cards] = [html('div', {id: 'terms'}), html('div', {class: 'cards'})];
  const examples = html('div', {id: 'documents'});
  const more = html('button', {}, 'Show more');
  const map = mapFigure(choose);
  let chosen = componentOrder[0];
  let listed = 120;

  const query = () => search.value.trim().toLowerCase();
  const matches = ([word, , , code]) =>
      query() !== '' && `${word} ${code ?? ''}`.toLowerCase().includes(query());
  const weightOfMatches = (k) => {
    const {terms, name, share} = data.components[k];
    return name.toLowerCase() === query() ?
        1 :
        share * terms.filter(matches).reduce((sum, term) => sum + term[1] + 1e-9, 0);
  };
  const found = () => query() === '' ? componentOrder :
                                       componentOrder.filter((k) => weightOfMatches(k) > 0)
                                           .sort((a, b) => weightOfMatches(b) - weightOfMatches(a));

  function card(k) {
    const component = data.components[k];
    const words = rankedTerms(component, Number(slider.value)).slice(0, 7).map(([word]) => word);
    const button = html(
        'button', {'class': 'card', 'aria-pressed': k === chosen},
        html(
            'b', {}, html('span', {class: 'share'}, percent(component.share)), swatch(component),
            component.name),
        html('span', {}, words.join(', ')), stabilityMark(component));
    button.onclick = () => {
      choose(k);
      detail.scrollIntoView({block: 'nearest'});
    };
    return button;
  }

  function show() {
    const component = data.components[chosen];
    const shown = found();
    shownLambda.value = Number(slider.value).toFixed(1);
    status.textContent =
        query() && `${shown.length} of ${data.components.length} have it among their main terms.`;
    for (const mark of map.querySelectorAll('.bubble')) {
      const k = Number(mark.dataset.component);
      mark.setAttribute('opacity', shown.includes(k) ? 1 : 0.15);
      mark.querySelector('circle').setAttribute('fill-opacity', k === chosen ? 0.85 : 0.35);
    }
    detail.replaceChildren(
        html('h3', {}, titleOf(component)),
        html(
            'p', {class: 'hint'},
            `${percent(component.share)} of the ${data.events ? 'events' : 'tokens'}. `,
            stabilityMark(component)),
        ...termBars(component, Number(slider.value), matches));
    cards.replaceChildren(...shown.slice(0, listed).map(card));
    more.hidden = shown.length <= listed;
    if (data.documents) examples.replaceChildren(...exampleDocuments(chosen));
  }

  function choose(k) {
    chosen = k;
    show();
  }

  slider.oninput = show;
  search.oninput = () => choose(found()[0] ?? chosen);
  more.onclick = () => {
    listed *= 3;
    show();
  };
  show();
  return section(
      'components', data.events ? 'Frames' : 'Topics',
      hint(
          `Pick one on the map or from the list. On the map, ${
              componentsName} with like words lie close, and a circle's area is its share. ` +
          'A grey bar is a term\'s count in all the data, and its coloured part the count in the one that you picked.' +
          (data.summary.chains > 1 ?
               ' Stability is the share of the other chains that found it too; a dashed circle is not stable.' :
               '')),
      html('label', {}, 'Search ', search),
      html('label', {}, 'Relevance: distinctive ', slider, ' frequent (', shownLambda, ')'), status,
      html('div', {class: 'halves'}, map, detail), cards, more, examples);
}
