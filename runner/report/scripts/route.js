// What is shown is all in the address, so the back button works and a view can be linked to.

const DEFAULT_DAYS = 30;
const pages = new Map();

function currentView() {
  const view = Object.fromEntries(new URLSearchParams(location.hash.slice(1)));
  return {
    ...view,
    page: pages.has(view.page) ? view.page : "overview",
    team: teams.includes(view.team) ? view.team : "",
    days: facts.periods.find((days) => days === Number(view.days)) ?? DEFAULT_DAYS,
  };
}

/** The address of this view with some changes. Only team and period carry over to another page. */
function address(changes) {
  const { team, days, ...rest } = currentView();
  const view = { ...(changes.page ? {} : rest), team, days, ...changes };
  if (view.days === DEFAULT_DAYS) delete view.days;
  return `#${new URLSearchParams(Object.entries(view).filter(([, value]) => value))}`;
}

function go(changes) {
  location.hash = address(changes);
}

const link = (changes, ...children) => el("a", { href: address(changes) }, children);
