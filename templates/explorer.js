// Dials and gradient descent on the report's own loss: scale * (|a w - target|^2 + floor).
(() => {
  const root = document.getElementById("explorer");
  const model = JSON.parse(document.getElementById("explorer-data").textContent);
  const [fitView, lossView] = root.querySelectorAll("svg");
  const [BLUE, VERMILION, GREY] = ["#0072B2", "#D55E00", "#8a8a8a"];
  const [WIDTH, HEIGHT, LEFT, BOTTOM, EDGE] = [280, 220, 52, 36, 8];
  const count = model.start.length;

  const dot = (a, b) => a.reduce((sum, value, i) => sum + value * b[i], 0);
  const misses = (w) => model.a.map((row, i) => dot(row, w) - model.target[i]);
  const loss = (w) => model.scale * (dot(misses(w), misses(w)) + model.floor);
  const column = (j) => model.a.map((row) => row[j]);
  const gradient = (w) => w.map((_, j) => 2 * model.scale * dot(column(j), misses(w)));
  const show = (value, digits = 5) => String(Number(value.toPrecision(digits))).replace("-", "−");
  const extent = (values) => [Math.min(...values), Math.max(...values)];
  const around = (j) => [model.best[j] - model.reach[j], model.best[j] + model.reach[j]];
  const spaced = (n, at) => Array.from({ length: n + 1 }, (_, i) => at(i / n));

  let weights, velocity, path, timer;
  let rate = model.rate;
  const ceiling = 1e12 * Math.max(loss(model.start), loss(model.start.map(() => 0)));
  const least = loss(model.best) < 1e-36 * ceiling ? 0 : loss(model.best);
  const hasDiverged = () => !(loss(weights) <= ceiling);

  function add(parent, name, attributes, text) {
    const element = document.createElementNS("http://www.w3.org/2000/svg", name);
    for (const [key, value] of Object.entries(attributes)) element.setAttribute(key, value);
    if (text) element.textContent = text.length > 42 ? `${text.slice(0, 41)}…` : text;
    return parent.appendChild(element);
  }

  function ticks([low, high]) {
    const unit = 10 ** Math.floor(Math.log10((high - low) / 2));
    const step = [1, 2, 5, 10].map((m) => m * unit).find((size) => (high - low) / size < 5);
    return spaced(5, (t) => (Math.ceil(low / step) + 5 * t) * step).filter((tick) => tick <= high);
  }

  // Draws the axes, and returns a function that draws lists of points in the data's coordinates.
  function axes(view, xRange, yRange, xLabel, yLabel) {
    const pad = ([low, high]) => [low - 0.04 * (high - low || 1), high + 0.04 * (high - low || 1)];
    const [xs, ys] = [pad(xRange), pad(yRange)];
    const [width, height] = [WIDTH - LEFT - EDGE, HEIGHT - BOTTOM - EDGE];
    const x = (value) => ((value - xs[0]) / (xs[1] - xs[0])) * width;
    const y = (value) => ((ys[1] - value) / (ys[1] - ys[0])) * height;
    view.replaceChildren();
    view.setAttribute("viewBox", `0 0 ${WIDTH} ${HEIGHT}`);
    add(view, "path", { d: `M${LEFT} ${EDGE}v${height}h${width}`, fill: "none", stroke: "black", "stroke-width": 0.7 });
    for (const tick of ticks(xs)) add(view, "text", { x: LEFT + x(tick), y: EDGE + height + 13, "text-anchor": "middle" }, show(tick, 6));
    for (const tick of ticks(ys)) add(view, "text", { x: LEFT - 4, y: EDGE + y(tick) + 4, "text-anchor": "end" }, show(tick, 6));
    add(view, "text", { x: LEFT + width / 2, y: HEIGHT - 5, "text-anchor": "middle" }, xLabel);
    add(view, "text", { transform: `translate(10 ${EDGE + height / 2}) rotate(-90)`, "text-anchor": "middle" }, yLabel);
    const area = add(view, "svg", { x: LEFT, y: EDGE, width, height });
    const bounded = (value) => Math.max(-1e6, Math.min(1e6, value)).toFixed(1);
    return (lines, stroke, size, opacity = 1) => {
      const d = lines.map((line) => `M${line.map(([a, b]) => `${bounded(x(a))} ${bounded(y(b))}`).join("L")}h0`).join("");
      add(area, "path", { d, fill: "none", stroke, opacity, "stroke-width": size, "stroke-linecap": "round" });
    };
  }

  function drawFit(coefficients) {
    const predicted = model.x.map((row) => dot(row, coefficients));
    const isLine = count - model.intercept === 1;
    const xs = isLine ? model.x.map((row) => row[count - 1]) : predicted;
    const xRange = extent(isLine ? xs : model.y);
    const yRange = extent(isLine ? [...model.y, ...model.x.map((row) => dot(row, inUnits(model.start)))] : model.y);
    const draw = axes(fitView, xRange, yRange, isLine ? model.xLabel : "Predicted", model.yLabel);
    draw(xs.map((x, i) => [[x, model.y[i]], [x, predicted[i]]]), GREY, 0.6, 0.6);
    draw(xs.map((x, i) => [[x, model.y[i]]]), BLUE, xs.length > 60 ? 3 : 6, 0.8);
    const height = (x) => (isLine ? dot(model.intercept ? [1, x] : [x], coefficients) : x);
    draw([xRange.map((x) => [x, height(x)])], VERMILION, 2);
  }

  function drawLoss() {
    const [i, j] = [count - 2, count - 1];
    const place = count === 1 ? (w) => [w[0], loss(w)] : (w) => [w[i], w[j]];
    let draw;
    if (count === 1) {
      const curve = spaced(60, (t) => place([around(0)[0] + 2 * t * model.reach[0]]));
      draw = axes(lossView, around(0), [0, curve[0][1]], model.dials[0], "Loss");
      draw([curve], BLUE, 1.5);
    } else {
      // Contours are ellipses: circles mapped through the inverse of the 2 x 2 triangular factor.
      const p = Math.hypot(...column(i));
      const q = dot(column(i), column(j)) / p;
      const r = Math.sqrt(Math.max(dot(column(j), column(j)) - q * q, 1e-30));
      const largest = p * model.reach[i] + Math.hypot(q, r) * model.reach[j];
      const ellipse = (size) => spaced(240, (t) => {
        const v = (size * Math.sin(2 * Math.PI * t)) / r;
        return [model.best[i] + (size * Math.cos(2 * Math.PI * t) - q * v) / p, model.best[j] + v];
      });
      draw = axes(lossView, around(i), around(j), model.dials[i], model.dials[j]);
      draw(spaced(10, (t) => ellipse(largest * (0.04 + t))), BLUE, 0.7);
    }
    draw([[place(model.best)]], "black", 5);
    draw([path.slice(-2000).map(place)], VERMILION, 1.2);
    draw([[place(weights)]], VERMILION, 8);
  }

  const inUnits = (w) => model.toUnits.map((row) => dot(row, w));

  function update() {
    const coefficients = inUnits(weights);
    drawFit(coefficients);
    drawLoss();
    dials.forEach((set, j) => set(weights[j], weights[j]));
    const terms = coefficients.map((value, j) => show(value) + (model.intercept && !j ? "" : ` × ${model.terms[j]}`));
    const equation = `${model.response} = ${terms.join(" + ").replaceAll("+ −", "− ")}`;
    const warning = rate > model.stableRate ? ` This rate is above the stable limit of ${show(model.stableRate, 4)}.` : "";
    const state = hasDiverged() ? "diverged." : `loss ${show(loss(weights), 6)} (least possible ${show(least, 6)}); ${equation}.`;
    root.querySelector("[role=status]").textContent = `Step ${path.length - 1}: ${state}${warning}`;
    root.dataset.weights = JSON.stringify(weights);
  }

  function play(on) {
    clearInterval(timer);
    timer = on ? setInterval(step, 120) : undefined;
    root.querySelector("[name=play]").textContent = on ? "Pause" : "Play";
  }

  function step() {
    if (hasDiverged()) return play(false);
    velocity = gradient(weights).map((slope, j) => model.momentum * velocity[j] - rate * slope);
    weights = weights.map((weight, j) => weight + velocity[j]);
    path.push(weights);
    if (velocity.every((move, j) => Math.abs(move) < 1e-9 * model.reach[j])) play(false);
    update();
  }

  function startFrom(point) {
    play(false);
    [weights, velocity, path] = [point, point.map(() => 0), [point]];
    update();
  }

  function slider(name, [min, max], onInput) {
    const label = root.querySelector(".dials").appendChild(document.createElement("label"));
    const [title, input, value] = ["span", "input", "span"].map((tag) => label.appendChild(document.createElement(tag)));
    title.textContent = name;
    Object.assign(input, { type: "range", min, max, step: (max - min) / 200 });
    input.addEventListener("input", () => onInput(Number(input.value)));
    return (position, shown) => {
      input.value = position;
      input.setAttribute("aria-valuetext", (value.textContent = show(shown, 4)));
    };
  }

  const dials = model.dials.map((name, j) => slider(name, around(j), (value) => startFrom(weights.map((w, k) => (k === j ? value : w)))));
  const rates = [Math.min(model.stableRate / 300, rate), Math.max(model.stableRate * 1.5, rate)].map(Math.log10);
  const showRate = slider("Learning rate", rates, (power) => {
    rate = Number((10 ** power).toPrecision(2));
    showRate(power, rate);
    update();
  });
  function reset() {
    showRate(Math.log10(rate), rate);
    startFrom(model.start);
  }
  root.querySelector("[name=step]").addEventListener("click", step);
  root.querySelector("[name=play]").addEventListener("click", () => play(!timer));
  root.querySelector("[name=reset]").addEventListener("click", reset);
  root.hidden = false;
  reset();
})();
