// Observable Plot, drawn to the width of its place and styled by the page's own sheet.
import * as Plot from "@observablehq/plot";
import { useLayoutEffect, useRef, useState } from "preact/hooks";

// Plot puts a <style> in each figure, which the Content-Security-Policy forbids. It is taken out before the figure is attached.
function draw(options: Plot.PlotOptions): Element {
  const figure = Plot.plot(options);
  for (const style of figure.querySelectorAll("style")) style.remove();
  return figure;
}

/** Colours may be the page's tokens, such as "var(--accent)", and then follow the theme. */
export function Chart({ label, options }: { label: string; options: (width: number) => Plot.PlotOptions }) {
  const place = useRef<HTMLDivElement>(null);
  const [width, setWidth] = useState(0);
  useLayoutEffect(() => {
    const element = place.current;
    if (!element) return;
    const observer = new ResizeObserver(() => setWidth(element.clientWidth));
    observer.observe(element);
    setWidth(element.clientWidth);
    return () => observer.disconnect();
  }, []);
  useLayoutEffect(() => {
    if (width > 0) place.current?.replaceChildren(draw({ width, height: 320, marginLeft: 48, marginTop: 28, marginBottom: 42, ...options(width) }));
  }, [options, width]);
  return <div class="chart" role="img" aria-label={label} ref={place} />;
}

const longestLabel = 22;

/** A name cut to fit beside an axis. */
export function shortLabel(name: string): string {
  const letters = [...name];
  return letters.length > longestLabel ? `${letters.slice(0, longestLabel - 1).join("")}…` : name;
}

/** The margin that these names need, counting a wide character twice. */
export function labelMargin(names: string[], width: number): number {
  const lengths = names.map((name) => shortLabel(name).replace(/[\u2e80-\uffff]/g, "..").length);
  return Math.min(width * 0.45, 20 + 7 * Math.max(3, ...lengths));
}
