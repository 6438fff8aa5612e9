// The sheet being worked on. A small one travels in the address, so a link or a reload brings it back.
import { useMemo } from "preact/hooks";
import { useRoute, type Params } from "../../router";

const mostBytesInLink = 12_000;

export type Origin = "paste" | "sample";

/** `useAnswer` tells calls apart by their JSON, and a plain File has none. */
export class SheetFile extends File {
  readonly id = crypto.getRandomValues(new Uint32Array(2)).join("-");
  /** Its cells, unless it came from a file that the designer has. */
  readonly inline: string | undefined;

  constructor(bytes: Uint8Array, name: string, origin: string | undefined) {
    super([bytes], name);
    this.inline = origin ? new TextDecoder().decode(bytes) : undefined;
  }

  toJSON(): string {
    return this.id;
  }
}

// Larger sheets, for as long as the page lasts.
const held = new Map<string, SheetFile>();

/** The bytes are copied, since a browser refuses to read a file again once its owner has saved over it. */
export async function paramsFor(file: File, origin?: Origin): Promise<Params> {
  const bytes = new Uint8Array(await file.arrayBuffer());
  if (bytes.length <= mostBytesInLink) return { file: file.name, origin, data: btoa(String.fromCharCode(...bytes)), held: undefined };
  const copy = new SheetFile(bytes, file.name, origin);
  held.clear();
  held.set(copy.id, copy);
  return { file: file.name, origin, data: undefined, held: copy.id };
}

export function useSheetFile(): SheetFile | undefined {
  const { file = "sheet.csv", origin, data, held: id = "" } = useRoute().params;
  return useMemo(
    () => (data === undefined ? held.get(id) : new SheetFile(Uint8Array.from(atob(data), (byte) => byte.charCodeAt(0)), file, origin)),
    [file, origin, data, id],
  );
}
