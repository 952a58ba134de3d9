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

  // The question box tells the server nothing until it is sent, so the tab itself keeps its words.
  const known = new WeakSet();
  const keepQuestions = () => {
    for (const box of document.querySelectorAll('[class*="st-key-question-"] textarea')) {
      const [name] = box.closest('[class*="st-key-question-"]').className.match(/question-\w+/);
      if (!known.has(box) && !box.value && sessionStorage[name]) {
        // React overlooks a value that is assigned in the usual way.
        Reflect.set(HTMLTextAreaElement.prototype, "value", sessionStorage[name], box);
        box.dispatchEvent(new Event("input", { bubbles: true }));
      }
      known.add(box);
      if (box.value) sessionStorage[name] = box.value;
      else delete sessionStorage[name];
    }
  };
  addEventListener("input", keepQuestions);
  // Neither a box's arrival nor its emptying on being sent has an event.
  new MutationObserver(keepQuestions).observe(document.body, { childList: true, subtree: true });
  keepQuestions();
}
