// A link to the Sheet view holds what was said about the sheet, and the sheet itself if that is small.
import { useEffect, useState } from "preact/hooks";
import type { Params } from "../router";
import type { Choices } from "./duels";
import { sheetOf } from "./intake";
import type { SheetSource } from "./source";

const mostBytes = 12_000;

export function useSheetLink(sheet: SheetSource | undefined, { hero, typed, damage, unerring }: Choices): () => Params {
  const [data, setData] = useState<string>();
  useEffect(() => {
    setData(undefined);
    if (sheet && sheet.file.size <= mostBytes) void sheet.file.arrayBuffer().then((bytes) => setData(btoa(String.fromCharCode(...new Uint8Array(bytes)))));
  }, [sheet?.id]);
  return () => (!sheet || !data ? {} : {
    file: sheet.file.name, origin: sheet.inline && "paste", data, read: new URLSearchParams(sheet.options).toString(),
    hero, player: JSON.stringify(typed), damage, unerring: unerring ? "1" : undefined,
  });
}

export function sheetInLink({ file = "sheet.csv", origin, data, read, hero, player, damage, unerring }: Params): { sheet: SheetSource; choices: Choices } | undefined {
  if (data === undefined) return undefined;
  const bytes = Uint8Array.from(atob(data), (byte) => byte.charCodeAt(0));
  return {
    sheet: { ...sheetOf(new File([bytes], file), origin && new TextDecoder().decode(bytes)), options: [...new URLSearchParams(read)] },
    choices: { hero, damage, typed: player === undefined ? undefined : (JSON.parse(player) as Choices["typed"]), unerring: Boolean(unerring) },
  };
}
