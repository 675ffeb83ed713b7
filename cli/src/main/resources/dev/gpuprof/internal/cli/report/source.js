// A kernel's program, with one counter as a heat map over its lines, and with errors and findings where they are.

const CONTEXT = [-2, -1, 0, 1];

class SourceView {
  /**
   * @param {Data.Source} source
   * @param {number} index
   * @param {Data.Kernel} kernel
   * @param {Data.Finding[]} findings
   */
  constructor(source, index, kernel, findings) {
    const text = report.sources[source.text];
    this.code = text === '' ? [] : text.replace(/\r?\n$/, '').split(/\r\n|\r|\n/);
    this.counts = source.lines;
    this.findings = findings.flatMap(finding => finding.place?.source === index ? {...finding, place: finding.place} : []);
    this.raced = kernel.errors.filter(error => (error.otherSource ?? error.source) === index && error.otherLine !== undefined);
    this.showsAll = false;

    const counters = [...new Set(Object.values(this.counts).flatMap(Object.keys))].filter(name => this.total(name) > 0);
    const preferred = [...this.findings.map(finding => finding.place.counter), 'instructions', counters[0]];
    this.choice = html('select', {'aria-label': 'Counter', onchange: () => this.draw()},
      counters.sort().map(name => html('option', {value: name}, name)));
    this.choice.value = preferred.find(name => name !== undefined && counters.includes(name)) ?? '';
    this.meaning = html('span.note');
    this.body = html('tbody');
    this.element = html('div.source', {},
      source.file !== undefined && note(`Included from ${source.file}`),
      counters.length > 0 && html('div.toolbar', {}, this.choice, this.meaning),
      this.code.length === 0 && note('No source: the program came as a binary, or there was too much text to keep.'),
      html('div.scroll', {}, html('table', {}, this.body)));
    this.draw();
  }

  /**
   * @param {number | string} line
   * @param {string} counter
   */
  count(line, counter = this.choice.value) {
    return this.counts[line]?.[counter] ?? 0;
  }

  /** @param {string} counter */
  total(counter) {
    return Object.keys(this.counts).reduce((sum, line) => sum + this.count(line, counter), 0);
  }

  /**
   * Switches to the counter of a finding, and scrolls to its line.
   * @param {Data.Place} place
   */
  point(place) {
    if (place.counter) this.choice.value = place.counter;
    this.draw();
    const row = this.body.querySelector(`[data-line="${place.line}"]`);
    row?.classList.add('pointed');
    row?.scrollIntoView({block: 'center'});
  }

  /** The lines that ran or have a finding, with their neighbours. The rest belongs to other kernels. */
  relevantLines() {
    const anchors = [
      ...Object.keys(this.counts).map(Number), ...this.findings.map(finding => finding.place.line),
      ...this.raced.map(error => present(error.otherLine)),
    ].filter(line => line > 0);
    return new Set(anchors.flatMap(line => CONTEXT.map(offset => line + offset)));
  }

  draw() {
    const relevant = this.relevantLines();
    const total = this.total(this.choice.value);
    const most = Object.keys(this.counts).reduce((largest, line) => Math.max(largest, this.count(line)), 1);
    /** @type {Content[]} */
    const rows = [];
    let folded = 0;
    const endFold = () => {
      if (folded > 0) rows.push(this.fold(folded));
      folded = 0;
    };
    this.code.forEach((code, index) => {
      if (!this.showsAll && !relevant.has(index + 1)) {
        folded++;
        return;
      }
      endFold();
      rows.push(this.row(index + 1, code, total, most), this.remarks(index + 1));
    });
    endFold();
    if (this.count(0) > 0) rows.push(this.row(0, '(code that the compiler gave no line)', total, most));
    replace(this.body, rows);
    this.meaning.textContent = report.counters[this.choice.value] ?? '';
  }

  /**
   * @param {number} line
   * @param {string} code
   * @param {number} total
   * @param {number} most
   */
  row(line, code, total, most) {
    const count = this.count(line);
    const title = Object.entries(this.counts[line] ?? {}).map(([name, value]) => `${name}: ${number(value)}`).join('\n');
    return html('tr', {'data-line': line, style: `--heat:${count / most}`, title: title || undefined},
      html('td.count', {}, count > 0 && number(count)),
      html('td.share', {}, count > 0 && (count < total / 100 ? '<1%' : `${Math.round(100 * count / total)}%`)),
      html('td.line', {}, line > 0 && String(line)),
      html('td.text', {}, code));
  }

  /** @param {number} line */
  remarks(line) {
    /** @type {(tone: Tone, title: string, text: string) => Content} */
    const remark = (tone, title, text) =>
      html(`tr.remark.${tone}`, {}, html('td', {colspan: 4}, html('div', {}, html('b', {}, `↑ ${title}: `), text)));
    return [
      this.findings.filter(finding => finding.place.line === line)
        .map(finding => remark(toneOf(finding), finding.title, finding.evidence)),
      this.raced.filter(error => error.otherLine === line && error.line !== line)
        .map(error => remark('bad', 'Kernel error', `Found: ${error.what}, with line ${error.line}.`)),
    ];
  }

  /** @param {number} lines */
  fold(lines) {
    const unfold = () => {
      this.showsAll = true;
      this.draw();
    };
    return html('tr.fold', {}, html('td', {colspan: 4}, html('button.link', {onclick: unfold}, `⋯ ${plural(lines, 'more line')}`)));
  }
}
