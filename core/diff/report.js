// Shows the report that is embedded in the page. Names reach the page only as text nodes.

/**
 * @typedef {{name: string, x: number, y: number, channel: string, difference: number,
 *   expected: number[], actual: number[]}} WorstPixel
 * @typedef {{name: string, frame: ?number, status: string, message: string, psnr: ?number,
 *   worst_pixel: ?WorstPixel, expected_size: ?number[], actual_size: ?number[]}} Frame
 * @typedef {{passed: boolean, expected: string, actual: string, counts: Record<string, number>,
 *   first: ?string, worst: ?string, worst_pixel: ?WorstPixel, psnr: ?number, only_alpha: boolean,
 *   shift: number, shifted_from: ?string, frames: Frame[],
 *   heat: {tolerance: number, ignores: boolean, tolerated: string, colors: string[]}}} Report
 */

const AXIS_WIDTH = 58; // CSS pixels
// In the order of drawing, with their words in the key.
const BAR_KINDS = { passed: "passed", other: "not compared, so no PSNR", different: "different" };
const VIEWS = ["slider", "blink", "heat", "both"];

/** @param {string} id */
function element(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}

/** @type {Report} */
const report = JSON.parse(element("report").textContent ?? "");
const frames = report.frames;
const plot = /** @type {HTMLCanvasElement} */ (element("plot"));
const scrubber = /** @type {HTMLInputElement} */ (element("scrubber"));
const split = /** @type {HTMLInputElement} */ (element("split"));
const stage = element("stage");
const viewButtons = Array.from(element("views").querySelectorAll("button"));
const state = { index: 0, view: VIEWS[0], zoom: false };

/**
 * Control characters would be invisible, so they are spelled out.
 * @param {HTMLElement} target
 * @param {string} text
 */
function setText(target, text) {
  target.textContent = text.replace(/[\x00-\x1f\x7f]/g,
    (character) => "\\x" + character.charCodeAt(0).toString(16).padStart(2, "0"));
  return target;
}

/**
 * @param {string} kind expected, actual or heat, perhaps with "-detail"
 * @param {number} index
 */
function embedded(kind, index) {
  return document.getElementById(`${kind}-${index}`);
}

/** @param {number} index */
function anyPicture(index) {
  return embedded("expected", index) ?? embedded("actual", index);
}

/** @param {?string} name */
function indexOf(name) {
  return frames.findIndex((frame) => frame.name === name);
}

// ---- The summary

/**
 * @param {string} label
 * @param {string | Node[]} value
 * @param {number} index the frame that a click goes to, or -1
 */
function addFact(label, value, index) {
  const button = document.createElement("button");
  const text = document.createElement("b");
  text.append(...(typeof value === "string" ? [value] : value));
  button.className = "card";
  button.disabled = index < 0;
  button.onclick = () => select(index);
  button.append(setText(document.createElement("small"), label), text);
  element("facts").append(button);
}

/**
 * A long name is shortened before and after the frame's number, which always shows.
 * @param {string} label
 * @param {string} name
 */
function addFrameFact(label, name) {
  const index = indexOf(name);
  const numbers = Array.from(name.matchAll(/\d+/g)).reverse();
  const number = numbers.find((match) => Number(match[0]) === frames[index]?.frame) ?? numbers[0];
  const start = number?.index ?? name.length;
  const end = start + (number?.[0].length ?? 0);
  const parts = [name.slice(0, start), name.slice(start, end), name.slice(end)]
    .map((part) => setText(document.createElement("span"), part));
  parts[1].className = "number";
  if (name.length - end <= ".png".length) parts[2].style.flex = "none";
  addFact(label, parts, index);
}

/** @param {string} text */
function addFinding(text) {
  element("findings").append(setText(document.createElement("li"), text));
}

function showSummary() {
  const { total, passed, ...failures } = report.counts;
  const all = `${total} frame${total === 1 ? "" : "s"}`;
  const verdict = report.passed ? `${all} passed` : `${total - passed} of ${all} failed`;
  document.title = `${verdict} \u2013 sonarfx diff`;
  setText(element("verdict"), verdict).dataset.status = report.passed ? "passed" : "different";
  setText(element("expected-operand"), report.expected);
  setText(element("actual-operand"), report.actual);

  for (const [status, count] of Object.entries(failures))
    if (count > 0)
      addFact(status, String(count), frames.findIndex((frame) => frame.status === status));
  if (report.first !== null) addFrameFact("first failure", report.first);
  if (report.worst !== null) addFrameFact("worst frame", report.worst);
  const pixel = report.worst_pixel;
  if (pixel) addFact("worst pixel", `${pixel.channel} by ${pixel.difference}`, indexOf(pixel.name));
  if (report.psnr !== null) addFact("overall PSNR", `${report.psnr.toFixed(2)} dB`, -1);

  if (report.only_alpha)
    addFinding(`Only alpha differs${report.heat.tolerance > 0 ? " beyond the tolerance" : ""}.`);
  if (report.shift !== 0)
    addFinding(`Shifted by one frame: from ${report.shifted_from} on, the actual frames are ` +
               `${report.shift > 0 ? "late" : "early"}.`);
}

