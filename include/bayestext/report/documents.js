// Documents with their terms coloured by component.

// Intentions are filled and topics underlined, so the families differ by more than colour.
function termStyles(pieces) {
  const counts = new Map();
  for (const [, k] of pieces.filter((piece) => piece.length > 1))
    counts.set(k, (counts.get(k) ?? 0) + 1);
  const firstIntention = data.components.findIndex(({kind}) => kind === 'intention');
  const styles = new Map();
  let topics = 0;
  for (const [k] of [...counts].sort((a, b) => b[1] - a[1])) {
    if (data.components[k].kind === 'intention') {
      const fills = ['#56b4e9', '#e69f00', '#cc79a7', '#009e73', '#f0e442', '#d55e00'];
      styles.set(
          k, `background: ${fills[(k - firstIntention) % fills.length]}80; font-weight: 600`);
    } else if (topics < 4) {
      styles.set(k, `border-bottom: 3px solid ${colour(topics++)}`);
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
  const legend = [...styles].map(([k, style]) => {
    const component = data.components[k];
    const words = component.words.map(([word]) => word);
    return term(
        component.kind === 'intention' ? component.name :
                                         `${component.name} (${words.slice(0, 2).join(', ')})`,
        style, words.join(', '));
  });
  if (pieces.some(([, k]) => k !== undefined && !styles.has(k)))
    legend.push(term('other topics', otherStyle, ''));
  return html(
      'div', {class: 'card post'},
      html('h3', {}, html('span', {}, `${percent(share)} ${name}`), id), html('p', {}, body),
      html('div', {class: 'legend'}, legend));
}

function documentSection() {
  const holder = html('div', {});
  const choices = data.documents.map(
      ({component, terms}) =>
          `${data.components[component].name}: ${terms.slice(0, 3).join(', ')}`);
  const [label, select] = picker('Component', choices, show);

  function show() {
    const {component, terms, examples} = data.documents[select.selectedIndex];
    holder.replaceChildren(
        html('p', {}, html('b', {}, 'What sets it apart: '), terms.join(' · ')),
        ...examples.map((example) => post(example, data.components[component].name)));
  }

  show();
  return section(
      'documents', 'Documents',
      hint(
          'Those with the largest share of a component. Each term has the colour of its likeliest ' +
          'component; point at it for the probability. Plain words were left out of the model.'),
      label, holder);
}
