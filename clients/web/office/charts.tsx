// Each chart draws what the table beside it says, so no reader depends on it.
import {
  BarController,
  BarElement,
  CategoryScale,
  Chart,
  type ChartDataset,
  Legend,
  LinearScale,
  LineController,
  LineElement,
  PointElement,
  Tooltip,
} from "chart.js";
import type { VNode } from "preact";
import { useEffect, useRef } from "preact/hooks";
import type { Currency } from "../../../shared/rules/money.ts";
import { type Figures, luckOf } from "./figures.ts";
import { unitOf } from "./words.ts";

Chart.register(
  BarController,
  BarElement,
  CategoryScale,
  Legend,
  LinearScale,
  LineController,
  LineElement,
  PointElement,
  Tooltip,
);

type Series = ChartDataset<"bar" | "line", (number | [number, number])[]>;

const colour = (name: string): string => getComputedStyle(document.documentElement).getPropertyValue(`--${name}`);

interface DrawingProps {
  title: string;
  of: Figures[];
  series: Series[];
  fromZero?: boolean;
}

function Drawing({ title, of, series, fromZero = false }: DrawingProps): VNode {
  const canvas = useRef<HTMLCanvasElement>(null);
  const data = { labels: of.map(({ name }) => name), datasets: series };
  useEffect(() => {
    Object.assign(Chart.defaults, { color: colour("muted"), borderColor: colour("line"), locale: "en" });
    const chart = new Chart(canvas.current as HTMLCanvasElement, {
      type: "bar",
      data,
      options: {
        animation: false,
        maintainAspectRatio: false,
        interaction: { mode: "index", intersect: false },
        datasets: { bar: { maxBarThickness: 56 }, line: { showLine: false } },
        plugins: { legend: { position: "bottom", labels: { usePointStyle: true } } },
        scales: { x: { grid: { display: false }, ticks: { maxRotation: 45 } }, y: { beginAtZero: fromZero } },
      },
    });
    return () => chart.destroy();
  }, [JSON.stringify(data)]);
  return (
    <figure>
      <figcaption>{title}</figcaption>
      <div class="chart">
        <canvas ref={canvas} role="img" aria-label={`${title}. The table below has the figures.`} />
      </div>
    </figure>
  );
}

export function ReturnChart({ of }: { of: Figures[] }): VNode {
  const points = (share: number): number => Math.round(share * 10_000) / 100;
  const series: Series[] = [
    {
      type: "line",
      label: "Actual",
      data: of.map(({ actual }) => points(actual)),
      pointRadius: 4,
      backgroundColor: colour("gold"),
      pointBorderWidth: 2,
      pointBorderColor: of.map((each) => colour(["above", "below"].includes(luckOf(each)) ? "bad" : "gold")),
    },
    {
      type: "line",
      label: "Expected",
      data: of.map(({ expected }) => points(expected)),
      pointStyle: "line",
      pointRadius: 7,
      pointBorderWidth: 2,
      borderColor: colour("text"),
    },
    {
      label: "What luck allows",
      data: of.map(({ low, high }) => [points(low), points(high)]),
      backgroundColor: colour("band"),
    },
  ];
  return <Drawing title="Return to players, in % of stakes" of={of} series={series} />;
}

export function MoneyChart({ of, currency }: { of: Figures[]; currency: Currency }): VNode {
  const inUnits = (part: "staked" | "revenue"): number[] =>
    of.map((each) => Number(each[part]) / 10 ** currency.decimals);
  const series: Series[] = [
    { label: "Staked", data: inUnits("staked"), backgroundColor: colour("band") },
    { label: "Revenue", data: inUnits("revenue"), backgroundColor: colour("gold") },
  ];
  return <Drawing title={`Stakes and revenue, in ${unitOf(currency)}`} of={of} series={series} fromZero />;
}