// ---- The keys to the colours

/**
 * @param {string} key the list's id
 * @param {string} text
 * @param {string} [background] of the swatch
 */
function addKeyEntry(key, text, background) {
  const entry = setText(document.createElement("li"), text);
  if (background) {
    const swatch = document.createElement("i");
    swatch.style.background = background;
    entry.prepend(swatch);
  }
  element(key).append(entry);
}

function showPlotKey() {
  const kinds = new Set(frames.map(barKind));
  if (psnrs.length > 0) addKeyEntry("plot-key", "PSNR: a taller bar is a larger error");
  for (const [kind, text] of Object.entries(BAR_KINDS))
    if (kinds.has(kind)) addKeyEntry("plot-key", text, `var(--${kind})`);
  if (frames.some((_, index) => anyPicture(index)))
    addKeyEntry("plot-key", "has pictures", "linear-gradient(var(--faint) 0 0) center / 2px 3px no-repeat");
}

// Colour i stands for differences of up to 2 to the power of i levels.
function showHeatKey() {
  const { tolerance, ignores, tolerated, colors } = report.heat;
  addKeyEntry("heat-key", "Largest difference in a channel, in levels of 255:");
  addKeyEntry("heat-key", "none", "linear-gradient(to right, #0a0a0a, #494949)");
  if (tolerance > 0) addKeyEntry("heat-key", `\u2264 ${tolerance} (tolerated)`, tolerated);
  colors.forEach((heat, i) => {
    const most = Math.min(2 ** i, 255);
    if (most > tolerance) addKeyEntry("heat-key", `\u2264 ${most}`, heat);
  });
  if (ignores)
    addKeyEntry("heat-key", "ignored", "repeating-linear-gradient(135deg, #666 0 2px, #222 0 5px)");
}

// ---- The plot: a bar a frame, taller for a lower PSNR

const psnrs = frames.flatMap((frame) => frame.psnr ?? []);
const topPsnr = 10 * Math.floor(psnrs.reduce((a, b) => Math.min(a, b), psnrs[0] ?? 0) / 10);
const bottomPsnr = 20 * Math.ceil(psnrs.reduce((a, b) => Math.max(a, b - topPsnr), 0) / 20 + 0.25) + topPsnr;

/** @param {string} name */
function color(name) {
  return getComputedStyle(document.body).getPropertyValue(`--${name}`);
}

/** @param {Frame} frame */
function barKind(frame) {
  return frame.status in BAR_KINDS ? frame.status : "other";
}

/**
 * From 0 to 1. Frames that could not be compared have the full height.
 * @param {Frame} frame
 */
function barShare(frame) {
  if (frame.psnr === null) return frame.status === "passed" ? 0 : 1;
  return (bottomPsnr - frame.psnr) / (bottomPsnr - topPsnr);
}

/**
 * @param {CanvasRenderingContext2D} pen
 * @param {DOMRect} area
 */
function drawAxis(pen, area) {
  pen.font = "11px system-ui, sans-serif";
  pen.textAlign = "right";
  pen.textBaseline = "middle";
  for (const share of [0, 0.5, 1]) {
    const y = Math.round(area.top + share * area.height);
    pen.fillStyle = color("line");
    pen.fillRect(area.left, y, area.width, 1);
    pen.fillStyle = color("faint");
    // Equal frames, whose PSNR is infinite, lie on the lowest line.
    const label = `${share === 1 ? "\u2265" : ""}${topPsnr + share * (bottomPsnr - topPsnr)} dB`;
    if (psnrs.length > 0) pen.fillText(label, area.left - 4, y);
  }
}

/**
 * Failures come last and are at least a pixel wide, so that none hides among many frames.
 * @param {CanvasRenderingContext2D} pen
 * @param {DOMRect} area
 */
