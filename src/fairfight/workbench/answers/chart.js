// Draws what analysis/render/echarts.py makes of a chart. Names reach the page only as text.
import { echarts } from "nicegui-echart";

const LETTER = 7; // pixels

// A row of a span is its place, its end, its start, and a bar's two edges.
function span(params, api) {
  const look = params.itemPayload;
  const point = (at, value) => api.coord(look.sideways ? [value, at] : [at, value]);
  const row = (index) => [0, 1, 2, 3, 4].map((column) => api.value(column, index));
  const fill = { fill: look.colour, opacity: look.opacity };
  const stroke = { stroke: look.colour, opacity: look.opacity, lineWidth: look.width };
  return { look, point, row, fill, stroke };
}

function bar(params, api) {
  const { point, row, fill } = span(params, api);
  const [, end, start, near, far] = row();
  const [[x, y], [toX, toY]] = [point(near, start), point(far, end)];
  const shape = { x, y, width: toX - x, height: toY - y };
  return { type: "rect", shape, style: fill, emphasisDisabled: true };
}

const range = (capped) => (params, api) => {
  const { look, point, row, stroke } = span(params, api);
  const [at, end, start] = row();
  const line = ([x1, y1], [x2, y2]) => ({ type: "line", shape: { x1, y1, x2, y2 }, style: stroke });
  const [dx, dy] = look.sideways ? [0, 4] : [4, 0];
  const ends = [point(at, start), point(at, end)];
  const caps = capped ? ends.map(([x, y]) => line([x - dx, y - dy], [x + dx, y + dy])) : [];
  return { type: "group", children: [line(...ends), ...caps], silent: true };
};

const band = (stairs) => (params, api) => {
  if (params.dataIndex > 0) return null;
  const { point, row, fill } = span(params, api);
  const rows = Array.from({ length: params.dataInsideLength }, (_, index) => row(index));
  const halfway = (index, by) => (rows[index][0] + (rows[index + by] ?? rows[index])[0]) / 2;
  const edge = (column) =>
    rows.flatMap((each, index) =>
      (stairs ? [halfway(index, -1), halfway(index, 1)] : [each[0]]).map((at) => point(at, each[column])),
    );
  return { type: "polygon", shape: { points: [...edge(1), ...edge(2).reverse()] }, style: fill, silent: true };
};

const SHAPES = { bar, lines: range(false), whiskers: range(true), band: band(false), stairs: band(true) };
for (const [name, shape] of Object.entries(SHAPES)) echarts.registerCustomSeries(name, shape);

function node(tag, text = "", className = "") {
  return Object.assign(document.createElement(tag), { textContent: text, className });
}

// One line for each name, with its value before its range.
function tooltip(series, pointed) {
  const told = [pointed].flat().filter((each) => each.data?.tip);
  if (!told.length) return "";
  const isRange = (each) => !["bar", undefined].includes(series[each.seriesIndex].renderItem);
  const lines = new Map();
  for (const each of [...told.filter((each) => !isRange(each)), ...told.filter(isRange)]) {
    const { name, colour } = series[each.seriesIndex];
    const key = name || (isRange(each) && [...lines.keys()][0]) || "";
    if (!lines.has(key)) {
      const line = node("div", "", "chart-tip-line");
      if (name) line.appendChild(node("i", "", "chart-key block")).style.color = colour;
      if (name) line.append(node("span", name));
      lines.set(key, line);
    }
    lines.get(key).append(node(isRange(each) ? "small" : "b", each.data.tip.text));
  }
  const box = node("div");
  box.append(node("div", told[0].data.tip.place, "chart-tip-place"), ...lines.values());
  return box;
}

