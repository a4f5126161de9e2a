// Pan, zoom, taps and Find for the graph, which is laid out when the site is built.
// All sizes are pixels on the screen: zooming moves the dots apart, and neither they nor their labels grow.
(() => {
  const FINGER = 24;
  const SLIP = 8;
  const LABEL_HEIGHT = 18;
  const LANDMARKS = 8;
  const MOST_LABELS = 150;
  const ROOMY = 110;
  const byId = (id) => document.getElementById(id);
  const [graph, view, lines, litLines, find, said] = ["graph", "view", "lines", "lit", "find", "said"].map(byId);
  const ruler = document.createElement("canvas").getContext("2d");
  ruler.font = `13px ${getComputedStyle(graph).fontFamily}`;

  const dots = [...graph.querySelectorAll(".dot")].map((node) => {
    const { e: x, f: y } = node.transform.baseVal[0].matrix;
    const [title, circle, label] = node.children;
    const width = ruler.measureText(label.textContent).width + 6;
    return { node, circle, label, width, spot: { x, y }, size: circle.r.baseVal.value, title: title.textContent };
  });
  for (const dot of dots) dot.neighbours = (dot.node.dataset.links.match(/\d+/g) ?? []).map((number) => dots[number]);
  const bestLinkedFirst = dots.toSorted((one, other) => other.neighbours.length - one.neighbours.length);
  const [xs, ys] = ["x", "y"].map((axis) => dots.map((dot) => dot.spot[axis]));
  const whole = { x: Math.min(...xs), y: Math.min(...ys) };
  Object.assign(whole, { width: Math.max(...xs) - whole.x, height: Math.max(...ys) - whole.y });

  // `stretch` takes the layout to the screen at zoom 1. On an upright screen it is turned on its side.
  let screen, stretch, spacing;
  let zoom = 1;
  let shift = { x: 0, y: 0 };
  let lit = [];
  let matches = [];

  const distance = (one, other) => Math.hypot(one.x - other.x, one.y - other.y);
  const middle = () => ({ x: screen.width / 2, y: screen.height / 2 });
  const overlap = (a, b) => a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;
  const around = ({ x, y }, across, down = across) => ({ left: x - across, right: x + across, top: y - down, bottom: y + down });

  function fit() {
    screen = graph.getBoundingClientRect();
    const isTurned = screen.height > screen.width;
    const [across, down] = isTurned ? [whole.height, whole.width] : [whole.width, whole.height];
    const room = { x: Math.max(screen.width - 90, 50), y: Math.max(screen.height - 80, 50) };
    const most = Math.min(2, 1.6 * Math.min(room.x / across, room.y / down));
    const [x, y] = [Math.min(room.x / across, most), Math.min(room.y / down, most)];
    stretch = new DOMMatrix(isTurned ? [0, y, x, 0, 0, 0] : [x, 0, 0, y, 0, 0]);
    stretch.translateSelf(-whole.x - whole.width / 2, -whole.y - whole.height / 2);
    spacing = Math.sqrt((room.x * room.y) / dots.length);
    [zoom, shift] = [1, middle()];
    draw();
  }

  function draw() {
    const matrix = new DOMMatrix().scale(zoom).multiply(stretch);
    const shrink = Math.min(1, (spacing * zoom) / ROOMY);
    lines.setAttribute("transform", matrix);
    for (const dot of dots) {
      const { x, y } = matrix.transformPoint(dot.spot);
      Object.assign(dot, { x, y, radius: Math.max(3, dot.size * shrink) });
      dot.node.setAttribute("transform", `translate(${x} ${y})`);
      dot.circle.setAttribute("r", dot.radius);
    }
    litLines.setAttribute("transform", matrix);
    pan(0, 0);
    placeLabels();
  }

  function pan(x, y) {
    shift = { x: shift.x + x, y: shift.y + y };
    view.setAttribute("transform", `translate(${shift.x} ${shift.y})`);
  }

  // A label takes the first free side of its dot. Only a few landmarks may cover other dots, and none another label.
  function placeLabels() {
    const seen = { left: -shift.x, right: screen.width - shift.x, top: -shift.y, bottom: screen.height - shift.y };
    const shown = [...new Set([...lit, ...bestLinkedFirst])].filter((dot) => overlap(around(dot, 0), seen));
    const circles = shown.map((dot) => around(dot, dot.radius));
    const taken = [];
    for (const dot of dots) dot.box = null;
    for (const [rank, dot] of shown.slice(0, MOST_LABELS).entries()) {
      const [across, down] = [dot.width / 2, LABEL_HEIGHT / 2];
      const inside = Math.min(Math.max(dot.x, seen.left + across), seen.right - across);
      const [beside, under] = [dot.radius + across + 1, dot.radius + down + 1];
      const sides = [[inside, dot.y + under], [inside, dot.y - under], [dot.x + beside, dot.y], [dot.x - beside, dot.y]]
        .map(([x, y]) => ({ x, y, ...around({ x, y }, across, down) }))
        .filter((box) => box.left >= seen.left - 1 && box.right <= seen.right + 1)
        .filter((box) => !taken.some((other) => overlap(box, other)));
      const covered = (box) => circles.filter((circle) => overlap(box, circle)).length;
      dot.box =
        rank < LANDMARKS
          ? sides.toSorted((one, other) => covered(one) - covered(other))[0]
          : sides.find((box) => !circles.some((circle) => overlap(box, circle)));
      if (dot.box) taken.push(dot.box);
    }
    for (const { label, box, x, y } of dots) {
      label.classList.toggle("crowded", !box);
      if (box) moveLabel(label, box.x - x, box.y - y);
    }
  }

  function moveLabel(label, x, y) {
    label.setAttribute("x", x);
    label.setAttribute("y", y);
  }

  function zoomBy(factor, at = middle()) {
    const step = Math.min(Math.max(zoom * factor, 0.5), Math.max(8, (8 * ROOMY) / spacing)) / zoom;
    zoom *= step;
    shift = { x: at.x - (at.x - shift.x) * step, y: at.y - (at.y - shift.y) * step };
    draw();
  }

  function centre(dot) {
    pan(middle().x - dot.x - shift.x, middle().y - dot.y - shift.y);
    placeLabels();
  }

  // Labels stay where they are, so that nothing moves from under the pointer.
  function light(chosen, others = chosen?.neighbours ?? []) {
    const line = ({ spot }) => `M${chosen.spot.x} ${chosen.spot.y}L${spot.x} ${spot.y}`;
    for (const dot of lit) dot.node.classList.remove("lit", "chosen");
    lit = chosen ? [chosen, ...others] : [];
    for (const dot of lit) dot.node.classList.add("lit");
    chosen?.node.classList.add("chosen");
    if (chosen && !chosen.box) moveLabel(chosen.label, 0, chosen.radius + LABEL_HEIGHT / 2);
    graph.classList.toggle("dimmed", Boolean(chosen));
    litLines.setAttribute("d", chosen?.neighbours.map(line).join("") ?? "");
  }

  const lightMatches = () => light(matches[0], matches.length > 1 ? matches.slice(1) : undefined);

  function link(text, href) {
    return Object.assign(document.createElement("a"), { textContent: text, href });
  }

  function showMatch() {
    const [match] = matches;
    lightMatches();
    if (match) {
      if (spacing * zoom < ROOMY - 1) zoomBy(ROOMY / spacing / zoom);
      centre(match);
      const others = matches.length > 1 ? ` ${matches.length} pages match: \u2193 goes to the next.` : "";
      said.replaceChildren("Enter opens ", link(match.title, match.node.href.baseVal), `.${others}`);
    } else if (find.value.trim()) {
      const search = link("Search the text", `search.html?${new URLSearchParams({ q: find.value })}`);
      said.replaceChildren("No page has that in its title. ", search);
    } else {
      said.replaceChildren();
    }
  }

  find.addEventListener("input", () => {
    const typed = words.fold(find.value.trim().normalize());
    const closeness = (dot) => {
      const title = words.fold(dot.title.normalize());
      return [title.includes(typed), title.includes(` ${typed}`), title.startsWith(typed), title === typed].lastIndexOf(true);
    };
    matches = bestLinkedFirst.filter((dot) => typed && closeness(dot) >= 0);
    matches.sort((one, other) => closeness(other) - closeness(one));
    showMatch();
  });
  find.addEventListener("keydown", (event) => {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (!step) return;
    event.preventDefault();
    matches = [...matches.slice(step), ...matches.slice(0, step)];
    showMatch();
  });
  find.form.addEventListener("submit", (event) => {
    event.preventDefault();
    if (matches.length) location.href = matches[0].node.href.baseVal;
  });

  for (const dot of dots) {
    dot.node.addEventListener("pointerenter", (event) => event.pointerType === "touch" || light(dot));
    dot.node.addEventListener("pointerleave", (event) => event.pointerType === "touch" || lightMatches());
  }
  // On a keyboard's focus only. Listening for focus on an SVG element would make that a stop of its own.
  document.addEventListener("focusin", ({ target }) => {
    const dot = target.matches(":focus-visible") && dots.find((own) => own.node === target);
    if (!dot) return lightMatches();
    light(dot);
    centre(dot);
  });

  const fingers = new Map();
  function pointOf(event) {
    const { left, top } = graph.getBoundingClientRect();
    return { x: event.clientX - left, y: event.clientY - top };
  }

  let press = null;
  graph.addEventListener("pointerdown", (event) => {
    if (event.button) return;
    fingers.set(event.pointerId, pointOf(event));
    press = { ...pointOf(event), isTouch: event.pointerType === "touch", isDrag: fingers.size > 1 };
  });
  graph.addEventListener("pointermove", (event) => {
    const [before, now] = [fingers.get(event.pointerId), pointOf(event)];
    if (!before || !(press.isDrag ||= distance(press, now) > SLIP)) return;
    graph.setPointerCapture(event.pointerId);
    fingers.set(event.pointerId, now);
    const other = [...fingers.values()].find((finger) => finger !== now);
    pan((now.x - before.x) / fingers.size, (now.y - before.y) / fingers.size);
    if (!other) return;
    zoomBy(distance(now, other) / (distance(before, other) || 1), { x: (now.x + other.x) / 2, y: (now.y + other.y) / 2 });
  });
  for (const name of ["pointerup", "pointercancel"]) {
    addEventListener(name, (event) => fingers.delete(event.pointerId) && press.isDrag && placeLabels());
  }

  // The browser moves a tap to whichever link it thinks likeliest, so this goes by where the finger came down.
  function tapped() {
    const point = { x: press.x - shift.x, y: press.y - shift.y };
    const gap = (dot) => distance(dot, point) - dot.radius;
    const [nearest, next] = dots.toSorted((one, other) => gap(one) - gap(other));
    const named = dots.find((dot) => dot.box && overlap(dot.box, around(point, 0)));
    if (named) return { dot: named, isSure: nearest === named || gap(nearest) > 0 };
    const isAlone = !next || gap(next) - gap(nearest) > (nearest.box ? SLIP / 2 : FINGER / 2);
    return gap(nearest) < FINGER ? { dot: nearest, isSure: isAlone } : {};
  }

  graph.addEventListener("click", (event) => {
    if (!event.detail || !press || !(press.isTouch || press.isDrag)) return;
    event.preventDefault();
    const { dot, isSure } = press.isDrag ? {} : tapped();
    if (isSure) location.href = dot.node.href.baseVal;
    else if (dot) zoomBy(2.5, press);
  });
  graph.addEventListener("dragstart", (event) => event.preventDefault());
  graph.addEventListener("wheel", (event) => {
    event.preventDefault();
    zoomBy(event.deltaY < 0 ? 1.12 : 1 / 1.12, pointOf(event));
  });
  byId("closer").addEventListener("click", () => zoomBy(1.4));
  byId("farther").addEventListener("click", () => zoomBy(1 / 1.4));
  byId("fit").addEventListener("click", fit);
  // A phone's keyboard changes only the height, and should not lose the reader's place.
  new ResizeObserver(() => {
    const now = graph.getBoundingClientRect();
    if (now.width !== screen.width) return fit();
    pan(0, (now.height - screen.height) / 2);
    screen = now;
    placeLabels();
  }).observe(graph.parentNode);
  graph.removeAttribute("viewBox");
  view.append(...bestLinkedFirst.slice(0, LANDMARKS).map((dot) => dot.node)); // Their labels lie on top.
  find.form.hidden = false;
  fit();
})();
