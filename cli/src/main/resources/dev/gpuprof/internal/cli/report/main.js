// The address names the view, so that the browser's Back button works: #3 is the third result.

let overviewScroll = 0;
let showsOverview = true;

function route() {
  if (showsOverview) overviewScroll = scrollY;
  const result = report.results[Number(location.hash.slice(1)) - 1];
  showsOverview = result === undefined;
  document.title = `${result ? `${shortName(result.id)} · ` : ''}gpuprof report`;
  replace(present(document.querySelector('main')), result ? resultView(result) : overview());
  scrollTo(0, result ? 0 : overviewScroll);
}

present(document.getElementById('about')).textContent = `${report.title}${report.base ? ` against ${report.base.title}` : ''}` +
  ` · ${report.written.slice(0, 16).replace('T', ' ')} UTC`;
history.scrollRestoration = 'manual';
addEventListener('hashchange', route);
route();