function drawBars(pen, area) {
  const step = area.width / frames.length;
  const gap = step > 5 ? step / 5 : 0;
  for (const kind of Object.keys(BAR_KINDS)) {
    pen.fillStyle = color(kind);
    pen.beginPath();
    frames.forEach((frame, index) => {
      if (kind !== barKind(frame)) return;
      const height = Math.max(2, barShare(frame) * area.height);
      pen.rect(area.left + index * step + gap / 2, area.bottom - height, Math.max(1, step - gap), height);
    });
    pen.fill();
  }
  pen.fillStyle = color("faint");
  frames.forEach((_, index) => {
    if (anyPicture(index)) pen.fillRect(area.left + (index + 0.5) * step - 1, area.bottom + 4, 2, 3);
  });
}

const backdrop = document.createElement("canvas");

function plotArea() {
  return new DOMRect(AXIS_WIDTH, 8, plot.clientWidth - AXIS_WIDTH, plot.clientHeight - 18);
}

/** @param {HTMLCanvasElement} canvas */
function freshPen(canvas) {
  canvas.width = Math.max(1, plot.clientWidth * devicePixelRatio);
  canvas.height = Math.max(1, plot.clientHeight * devicePixelRatio);
  const pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
  pen.scale(devicePixelRatio, devicePixelRatio);
  return pen;
}

function drawCursor() {
  const pen = freshPen(plot);
  const area = plotArea();
  pen.drawImage(backdrop, 0, 0, plot.clientWidth, plot.clientHeight);
  pen.fillStyle = color("accent");
  pen.fillRect(area.left + (state.index + 0.5) * area.width / frames.length - 1, 0, 2, plot.clientHeight);
}

function drawPlot() {
  const pen = freshPen(backdrop);
  drawAxis(pen, plotArea());
  drawBars(pen, plotArea());
  drawCursor();
}

// ---- The chosen frame

function isZoomed() {
  return state.zoom && frames[state.index].worst_pixel !== null;
}

/**
 * Where the preview is reduced, the zoom shows a detail that is not.
 * @param {string} kind
 */
function shownPicture(kind) {
  return (isZoomed() && embedded(`${kind}-detail`, state.index)) || embedded(kind, state.index);
}

/**
 * @param {string} kind
 * @param {number[]} extent of the larger of the two pictures
 */
function showPicture(kind, extent) {
  const image = /** @type {HTMLImageElement} */ (element(kind));
  const source = shownPicture(kind);
  image.hidden = !source;
  if (!source) return;
  image.src = `data:image/png;base64,${source.textContent}`;
  const area = JSON.parse(source.dataset.area ?? "");
  ["left", "top", "width", "height"].forEach((property, i) =>
    image.style.setProperty(property, `${100 * area[i] / extent[i % 2]}%`));
}

/** @param {Frame} frame */
function showPictures(frame) {
  const extent = [0, 1].map((axis) => Math.max(frame.expected_size?.[axis] ?? 1, frame.actual_size?.[axis] ?? 1));
  for (const kind of ["expected", "actual", "heat"]) showPicture(kind, extent);
  const pixel = frame.worst_pixel;
  stage.style.setProperty("--shape", String(extent[0] / extent[1]));
  stage.style.setProperty("--columns", String(extent[0]));
  stage.style.setProperty("--x", String(pixel ? (pixel.x + 0.5) / extent[0] : 0.5));
  stage.style.setProperty("--y", String(pixel ? (pixel.y + 0.5) / extent[1] : 0.5));
  stage.dataset.marked = String(pixel !== null);
  stage.dataset.coarse = String(Math.max(...extent) <= 256);
}

// A view that the frame has no pictures for gives way to the side-by-side one.
function showView() {
  const paired = embedded("expected", state.index) && embedded("actual", state.index);
  /** @type {Record<string, unknown>} */
  const possible = { slider: paired, blink: paired, heat: embedded("heat", state.index), both: anyPicture(state.index) };
  stage.dataset.view = possible[state.view] ? state.view : "both";
  stage.dataset.zoom = String(isZoomed());
  element("heat-key").hidden = stage.dataset.view !== "heat";
  viewButtons.forEach((button, i) => {
    button.disabled = !possible[VIEWS[i]];
    button.setAttribute("aria-pressed", String(VIEWS[i] === stage.dataset.view));
  });
  element("zoom").toggleAttribute("disabled", stage.hidden || !frames[state.index].worst_pixel);
  element("zoom").setAttribute("aria-pressed", String(isZoomed()));
}

