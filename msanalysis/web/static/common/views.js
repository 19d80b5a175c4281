// Which view is shown. The address says so: #play, #review, #analyse?grid=…

export const VIEWS = ["analyse", "review", "coach", "drill", "play", "watch"];

export const currentView = () => VIEWS.find((name) => location.hash.split("?")[0] === `#${name}`) ?? VIEWS[0];

// Changes the view at once. Setting location.hash would change it only later.
export function go(view) {
  if (currentView() === view) return;
  history.pushState(null, "", `#${view}`);
  dispatchEvent(new HashChangeEvent("hashchange"));
}
