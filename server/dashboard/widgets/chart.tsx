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

/** The middle goes, because paths that start alike differ at their ends. */
export function cutLabel(name: string, longest: number): string {
  const letters = [...name];
  const tail = Math.floor((longest - 1) / 2);
  return letters.length > longest ? `${letters.slice(0, longest - 1 - tail).join("")}…${letters.slice(-tail).join("")}` : name;
}

/** A name cut to the margin that `labelMargin` allows at this width. */
export function marginLabel(name: string, width: number): string {
  const wide = /[\u2e80-\uffff]/.test(name);
  return cutLabel(name, Math.max(4, Math.min(40, Math.floor((width * 0.45 - 12) / (wide ? 12 : 6.5)))));
}

/** The margin that these names need, counting a wide character twice. */
export function labelMargin(names: string[], width: number): number {
  const lengths = names.map((name) => marginLabel(name, width).replace(/[\u2e80-\uffff]/g, "..").length);
  return Math.min(width * 0.45, 20 + 7 * Math.max(3, ...lengths));
}
