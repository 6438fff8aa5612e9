// Numbers as people type them.

const spelling = /^([+-]?(?:(?:[1-9]\d{0,2}(?:,\d{3})+|\d+)(?:\.\d*)?|\.\d+))(?:e([+-]?\d+))? ?(%?)$/i;

/**
 * Takes 1,400, 95% and full-width digits, and gives NaN for what is no number. A comma only parts thousands, so 0,850 and
 * 1,4 are none. `95%` is 0.95, and so is a bare 95 where the field is `inPercent`.
 */
export function readNumber(text: string, inPercent = false): number {
  const [, digits, exponent = "0", sign] = spelling.exec(text.normalize("NFKC").replace(/[−ー]/g, "-").replaceAll("。", ".").trim()) ?? [];
  if (digits === undefined) return NaN;
  // Moving the exponent is exact, where dividing by 100 is not.
  const number = Number(`${digits.replaceAll(",", "")}e${Number(exponent) - (sign || inPercent ? 2 : 0)}`);
  return Number.isFinite(number) ? number : NaN;
}

/** Without the noise of binary arithmetic. */
export function tidy(value: number): number {
  return Number(value.toPrecision(12));
}
