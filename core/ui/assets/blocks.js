// Draws a list of HTML blocks, which markup.py has escaped, and reports clicks on [data-open].
export default function ({ data, parentElement, setTriggerValue }) {
  let root = parentElement.querySelector(".blocks");
  if (!root) {
    root = parentElement.appendChild(document.createElement("div"));
    root.className = "blocks";
  }
  root.onclick = (event) => {
    const target = event.target.closest("[data-open]");
    if (target) setTriggerValue("opened", target.dataset.open);
  };
  root.onkeydown = (event) => {
    if (!event.target.matches("[role=button]") || !["Enter", " "].includes(event.key)) return;
    event.preventDefault();
    event.target.click();
  };

  // A live view is redrawn twice a second. Blocks that did not change keep their nodes, and so their
  // focus and selection, and what the reader unfolded stays open.
  const unfolded = new Set([...root.querySelectorAll("details[open]")].map((details) => details.id));
  const spare = new Map([...root.children].map((node) => [node.source, node]));
  const nodes = data.map((source) => {
    const kept = spare.get(source);
    if (spare.delete(source)) return kept;
    const template = document.createElement("template");
    template.innerHTML = source;
    for (const details of template.content.querySelectorAll("details[id]")) {
      details.open ||= unfolded.has(details.id);
    }
    return Object.assign(template.content.firstElementChild, { source });
  });
  const wanted = new Set(nodes);
  const focused = root.getRootNode().activeElement;
  for (const node of [...root.children]) if (!wanted.has(node)) node.remove();
  nodes.forEach((node, place) => {
    if (root.children[place] === node) return;
    root.insertBefore(node, root.children[place] ?? null);
    for (const frame of [node, ...node.querySelectorAll(".frame")]) if (frame.matches(".frame")) watch(frame);
    if (node.matches(".arrive")) setTimeout(() => node.scrollIntoView({ block: "start" }), 300);
  });
  // Without the focus, Escape would no longer close the drawer, nor Enter turn another page.
  if (focused && !focused.isConnected) {
    const same = [...root.querySelectorAll("[data-open]")].find((node) => node.textContent === focused.textContent);
    (same ?? Object.assign(root, { tabIndex: -1 })).focus({ preventScroll: true });
  }
}

// Brings what is highlighted in a frame into view once it has a size, and tells the styles where there is more.
function watch(frame) {
  const box = frame.firstElementChild;
  let sought = box.querySelector("mark.figure") ?? box.querySelector("tr.supports > *, mark");
  const update = () => {
    if (sought && box.clientWidth) {
      const [inner, outer] = [sought.getBoundingClientRect(), box.getBoundingClientRect()];
      box.scrollLeft += Math.max(0, inner.right + 24 - outer.right) * (inner.width < outer.width - 24);
      box.scrollTop += inner.top - outer.top - outer.height / 2;
      sought = null;
    }
    frame.classList.toggle("wide", box.scrollWidth > box.clientWidth + 1);
    frame.classList.toggle("more", box.scrollLeft + box.clientWidth < box.scrollWidth - 2);
    frame.classList.toggle("moved", box.scrollLeft > 0);
  };
  box.onscroll = update;
  new ResizeObserver(update).observe(box);
}
