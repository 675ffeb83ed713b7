// The first view: the counts, and every result in a table that can be searched and sorted.

/** @typedef {string | number | undefined} SortKey */
/** @typedef {Column<Data.Result> & {key: (result: Data.Result) => SortKey}} SortableColumn */

/**
 * It outlives the view, so that coming back from a result finds the table as it was.
 * @type {{query: string, column?: SortableColumn, descending: boolean}}
 */
const listing = {query: '', column: undefined, descending: false};

/**
 * Regressions first, then failures, then findings.
 * @param {Data.Result} result
 */
function urgency(result) {
  return 4 * Number(hasRegressed(result)) + 2 * Number(result.outcome === 'failed') + Number(result.findings.length > 0);
}

/** @param {Data.Result} result */
function statusBadges(result) {
  const regressed = hasRegressed(result);
  return html('span.badges', {},
    regressed && badge('bad', 'regressed'),
    result.outcome === 'failed' ? badge('bad', 'failed') : !regressed && badge('good', result.outcome));
}

/**
 * @param {string} title
 * @param {string} name
 * @param {string} classes
 * @returns {SortableColumn}
 */
function totalColumn(title, name, classes = '') {
  return {
    title,
    classes: `.number${classes}`,
    cell: result => shown(result.totals[name]),
    key: result => magnitude(result.totals[name]),
  };
}

/** @type {SortableColumn[]} */
const OVERVIEW_COLUMNS = [
  {
    title: 'Name',
    classes: '.name',
    cell: result => [
      linkTo(result, breakable(shortName(result.id))),
      html('div.badges', {}, findingBadges(result.findings)),
    ],
    key: result => shortName(result.id),
  },
  {title: 'Status', classes: '', cell: statusBadges, key: urgency},
  {title: 'Back end', classes: '.wide', cell: result => result.backend, key: result => result.backend},
  totalColumn('Launches', 'launches'),
  totalColumn('Kernel time', 'kernelTime'),
  totalColumn('To device', 'bytesToDevice', '.wide'),
  totalColumn('To host', 'bytesFromDevice', '.wide'),
];

/** @param {Data.Result} result */
function searchText(result) {
  return [
    result.id, result.name, result.kind, result.outcome, result.backend, result.findings.map(finding => finding.title),
    hasRegressed(result) ? 'regressed' : '', result.kernels.map(kernel => kernel.name),
  ].flat().join('\n').toLowerCase();
}

/**
 * What was not measured comes last in both directions.
 * @param {SortKey} a
 * @param {SortKey} b
 * @param {boolean} descending
 */
function compareKeys(a, b, descending) {
  if (a === undefined || b === undefined) return Number(a === undefined) - Number(b === undefined);
  return (descending ? -1 : 1) * (typeof a === 'string' ? a.localeCompare(String(b), 'en', {numeric: true}) : a - Number(b));
}

function resultsTable() {
  const results = report.results.toSorted((a, b) => urgency(b) - urgency(a));
  const view = table(OVERVIEW_COLUMNS, results);
  const body = present(view.querySelector('tbody'));
  const headings = [...view.querySelectorAll('th')];
  const rows = results.map((result, i) => ({result, element: body.rows[i], text: searchText(result)}));
  const count = html('span.note', {id: 'matches', role: 'status'});

  function update() {
    const words = listing.query.toLowerCase().split(/\s+/);
    const matching = rows.filter(row => words.every(word => row.text.includes(word)));
    const key = listing.column?.key;
    if (key) matching.sort((a, b) => compareKeys(key(a.result), key(b.result), listing.descending));
    replace(body, matching.map(row => row.element));
    count.textContent = `${number(matching.length)} of ${number(rows.length)}`;
    const direction = listing.descending ? 'descending' : 'ascending';
    for (const [i, heading] of headings.entries()) {
      heading.setAttribute('aria-sort', OVERVIEW_COLUMNS[i] === listing.column ? direction : 'none');
    }
  }

  /** @param {SortableColumn} column */
  function sortBy(column) {
    const largestFirst = typeof column.key(results[0]) !== 'string';
    listing.descending = column === listing.column ? !listing.descending : largestFirst;
    listing.column = column;
    update();
  }

  for (const [i, column] of OVERVIEW_COLUMNS.entries()) {
    replace(headings[i], html('button', {onclick: () => sortBy(column)}, column.title));
  }
  const search = html('input', {
    type: 'search', id: 'search', value: listing.query, 'aria-label': 'Search',
    placeholder: 'Search tests, kernels and findings',
    oninput() {
      listing.query = search.value;
      update();
    },
  });
  update();
  view.id = 'results';
  return [html('div.toolbar', {}, search, count), view];
}

function overview() {
  /** @type {(label: string, tone: Tone, test: (result: Data.Result) => boolean) => Content} */
  const counted = (label, tone, test) => {
    const count = report.results.filter(test).length;
    return tile(label, number(count), count > 0 ? tone : 'plain');
  };
  // It includes tests that vanished, which have no result.
  const regressed = [...changesById.values()].filter(changes => changes.some(isRegression)).length;
  return [
    html('div.tiles', {},
      counted('Tests', 'plain', result => result.kind !== 'benchmark'),
      counted('Benchmarks', 'plain', result => result.kind === 'benchmark'),
      report.base !== undefined && tile('Regressed', number(regressed), regressed > 0 ? 'bad' : 'plain'),
      counted('Failed', 'bad', result => result.outcome === 'failed'),
      counted('With findings', 'warn', result => result.findings.length > 0)),
    report.leftOut.length > 0 && html('details.notice', {},
      html('summary', {}, `Left out ${plural(report.leftOut.length, 'result')} of an earlier build; --mixed-runs accepts them.`),
      html('ul', {}, report.leftOut.map(id => html('li', {}, id)))),
    report.base !== undefined && regressionsSection(report.base),
    section('Results', resultsTable()),
  ];
}
