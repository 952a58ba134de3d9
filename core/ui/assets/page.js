// What Streamlit has no setting for. This runs with every page, and must act only once in a tab.
if (!window.footnoteReady) {
  window.footnoteReady = true;

  // Streamlit changes an address in two steps, the query and then the path, and files each in the
  // browser's history. Back should undo what the reader did, so one action makes one entry.
  let acted = false;
  for (const type of ["pointerdown", "keydown", "click"]) addEventListener(type, () => (acted = true), true);
  addEventListener("popstate", () => (acted = false));
  const push = history.pushState.bind(history);
  history.pushState = (...entry) => {
    if (acted) push(...entry);
    else history.replaceState(...entry);
    acted = false;
  };

  // In a narrow window the menu covers the page, and would stay open over the one that was chosen.
  addEventListener("click", ({ target }) => {
    if (innerWidth >= 768 || !target.closest("#stSidebar :is(a, .st-key-new-question)")) return;
    const close = '#stSidebar[data-collapsed="false"] [data-testid="stSidebarCollapseButton"] button';
    setTimeout(() => document.querySelector(close)?.click());
  }, true);

  // A text area is sent only when it loses focus, so a reload would lose what was typed in it.
  let timer;
  addEventListener("input", ({ target }) => {
    if (!target.matches('[class*="st-key-typed-"] textarea')) return;
    const send = new KeyboardEvent("keydown", { key: "Enter", ctrlKey: true, bubbles: true });
    clearTimeout(timer);
    timer = setTimeout(() => target.dispatchEvent(send), 500);
  });
}
