// Builds elements. Every string becomes a text node or an attribute's value, so no name can turn into markup.

const report = JSON.parse(document.getElementById('data').textContent);

/** Attributes named on... are listeners. Children may be nested in arrays; absent ones are left out. */
function fill(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith('on')) element.addEventListener(name.slice(2), value);
    else if (value !== undefined && value !== false) element.setAttribute(name, value);
  }
  for (const child of children.flat(Infinity)) {
    if (child !== undefined && child !== null && child !== false) element.append(child);
  }
  return element;
}

/** The selector is a tag and its classes, as in 'td.number'. */
function html(selector, attributes = {}, ...children) {
  const [tag, ...classes] = selector.split('.');
  const element = document.createElement(tag);
  if (classes.length > 0) element.className = classes.join(' ');
  return fill(element, attributes, children);
}

function svg(tag, attributes = {}, ...children) {
  return fill(document.createElementNS('http://www.w3.org/2000/svg', tag), attributes, children);
}

function replace(element, ...children) {
  element.replaceChildren();
  return fill(element, {}, children);
}

function section(title, ...children) {
  return html('section', {}, html('h2', {}, title), children);
}

function note(...children) {
  return html('p.note', {}, children);
}

function badge(tone, text) {
  return html(`span.badge.${tone}`, {}, text);
}

function tile(label, value, tone = 'plain') {
  return html(`div.tile.${tone}`, {}, html('div.label', {}, label), html('div.value', {}, value));
}

/** A column has a title, a function from a row to its cell's content, and classes such as '.number'. */
function table(columns, rows) {
  const cells = row => columns.map(column => html(`td${column.classes ?? ''}`, {}, column.cell(row)));
  return html('div.scroll', {}, html('table', {},
    html('thead', {}, html('tr', {}, columns.map(column => html(`th${column.classes ?? ''}`, {}, column.title)))),
    html('tbody', {}, rows.map(row => html('tr', {}, cells(row))))));
}

/** Long names wrap at their dots and brackets first. */
function breakable(text) {
  return text.split(/(?=[.#(<[])/).map(part => [part, html('wbr')]);
}

function linkTo(result, ...children) {
  return html('a', {href: `#${report.results.indexOf(result) + 1}`}, children);
}