/** @param {Frame} frame */
function showCaption(frame) {
  const pixel = frame.worst_pixel;
  const reduction = Number((shownPicture("expected") ?? shownPicture("actual"))?.dataset.reduction ?? 1);
  setText(element("name"), frame.name);
  setText(element("status"), frame.status).dataset.status = frame.status;
  setText(element("message"), frame.message);
  setText(element("pixel"), !pixel ? "" :
    `worst at ${pixel.x},${pixel.y}: RGBA ${pixel.expected.join(" ")} \u2192 ${pixel.actual.join(" ")}`);
  setText(element("scale"), reduction > 1 ? `preview at 1:${reduction}` : "");
  setText(element("reason"),
    frame.status === "passed" ? "This frame passed, so it has no pictures here." :
    !frame.expected_size && !frame.actual_size ? "There is no picture to show." :
    "To keep the report small, this frame has no pictures here. Compare it alone to see them.");
}

/** @param {number} index */
function select(index) {
  state.index = Math.max(0, Math.min(frames.length - 1, index));
  const frame = frames[state.index];
  scrubber.value = String(state.index);
  stage.hidden = !anyPicture(state.index);
  element("absence").hidden = !stage.hidden;
  showCaption(frame);
  showPictures(frame);
  showView();
  drawCursor();
}

// ---- Controls

/** @param {number} direction 1 or -1 */
function selectFailure(direction) {
  for (let index = state.index + direction; index in frames; index += direction)
    if (frames[index].status !== "passed") return select(index);
}

/** @param {number} start */
function nearestWithPictures(start) {
  for (let distance = 0; distance < frames.length; distance++)
    for (const index of [start + distance, start - distance])
      if (anyPicture(index)) return index;
  return start;
}

/**
 * Dragging skips the failures that have no pictures, so that the stage does not flicker.
 * @param {number} index
 * @param {boolean} dragging
 */
function scrubTo(index, dragging) {
  select(dragging && frames[index]?.status === "different" ? nearestWithPictures(index) : index);
}

/** @param {PointerEvent} event */
function selectUnderPointer(event) {
  const area = plotArea();
  const index = Math.floor((event.offsetX - area.left) / area.width * frames.length);
  if (event.buttons === 1) scrubTo(index, event.type === "pointermove");
}

/** @param {Partial<typeof state>} change */
function changeView(change) {
  Object.assign(state, change);
  select(state.index);
}

/** @param {KeyboardEvent} event */
function handleKey(event) {
  /** @type {Record<string, () => void>} */
  const actions = {
    ArrowLeft: () => select(state.index - 1),
    ArrowRight: () => select(state.index + 1),
    p: () => selectFailure(-1),
    n: () => selectFailure(1),
    z: () => changeView({ zoom: !state.zoom }),
  };
  VIEWS.forEach((view, i) => (actions[i + 1] = () => changeView({ view })));
  const key = event.key.length === 1 ? event.key.toLowerCase() : event.key;
  const forSlider = event.target instanceof HTMLInputElement && event.key.startsWith("Arrow");
  if (!forSlider && !event.ctrlKey && !event.metaKey && !event.altKey) actions[key]?.();
}

function moveDivider() {
  stage.style.setProperty("--split", `${split.value}%`);
}

function connectControls() {
  scrubber.max = String(frames.length - 1);
  scrubber.oninput = () => scrubTo(Number(scrubber.value), scrubber.matches(":active"));
  split.oninput = moveDivider;
  // Only the Tab key gives the arrow keys to the divider.
  split.onpointerup = () => split.blur();
  plot.onpointerdown = plot.onpointermove = selectUnderPointer;
  element("previous").onclick = () => selectFailure(-1);
  element("next").onclick = () => selectFailure(1);
  element("zoom").onclick = () => changeView({ zoom: !state.zoom });
  element("nearest").onclick = () => select(nearestWithPictures(state.index));
  element("nearest").hidden = !frames.some((_, index) => anyPicture(index));
  viewButtons.forEach((button, i) => (button.onclick = () => changeView({ view: VIEWS[i] })));
  document.onkeydown = handleKey;
  new ResizeObserver(drawPlot).observe(plot);
}

showSummary();
element("timeline").hidden = frames.length < 2;
if (frames.length > 0) {
  connectControls();
  moveDivider();
  showPlotKey();
  showHeatKey();
  drawPlot();
  select(indexOf(report.worst ?? report.first));
}

export {};