function labelAxis(axis, width, across) {
  const { names, unit, axisLabel } = axis;
  if (!names.length) {
    const figure = (value) => value.toLocaleString("en", { maximumSignificantDigits: 6 });
    axisLabel.formatter = unit === "share" ? (value) => `${figure(100 * value)}%` : figure;
    return;
  }
  const longest = Math.max(...names.map((name) => name.length)) * LETTER;
  const word = Math.max(...names.flatMap((name) => name.split(" ")).map((each) => each.length)) * LETTER;
  const room = across ? (0.75 * width) / names.length : 0.42 * width;
  const slanted = across && (word > room || longest > 3 * room) && longest > 5 * LETTER;
  axisLabel.formatter = (value) => names[value] ?? "";
  if (axis.type === "value") {
    Object.assign(axisLabel, { customValues: names.map((_, at) => at), showMinLabel: null, showMaxLabel: null });
  } else {
    Object.assign(axisLabel, { interval: names.length > 12 ? "auto" : 0, showMinLabel: null, showMaxLabel: null });
  }
  if (slanted) Object.assign(axisLabel, { rotate: 35, width: Math.min(longest, 120), overflow: "truncate" });
  else if (longest > Math.max(room, 5 * LETTER)) Object.assign(axisLabel, { width: room, overflow: "break" });
}

export default {
  template: `
    <figure class="chart">
      <figcaption><b>{{ drawing.title }}</b><span>{{ drawing.about }}</span></figcaption>
      <img v-if="drawing.png" :src="'data:image/png;base64,' + drawing.png" :alt="drawing.description">
      <div v-if="drawing.up" class="chart-up">{{ drawing.up }}</div>
      <div v-show="!drawing.png" ref="plot" role="img" :aria-label="drawing.description"
           :style="{height: drawing.height + 'px'}"></div>
      <div v-if="drawing.across" class="chart-across">{{ drawing.across }}</div>
      <div v-if="drawing.legend.length" class="chart-legend" role="group" aria-label="What the chart shows">
        <button v-for="entry in drawing.legend" :key="entry.name" type="button"
                :aria-pressed="!hidden.includes(entry.name)" @click="toggle(entry.name)">
          <i :class="['chart-key', entry.look]" :style="{color: entry.colour, opacity: entry.opacity}"></i>
          {{ entry.name }}
        </button>
      </div>
    </figure>`,
  props: { drawing: Object },
  data: () => ({ hidden: [] }),
  watch: {
    drawing() {
      this.$nextTick(this.draw);
    },
  },
  mounted() {
    // A chart in a closed fold or tab has no size, and is drawn once it has one.
    this.observer = new ResizeObserver(() => this.draw());
    this.observer.observe(this.$refs.plot);
  },
  beforeUnmount() {
    this.observer.disconnect();
    this.chart?.dispose();
  },
  methods: {
    toggle(name) {
      this.hidden = this.hidden.includes(name) ? this.hidden.filter((each) => each !== name) : [...this.hidden, name];
      this.draw();
    },
    draw() {
      const plot = this.$refs.plot;
      const width = plot?.clientWidth;
      if (!width) return;
      // As SVG, a chart can use the page's colour variables, and so follows light and dark.
      this.chart ??= echarts.init(plot, null, { renderer: "svg" });
      if (this.chart.getWidth() !== width || this.chart.getHeight() !== plot.clientHeight) this.chart.resize();
      const option = JSON.parse(JSON.stringify(this.drawing.option));
      labelAxis(option.xAxis, width, true);
      labelAxis(option.yAxis, width, false);
      const series = option.series.filter((each) => !this.hidden.includes(each.name));
      for (const each of series) {
        each.emphasis = { disabled: true };
        if (!each.label) continue;
        each.label.formatter = ({ data }) => data.text;
        if (each.type === "heatmap") {
          const cell = (0.7 * width) / option.xAxis.data.length;
          Object.assign(each.label, { width: cell + 8, overflow: "break", fontSize: cell < 32 ? 9 : 12 });
        } else if (each.data[0].text.length * LETTER > 0.62 * width) {
          Object.assign(each.label, { width: 0.62 * width, overflow: "truncate" });
        }
      }
      Object.assign(option.tooltip, { className: "chart-tip", confine: true, formatter: (at) => tooltip(series, at) });
      const textStyle = { fontFamily: getComputedStyle(plot).fontFamily };
      this.chart.setOption({ ...option, series, textStyle, animation: false }, { notMerge: true });
    },
  },
};
