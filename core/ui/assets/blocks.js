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
  for (const node of [...root.children]) if (!wanted.has(node)) node.remove();
  nodes.forEach((node, place) => {
    if (root.children[place] === node) return;
    root.insertBefore(node, root.children[place] ?? null);
    if (node.matches(".arrive")) setTimeout(() => node.scrollIntoView({ block: "start" }), 300);
  });
}
