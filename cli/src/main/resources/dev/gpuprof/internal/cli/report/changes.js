// What changed against the base, in the words of gpuprof compare.

const MOST_REGRESSIONS_OF_EACH = 3;
const MOST_REGRESSIONS = 50;

// A failed test has a row too, but the page shows failures by themselves.
/** @type {Data.Verdict[]} */
const REGRESSIONS = ['REGRESSED', 'VANISHED', 'INCONCLUSIVE', 'REFUSED'];

/** @type {Map<string, Data.Change[]>} */
const changesById = new Map();
for (const change of report.base?.rows ?? []) {
  if (!changesById.has(change.id)) changesById.set(change.id, []);
  changesById.get(change.id)?.push(change);
}

/** @param {Data.Change} change */
function isRegression(change) {
  return REGRESSIONS.includes(change.verdict);
}

/** @param {Data.Result} result */
function hasRegressed(result) {
  return changesById.get(result.id)?.some(isRegression) ?? false;
}

/** @param {Data.Change} change */
function verdictBadge(change) {
  const tone = isRegression(change) || change.verdict === 'FAILED' ? 'bad' : change.verdict === 'IMPROVED' ? 'good' : 'plain';
  return badge(tone, change.verdict.toLowerCase().replaceAll('_', ' '));
}

/** @type {Column<Data.Change>[]} */
const CHANGE_COLUMNS = [
  {title: 'Metric', classes: '.name', cell: change => change.metric !== '' && breakable(change.metric)},
  {title: 'Before', classes: '.number', cell: change => change.before},
  {title: 'After', classes: '.number', cell: change => change.after},
  {title: 'Change', classes: '.name', cell: change => [verdictBadge(change), ' ', change.remark]},
];

/**
 * @param {Column<Data.Change>[]} columns
 * @param {Data.Change[]} changes
 */
function changesTable(columns, changes) {
  const view = table(columns, changes);
  view.classList.add('changes');
  return view;
}

/** @param {Data.Base} base */
function regressionsSection(base) {
  const groups = [...changesById.values()].map(changes => changes.filter(isRegression));
  // A few of each, so that one test with many counters does not crowd out the others.
  const first = groups.flatMap(changes => changes.slice(0, MOST_REGRESSIONS_OF_EACH)).slice(0, MOST_REGRESSIONS);
  const rest = groups.flat().length - first.length;
  /** @param {Data.Change} change */
  const name = change => {
    const result = report.results.find(each => each.id === change.id);
    return result ? linkTo(result, breakable(shortName(change.id))) : breakable(shortName(change.id));
  };
  return fill(section('Regressions',
    first.length > 0 && changesTable([{title: 'Name', classes: '.name.lead', cell: name}, ...CHANGE_COLUMNS], first),
    note(base.summary, rest > 0 && ` ${number(rest)} more are on the results' own pages, and in gpuprof compare.`),
  ), {id: 'regressions'}, []);
}

/** @param {Data.Result} result */
function changesSection(result) {
  const changes = changesById.get(result.id);
  return section('Against the base', changes ? changesTable(CHANGE_COLUMNS, changes) : note('No compared value changed.'));
}
